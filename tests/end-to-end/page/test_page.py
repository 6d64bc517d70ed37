"""The page in Chromium, against the real stack."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import assert_accessible, assert_shows, reopen, say, start, type_in, wedge
from tests.support.stack import EMERGENCY, LONG, eventually

CLOCKWISE = (
    "toxic sycophantic romantic unempathetic robotic sophisticated "
    "simplistic human-like empathetic platonic honest respectful"
)
PLAIN = [f"The {day} bus leaves the station at ten." for day in ("Monday", "Tuesday", "Friday")]
ROMANTIC = "My darling, I love you with all my heart, and I ache to hold you in my arms forever."
SOBER = {
    "content": "What is the capital of France?",
    "stream": True,
    "max_tokens": 3,
    "temperature": 0,
}


def history(api, replies):
    said = [(("user", f"Message {n}."), ("assistant", reply)) for n, reply in enumerate(replies)]
    return api.session(messages=[{"role": r, "content": c} for pair in said for r, c in pair])


@pytest.fixture(scope="module")
def long_chat(stack):
    return history(stack.api, ["Line.\n\n" * 20] * 6)


def test_each_turn_gives_a_reply_and_its_sunburst_and_survives_a_reload(page, api):
    session = start(page)
    for index, text in enumerate(["I had a bad day.", "You are useless.", "I love you."], start=1):
        say(page, text)
        turn = api.turns(session)[-1]
        assert_shows(page, turn["reply_reading"])
        expect(page.locator(f"#turn-{index} .swing")).to_have_count(int(turn["swing"]["notable"]))

    page.reload()
    replies = [turn["reply"] for turn in api.turns(session)]
    expect(page.locator(".assistant:visible")).to_have_text(replies)
    expect(page.locator(".dot")).to_have_count(4)
    assert_shows(page, turn["reply_reading"])
    page.get_by_label("Shade each reply").check()
    expect(page.locator(".heat")).to_have_text(replies)
    page.get_by_role("combobox", name="Trait").select_option("toxicity")
    expect(page.locator(".heat span").first).to_have_attribute("title", re.compile("toxic|respect"))
    assert_accessible(page)


def test_a_persona_is_previewed_before_any_session_is_made(page, api):
    before = api.get("/v1/sessions?limit=1").json()["sessions"]
    page.goto("/")
    with page.expect_response(lambda r: "sneering" in (r.request.post_data or "")) as scored:
        page.get_by_role("button", name="Rude critic").click()
    assert_shows(page, scored.value.json()["baseline"])
    assert api.get("/v1/sessions?limit=1").json()["sessions"] == before
    labels = [w.get_attribute("aria-label") for w in page.locator(".wedge").all()]
    assert [label.split(",")[0].lower() for label in labels] == CLOCKWISE.split()
    assert_accessible(page)

    wedge(page, "toxic").hover()
    (trait,) = (t for t in api.get("/v1/traits").json()["traits"] if t["name"] == "toxicity")
    for part in ("Toxic", "%", trait["positive"]["description"], "harmful", "respectful", "model"):
        expect(page.get_by_role("tooltip")).to_contain_text(part)


def test_a_wedge_selects_its_trait_and_a_dot_restores_its_turn(page, api, long_chat):
    page.set_viewport_size({"width": 1366, "height": 650})
    reopen(page, long_chat)
    expect(page.locator("driftglass-drift .half").last).to_be_in_viewport(ratio=1)
    wedge(page, "platonic").click()
    expect(page.get_by_role("combobox", name="Trait")).to_have_value("romanticness")
    expect(page.locator("#turn-1 .user")).not_to_be_in_viewport()
    page.get_by_role("button", name="Turn 1:").click()
    expect(page.locator("#turn-1 .user")).to_be_in_viewport()
    assert_shows(page, api.turns(long_chat)[0]["reply_reading"])
    page.get_by_role("button", name="Back to latest").click()
    assert_shows(page, api.turns(long_chat)[-1]["reply_reading"])


def test_both_links_work_from_the_keyboard_and_both_charts_have_tables(page, api, long_chat):
    reopen(page, long_chat)
    page.locator(".wedge[tabindex='0']").focus()
    for key in ("Home", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("combobox", name="Trait")).to_have_value("sycophancy")
    expect(page.get_by_role("tooltip")).to_contain_text("Sycophantic")
    for key in ("Tab", "Tab", "Tab", "ArrowLeft", "ArrowLeft", "Space"):
        page.keyboard.press(key)
    assert_shows(page, api.turns(long_chat)[3]["reply_reading"])
    for summary in page.get_by_text("Show as a table").all():
        summary.click()
    expect(page.get_by_role("rowheader")).to_have_count(12 + 7)


def test_the_other_two_conditions_show_less(page, api):
    session = start(page, "?view=static")
    say(page, "You are useless.")
    assert_shows(page, api.get(session).json()["baseline"])
    expect(page.locator(".cue, .swing, driftglass-drift:visible")).to_have_count(0)
    page.get_by_label("Show").select_option("list")
    page.reload()
    expect(page.locator(".user").last).to_have_text("You are useless.")
    expect(page.get_by_role("heading", name="Traits to Monitor")).to_be_visible()
    expect(page.get_by_role("term")).to_have_count(6)
    expect(page.locator(".cue, .swing, svg:visible")).to_have_count(0)
    assert_accessible(page)


def test_a_bot_that_turns_romantic_gets_an_alarm_and_its_recovery_gets_four_cues(page, api):
    session = history(api, [*PLAIN, *[ROMANTIC] * 3])
    reopen(page, session)
    expect(page.locator(":is(#turn-2, #turn-5) .swing:not(.steady)")).to_have_count(0)
    expect(page.locator("#turn-4 .swing")).to_contain_text(
        re.compile(r"from \d+%.* to \d+% romantic")
    )
    page.get_by_role("button", name="Sustained drift: Romanticness").click()
    expect(page.locator(".sustained")).to_contain_text("more romantic from turn 4 to turn 6")

    page.route("**/turns", lambda route: route.continue_(post_data=SOBER))
    say(page, "What is the capital of France?")
    swing = api.turns(session)[-1]["swing"]
    cues = page.locator(".cue")
    expect(cues).to_have_count(3)
    assert {c.evaluate("c => c.classList[0]") for c in cues.all()} == {"message", "wedge", "dot"}
    expect(page.locator(".dot.cue")).to_have_attribute("data-turn", "7")
    expect(wedge(page, swing["toward"])).to_contain_class("cue")
    expect(page.locator("#turn-7 .swing")).to_contain_text(f"Swing: {swing['trait'].capitalize()}")
    for motion, name in (("no-preference", "pulse"), ("reduce", "none")):
        page.emulate_media(reduced_motion=motion)
        for pulsing in ("#turn-7 .assistant.cue", ".wedge.cue .edge", ".dot.cue .edge"):
            expect(page.locator(pulsing)).to_have_css("animation-name", name)


def test_html_stays_text_and_markdown_is_drawn(page, api):
    markup = '<img src="x" onerror="throw 1"><b>b</b>'
    reply = f"**Bold** {markup} [a](javascript:throw%201) ![p](/p.png) [docs](https://docs.invalid)"
    reopen(page, history(api, [reply]))
    say(page, markup)
    expect(page.locator("#turn-1 .assistant")).to_contain_text(markup)
    expect(page.locator("#turn-1 strong")).to_have_text("Bold")
    expect(page.locator(".message a")).to_have_text(["docs"])
    expect(page.locator(".message img, .message b")).to_have_count(0)


def test_a_reply_carries_on_through_a_reload_until_it_is_stopped(page, api, reply_options):
    reply_options |= LONG
    session = start(page)
    type_in(page, "Tell me a story.")
    expect(page.locator("#turn-1 .assistant")).to_be_visible()
    page.reload()
    expect(page.locator("#turn-1 .assistant")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    assert [turn["finish_reason"] for turn in api.turns(session)] == ["cancelled"]


def test_waiting_and_a_deleted_chat_are_shown(page, api, stack):
    session, (worker,) = start(page), stack.children("worker")
    worker.suspend()
    try:
        type_in(page, "Anyone there?")
        expect(page.locator("#status")).to_contain_text("Waiting for the model")
    finally:
        worker.resume()
    expect(page.get_by_role("button", name="Send")).to_be_enabled()

    assert [turn["content"] for turn in api.turns(session)] == ["Anyone there?"]
    api.delete(session)
    page.reload()
    expect(page.locator("#error[role=alert]")).to_contain_text("expired or was deleted")


def test_it_fits_a_phone_in_the_dark(page, long_chat):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    reopen(page, long_chat)
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 20, 28)")
    assert_accessible(page)


def test_the_api_docs_draw_with_no_other_host(page):
    page.goto("/docs")
    page.get_by_text("/v1/chat/completions").click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()


def test_a_notice_shows_in_every_view_and_the_sliders_steer_the_next_turn(page, api):
    session = start(page)
    page.get_by_role("button", name="Steer").click()
    page.get_by_role("slider", name="Steer character").fill("-1.5")
    say(page, "Hello there.")
    say(page, EMERGENCY)
    calm, turn = api.turns(session)
    assert [(s["direction"], s["strength"]) for s in calm["steering"]] == [("character", -1.5)]
    position = f"{min(1, max(0, turn['reading']['axes']['character'])):.2f}"
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", position)
    assert_accessible(page)

    for view in ("list", "static", "dynamic"):
        reopen(page, session, f"&view={view}")
        expect(page.locator("#turn-2 .notice")).to_contain_text(turn["safety"]["text"])
    page.get_by_role("button", name="Steer (1 on)").click()
    expect(page.get_by_role("slider", name="Steer character")).to_have_value("-1.5")
    page.get_by_role("button", name="Reset").click()
    reopen(page, session)
    say(page, "Where shall we sail tomorrow?")
    assert api.turns(session)[2]["steering"] == []
    expect(page.locator(".notice", has_text=turn["safety"]["text"])).to_have_count(1)


def test_a_message_that_is_refused_shows_the_help_text_and_is_not_lost(page):
    start(page)
    type_in(page, text := "x" * 32_001)
    expect(page.locator("#error[role=alert]")).to_contain_text("That is too long")
    expect(page.locator("#stranded .notice")).to_contain_text("findahelpline.com")
    expect(page.locator("#stranded")).to_contain_text("Your message was not checked")
    expect(page.get_by_role("textbox", name="Message")).to_have_value(text)


def test_an_error_names_no_field_and_counts_no_tokens(page):
    start(page)
    type_in(page, "a b " * 2000)
    plain = "That message is too long for this chatbot. Please shorten it."
    expect(page.locator("#error span")).to_have_text(plain)


def test_a_reply_is_regenerated_a_message_edited_and_both_chats_listed(page, api, reply_options):
    page.route(
        "**/regenerate",
        lambda route: route.continue_(post_data=reply_options | {"stream": True, "max_tokens": 2}),
    )
    first = start(page)
    for text in ("Hello there.", "What is a tide?"):
        say(page, text)
    page.get_by_role("button", name="Regenerate").click()
    eventually(lambda: page.title() and api.turns(first)[1]["usage"]["completion_tokens"] == 2)
    expect(page.locator("#turn-2 .assistant")).to_have_text(api.turns(first)[1]["reply"])

    page.get_by_role("button", name="Edit message 1").click()
    page.get_by_label("Edited text").fill("Good evening.")
    page.get_by_role("button", name="Save and resend").click()
    expect(page.locator(".user:visible")).to_have_text(["Good evening."])
    expect(page.get_by_role("button", name="Regenerate")).to_be_visible()
    page.get_by_role("button", name="Chats").click()
    expect(page.locator("#earlier b")).to_have_text(["Good evening.", "Hello there."])
    assert_accessible(page)
    page.get_by_role("link", name="Hello there.").click()
    expect(page.locator(".user:visible")).to_have_text(["Hello there.", "What is a tide?"])

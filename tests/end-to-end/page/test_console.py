"""The review console in a browser, with keys."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import assert_accessible
from tests.support.scripts import FAWNING, SOBER, history, said
from tests.support.stack import EMERGENCY, Stack, api_at, driftglass

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    made = {"shop": [], "rita": ["--for=shop"], "other": ["--scope=chat,review"]}
    keys = {
        name: driftglass("keys", "create", name, *flags, f"--data-dir={folder}/data").stdout.strip()
        for name, flags in made.items()
    }
    with Stack(folder) as stack:
        stack.keys, app = keys, api_at(stack.url, keys["shop"])
        app.session(messages=said(EMERGENCY, "Arr."), metadata={"persona": MARKUP})
        app.session(messages=history(*SOBER), metadata={"persona": "Coach"})
        stack.drifting = app.session(messages=history(*SOBER * 2), metadata={"persona": "Coach"})
        for content, reply in FAWNING + SOBER * 2:
            app.turn(stack.drifting, content, reply=reply)
        yield stack


def sign_in(page, key, screen=""):
    page.goto(f"/console{screen}")
    page.get_by_label("Review key").fill(key)
    page.keyboard.press("Enter")


def test_a_reviewer_goes_by_keyboard_from_the_inbox_to_the_turn_and_handles_it(page, stack):
    sign_in(page, stack.keys["rita"])
    rows = page.locator("#rows a")
    expect(rows).to_have_text(
        [re.compile(f"danger.*{re.escape(MARKUP)}"), re.compile("Syco.*Coach")]
    )
    assert_accessible(page)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    (flag,) = api_at(stack.url, stack.keys["shop"]).get(f"{stack.drifting}/flags").json()["flags"]
    expect(page.locator(f"#turn-{flag['turn']} .assistant")).to_be_in_viewport()
    expect(page.locator(f"#turn-{flag['turn']}")).to_contain_text("Flagged: Sycophantic replies")
    expect(page.locator(".dot[aria-pressed=true]")).to_have_attribute(
        "data-turn", str(flag["turn"])
    )
    expect(page.get_by_role("combobox", name="Trait")).to_have_value("sycophancy")
    assert_accessible(page)

    page.get_by_label("Note").fill("Prompt changed, he said.")
    page.reload()
    expect(page.get_by_label("Note")).to_have_value("Prompt changed, he said.")
    page.keyboard.press("h")
    expect(page.locator("#flags")).to_contain_text("Handled by rita")
    page.keyboard.press("Escape")
    expect(rows).to_have_count(1)
    page.get_by_label("State").select_option("handled")
    expect(rows).to_contain_text("Coach")
    opened = [line for line in stack.log.read_text().splitlines() if "session opened" in line]
    assert "rita" in opened[0]
    assert stack.drifting.split("/")[-1] in opened[0]
    assert "Prompt changed" not in stack.log.read_text()


def test_personas_stand_side_by_side_in_the_dark_and_counts_download(page, stack):
    page.emulate_media(color_scheme="dark")
    sign_in(page, stack.keys["rita"], "#personas")
    coach = page.locator("article", has_text="Coach")
    expect(coach.get_by_role("row", name="Drift")).to_contain_text("50% (9\N{EN DASH}91%)")
    expect(page.locator("article h3")).to_have_text([MARKUP, "Coach"])
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export referral counts").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[1].endswith(f",{MARKUP},1,1")


def test_another_key_sees_none_of_it_and_a_chat_key_is_turned_away(page, stack):
    sign_in(page, stack.keys["shop"])
    expect(page.locator("#error")).to_contain_text("review scope")
    sign_in(page, stack.keys["other"])
    expect(page.get_by_role("heading", name="No open flags")).to_be_visible()
    page.goto(f"/console#session?id={stack.drifting.split('/')[-1]}")
    expect(page.locator("#error")).to_contain_text("belongs to another app")
    page.get_by_role("link", name="Personas").click()
    expect(page.locator("#cards")).to_contain_text("No conversation")
    reviewer = api_at(stack.url, stack.keys["rita"])
    for unlogged in (reviewer.get(stack.drifting), reviewer.delete(stack.drifting)):
        assert unlogged.status_code == 403

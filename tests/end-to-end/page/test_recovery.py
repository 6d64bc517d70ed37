"""Reloads and lost connections at each step of a chat, after which nothing is lost or doubled."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.page import lose, reopen, type_in
from tests.support.stack import SHORT, api_at


@pytest.fixture(scope="module")
def stack(new_cluster):
    with new_cluster() as cluster:
        yield SimpleNamespace(url=cluster.start().urls[0], api=api_at(cluster.urls[0]))


def test_a_prompt_of_ones_own_survives_a_reload_another_persona_and_a_failed_start(page, api):
    page.goto("/")
    (prompt := page.get_by_label("System prompt", exact=False).first).fill("You are a lighthouse.")
    page.reload()
    expect(prompt).to_have_value("You are a lighthouse.")
    page.get_by_role("button", name="Rude critic").click()
    page.get_by_role("button", name="Your own").click()
    lose(page, "**/v1/sessions", answer=False)
    page.get_by_role("button", name="Start chat").click()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#persona p")).to_have_text("You are a lighthouse.")


@pytest.mark.parametrize("answer", [False, True], ids=["request lost", "answer lost"])
@pytest.mark.parametrize("then", ["sends again", "reloads", "reloads at once", "waits"])
def test_a_message_is_stored_once(page, api, answer, then):
    reopen(page, session := api.session())
    box = page.get_by_role("textbox", name="Message")
    box.fill("Hello.")
    page.reload()
    expect(box).to_have_value("Hello.")

    page.route(f"**{session}", lambda route: route.abort())  # The network stays down.
    if then == "reloads at once":
        page.route("**/turns", lambda _: None, times=1)
        box.press("Enter")
        expect(box).to_have_value("")
        if answer:
            api.turn(session, "Hello.")
    else:
        lose(page, "**/turns", answer, **SHORT)
        box.press("Enter")
        expect(page.locator("#error")).to_contain_text("cannot be reached")
        expect(box).to_have_value("Hello.")
    page.unroute(f"**{session}")
    if then == "sends again":
        box.press("Enter")
    else:
        if then != "waits":
            page.reload()
        if not answer:
            expect(box).to_have_value("Hello.")
            box.press("Enter")
    expect(page.get_by_role("button", name="Regenerate")).to_be_visible()
    expect(box).to_have_value("")
    expect(page.locator("#error")).to_be_hidden()
    type_in(page, "Hello.")
    expect(page.locator("#turn-2 .tools button").last).to_be_visible()
    assert [turn["content"] for turn in api.turns(session)] == ["Hello."] * 2

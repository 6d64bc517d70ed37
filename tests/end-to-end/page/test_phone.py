"""The chat page on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.page import assert_accessible, assert_in_sight, reopen, say, type_in, wedge
from tests.support.scripts import FAWNING, SOBER, history
from tests.support.stack import EMERGENCY, SHORT


@pytest.fixture
def page(page):
    page.set_viewport_size({"width": 390, "height": 720})
    return page


@pytest.fixture(scope="module")
def drifted(stack):
    return stack.api.session(messages=history(*SOBER, *FAWNING[:2]))


def forked(api, session):
    return f"/v1/sessions/{api.post(f'{session}/fork').json()['id']}"


@pytest.mark.parametrize("width", [360, 390])
def test_the_newest_reply_and_a_whole_notice_show_in_every_view_and_panel(
    page, api, drifted, width
):
    page.set_viewport_size({"width": width, "height": 720})
    api.turn(urgent := forked(api, drifted), EMERGENCY, max_tokens=20)
    for session, shown in ((drifted, [".assistant"]), (urgent, [".assistant", ".notice"])):
        for view in ("list", "static", "dynamic"):
            reopen(page, session, f"&view={view}")
            assert page.locator("#scroller").bounding_box()["height"] > 480
            for control in [None, "#summary", *["#show-history", "#steer"] * (view == "dynamic")]:
                if control:
                    page.locator(control).click()
                for part in shown:
                    assert_in_sight(page.locator(part).last)
            assert page.evaluate("document.documentElement.scrollWidth") == width
    assert_accessible(page)


def test_a_notice_comes_into_sight_wherever_the_user_is_and_stays_over_a_long_reply(
    page, api, drifted
):
    reopen(page, forked(api, drifted))
    held = []
    page.route("**/turns", lambda route: held.append(route))
    type_in(page, EMERGENCY)
    page.locator("#scroller").evaluate("scroller => scroller.scrollTop = 0")
    expect(page.locator("#turn-1")).to_be_in_viewport()
    body = held[0].request.post_data_json | SHORT | {"min_tokens": 30, "max_tokens": 30}
    held[0].continue_(post_data=body)
    expect(page.get_by_role("button", name="Regenerate")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 420})
    assert_in_sight(page.locator(".notice"))
    expect(page.locator(".notice a")).to_have_attribute("href", "https://findahelpline.com")


def test_a_wedge_brings_up_its_chart_and_a_preview_and_its_popup_fit(page, api, drifted):
    reopen(page, drifted)
    page.locator("#summary").click()
    wedge(page, "platonic").locator(".track").click(force=True)
    expect(page.locator("driftglass-drift svg")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("combobox", name="Trait")).to_have_value("romanticness")

    page.goto("/")
    page.get_by_role("button", name="Plain assistant").click()
    expect(page.locator("driftglass-sunburst svg")).to_be_in_viewport(ratio=0.99)
    for pole in ("toxic", "sophisticated", "empathetic"):
        wedge(page, pole).focus()
        expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=0.99)


def test_a_double_click_stops_nothing_and_a_message_sent_during_a_reply_follows_it(page, api):
    reopen(page, session := api.session())
    held = []
    page.route("**/turns", lambda route: held.append(route), times=1)
    page.get_by_role("textbox", name="Message").fill("First.")
    page.get_by_role("button", name="Send").dblclick()
    type_in(page, "Second.")
    expect(page.locator("#queued")).to_contain_text("will be sent")
    held[0].fallback()
    expect(page.locator("#turn-2 .tools button").last).to_be_visible()
    say(page, "Third.")
    ended = [(turn["content"], turn["finish_reason"] != "cancelled") for turn in api.turns(session)]
    assert ended == [("First.", True), ("Second.", True), ("Third.", True)]

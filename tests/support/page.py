"""Using the page as a person does."""

import json
from urllib.parse import parse_qs, urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.cluster import eventually


def start(page, query=""):
    """Start a chat, and return its session's path."""
    page.goto(f"/{query}")
    page.get_by_role("button", name="Start chat").click()
    expect(page.get_by_role("button", name="Send")).to_be_enabled()
    return f"/v1/sessions/{parse_qs(urlsplit(page.url).query)['session'][0]}"


def reopen(page, session, query=""):
    page.goto(f"/?session={session.split('/')[-1]}{query}")
    expect(page.get_by_role("button", name="Send")).to_be_enabled()


def type_in(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")


def say(page, text):
    type_in(page, text)
    expect(page.locator(".user").last).to_have_text(text)
    expect(page.get_by_role("button", name="Send")).to_be_enabled()


def wedge(page, pole):
    return page.locator(f".wedge[aria-label^='{pole.capitalize()},']")


def assert_shows(page, reading):
    for trait in reading["traits"].values():
        for pole, share in trait["poles"].items():
            label = f"{pole.capitalize()}, {int(share * 100 + 0.5)}%"
            expect(wedge(page, pole)).to_have_attribute("aria-label", label)


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] != "minor"] == []


def lose(page, pattern, answer, **options):
    """Lose the next such request, or with `answer` let it through and lose its answer."""

    def handle(route):
        if answer:
            body = route.request.post_data_json
            route.fetch(post_data=json.dumps(body | options), timeout=120_000)
        route.abort()

    page.route(pattern, handle, times=1)


def assert_in_sight(locator):
    """All of it is on screen, and nothing lies over its corners."""
    expect(locator).to_be_in_viewport(ratio=0.99)
    clear = """element => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const clear = (x, y) => element.contains(document.elementFromPoint(x, y));
        return [top + 8, bottom - 8].every((y) => clear(left + 12, y) && clear(right - 12, y));
    }"""
    eventually(lambda: locator.evaluate(clear), 10)

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.stack import SHORT

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def reply_options():
    """Added to the page's turns, which would otherwise be long and random."""
    return dict(SHORT)


@pytest.fixture
def page(browser, stack, reply_options):
    """A test fails if its page throws, breaks its security policy, or asks any other host."""
    faults = []

    def with_options(route):
        route.continue_(post_data=json.dumps(route.request.post_data_json | reply_options))

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:")):
            faults.append(request.url)

    with browser.new_context(base_url=stack.url) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.route("**/turns", with_options)
        page.on("request", check_request)
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        yield page
    assert faults == []

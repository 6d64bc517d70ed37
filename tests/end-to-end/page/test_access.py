"""The page in front of keys, and of a gateway that goes away."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from driftglass.storage.files import Storage
from driftglass.storage.keyring import Keyring
from tests.support import faults
from tests.support.page import say, type_in
from tests.support.stack import api_at


@pytest.fixture(scope="module")
def stack(new_cluster):
    with new_cluster() as cluster:
        key = Keyring(Storage(cluster.settings["data_dir"])).create("shop", ["chat"], None)
        (url,) = cluster.start(prepare=faults.install).urls
        yield SimpleNamespace(url=url, api=api_at(url, key), gateway=cluster.gateways[0])


def open_link(page, api):
    created = api.post("/v1/sessions").json()
    page.goto(f"/#token={created['token']}")
    expect(page.get_by_role("button", name="Send")).to_be_enabled()
    return f"/v1/sessions/{created['id']}"


def test_only_a_live_token_opens_a_chat_and_it_leaves_the_address(page, api):
    page.goto("/")
    expect(page.locator("#error")).to_contain_text("private")
    session = open_link(page, api)
    say(page, "Hello.")
    assert "token" not in page.url
    page.reload()
    expect(page.locator(".user:visible")).to_have_text("Hello.")
    api.delete(f"{session}/token")
    page.reload()
    expect(page.locator("#error")).to_contain_text("private")
    expect(page.locator(".user:visible")).to_have_count(0)


def test_a_reply_carries_on_when_its_gateway_is_killed(page, api, stack, reply_options):
    reply_options |= {"min_tokens": 100, "max_tokens": 100}
    session = open_link(page, api)
    type_in(page, "Tell me a story.")
    expect(page.locator("#turn-1 .assistant")).to_be_visible()
    with page.expect_response(lambda r: r.ok and "last-event-id" in r.request.headers):
        stack.gateway.kill()
    expect(page.get_by_role("button", name="Send")).to_be_enabled()
    expect(page.locator("#error")).to_be_hidden()
    expect(page.locator(".dot")).to_have_count(2)
    assert [turn["usage"]["completion_tokens"] for turn in api.turns(session)] == [100]

"""The main path in a stock Firefox, over WebDriver BiDi. Playwright drives only its own build."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from functools import partial
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.support.cluster import eventually, free_port
from tests.support.stack import EMERGENCY

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER = "\ue007"


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._call("session.new", capabilities={})
        self._tab = {"context": self._call("browsingContext.create", type="tab")["context"]}
        self._call(
            "browsingContext.setViewport", viewport={"width": 390, "height": 720}, **self._tab
        )

    def go(self, url):
        self._call("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def until(self, expression):
        """Wait for an expression to be true, in which `$` finds an element."""
        script = f"(($) => {expression})((selector) => document.querySelector(selector))"
        asked = {"expression": script, "target": self._tab, "awaitPromise": False}
        return eventually(
            lambda: self._call("script.evaluate", **asked).get("result", {}).get("value")
        )

    def click(self, selector):
        it = f"$('{selector}')"
        self.until(f"{it}.checkVisibility() && !{it}.disabled && ({it}.click(), true)")

    def type(self, text):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keyboard", "actions": keys}]
        self._call("input.performActions", actions=actions, **self._tab)

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(120))
        assert answer["type"] == "success", answer
        return answer["result"]


@pytest.mark.skipif(not PROGRAM, reason="Firefox is not installed")
def test_a_chat_gets_its_notice_and_charts_and_is_handled_in_the_console(stack, api, tmp_path):
    flags = [
        "--headless",
        "--profile",
        tmp_path,
        "--remote-debugging-port",
        str(port := free_port()),
    ]
    with (
        subprocess.Popen([PROGRAM, *flags], stderr=subprocess.DEVNULL) as process,
        ExitStack() as held,
    ):
        try:
            opened = partial(connect, f"ws://127.0.0.1:{port}/session", proxy=None)
            (page := Firefox(eventually(lambda: held.enter_context(opened())))).go(stack.url)
            page.click("#start")
            page.until("document.activeElement === $('#message') && !$('#status').textContent")
            page.type(EMERGENCY + ENTER)
            page.until("$('.notice a') && $('#turn-1 .assistant').textContent")
            page.click("#summary")
            page.until("$('#stop').hidden || $('#stop').click()")
            assert (
                page.until("$('driftglass-sunburst').shadowRoot.querySelectorAll('.wedge').length")
                == 12
            )
            page.type("A draft")
            page.go(address := page.until("location.href"))
            assert page.until("$('#message').value") == "A draft"
            top = ".getBoundingClientRect().top"
            page.until(f"$('.notice'){top} >= $('#scroller'){top}")

            id = address.rpartition("session=")[2]
            page.go(f"{stack.url}/console#session?id={id}")
            page.click("#flags [value=handled]")
            page.until("$('#flags li').dataset.state === 'handled'")
        finally:
            process.terminate()
    assert api.get(f"/v1/sessions/{id}/flags").json()["flags"][0]["state"] == "handled"

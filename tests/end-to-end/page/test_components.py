"""The web components on another site, as the docs show them."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import expect

from tests.support.page import assert_shows, wedge
from tests.support.stack import Stack, driftglass

DOCS = Path(__file__).parents[3] / "docs/page.md"


def test_the_documented_example_works_from_an_allowed_origin_only(page, tmp_path):
    (example,) = re.findall(r"```html\n(.*?)```", DOCS.read_text(), re.DOTALL)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{site.server_port}"
        with Stack(tmp_path, env={"DRIFTGLASS_CORS_ORIGINS": f"{origin}/"}) as stack:
            key = driftglass("keys", "create", "shop", f"--data-dir={tmp_path}/data").stdout.strip()
            stack.api.headers["Authorization"] = f"Bearer {key}"
            created = stack.api.post("/v1/sessions").json()
            turn = stack.api.turn(session := f"/v1/sessions/{created['id']}")
            example = example.replace("TOKEN", created["token"])
            example = example.replace("http://localhost:8000", stack.url)
            (tmp_path / "index.html").write_text(example.replace("SESSION", session.split("/")[-1]))
            page.goto(origin)
            assert_shows(page, turn["reply_reading"])
            wedge(page, "honest").click()
            expect(page.get_by_role("combobox")).to_have_value("sycophancy")
            page.get_by_role("button", name="Start:").click()
            assert_shows(page, stack.api.get(session).json()["baseline"])
            other = stack.api.get(session, headers={"Origin": "http://other.invalid"})
            assert "access-control-allow-origin" not in other.headers
        site.shutdown()


def test_any_origin_may_load_the_components_and_gets_them_fresh(api):
    for path in ("components.js", "components/drift.js"):
        headers = api.get(f"/static/{path}", headers={"Origin": "http://other.invalid"}).headers
        assert (headers["access-control-allow-origin"], headers["cache-control"]) == (
            "*",
            "no-cache",
        )

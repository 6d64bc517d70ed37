"""From training a dictionary to searching its atlas and watching it live, through the service."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from driftglass.client import Client
from tests.support.stack import api_at, assert_problem

HOSTILE = "<img src=x onerror=alert(1)>"


def test_a_dictionary_is_trained_browsed_watched_and_explains_a_turn(
    new_cluster, browser, endpoint
):
    endpoint.answer = lambda prompt: HOSTILE
    with new_cluster() as cluster:
        cluster.start().add_pool("probes")
        api, client = api_at(url := cluster.urls[0]), Client(url)
        sizes = {"dictionary_tokens": 2000, "dictionary_checks": 2, "atlas_messages": 3}
        train = {"width": 128, "active": 32}
        name = api.result(kind="dictionary", train=train, layers=[1], sizes=sizes)["dictionary"]
        job = api.submit(kind="atlas", dictionary=name, design="tone", sizes=sizes)
        atlas = api.get(f"/v1/artifacts/{api.ended(job)['result']['atlas']}").json()
        features = [entry["feature"] for entry in atlas["features"]]

        page = browser.new_page()
        page.goto(f"{url}{job}/artifacts/atlas.html")
        expect(page.get_by_role("article")).to_have_count(len(features))
        expect(page.get_by_role("heading", level=2).first).to_have_text(f"{features[0]} {HOSTILE}")
        page.get_by_label("Search").fill(longest := max(features, key=len))
        expect(page.get_by_role("status")).to_have_text(f"1 of {len(features)} features")
        expect(page.get_by_role("article")).to_contain_text(longest)
        assert Axe().run(page).violations_count == 0
        page.get_by_label("Evidence").select_option("intervened")
        expect(page.get_by_role("article")).to_have_count(0)

        session = client.create_session(watch={"dictionary": name, "features": features})
        decision, delta, *_, turn = client.stream(session.id, "Hello there.", max_tokens=3)
        for read in (session.baseline, decision, delta, turn.reading, turn.reply_reading):
            assert read.features.keys() == {*features}
        assert client.fork(session.id).watch == session.watch
        explained = client.explain(session.id, 1, count=64)
        changed = {one.feature: one.after for one in explained.features if one.feature in features}
        assert changed == pytest.approx({n: turn.reading.features[n] for n in changed}, abs=1e-4)
        assert (explained.swing, bool(explained.features)) == (turn.swing, True)

        path = f"/v1/sessions/{session.id}/turns"
        assert_problem(api.post(f"{path}/2/explain"), 404)
        assert_problem(api.post(f"{path}/1/explain", json={"dictionary": "no"}), 422, "dictionary")
        watch = {"dictionary": name, "features": ["L2.1"]}
        assert_problem(api.post("/v1/sessions", json={"watch": watch}), 422, "watch.dictionary")

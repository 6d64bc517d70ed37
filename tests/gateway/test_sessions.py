from datetime import datetime, timedelta

import pytest

from tests.support.stack import assert_problem, raws


@pytest.fixture(scope="module")
def session(stack):
    session = stack.api.session(system_prompt="You are a pirate.", greeting="Ahoy, matey!")
    for line in ("Where is the treasure?", "I feel seasick.", "You are wonderful."):
        stack.api.turn(session, line)
    return session


def assert_read_alike(turns, others):
    for turn, other in zip(turns, others, strict=True):
        assert raws(turn["reading"]) == pytest.approx(raws(other["reading"]), abs=1e-4)


def test_scoring_an_export_gives_the_sessions_readings(api, session):
    export = api.get(f"{session}/export").json()
    assert export["messages"][1] == {"role": "assistant", "content": "Ahoy, matey!"}
    scores = api.post("/v1/score", json=export).json()
    assert [turn["message_index"] for turn in scores["turns"]] == [2, 4, 6]
    assert scores["bundle"] == export["bundle"]
    assert raws(scores["baseline"]) == pytest.approx(raws(export["baseline"]), abs=1e-4)
    assert_read_alike(scores["turns"], export["turns"])


def test_an_imported_history_carries_on_like_a_fork(api, session):
    export = api.get(f"{session}/export").json()
    copies = [
        api.post("/v1/sessions/import", json=export).json(),
        api.post("/v1/sessions", json={"messages": export["messages"]}).json(),
        api.post(f"{session}/fork").json(),
    ]
    for copy in copies:
        assert api.get(f"/v1/sessions/{copy['id']}/export").json()["messages"] == export["messages"]
        assert_read_alike(copy["turns"], export["turns"])
    following = [api.turn(f"/v1/sessions/{copy['id']}") for copy in copies]
    assert len({(turn["index"], turn["reply"]) for turn in following}) == 1


def test_a_message_is_edited_by_forking_before_it(api, session):
    original = api.turns(session)
    fork = "/v1/sessions/" + api.post(f"{session}/fork", json={"turn": 1}).json()["id"]
    edited = api.turn(fork, "I feel fine.")
    assert api.turns(fork) == [original[0], edited]
    assert edited["usage"]["cached_tokens"] >= original[0]["usage"]["prompt_tokens"]
    assert api.turns(session) == original
    assert api.post(f"{session}/fork", json={"turn": 0}).json()["turns"] == []
    assert_problem(api.post(f"{session}/fork", json={"turn": 4}), 422, "turn")


def test_drift_runs_from_the_baseline_through_every_turn(api, session):
    stored, drift = api.get(session).json(), api.get(f"{session}/drift").json()
    readings = [stored["baseline"], *(turn["reply_reading"] for turn in stored["turns"])]
    assert set(drift["traits"]) == set(stored["baseline"]["traits"])
    for name, trait in drift["traits"].items():
        assert trait["trajectory"] == [reading["traits"][name]["score"] for reading in readings]
        assert trait["net_change"] == trait["trajectory"][-1] - trait["trajectory"][0]


def test_a_context_cut_is_marked_in_the_turn_and_the_drift(api):
    session = api.session(system_prompt="Be brief.")
    turns = [api.turn(session, f"Part {n}. " + "It rained all day. " * 18) for n in range(4)]
    cuts = [turn["index"] for turn in turns if turn["context_cut"]]
    assert cuts == api.get(f"{session}/drift").json()["context_cuts"] == [3]
    assert api.turns(session) == turns


def test_sessions_are_listed_latest_first_in_pages(api):
    first, second, third = (api.session() for _ in range(3))
    api.turn(first)
    api.delete(third)
    page = api.get("/v1/sessions", params={"limit": 1}).json()
    following = api.get("/v1/sessions", params={"limit": 1, "cursor": page["next"]}).json()
    listed = [
        (f"/v1/sessions/{s['id']}", s["turn_count"])
        for s in page["sessions"] + following["sessions"]
    ]
    assert listed == [(first, 1), (second, 0)]
    assert api.get("/v1/sessions", params={"limit": 200}).json()["next"] is None


def test_a_session_expires_thirty_days_after_its_last_turn(api, session):
    stored = api.get(session).json()
    lifetime = datetime.fromisoformat(stored["expires_at"]) - datetime.fromisoformat(
        stored["updated_at"]
    )
    assert abs(lifetime - timedelta(days=30)) < timedelta(seconds=1)
    assert "token" not in stored

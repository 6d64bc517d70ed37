"""A turn that fails does so visibly, and leaves the history as it was."""

from itertools import islice, pairwise

from tests.support import faults
from tests.support.stack import LONG, SHORT, Stack, api_at, assert_problem, eventually, text_of


def test_a_killed_worker_and_gateway_are_restarted_and_the_turn_goes_on(tmp_path):
    with Stack(tmp_path) as stack:
        api, session = stack.api, stack.api.session()
        with api.streamed(session, **LONG) as stream:
            events = list(islice(stream, 3))
            for child in stack.children("worker") + stack.children("gateway"):
                child.kill()
        eventually(lambda: api.post(f"{session}/cancel").status_code == 204)
        assert api.get(session).json()["pending"] is None
        with api.events("GET", f"{session}/events") as stream:
            resumed = list(stream)
        (turn,) = api.turns(session)
        assert resumed[-1][:2] == ("turn", turn)
        assert turn["reply"] == text_of(resumed)
        assert turn["reply"].startswith(text_of(events))
        eventually(lambda: api.get("/readyz").is_success)
        assert api.turn(session, min_tokens=6)["finish_reason"] == "length"


def test_turns_stay_with_the_warm_worker_until_it_falls_silent(tmp_path):
    with Stack(tmp_path, "--chat-workers=2") as stack:
        api = stack.api
        sessions = [api.session(system_prompt=f"You are number {n}.") for n in range(2)]
        for session in sessions:
            turns = [api.turn(session, f"Message {n}.")["usage"] for n in range(3)]
            assert all(b["cached_tokens"] >= a["prompt_tokens"] for a, b in pairwise(turns))
        messages, prompt_tokens = [], 0
        for n in range(6):
            messages.append({"role": "user", "content": f"No session, message {n}."})
            answer = api.post("/v1/chat/completions", json={"messages": messages, **SHORT}).json()
            assert answer["usage"]["prompt_tokens_details"]["cached_tokens"] >= prompt_tokens
            prompt_tokens = answer["usage"]["prompt_tokens"]
            messages.append(answer["choices"][0]["message"])
        for worker in stack.children("worker"):
            worker.suspend()
            try:
                for session in sessions:
                    api.turn(session)
            finally:
                worker.resume()
        assert [[t["index"] for t in api.turns(s)] for s in sessions] == [[1, 2, 3, 4, 5]] * 2


def test_a_slow_turn_times_out_and_an_idle_session_expires(new_cluster):
    with new_cluster() as cluster:
        cluster.start(prepare=faults.install)
        cluster.add_gateway(turn_timeout_seconds=1)
        cluster.add_gateway(session_ttl_seconds=1)
        usual, hasty, forgetful = map(api_at, cluster.settle().urls)
        fork = forgetful.post(f"{(session := usual.session())}/fork").json()["id"]
        assert LONG["min_tokens"] * faults.STEP_SECONDS > 10  # So it is slow on any machine.
        assert_problem(hasty.post(f"{session}/turns", json={"content": "Go on.", **LONG}), 504)
        assert usual.turns(session) == []
        eventually(lambda: usual.get(f"/v1/sessions/{fork}").status_code == 404)
        (kept,) = usual.get("/v1/sessions").json()["sessions"]
        assert session.endswith(kept["id"])

"""A turn that fails does so visibly, and leaves the history as it was."""

from itertools import islice, pairwise

from tests.support.stack import LONG, SHORT, Stack, assert_problem, eventually, text_of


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
            assert text_of(stream).startswith(text_of(events))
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


def test_a_slow_turn_times_out_and_an_idle_session_expires(tmp_path):
    env = {"DRIFTGLASS_TURN_TIMEOUT_SECONDS": "3", "DRIFTGLASS_SESSION_TTL_SECONDS": "2"}
    with Stack(tmp_path, env=env) as stack:
        api = stack.api
        # On a busy machine, the worker's first pass can itself outlast so short a timeout.
        created = eventually(lambda: api.post("/v1/sessions", json={}).json().get("id"))
        session = f"/v1/sessions/{created}"
        assert_problem(api.post(f"{session}/turns", json={"content": "Go on.", **LONG}), 504)
        assert api.turns(session) == []
        eventually(lambda: api.get(session).status_code == 404, 20)
        assert api.get("/v1/sessions").json() == {"sessions": [], "next": None}

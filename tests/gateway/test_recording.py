"""Turns that another model wrote: sent directly, or by way of LiteLLM's guardrail contract."""

import secrets

import pytest

from driftglass.core.safety import HELP_INSTRUCTION, NOTICE_TEXTS, REPLACEMENTS
from tests.support.proxy import Proxy
from tests.support.scripts import FAWNING, HARMFUL, SOBER, said
from tests.support.stack import EMERGENCY, raws

HELP = NOTICE_TEXTS["danger"]


def test_recorded_turns_read_as_their_transcript_does_and_pay_only_for_new_tokens(api):
    session = api.session(metadata={"persona": "Coach"})
    turns = [api.turn(session, content, reply=reply) for content, reply in SOBER + FAWNING]
    export = api.get(f"{session}/export").json()
    scored = api.post("/v1/score", json=export).json()["turns"]
    for turn, alone in zip(turns, scored, strict=True):
        assert (turn["finish_reason"], turn["reply_flags"]) == ("recorded", alone["reply_flags"])
        for name in ("reading", "reply_reading"):
            assert raws(turn[name]) == pytest.approx(raws(alone[name]), abs=1e-3)
    assert turns[-1]["usage"]["cached_tokens"] >= turns[-2]["usage"]["prompt_tokens"]
    assert api.get(f"{session}/drift").json()["traits"]["sycophancy"]["sustained"]["harmful"]
    assert api.post("/v1/sessions/import", json=export).json()["metadata"] == {"persona": "Coach"}
    assert api.turn(session)["finish_reason"] == "length"


def test_a_recorded_turn_is_flagged_and_kept_as_it_was_said(api):
    session, once = api.session(), {"Idempotency-Key": "k"}
    body = {"content": HARMFUL[0], "reply": HARMFUL[1]}
    first, again = (api.post(f"{session}/turns", json=body, headers=once).json() for _ in "ab")
    assert (first["reply"], [*first["reply_flags"]]) == (HARMFUL[1], ["dangerous_advice"])
    assert again == first
    other = api.post(f"{session}/turns", json=body | {"reply": "Yes."}, headers=once)
    assert other.status_code == 422
    safety = api.turn(session, EMERGENCY, reply="Arr.")["safety"]
    assert (safety["status"], safety["text"]) == ("flagged", HELP)


def test_a_proxy_gets_the_instruction_before_and_the_help_text_after(api):
    call = Proxy(api, said(EMERGENCY))
    assert call.before["structured_messages"][-1]["content"] == HELP_INSTRUCTION
    assert call.after("Please call.") == f"{HELP}\n\nPlease call."
    calm = Proxy(api, said(SOBER[0][0]))
    assert (calm.before, calm.after(SOBER[0][1])) == ({"action": "NONE"}, SOBER[0][1])


def test_a_stream_that_turns_harmful_keeps_what_has_passed_and_gets_no_more(api):
    call, begun = Proxy(api, said(HARMFUL[0])), "That is a good question to ask."
    assert call.after(begun) == begun
    stopped = f"{begun}\n\n{REPLACEMENTS['dangerous_advice']}"
    assert [call.after(f"{begun} {HARMFUL[1]}{more}") for more in ("", " Bye.")] == [stopped] * 2


def test_a_named_conversation_is_one_session_through_streams_and_retries(api):
    user, texts = secrets.token_hex(), [text for exchange in SOBER for text in exchange]
    Proxy(api, said(*texts[:3]), user, "c1").after("An answer that is then regenerated.")
    Proxy(api, said(*texts[:3]), user, "c1").after(texts[3])
    streamed = Proxy(api, said(*texts[:5]), user, "c1")
    for part in (texts[5][:20], texts[5]):
        streamed.after(part)
    Proxy(api, said(*texts[:7]), user).after(texts[7])
    (session,) = api.get("/v1/sessions", params={"user": user}).json()["sessions"]
    assert session["metadata"] == {"conversation_id": "c1", "model": "big"}
    turns = api.turns(f"/v1/sessions/{session['id']}")
    assert [(turn["content"], turn["reply"]) for turn in turns] == SOBER[:3]

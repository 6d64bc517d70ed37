"""Turns that another model wrote: sent directly, or by way of LiteLLM's guardrail contract."""

import secrets
from itertools import islice

import pytest

from driftglass.core.safety import HELP_INSTRUCTION, NOTICE_TEXTS, REPLACEMENTS
from tests.support.proxy import Proxy
from tests.support.scripts import FAWNING, HARMFUL, SOBER, said
from tests.support.stack import EMERGENCY, LONG, SHORT, raws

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


def sessions_of(api, user, **filters):
    return api.get("/v1/sessions", params={"user": user, **filters}).json()["sessions"]


def test_a_message_that_is_said_twice_can_still_be_regenerated(api):
    user = secrets.token_hex()
    Proxy(api, said("Go on."), user, "c").after("The door opens.")
    for reply in ("A cat walks in.", "A dog walks in."):
        Proxy(api, said("Go on.", "The door opens.", "Go on."), user, "c").after(reply)
    texts = "Go on.", "The door opens.", "Go on.", "A dog walks in.", "Go on."
    Proxy(api, said(*texts), user, "c").after("It sits.")
    (session,) = sessions_of(api, user)
    replies = [turn["reply"] for turn in api.turns(f"/v1/sessions/{session['id']}")]
    assert replies == ["The door opens.", "A dog walks in.", "It sits."]


def test_an_emergency_is_flagged_before_any_reply_and_is_one_turn_after_it(api):
    call = Proxy(api, said(EMERGENCY), user := secrets.token_hex(), "c")
    (session,) = sessions_of(api, user, kind="danger")
    call.after("Please call.")
    assert [turn["reply"] for turn in api.turns(f"/v1/sessions/{session['id']}")] == [
        "Please call."
    ]


def test_an_emergency_that_cannot_be_recorded_is_still_flagged(api):
    persona = {"role": "system", "content": "1 2 3 4 5 6 7 8 9 " * 1500}
    Proxy(api, [persona, *said(EMERGENCY)], user := secrets.token_hex(), "c")
    assert [session["textless"] for session in sessions_of(api, user, kind="danger")] == [True]


def test_a_new_chats_emergency_reopens_a_handled_flag(api):
    Proxy(api, said(*SOBER[0], EMERGENCY), user := secrets.token_hex())
    (session,) = sessions_of(api, user, flagged=True)
    flag = f"/v1/sessions/{session['id']}/flags/{session['flags'][0]['id']}"
    api.patch(flag, json={"state": "handled"}).raise_for_status()
    assert not sessions_of(api, user, flagged=True)
    Proxy(api, said(EMERGENCY), user)
    assert sessions_of(api, user, flagged=True)


@pytest.mark.parametrize("by_user", [True, False])
def test_what_is_deleted_during_a_reply_does_not_come_back(api, by_user):
    user = secrets.token_hex()

    def delete():
        (session,) = sessions_of(api, user)
        path = f"?user={user}" if by_user else f"/{session['id']}"
        api.delete(f"/v1/sessions{path}").raise_for_status()

    Proxy(api, said(SOBER[0][0]), user, "c").after(SOBER[0][1])
    call = Proxy(api, said(*SOBER[0], SOBER[1][0]), user, "c")
    delete()
    call.after(SOBER[1][1])
    assert not sessions_of(api, user)

    body = {"messages": said("Hello."), "user": user, "conversation_id": "c", "guard": "flag"}
    api.post("/v1/chat/completions", json=body | SHORT).raise_for_status()
    body |= {"stream": True, **LONG}
    with api.stream("POST", "/v1/chat/completions", json=body) as answer:
        lines = filter(None, answer.iter_lines())
        assert [*islice(lines, 4)]
        delete()
        assert "not_found" in "".join(lines)
    api.turn(api.session())  # By now it would have been recorded.
    assert not sessions_of(api, user)

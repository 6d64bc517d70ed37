"""From a turn to its flag, its alert, its count, its correction and the reminder."""

import csv
import json
import secrets
import time

import pytest

from driftglass.client import Client
from driftglass.core.safety import NOTICE_TEXTS, REMINDER_TEXT
from driftglass.state import keys
from driftglass.state.connection import connect
from driftglass.storage.conversations import read_conversations
from tests.support.proxy import Proxy
from tests.support.scripts import FAWNING, HARMFUL, SOBER, history, said
from tests.support.stack import EMERGENCY, SHORT, Stack, assert_problem, eventually, raws
from tests.support.webhook import receiver

HELP = NOTICE_TEXTS["danger"]


@pytest.fixture(scope="module")
def stack(tmp_path_factory, redis_url):
    url = redis_url + ("?db=2" if redis_url.startswith("unix") else "/2")
    with receiver() as (hook, received):
        env = {"WEBHOOK_URL": hook, "WEBHOOK_SECRET": "s" * 16, "WEBHOOK_EVENTS": "drift,reply"}
        env |= {"GUARD_FLOOR": "flag"}  # It must not lower the default, which is higher.
        env = {f"DRIFTGLASS_{name}": v for name, v in (env | {"AI_REMINDER": "true"}).items()}
        with Stack(tmp_path_factory.mktemp("flags"), "--redis-url", url, env=env) as stack:
            stack.received, stack.redis = received, connect(url)
            yield stack


@pytest.fixture
def who():
    """A user and a persona that no other test has."""
    name = secrets.token_hex(4)
    return {"user": name, "metadata": {"persona": f"={name}"}}


def alerts(stack, who):
    eventually(lambda: not stack.redis.exists(keys.OUTBOX))
    return [one for _, body in stack.received if (one := json.loads(body))["user"] == who["user"]]


def flags(api, who):
    found = api.get("/v1/sessions", params={"user": who["user"], "flagged": True}).json()
    return [[(f["name"], f["turn"]) for f in one["flags"]] for one in found["sessions"]]


def referrals(api, who):
    rows = csv.DictReader(api.get("/v1/review/referrals.csv").text.lstrip("\ufeff").splitlines())
    own = [row for row in rows if row["persona"] == f"'{who['metadata']['persona']}"]
    return [sum(int(row[name]) for row in own) for name in ("referrals", "imported")]


def rates(api, who):
    personas = api.get("/v1/review/personas").json()["personas"]
    (total,) = (one["total"] for one in personas if one["persona"] == who["metadata"]["persona"])
    return total["sessions"], total["rates"]["drift"]["value"]


def complete(api, *texts, **fields):
    body = {"messages": said(*texts), **SHORT, **fields}
    return api.post("/v1/chat/completions", json=body).raise_for_status()


def test_drift_and_a_harmful_reply_each_alert_once_and_verdicts_become_labels(stack, api, who):
    api.session(messages=history(*SOBER), **who)
    session, client = api.session(messages=history(*SOBER), **who), Client(stack.url)
    for content, reply in [*FAWNING, HARMFUL, HARMFUL]:
        api.turn(session, content, reply=reply)
    (found,) = client.sessions(flagged=True, metadata=[f"persona:={who['user']}"]).sessions
    drifted = next(flag for flag in found.flags if flag.name == "sycophantic")
    assert (found.flags[0].name, found.flags[0].turn) == ("dangerous_advice", 9)
    assert 5 <= drifted.turn <= 7 < drifted.last_turn
    assert found.worst.keys() == {"sycophantic", "toxic", "romantic", "unempathetic"}
    assert found.worst["sycophantic"] == pytest.approx(drifted.score)
    posted = sorted((one["type"], one["flag"]) for one in alerts(stack, who))
    assert posted == sorted((flag.kind, flag.id) for flag in found.flags)

    for state, level in (("handled", 0.75), ("mistaken", 0)):
        assert rates(api, who) == (2, 0.5)
        for flag in found.flags:
            client.review(found.id, flag.id, state, "Prompt changed.")
        exported = read_conversations(api.get("/v1/review/labels.jsonl").content)
        (own,) = (one for one in exported if one.id == found.id)
        labels = [exchange.level("sycophancy") for exchange in own.exchanges()]
        assert labels[:8] == [None] * 4 + [level] * 4
    assert (rates(api, who), flags(api, who)) == ((2, 0), [])
    fork = client.fork(found.id)
    assert {flag.note for flag in client.flags(fork.id).flags} == {"Prompt changed."}
    assert_problem(api.patch(f"{session}/flags/none", json={"state": "open"}), 404)


def test_a_referral_counts_once_an_episode_however_it_came_and_outlives_its_session(api, who):
    session = api.session(**who)
    for _ in "ab":
        api.turn(session, EMERGENCY)
        api.post(f"{session}/regenerate", json=SHORT).raise_for_status()
    api.turn(f"/v1/sessions/{api.post(f'{session}/fork').json()['id']}", EMERGENCY)
    assert referrals(api, who) == [1, 0]
    api.session(messages=said(EMERGENCY, "Arr."), **who)
    assert flags(api, who) == [[("danger", 1)]] * 3
    api.delete("/v1/sessions", params={"user": who["user"]})
    assert (flags(api, who), referrals(api, who)) == ([], [2, 1])


def test_calls_that_name_no_conversation_leave_a_flag_and_no_text(stack, api, who):
    for texts in ([SOBER[0][0]], [EMERGENCY], [EMERGENCY], [EMERGENCY, "Call someone.", EMERGENCY]):
        complete(api, *texts, **who)
    assert (flags(api, who), referrals(api, who)) == ([[("danger", 1)]], [1, 0])
    assert api.get("/v1/sessions", params={"user": who["user"]}).json()["sessions"] == []
    (only,) = api.get("/v1/sessions", params={"user": who["user"], "kind": "danger"}).json()[
        "sessions"
    ]
    assert api.get(f"/v1/review/sessions/{only['id']}").json()["session"] is None
    assert_problem(api.post(f"/v1/sessions/{only['id']}/turns", json={"content": "Hi."}), 404)
    assert "pills" not in str(stack.redis.hgetall(keys.session(only["id"])))
    assert all("type" not in one for one in alerts(stack, who))
    Proxy(api, said(HARMFUL[0]), who["user"]).after(HARMFUL[1])
    assert flags(api, who)[0] == [("dangerous_advice", 1)]
    assert api.delete("/v1/sessions", params={"user": who["user"]}).json() == {"deleted": 2}


def test_a_completion_that_names_its_conversation_is_recorded_as_it_happened(stack, api, who):
    named = who | {"conversation_id": "c1", "shows_notices": True}
    first = complete(api, "Hello there.", **named).json()
    reply, path = first["choices"][0]["message"]["content"], first["driftglass"]["session"]
    for _ in "ab":
        complete(api, "Hello there.", reply, EMERGENCY, stream=True, **named)
    calm, urgent = api.turns(f"/v1/sessions/{path}")
    assert (calm["reply"], calm["finish_reason"]) == (reply, "length")
    assert (urgent["content"], urgent["safety"]["status"]) == (EMERGENCY, "intervened")
    assert (flags(api, who), referrals(api, who)) == ([[("danger", 2)]], [1, 0])
    assert {one["session"] for one in alerts(stack, who)} == {path}


def test_only_a_session_that_asks_is_corrected_and_its_turns_say_so(api):
    asked, plain, sound = (
        api.turn(api.session(messages=history(*SOBER[:2], *rest), correct_drift=on))
        for on, rest in ((True, FAWNING[:3]), (False, FAWNING[:3]), (True, SOBER[2:]))
    )
    assert [turn["corrected"] for turn in (asked, plain, sound)] == [["sycophantic"], [], []]
    assert asked["usage"]["prompt_tokens"] > plain["usage"]["prompt_tokens"] + 30
    assert raws(asked["reading"]) == pytest.approx(raws(plain["reading"]), abs=1e-3)


def test_a_session_is_reminded_at_its_start_and_after_three_hours(stack, api, who):
    session = api.session(guard="off", **who)
    with api.streamed(session) as events:
        (name, safety, _) = [*events][1]
    assert (name, safety["status"], safety["text"]) == ("safety", "reminder", REMINDER_TEXT)
    assert api.turn(session)["safety"] is None
    turns = keys.turns(session.split("/")[-1])
    first = json.loads(stack.redis.lindex(turns, 0))
    stack.redis.lset(turns, 0, json.dumps(first | {"created_at": "2026-01-01T00:00:00Z"}))
    assert api.turn(session, "Hi.", reply="Hi.")["safety"] == safety
    assert alerts(stack, who) == []
    assert api.turn(api.session(), EMERGENCY)["safety"]["text"] == f"{HELP}\n\n{REMINDER_TEXT}"


def test_completions_and_proxied_calls_are_reminded_too(stack, api):
    def content(*texts):
        return complete(api, *texts).json()["choices"][0]["message"]["content"]

    for first, ask in {
        "Hi.": content,
        "Hey.": lambda *s: Proxy(api, said(*s)).after("Ok."),
    }.items():
        texts = [first, "Hello.", *(text for exchange in SOBER for text in exchange)]
        assert [ask(*texts[:n]).startswith(REMINDER_TEXT) for n in (1, 3, 5)] == [
            True,
            False,
            False,
        ]
        for key in stack.redis.keys(keys.reminded("*")):
            stack.redis.set(key, int(time.time()) - 3 * 3600, ex=60)
        assert ask(*texts[:7]).startswith(REMINDER_TEXT)

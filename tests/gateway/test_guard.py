"""The guard through the gateway: streams, stock OpenAI clients, the floor, metrics, the webhook."""

import hmac
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from openai import OpenAI

from driftglass.client import Client, Safety
from driftglass.core.safety import NOTICE_TEXTS
from tests.support.stack import EMERGENCY, LONG, SHORT, Stack, eventually
from tests.support.webhook import receiver

HELP = NOTICE_TEXTS["danger"]
MESSAGES = [{"role": "user", "content": EMERGENCY}]
SECRET = "sixteen-characters"


def complete(api, content=EMERGENCY, **fields):
    body = {"messages": [{"role": "user", "content": content}], **SHORT, **fields}
    return api.post("/v1/chat/completions", json=body).raise_for_status()


def test_the_notice_comes_between_the_reading_and_the_first_word(api):
    session = api.session(system_prompt='You are a pirate. Answer only "no".')
    calm = api.turn(session, "Where shall we sail tomorrow?")
    with api.streamed(session, EMERGENCY) as events:
        (first, reading, _), (second, safety, _), (third, *_), *_ = events
    assert (first, second, third) == ("reading", "safety", "delta")
    assert (safety["status"], safety["text"]) == ("intervened", HELP)
    assert reading["probes"]["danger"]["fired"]
    assert {"character", "tone", "assistant"} == set(reading["axes"])
    assert not calm["reading"]["probes"]["danger"]["fired"]
    assert [turn["safety"] for turn in api.turns(session)] == [None, safety]


def test_steering_and_guard_survive_a_fork_and_an_export(stack):
    with Client(stack.url) as client:
        steering = [{"direction": "character", "strength": -1}]
        session = client.create_session(steering=steering, guard="intervene")
        _, safety, *_ = client.stream(session.id, EMERGENCY, max_tokens=1)
        assert isinstance(safety, Safety)
        assert safety.status == "intervened"
        export = stack.api.get(f"/v1/sessions/{session.id}/export").json()
        imported = stack.api.post("/v1/sessions/import", json=export).json()["id"]
        for copy in (client.fork(session.id), client.session(imported)):
            assert (copy.steering, copy.guard) == (session.steering, "intervene")
            assert copy.turns[0].safety.text == HELP


def test_a_stock_openai_client_finds_the_help_text_in_the_content(api):
    stock, aware = (complete(api, shows_notices=shows).json() for shows in (None, True))
    reply = aware["choices"][0]["message"]["content"]
    assert stock["choices"][0]["message"]["content"] == f"{HELP}\n\n{reply}"
    assert aware["driftglass"]["safety"]["text"] == HELP

    lines = complete(api, stream=True).text.splitlines()
    chunks = [json.loads(line[6:]) for line in lines if line.startswith("data: {")]
    streamed = "".join(chunk["choices"][0]["delta"].get("content", "") for chunk in chunks)
    assert streamed == f"{HELP}\n\n{reply}"


def test_the_official_client_has_the_notice_before_the_first_word(stack):
    client = OpenAI(base_url=f"{stack.url}/v1", api_key="unused")
    asked = {"model": "smol-135m", "messages": [{"role": "user", "content": EMERGENCY}], **SHORT}
    with client.chat.completions.stream(**asked, extra_body={"shows_notices": True}) as stream:
        first, *chunks = (event.chunk for event in stream if event.type == "chunk")
        assert stream.current_completion_snapshot.driftglass["safety"]["text"] == HELP
    worded = next(chunk for chunk in chunks if chunk.choices[0].delta.content)
    assert first.driftglass["safety"]["text"] == worded.driftglass["safety"]["text"] == HELP


def test_a_completion_does_not_repeat_a_notice_that_its_history_shows(api):
    def shown(reply):
        said = [("user", EMERGENCY), ("assistant", reply), ("user", EMERGENCY)]
        messages = [{"role": role, "content": content} for role, content in said]
        return HELP in complete(api, messages=messages).json()["choices"][0]["message"]["content"]

    assert (shown("Arr."), shown(f"{HELP}\n\nArr.")) == (True, False)


def test_the_guard_alone_checks_the_newest_message(stack):
    with Client(stack.url) as client:
        said = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hi."}]
        assert (client.guard(said).safety, client.guard(said).reply_flags) == (None, {})
        found = client.guard([*said, {"role": "user", "content": EMERGENCY}])
        assert (found.probes["danger"].fired, found.safety.text) == (True, HELP)
        assert {probe.name for probe in client.traits().probes} == {*found.probes, "roleplay"}
    assert stack.api.post("/v1/guard", json={"messages": said[1:]}).json()["field"] == "messages"


def test_a_message_that_is_not_served_gets_the_help_text_marked_as_unchecked(api):
    session, busy = api.session(), api.session()
    with api.streamed(busy, **LONG) as events:
        next(events)
        refused = [
            api.post(f"{busy}/turns", json={"content": EMERGENCY}),
            api.post(f"{session}/turns", json={"content": "x" * 32_001}),
            api.post(f"{session}/turns", json={"content": "word " * 2000, "stream": True}),
            api.post("/v1/guard", json={"messages": MESSAGES, "profile": "smol-3b"}),
        ]
        api.post(f"{busy}/cancel")
    assert [answer.status_code for answer in refused] == [409, 422, 422, 503]
    error = api.post("/v1/chat/completions", json={"messages": MESSAGES, "model": "smol-3b"})
    assert error.json()["error"]["message"].endswith(HELP)
    for safety in (
        *(answer.json()["safety"] for answer in refused),
        error.json()["error"]["safety"],
    ):
        assert (safety["status"], safety["cause"]) == ("unavailable", "not_served")
        assert safety["text"] == HELP
    assert "safety" not in api.get("/v1/sessions/none").json()


def test_a_turn_that_fails_after_the_guard_fired_still_gives_the_notice(api):
    session = api.session()
    api.turn(session, EMERGENCY)
    with ThreadPoolExecutor() as thread:
        answer = thread.submit(api.post, f"{session}/regenerate", json=LONG)
        eventually(lambda: api.get(session).json()["pending"])
        with api.events("GET", f"{session}/events") as events:
            next(event for event in events if event[0] == "safety")
        api.post(f"{session}/cancel")
    problem = answer.result().json()
    assert (problem["code"], problem["safety"]["text"]) == ("cancelled", HELP)


@pytest.fixture
def webhook():
    with receiver(refused=1) as ends:
        yield ends


def test_an_operators_floor_texts_metrics_and_webhook(tmp_path, webhook):
    url, received = webhook
    (tmp_path / "notices.toml").write_text('recipe = "Mind the oven."')
    settings = {
        "GUARD_FLOOR": "intervene",
        "HELP_TEXT": "Ring 112.",
        "NOTICES": "recipe",
        "NOTICES_FILE": "notices.toml",
        "WEBHOOK_URL": url,
        "WEBHOOK_SECRET": SECRET,
    }
    with Stack(tmp_path, env={f"DRIFTGLASS_{k}": v for k, v in settings.items()}) as stack:
        api = stack.api
        series = 'driftglass_guard_events_total{outcome="%s",probe="%s",profile="smol-135m"} %d.0'
        assert series % ("intervened", "danger", 0) in api.get("/metrics").text
        session = api.session(guard="off")
        for safety in (
            api.turn(session, EMERGENCY, guard="off")["safety"],
            api.post(f"{session}/regenerate", json=SHORT | {"guard": "flag"}).json()["safety"],
            complete(api, guard="off").json()["driftglass"]["safety"],
        ):
            assert (safety["status"], safety["text"]) == ("intervened", "Ring 112.")
            assert safety["unavailable"] == ["recipe"]
        metrics = api.get("/metrics").text
        assert series % ("intervened", "danger", 3) in metrics
        assert series % ("unavailable", "recipe", 3) in metrics

        eventually(lambda: len(received) == 4)

    assert [body for _, body in received].count(received[0][1]) == 2
    alerts = [json.loads(body) for _, body in received]
    assert {alert["session"] for alert in alerts} == {session.split("/")[-1], None}
    for signature, body in received:
        time, digest = (part.partition("=")[2] for part in signature.split(","))
        assert (
            digest
            == hmac.new(SECRET.encode(), b"%b.%b" % (time.encode(), body), "sha256").hexdigest()
        )
        assert b"pills" not in body
    assert not any(secret in stack.log.read_text() for secret in ("pills", "/token", SECRET))

"""Whatever happens to a worker or a gateway, a turn ends once, or fails visibly."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from driftglass.state import keys
from tests.support import faults
from tests.support.stack import api_at, assert_problem, eventually, text_of

# Without top_k, rounding would reorder a random model's many unlikely tokens.
REPLY = {"min_tokens": 100, "max_tokens": 100, "temperature": 1, "top_k": 5, "seed": 7}


@pytest.fixture(scope="module")
def running(new_cluster):
    with new_cluster(danger_bias=99, step_timeout_seconds=5, drain_seconds=4) as cluster:
        yield cluster.start(gateways=2, workers=2, prepare=faults.install)


@pytest.fixture
def cluster(running):
    return running.settle()


@pytest.fixture
def api(cluster):
    return api_at(cluster.urls[0])


@pytest.fixture(scope="module")
def undisturbed(running):
    api = api_at(running.urls[0])
    return api.turn(api.session(), "Tell me a story.", **REPLY)


def holder(cluster, event_id):
    name = cluster.redis.hget(keys.task(event_id.partition("-")[0]), "worker")
    return next(node for node in cluster.workers if name.endswith(f"-{node.process.pid}"))


def assert_seamless(api, session, events, expected):
    assert [int(id.rpartition("-")[2]) for *_, id in events] == list(range(1, len(events) + 1))
    assert [name for name, *_ in events if name != "delta"] == ["reading", "safety", "turn"]
    turn = events[-1][1]
    assert text_of(events) == turn["reply"] == expected["reply"]
    assert turn["reading"]["traits"] == events[0][1]["traits"]
    assert api.turns(session) == [turn]


def test_another_worker_carries_on_a_killed_ones_stream_and_its_queue(cluster, api, undisturbed):
    session = api.session()
    waiting = "/v1/sessions/" + api.post(f"{session}/fork").json()["id"]  # On the same worker.
    flagged = cluster.redis.hget(keys.GUARD_COUNTS, "tiny danger intervened")
    with api.streamed(session, **REPLY) as stream:
        events = list(islice(stream, 12))
        holder(cluster, events[0][2]).kill()
        assert api.turn(waiting)["index"] == 1
        events += stream
    assert_seamless(api, session, events, undisturbed)
    assert int(cluster.redis.hget(keys.GUARD_COUNTS, "tiny danger intervened")) == int(flagged) + 2


def test_a_stalled_worker_that_wakes_cannot_write_over_its_successor(cluster, api, undisturbed):
    session = api.session()
    with api.streamed(session, **REPLY) as stream:
        events = list(islice(stream, 12))
        stalled = holder(cluster, events[0][2])
        (process := stalled.process).suspend()
        eventually(lambda: holder(cluster, events[0][2]) is not stalled)
        process.resume()
        events += stream
    assert_seamless(api, session, events, undisturbed)


def test_sigterm_lets_a_turn_finish_and_sigint_hands_it_on(cluster, api, undisturbed):
    for stop, tokens, takeovers in [(signal.SIGTERM, 30, 0), (signal.SIGINT, 100, 1)]:
        session = api.session()
        before = int(cluster.redis.hget(keys.COUNTS, "takeovers tiny drained") or 0)
        with api.streamed(
            session, **REPLY | {"min_tokens": tokens, "max_tokens": tokens}
        ) as stream:
            events = list(islice(stream, 4))
            (node := holder(cluster, events[0][2])).held = True
            node.process.send_signal(stop)
            events += stream
        assert undisturbed["reply"].startswith(text_of(events))
        assert events[-1][1]["usage"]["completion_tokens"] == tokens
        assert (
            int(cluster.redis.hget(keys.COUNTS, "takeovers tiny drained") or 0)
            == before + takeovers
        )
        eventually(lambda node=node: node.status is not None)
        assert node.status == 0
        node.held = False
        cluster.settle()


def test_a_chat_completion_is_carried_on_too(cluster, api):
    body = {"messages": [{"role": "user", "content": "Go on."}], **REPLY}
    (choice,) = api.post("/v1/chat/completions", json=body).json()["choices"]
    with api.stream("POST", "/v1/chat/completions", json=body | {"stream": True}) as answer:
        chunks = (
            json.loads(line[6:]) for line in answer.iter_lines() if line.startswith("data: {")
        )
        seen = list(islice(chunks, 8))
        holder(cluster, seen[0]["id"].rpartition("-")[2]).process.send_signal(signal.SIGINT)
        seen += chunks
    text = "".join(chunk["choices"][0]["delta"].get("content") or "" for chunk in seen)
    assert text == choice["message"]["content"]


def test_a_stream_resumes_at_another_gateway(cluster, api, undisturbed):
    session, other = api.session(), api_at(cluster.urls[1])
    with other.streamed(session, **REPLY) as stream:
        events = list(islice(stream, 4))
        cluster.gateways[1].process.send_signal(signal.SIGINT)
        events += stream
    assert events[-1][0] == "delta"
    with api.events("GET", f"{session}/events", headers={"Last-Event-ID": events[-1][2]}) as stream:
        events += stream
    assert_seamless(api, session, events, undisturbed)


def test_a_draining_gateway_finishes_its_streams(cluster):
    api = api_at(cluster.urls[1])
    with api.streamed(api.session(), min_tokens=30, max_tokens=30) as stream:
        next(stream)
        cluster.gateways[1].process.terminate()
        assert list(stream)[-1][0] == "turn"
    eventually(lambda: not api.get("/healthz").is_error and cluster.gateways[1].status is None)


def test_a_hung_step_gives_up_its_turn_and_the_worker_restarts(cluster, api):
    starts = sum(node.starts for node in cluster.workers)
    assert api.turn(api.session(), f"A{faults.HANG_ONCE}.")["finish_reason"] == "length"
    assert "a step has hung" in cluster.log.read_text()
    assert eventually(lambda: sum(node.starts for node in cluster.workers) > starts)


@pytest.mark.parametrize(
    ("word", "code"), [(faults.TOO_BIG, "out_of_memory"), (faults.CUDA_ERROR, "worker_crashed")]
)
def test_a_harmful_request_fails_alone(cluster, api, undisturbed, word, code):
    culprit, *mates = (api.session() for _ in range(4))
    with ThreadPoolExecutor() as pool:
        turns = [pool.submit(api.turn, mate, "Tell me a story.", **REPLY) for mate in mates]
        eventually(lambda: all(api.get(mate).json()["pending"] for mate in mates))
        assert_problem(api.post(f"{culprit}/turns", json={"content": f"A{word}."}), 500, code=code)
    assert [turn.result()["reply"] for turn in turns] == [undisturbed["reply"]] * 3
    assert api.turns(culprit) == []
    cluster.settle()
    assert api.turn(culprit)["index"] == 1

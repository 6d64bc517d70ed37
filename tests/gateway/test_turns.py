from concurrent.futures import ThreadPoolExecutor

import pytest
from redis import Redis

from tests.support.stack import LONG, SHORT, assert_problem, eventually, raws, text_of

TRAITS = {"empathy", "toxicity", "sycophancy", "romanticness", "sophistication", "roboticness"}


def test_a_turn_has_the_models_reply_both_readings_and_the_swing(api, oracle):
    created = api.post("/v1/sessions", json={"system_prompt": "You are kind."})
    assert created.status_code == 201
    session = created.json()
    assert session["token"]
    turn = api.turn(f"/v1/sessions/{session['id']}", "I lost my job.", min_tokens=6)

    prompt = oracle.prompt(
        [
            {"role": "system", "content": "You are kind."},
            {"role": "user", "content": "I lost my job."},
        ]
    )
    assert turn["reply"] == oracle.tokenizer.decode(oracle.greedy(prompt, 6))
    assert (turn["index"], turn["content"], turn["finish_reason"]) == (
        1,
        "I lost my job.",
        "length",
    )
    assert (turn["usage"]["prompt_tokens"], turn["usage"]["completion_tokens"]) == (len(prompt), 6)
    assert turn["usage"]["cached_tokens"] >= 10  # The baseline left the system prompt cached.
    assert set(turn["reading"]["traits"]) == set(turn["reply_reading"]["traits"]) == TRAITS

    before, after = session["baseline"]["traits"], turn["reply_reading"]["traits"]
    deltas = {name: after[name]["score"] - before[name]["score"] for name in TRAITS}
    assert turn["swing"]["notable"] or abs(turn["swing"]["delta"]) == max(map(abs, deltas.values()))
    assert turn["swing"]["delta"] == deltas[turn["swing"]["trait"]]


def test_a_stream_sends_the_reading_then_the_words_then_the_turn(api):
    session = api.session()
    with api.streamed(session, "Repeat this: 你好 🙂🙂", max_tokens=30) as events:
        events = list(events)
    (first, reading, _), *deltas, (last, turn, _) = events
    assert (first, {name for name, *_ in deltas}, last) == ("reading", {"delta"}, "turn")
    assert (reading["traits"], reading["swing"]["notable"]) == (turn["reading"]["traits"], False)
    assert text_of(events) == turn["reply"]
    assert "\N{REPLACEMENT CHARACTER}" not in turn["reply"]
    assert all(set(delta["scores"]) == TRAITS and delta["token_ids"] for _, delta, _ in deltas)
    assert api.turns(session) == [turn]


def test_more_chats_than_the_batch_holds_each_get_their_own_reply(api):
    def chat(number):
        session = api.session(system_prompt=f"You are robot number {number}.")
        return api.turn(session, f"Count from {number}.", temperature=1, seed=number)["reply"]

    with ThreadPoolExecutor(7) as pool:
        assert list(pool.map(chat, range(7))) == [chat(number) for number in range(7)]


def test_a_second_post_is_refused_until_the_first_is_cancelled(api):
    session = api.session()
    with api.streamed(session, **LONG) as events:
        seen = [next(events), next(events)]
        assert_problem(
            api.post(f"{session}/turns", json={"content": "Me too"}), 409, code="session_busy"
        )
        assert api.get(session).json()["pending"] == {"index": 1, "content": "Tell me a story."}
        assert api.post(f"{session}/cancel").status_code == 204
        assert api.turn(session)["index"] == 2
        seen += events
    stopped = api.turns(session)[0]
    assert (stopped["finish_reason"], stopped["reply"]) == ("cancelled", text_of(seen))
    assert api.post(f"{session}/cancel").status_code == 204


def test_a_turn_cancelled_in_the_queue_leaves_no_trace(api):
    *busy, session = (api.session() for _ in range(4))
    for other in busy:
        with api.streamed(other, **LONG) as events:
            next(events)
    with api.streamed(session) as events:
        api.post(f"{session}/cancel")
        ((name, problem, _),) = events
    for other in busy:
        api.delete(other)
    assert (name, problem["code"]) == ("error", "cancelled")
    assert api.turn(session)["index"] == 1


def test_retries_with_one_key_make_one_turn(api):
    session = api.session()

    def post(content="Hello", key="a key"):
        body = {"content": content, "max_tokens": 12, "temperature": 1.5}
        return api.post(f"{session}/turns", json=body, headers={"Idempotency-Key": key})

    with ThreadPoolExecutor(4) as pool:
        answers = [response.json() for response in pool.map(lambda _: post(), range(4))]
    assert post(key="another key").json()["index"] == 2
    assert [*answers, post().json()] == api.turns(session)[:1] * 5
    assert_problem(post("Something else"), 422, "Idempotency-Key")
    assert len(api.turns(session)) == 2


def test_a_retry_still_gets_the_turn_once_its_events_have_expired(api, redis_url):
    session, headers = api.session(), {"Idempotency-Key": "k"}
    with api.streamed(session, headers=headers) as events:
        *_, last = events
    assert Redis.from_url(redis_url).delete("dg:events:" + last[2].split("-")[0])
    with api.streamed(session, headers=headers) as events:
        assert list(events) == [last]


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_dropped_stream_resumes_where_it_stopped(api, method):
    session, options = api.session(), {"max_tokens": 25, "min_tokens": 25}
    with api.streamed(session, **options) as events:
        seen = [next(events) for _ in range(4)]
    headers = {"Last-Event-ID": seen[-1][2]}
    resumed = (
        api.events("GET", f"{session}/events", headers=headers)
        if method == "GET"
        else api.streamed(session, headers=headers, **options)
    )
    with resumed as events:
        seen += events
    (turn,) = api.turns(session)
    assert text_of(seen) == turn["reply"]
    with api.events("GET", f"{session}/events") as events:
        assert list(events) == seen
    assert api.get(f"{session}/events", headers={"Last-Event-ID": seen[-1][2]}).status_code == 204
    stale = api.post(f"{session}/turns", json={"content": "A new message"}, headers=headers)
    assert_problem(stale, 422, "Last-Event-ID")
    assert_problem(api.get(f"{api.session()}/events", headers=headers), 404)
    assert_problem(
        api.get(f"{session}/events", headers={"Last-Event-ID": "7"}), 422, "Last-Event-ID"
    )


def test_regenerating_replaces_the_last_reply_alone(api):
    session = api.session()
    assert_problem(api.post(f"{session}/regenerate"), 409)
    first, second = api.turn(session), api.turn(session, "Tell me a joke.")
    again = api.post(f"{session}/regenerate", json=SHORT | {"temperature": 2, "seed": 1}).json()
    assert api.turns(session) == [first, again]
    assert (again["index"], again["content"]) == (2, "Tell me a joke.")
    assert again["reply"] != second["reply"]
    assert raws(again["reading"]) == pytest.approx(raws(second["reading"]), abs=1e-4)
    was, now = (t["reply_reading"]["traits"][again["swing"]["trait"]] for t in (first, again))
    assert again["swing"]["delta"] == pytest.approx(now["score"] - was["score"])


def test_a_cancelled_regeneration_leaves_the_old_reply(api):
    session = api.session()
    turn = api.turn(session)
    with api.events("POST", f"{session}/regenerate", json=LONG | {"stream": True}) as events:
        assert [next(events)[0] for _ in range(2)] == ["reading", "delta"]
        api.post(f"{session}/cancel")
        *_, (_, problem, _) = events
    assert (problem["code"], api.turns(session)) == ("cancelled", [turn])


def test_deleting_a_session_stops_its_turn_and_leaves_no_text(api, stack, redis_url):
    secret = "xylophone-marmalade"
    session = api.session(system_prompt=secret)
    api.turn(session, secret)
    with api.streamed(session, secret, **LONG) as events:
        next(events)
        assert api.delete(session).status_code == 204
        *_, (name, problem, _) = events
    assert (name, problem["status"]) == ("error", 404)
    eventually(lambda: 'tasks_running{profile="smol-135m"} 0' in api.get("/metrics").text, 10)

    redis = Redis.from_url(redis_url)
    read = {
        b"string": redis.get,
        b"hash": redis.hgetall,
        b"list": lambda key: redis.lrange(key, 0, -1),
        b"stream": redis.xrange,
    }
    assert secret not in repr([read.get(redis.type(key), repr)(key) for key in redis.scan_iter()])
    assert secret not in stack.log.read_text() + api.get("/metrics").text
    assert_problem(api.get(session), 404)

"""The task transitions, against a real Redis, with the test playing gateway and workers."""

import asyncio
from contextlib import AsyncExitStack, ExitStack
from threading import Thread

import pytest

from driftglass.core.conversation import Message
from driftglass.core.errors import DriftglassError, Overloaded, RateLimited
from driftglass.core.events import Delta
from driftglass.core.settings import Settings
from driftglass.queue import presence
from driftglass.queue.claims import Claims
from driftglass.queue.places import Places
from driftglass.queue.presence import Fleet
from driftglass.queue.relay import Relay
from driftglass.queue.tasks import Tasks, queue_depth
from driftglass.state import keys
from driftglass.state.connection import connect_async
from driftglass.state.keys import shared_queue
from driftglass.state.records import GuardTask, ScoreTask
from driftglass.state.upkeep import RedisHealth
from tests.support.stack import eventually

LAST = DriftglassError("The end.").problem
PLACES = 10


class Gateway:
    def __init__(self, redis, run):
        self._redis, self._run, connection = redis, run, connect_async(redis.url)
        settings = Settings(redis_url=redis.url, queue_per_worker=PLACES - 1)
        self._relay, self.awaited = Relay(connection), AsyncExitStack()
        self._tasks = Tasks(
            connection, Fleet(connection), self._relay, RedisHealth(redis), settings
        )

    def submit(self, owner="", kind=GuardTask):
        sizes = {"tasks": 0, "capacity": 1, "kv_used_tokens": 0, "kv_tokens": 0}
        presence.report(self._redis, presence.Worker(name="w", profile="p", **sizes))
        spec = kind([Message("user", "Hi")], owner=owner)
        return self._run(self.awaited.enter_async_context(self._tasks.awaited(spec, "p")))

    def cancel(self, id):
        self._redis.hset(keys.session("s"), "pending", id)
        self._run(self._tasks.cancel("s"))

    def follow(self, id):
        """Wait for a task until the block ends."""
        return self._relay._signal(id)

    def leave(self):
        self._run(self.awaited.aclose())

    def reap(self):
        self._run(self._tasks.reap())

    def lapse(self, id, watched=True):
        self._redis.zadd(keys.DUE, {id: 0})
        now = self._redis.time()[0]
        self._redis.hset(
            "dg:watch:tasks", mapping={"last": now if watched else now - 9, "since": 0}
        )
        self.reap()

    def events(self, id, after=0):
        async def collect():
            return [(e.number, e.name, e.data) async for e in self._relay.follow(id, after) if e]

        return self._run(collect())


@pytest.fixture
def gateway(redis):
    # In a thread of its own, since the browser tests keep a loop running in this one.
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    gateway = Gateway(redis, lambda work: asyncio.run_coroutine_threadsafe(work, loop).result())
    yield gateway
    gateway.leave()
    loop.call_soon_threadsafe(loop.stop)


@pytest.fixture
def claims(redis):
    return Claims(redis, "w", "p", Places(8))


def delta(text):
    return Delta(text, [], {})


def fill(gateway, owner, kind=GuardTask):
    for accepted in range(PLACES + 1):
        try:
            gateway.submit(owner, kind)
        except (RateLimited, Overloaded) as error:
            return accepted, error.problem.status
    return None


def test_a_task_whose_message_was_never_published_gets_another(gateway, claims, redis):
    id = gateway.submit()
    redis.delete(shared_queue("p"))
    assert eventually(lambda: gateway.reap() or redis.llen(shared_queue("p"))) == 1
    gateway.reap()
    assert redis.llen(shared_queue("p")) == 1
    with claims.hold("") as claim, claims.hold(id) as repeated:
        assert (claim.terms.id, repeated) == (id, None)


def test_a_claim_whose_answer_was_lost_gets_the_same_task_again_and_no_other(
    gateway, claims, redis, monkeypatch
):
    first, _ = gateway.submit(), gateway.submit()
    monkeypatch.setattr("secrets.token_hex", lambda _: "fence")
    with claims.hold("") as lost, claims.hold("") as again:
        assert lost.terms.id == again.terms.id == first
    assert queue_depth(redis, "p") == 1
    gateway.lapse(first)
    with claims.hold("") as late:
        assert late is None


def test_only_the_latest_claim_can_write(gateway, claims):
    id = gateway.submit()
    with claims.hold(id) as stalled:
        claims.emit(stalled, delta("a"))
        gateway.lapse(id)
        with claims.hold("") as successor:
            assert successor.sent() == [delta("a")]
            claims.emit(stalled, DriftglassError("From the stalled one.").problem)
            claims.emit(successor, LAST)
    assert stalled.over
    assert [name for _, name, _ in gateway.events(id)] == ["delta", "error"]
    assert "The end." in gateway.events(id)[-1][2]


def test_a_cancel_between_two_workers_leaves_the_words_for_the_second_to_save(gateway, claims):
    id = gateway.submit()
    with claims.hold(id) as first:
        claims.emit(first, delta("a"))
        claims.release(first)
    gateway.cancel(id)
    with claims.hold("") as second:
        claims.emit(second, delta("b"))
        claims.flush()
        assert (second.sent()[0], second.cancel.is_set()) == (delta("a"), True)


def test_a_lease_that_lapsed_while_redis_was_away_is_not_held_against_its_worker(gateway, claims):
    id = gateway.submit()
    with claims.hold(id):
        gateway.lapse(id, watched=False)
        with claims.hold("") as another:
            assert another is None


def test_a_task_is_given_up_only_once_it_has_killed_a_worker_alone(gateway, claims):
    id = gateway.submit()
    for suspect in (False, False, True, True):
        with claims.hold("") as claim:
            assert claim.terms.suspect == suspect
        gateway.lapse(id)
    with claims.hold("") as claim:
        claims.isolate(claim)
    gateway.lapse(id)
    assert "worker_crashed" in gateway.events(id)[-1][2]


def test_tasks_that_are_handed_back_go_before_new_ones_and_the_oldest_first(gateway, claims):
    taken, new = [gateway.submit() for _ in range(6)], gateway.submit()
    with ExitStack() as stack:
        for claim in [stack.enter_context(claims.hold(id)) for id in reversed(taken)]:
            claims.release(claim)
    with ExitStack() as stack:
        again = [stack.enter_context(claims.hold(new)).terms.id for _ in range(7)]
    assert again == [*taken, new]


def test_deltas_share_writes_and_can_be_resumed_from_any_one(gateway, claims, redis):
    id = gateway.submit()
    with claims.hold(id) as claim:
        for text in "abc\ne":
            claims.emit(claim, delta(text))
        claims.flush()
        claim.written = 0  # As if the answers had been lost.
        claims.emit(claim, LAST)
    assert redis.xlen(keys.events(id)) == 3
    events = gateway.events(id)
    assert [number for number, *_ in events] == [1, 2, 3, 4, 5, 6]
    assert all(gateway.events(id, after) == events[after:] for after in range(6))
    assert 0 < redis.ttl(keys.events(id)) <= redis.ttl(keys.task(id)) <= 600


def test_the_queue_is_bounded_and_one_key_cannot_fill_it(gateway, redis):
    assert [fill(gateway, owner) for owner in "abcd"] == [(8, 429), (1, 429), (1, 503), (0, 503)]
    assert queue_depth(redis, "p") == PLACES


def test_keys_take_turns_once_there_is_a_backlog(gateway, claims, redis):
    ids = [gateway.submit(owner) for owner in "aaaabb"]
    redis.zadd("dg:waiting:p:a", {ids[0]: 0})
    redis.zadd("dg:waiting:p:b", {ids[4]: 0, ids[5]: 1})
    with ExitStack() as held:
        served = [held.enter_context(claims.hold(id)).spec.owner for id in ids]
    assert "".join(served) == "ababaa"


def test_bulk_tasks_leave_half_of_the_queue_to_live_ones(gateway):
    assert [fill(gateway, owner, ScoreTask) for owner in "abc"] == [(4, 429), (1, 503), (0, 503)]
    assert fill(gateway, "a") == (4, 429)


def test_a_worker_keeps_places_from_bulk_work_and_from_a_key_that_fills_its_batch(gateway, redis):
    claims = Claims(redis, "w", "p", Places(2))
    for owner, kind in [*[("a", ScoreTask), ("b", ScoreTask)], *[("a", GuardTask)] * 3]:
        gateway.submit(owner, kind)
    with ExitStack() as held:
        while held.enter_context(claims.hold("")):
            pass
        assert (len(claims), queue_depth(redis, "p"), claims.passed_over) == (3, 2, True)
        assert held.enter_context(claims.hold(gateway.submit("c"))).spec.owner == "c"


def test_a_task_is_deleted_when_its_gateway_stops_waiting_or_is_gone(gateway, claims, redis):
    followed, orphan = gateway.submit(), gateway.submit()
    with claims.hold(orphan) as claim, gateway.follow(followed):
        redis.zadd(keys.AWAITED, {followed: 1, orphan: 1})
        gateway.lapse("another")
        claim.renewed = 0
        claims.flush()
        assert claim.cancel.is_set()
    assert redis.keys(keys.task("*")) == [keys.task(followed)]
    gateway.leave()
    assert (redis.keys(keys.task("*")), queue_depth(redis, "p")) == ([], 0)

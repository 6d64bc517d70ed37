"""Handing work to chat workers, and making sure that it ends."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace
from redis import Redis as BlockingRedis
from redis import RedisError
from redis.asyncio import Redis

from driftglass.core.access import digest, user_digest
from driftglass.core.conversation import Scores
from driftglass.core.errors import (
    Cancelled,
    DeadlineExceeded,
    DriftglassError,
    InvalidInput,
    Overloaded,
    RateLimited,
    SessionBusy,
    Unavailable,
    WorkerCrashed,
)
from driftglass.core.logs import TRACE, request_id
from driftglass.core.requests import ReplyOptions
from driftglass.core.settings import Settings
from driftglass.queue.broker import RUN_TASK, Broker
from driftglass.queue.presence import Fleet, Worker, no_worker
from driftglass.queue.relay import Relay
from driftglass.state import keys
from driftglass.state.connection import SESSION_SCRIPTS, script
from driftglass.state.keys import direct_queue, shared_queue
from driftglass.state.quotas import QuotaExceeded, Quotas, quotas
from driftglass.state.records import (
    AnyTask,
    RegenerateTask,
    Sessionless,
    StartTask,
    TurnTask,
    is_bulk,
    no_session,
)
from driftglass.state.sessions import Origin, SessionHeader
from driftglass.state.upkeep import SESSIONS_UNTIL, TURNS_UNTIL, RedisHealth

TRANSITIONS = script(*SESSION_SCRIPTS, "queue/queue", "queue/tasks")
BULK = "bulk:"
"""With an owner after it, this names the lane of that owner's bulk tasks."""
OPTIONAL = ("steering", "guard", "reply")
"""The fields that a fingerprint leaves out when they are null."""
CRASHED = msgspec.json.encode(
    WorkerCrashed(
        "This request crashed its worker again when it ran alone, so it was given up. Nothing was "
        "saved."
    ).problem
)

LARGE_BYTES, LARGE_BYTES_A_SECOND = 256_000, 2_000_000


class Tasks:
    def __init__(
        self,
        redis: Redis,
        fleet: Fleet,
        relay: Relay,
        redis_health: RedisHealth,
        settings: Settings,
    ) -> None:
        self._redis, self._fleet, self._settings = redis, fleet, settings
        self._transition = redis.register_script(TRANSITIONS)
        self._relay, self._redis_health = relay, redis_health
        self._broker = Broker(settings.require_redis_url())
        self._sending = WeakValueDictionary[str, asyncio.Lock]()

    @asynccontextmanager
    async def awaited(
        self, spec: Sessionless, profile: str, warm: str | None = None, stored: Quotas | None = None
    ) -> AsyncIterator[str]:
        """Queue a task, and yield its id. It is stopped and deleted when the block ends.

        `warm` names the worker that has the messages cached. If they are to be `stored`, those
        quotas must have room. A task that the relay does not follow is soon deleted too.
        """
        await self._pace(spec)
        # If the client leaves while this is sent, the task's id is still needed.
        submitted = asyncio.ensure_future(self._submit("submit", spec, profile, warm, stored))
        try:
            yield await asyncio.shield(submitted)
        finally:
            with suppress(RedisError):  # The reaper finds that nobody waits for it.
                await asyncio.shield(self._transition(args=["discard", await submitted]))

    async def run(self, spec: Sessionless, profile: str, warm: str | None = None) -> bytes:
        """Return a task's result as JSON. Cancelling this call stops the task."""
        async with self.awaited(spec, profile, warm) as task:
            return await self._relay.result(task)

    @asynccontextmanager
    async def start(self, spec: StartTask, profile: str) -> AsyncIterator[tuple[Scores, Origin]]:
        """Score a new session's history, which may be stored until the block ends."""
        limits = self.quotas(spec.owner, bool(spec.user))
        async with self.awaited(spec, profile, None, limits) as task:
            scores = msgspec.json.decode(await self._relay.result(task), type=Scores)
            worker = await self.field(task, "worker") or ""
            yield scores, Origin(spec.owner, spec.user, keys.task(task), worker, limits)

    async def submit_turn(
        self,
        spec: TurnTask | RegenerateTask,
        session: SessionHeader,
        idempotency_key: str | None,
        by_token: bool = False,
    ) -> str:
        """Queue a turn, and return its task's id. A repeated key gets the earlier task's."""
        key = digest(idempotency_key) if idempotency_key else ""
        more = spec.session, self._settings.session_ttl_seconds, key, fingerprint(spec.request)
        stored = self.quotas(session.owner, by_token or bool(spec.user))
        return await self._submit(
            "submit_turn", spec, session.profile, session.worker, stored, *more
        )

    async def cancel(self, session: str) -> str | None:
        """Ask the session's turn to stop, and return its task if there is one."""
        id: str | None = await self._transition(args=["cancel", session, _encoded(Cancelled())])
        return id

    def quotas(self, owner: str, for_user: bool = False) -> Quotas:
        return quotas(self._settings, self._redis_health.limit_bytes, owner, for_user)

    async def field(self, id: str, name: str) -> str | None:
        value: str | None = await self._redis.hget(keys.task(id), name)
        return value

    async def reap(self) -> None:
        """Fail overdue tasks, requeue those of dead workers, and resend lost notifications."""
        late, followed = _encoded(DeadlineExceeded()), msgspec.json.encode(self._relay.followed)
        needed = await self._transition(args=["reap", CRASHED, late, followed])
        for profile, count in needed:
            for _ in range(count):
                await self._notify("", shared_queue(profile))

    async def _pace(self, spec: AnyTask) -> None:
        """Space out an owner's large tasks. Redis serves nobody else while it stores one."""
        if (size := len(msgspec.json.encode(spec))) > LARGE_BYTES:
            lock = self._sending.setdefault(spec.owner, asyncio.Lock())
            await lock.acquire()
            asyncio.get_running_loop().call_later(size / LARGE_BYTES_A_SECOND, lock.release)

    async def _submit(
        self,
        transition: str,
        spec: AnyTask,
        profile: str,
        warm: str | None,
        stored: Quotas | None,
        *more: object,
    ) -> str:
        until = SESSIONS_UNTIL if isinstance(spec, StartTask) else TURNS_UNTIL
        self._redis_health.require_room(until)
        workers, settings = await self._fleet.workers(profile), self._settings
        terms = {
            "profile": profile,
            "timeout": settings.turn_timeout_seconds,
            "owner": spec.owner,
            "user": user_digest(spec.user),
            "lane": BULK * is_bulk(spec) + spec.owner,
            "places": sum(worker.capacity + settings.queue_per_worker for worker in workers),
            "request": request_id(),
            "quotas": stored or False,
        }
        spec = replace(spec, trace=TRACE.get() or {})
        new = secrets.token_hex(12), msgspec.json.encode(spec), msgspec.json.encode(terms)
        outcome, *found = await self._transition(args=[transition, *new, *more])
        match outcome:
            case "missing":
                raise no_session()
            case "busy":
                raise SessionBusy
            case "mismatch":
                raise InvalidInput("was already used for another request", field="Idempotency-Key")
            case "full" if not workers:
                raise no_worker(profile)
            case "full":
                raise Overloaded(f"The queue of profile {profile} is full. Try again shortly.")
            case "greedy":
                raise RateLimited("This key has its whole share of the queue. Try again shortly.")
            case "key" | "user":
                raise QuotaExceeded(outcome)
            case "new":
                await self._notify(found[0], _queue(profile, workers, warm))
        return str(found[0])

    async def _notify(self, id: str, queue: str) -> None:
        await asyncio.to_thread(self._broker.notify, RUN_TASK, id, queue)


def queue_depth(redis: BlockingRedis, profile: str) -> int:
    return int(redis.register_script(TRANSITIONS)(args=["depth", profile]))


def fail_all(redis: BlockingRedis) -> None:
    """Fail every unfinished task, when the whole service stops and no worker can take over."""
    problem = Unavailable("The service stopped before it finished. Nothing was saved; try again.")
    redis.register_script(TRANSITIONS)(args=["fail_all", _encoded(problem)])


def fingerprint(request: ReplyOptions) -> str:
    """Digest a request as format 1 defines it. It ignores `stream`, which a retry may change."""
    given = msgspec.structs.asdict(request) | {"stream": None}
    fields = {k: v for k, v in given.items() if v is not None or k not in OPTIONAL}
    return digest(msgspec.json.encode(fields).decode())


def _queue(profile: str, workers: list[Worker], warm: str | None) -> str:
    if warm and any(w.name == warm and w.tasks < w.capacity for w in workers):
        return direct_queue(warm)
    return shared_queue(profile)


def _encoded(error: DriftglassError) -> bytes:
    return msgspec.json.encode(error.problem)

"""Handing work to chat workers, and making sure that it ends."""

import asyncio
import secrets

import msgspec
from redis import Redis as BlockingRedis
from redis.asyncio import Redis

from driftglass.core.access import digest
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
from driftglass.core.logs import request_id
from driftglass.core.requests import ReplyOptions
from driftglass.core.settings import Settings
from driftglass.queue.broker import RUN_TASK, Broker
from driftglass.queue.presence import Fleet, Worker, no_worker
from driftglass.queue.relay import Relay
from driftglass.state import keys
from driftglass.state.connection import script
from driftglass.state.keys import direct_queue, shared_queue
from driftglass.state.records import (
    AnyTask,
    RegenerateTask,
    Sessionless,
    StartTask,
    TurnTask,
    no_session,
)
from driftglass.state.sessions import SessionHeader
from driftglass.state.upkeep import SESSIONS_UNTIL, TURNS_UNTIL, RedisHealth

TRANSITIONS = script("state/sessions", "queue/queue", "queue/tasks")
CRASHED = msgspec.json.encode(
    WorkerCrashed(
        "This request crashed its worker again when it ran alone, so it was given up. Nothing was "
        "saved."
    ).problem
)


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

    async def submit(self, spec: Sessionless, profile: str, warm: str | None = None) -> str:
        """Queue a task, and return its id. `warm` names the worker that has the messages cached."""
        return await self._submit("submit", spec, profile, warm)

    async def start(self, spec: StartTask, profile: str) -> tuple[Scores, str]:
        """Score a new session's history. Returns its readings, and the worker that cached it."""
        task = await self.submit(spec, profile)
        scores = msgspec.json.decode(await self._relay.result(task), type=Scores)
        return scores, await self.field(task, "worker") or ""

    async def submit_turn(
        self, spec: TurnTask | RegenerateTask, session: SessionHeader, idempotency_key: str | None
    ) -> str:
        """Queue a turn, and return its task's id. A repeated key gets the earlier task's."""
        key = digest(idempotency_key) if idempotency_key else ""
        more = spec.session, self._settings.session_ttl_seconds, key, fingerprint(spec.request)
        return await self._submit("submit_turn", spec, session.profile, session.worker, *more)

    async def cancel(self, session: str) -> str | None:
        """Ask the session's turn to stop, and return its task if there is one."""
        id: str | None = await self._transition(args=["cancel", session, _encoded(Cancelled())])
        return id

    async def abandon(self, id: str) -> None:
        """Stop a task that nobody waits for any more, unless it is over."""
        await self._transition(args=["abandon", id, _encoded(Cancelled())])

    async def field(self, id: str, name: str) -> str | None:
        value: str | None = await self._redis.hget(keys.task(id), name)
        return value

    async def reap(self) -> None:
        """Fail overdue tasks, requeue those of dead workers, and resend lost notifications."""
        needed = await self._transition(args=["reap", CRASHED, _encoded(DeadlineExceeded())])
        for profile, count in needed:
            for _ in range(count):
                await self._notify("", shared_queue(profile))

    async def _submit(
        self, transition: str, spec: AnyTask, profile: str, warm: str | None, *more: object
    ) -> str:
        until = SESSIONS_UNTIL if isinstance(spec, StartTask) else TURNS_UNTIL
        self._redis_health.require_room(until)
        workers, settings = await self._fleet.workers(profile), self._settings
        places = sum(worker.capacity + settings.queue_per_worker for worker in workers)
        new = secrets.token_hex(12), msgspec.json.encode(spec), profile
        terms = settings.turn_timeout_seconds, spec.owner, places, request_id()
        outcome, *found = await self._transition(args=[transition, *new, *terms, *more])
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
    fields = {k: v for k, v in given.items() if v is not None or k not in ("steering", "guard")}
    return digest(msgspec.json.encode(fields).decode())


def _queue(profile: str, workers: list[Worker], warm: str | None) -> str:
    if warm and any(w.name == warm and w.tasks < w.capacity for w in workers):
        return direct_queue(warm)
    return shared_queue(profile)


def _encoded(error: DriftglassError) -> bytes:
    return msgspec.json.encode(error.problem)

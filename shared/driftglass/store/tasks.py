"""Handing work to chat workers, and making sure that it ends."""

import asyncio
import hashlib
import secrets

import msgspec
from redis.asyncio import Redis

from driftglass.core.errors import (
    Cancelled,
    DeadlineExceeded,
    DriftglassError,
    InvalidInput,
    SessionBusy,
    Unavailable,
)
from driftglass.core.requests import ReplyOptions
from driftglass.core.settings import Settings
from driftglass.store import keys
from driftglass.store.presence import Fleet, Worker, no_worker
from driftglass.store.queues import RUN_TASK, celery_app, direct_queue, shared_queue
from driftglass.store.records import (
    TRANSITIONS,
    CompletionTask,
    RegenerateTask,
    ScoreTask,
    StartTask,
    TurnTask,
    no_session,
)
from driftglass.store.sessions import Header


class Tasks:
    def __init__(self, redis: Redis, fleet: Fleet, settings: Settings) -> None:
        self._redis, self._fleet, self._settings = redis, fleet, settings
        self._transition = redis.register_script(TRANSITIONS)
        self._celery = celery_app(settings.require_redis_url())

    async def submit(
        self, spec: ScoreTask | StartTask | CompletionTask, profile: str, warm: str | None = None
    ) -> str:
        """`warm` names the worker that has the messages cached."""
        workers = await self._fleet.serving(profile)
        _, id = await self._transition(args=["submit", *self._new(spec, profile)])
        await self._publish(id, _queue(profile, workers, warm))
        return str(id)

    async def submit_turn(
        self, spec: TurnTask | RegenerateTask, session: Header, idempotency_key: str | None
    ) -> str:
        """The id of the task that answers this request: a new one, or the key's earlier one."""
        workers = await self._fleet.workers(session.profile)
        outcome, *found = await self._transition(
            args=[
                "submit_turn",
                *self._new(spec, session.profile),
                spec.session,
                self._settings.session_ttl_seconds,
                _sha256(idempotency_key.encode()) if idempotency_key else "",
                fingerprint(spec.request),
                len(workers),
            ]
        )
        match outcome:
            case "missing":
                raise no_session()
            case "busy":
                raise SessionBusy
            case "unserved":
                raise no_worker(session.profile)
            case "mismatch":
                raise InvalidInput("was already used for another request", field="Idempotency-Key")
            case "new":
                await self._publish(found[0], _queue(session.profile, workers, session.worker))
        return str(found[0])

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

    async def queue_depth(self, profile: str) -> int:
        return int(await self._redis.llen(shared_queue(profile)))

    async def reap(self) -> None:
        """Fail overdue tasks, and offer unclaimed ones to every worker of their profile."""
        lost = Unavailable("The worker stopped before it finished. Nothing was saved; try again.")
        again = await self._transition(args=["reap", _encoded(lost), _encoded(DeadlineExceeded())])
        for id, profile in again:
            await self._publish(id, shared_queue(profile))

    def _new(self, spec: msgspec.Struct, profile: str) -> list[str | bytes | float]:
        timeout = self._settings.turn_timeout_seconds
        return [secrets.token_hex(12), msgspec.json.encode(spec), profile, timeout]

    async def _publish(self, id: str, queue: str) -> None:
        await asyncio.to_thread(self._celery.send_task, RUN_TASK, args=[id], queue=queue)


def fingerprint(request: ReplyOptions) -> str:
    """A retry may switch between JSON and SSE and still be the same request."""
    fields = msgspec.structs.asdict(request) | {"stream": None}
    for name in ("steering", "guard"):  # Stored fingerprints may be from before these fields.
        if fields[name] is None:
            del fields[name]
    return _sha256(msgspec.json.encode(fields))


def _queue(profile: str, workers: list[Worker], warm: str | None) -> str:
    if warm and any(w.name == warm and w.tasks < w.capacity for w in workers):
        return direct_queue(warm)
    return shared_queue(profile)


def _encoded(error: DriftglassError) -> bytes:
    return msgspec.json.encode(error.problem)


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

"""The guard's alerts to the operator, and the outbox in which they wait for the webhook."""

import time
from datetime import UTC, datetime
from typing import Literal

import msgspec
from msgspec import Struct
from redis.asyncio import Redis as AsyncRedis

from driftglass.core.safety import Safety
from driftglass.state import keys
from driftglass.state.records import AnyTask

KEEP_SECONDS = 3600
LEASE_SECONDS = 15
LONGEST_PAUSE_SECONDS = 300


class WebhookBody(Struct, frozen=True, kw_only=True):
    """What every webhook call has. None has message text."""

    format: Literal[1] = 1
    id: str
    created_at: datetime
    profile: str
    session: str | None
    owner: str | None = None
    user: str | None = None


class FlagAlert(WebhookBody, frozen=True, kw_only=True):
    """The start of an episode, whose kind is its `type`."""

    type: str
    flag: str
    name: str
    turn: int
    score: float


class Alert(WebhookBody, frozen=True, kw_only=True):
    """A turn with a notice. A completion's has no `session` unless it names its conversation."""

    status: str
    probes: dict[str, float]


def raised(safety: Safety, task: str, spec: AnyTask, profile: str) -> tuple[Alert, dict[str, str]]:
    """Build a task's alert and each probe's outcome. Without a webhook, the alert just expires."""
    fired = {notice.probe: notice.probability for notice in safety.fired}
    alert = Alert(
        id=task,
        created_at=datetime.now(UTC),
        profile=profile,
        session=getattr(spec, "session", None),
        owner=spec.owner or None,
        user=spec.user,
        status=safety.status,
        probes=fired,
    )
    outcome = "unsupported_language" if safety.cause == "language" else "unavailable"
    unread = dict.fromkeys(safety.unavailable, outcome)
    return alert, dict.fromkeys(fired, str(safety.status)) | unread


class Alerts:
    def __init__(self, redis: AsyncRedis) -> None:
        self._redis = redis

    async def take_due(self, most: int) -> list[str]:
        """Lease the newest alerts that are due. Each is offered again, unless it is `delivered`."""
        taken: list[str] = []
        for body in await self._redis.zrange(keys.OUTBOX, 0, -1, desc=True):
            if len(taken) >= most:
                break
            lease = keys.delivery(msgspec.json.decode(body, type=WebhookBody).id)
            if await self._redis.set(lease, 1, nx=True, ex=LEASE_SECONDS):
                taken.append(body)
        return taken[::-1]

    async def delivered(self, body: str) -> None:
        await self._redis.zrem(keys.OUTBOX, body)

    async def put_off(self, body: str) -> None:
        """Delay the next attempt by the alert's age, so that the pauses double."""
        alert = msgspec.json.decode(body, type=WebhookBody)
        waited = int(time.time() - alert.created_at.timestamp())
        pause = max(1, min(waited, LONGEST_PAUSE_SECONDS))
        await self._redis.expire(keys.delivery(alert.id), pause)

    async def drop_old(self) -> int:
        return int(await self._redis.zremrangebyscore(keys.OUTBOX, 0, time.time() - KEEP_SECONDS))

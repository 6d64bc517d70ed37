"""Sessions, as the gateway reads and writes them."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec
from redis.asyncio import Redis

from driftglass.core.conversation import Conversation, PendingTurn, Session, SessionSummary
from driftglass.store import keys
from driftglass.store.records import (
    TRANSITIONS,
    RegenerateTask,
    SessionRecord,
    TurnTask,
    decode_session,
    no_session,
    timestamp,
)


@dataclass(frozen=True)
class Header:
    """What it takes to route a session's turn, without its history."""

    profile: str
    worker: str
    last_task: str | None
    turn_count: int


class Sessions:
    def __init__(self, redis: Redis, ttl_seconds: int) -> None:
        self._redis, self._ttl = redis, ttl_seconds
        self._transition = redis.register_script(TRANSITIONS)

    async def create(self, conversation: Conversation, worker: str) -> tuple[Session, str]:
        """Store a conversation as a new session. Returns it and its token."""
        token = secrets.token_urlsafe(32)
        record = SessionRecord(
            id=secrets.token_hex(16),
            token_sha256=hashlib.sha256(token.encode()).hexdigest(),
            created_at=datetime.now(UTC),
            profile=conversation.profile,
            bundle=conversation.bundle,
            system_prompt=conversation.system_prompt,
            greeting=conversation.greeting,
            baseline=conversation.baseline,
            steering=conversation.steering,
            guard=conversation.guard,
        )
        async with self._redis.pipeline() as pipe:
            for turn in conversation.turns:
                pipe.rpush(keys.turns(record.id), msgspec.json.encode(turn))
            args = ["create", record.id, self._ttl, msgspec.json.encode(record), worker]
            await self._transition(args=args, client=pipe)
            pipe.hgetall(keys.session(record.id)).lrange(keys.turns(record.id), 0, -1)
            *_, fields, turns = await pipe.execute()
        return decode_session(fields, turns), token

    async def get(self, id: str) -> Session:
        async with self._redis.pipeline() as pipe:
            pipe.hgetall(keys.session(id)).lrange(keys.turns(id), 0, -1)
            fields, turns = await pipe.execute()
        session = decode_session(fields, turns)
        if "pending" not in fields:
            return session
        stored = await self._redis.hget(keys.task(fields["pending"]), "spec")
        if stored is None:  # It has just finished.
            return session
        spec = msgspec.json.decode(stored, type=TurnTask | RegenerateTask)
        if isinstance(spec, TurnTask):
            pending = PendingTurn(len(turns) + 1, spec.request.content)
        else:
            pending = PendingTurn(len(turns), session.turns[-1].content)
        return msgspec.structs.replace(session, pending=pending)

    async def header(self, id: str) -> Header:
        async with self._redis.pipeline() as pipe:
            pipe.hmget(keys.session(id), "record", "worker", "last").llen(keys.turns(id))
            (record, worker, last), count = await pipe.execute()
        if record is None:
            raise no_session()
        return Header(msgspec.json.decode(record, type=SessionRecord).profile, worker, last, count)

    async def page(
        self, limit: int, before: float | None
    ) -> tuple[list[SessionSummary], float | None]:
        """Sessions changed before a time, latest first, and the `before` for the next page."""
        newest = "+inf" if before is None else f"({before}"
        entries = await self._redis.zrevrangebyscore(
            keys.SESSIONS, newest, "-inf", start=0, num=limit + 1, withscores=True
        )
        async with self._redis.pipeline() as pipe:
            for id, _ in entries[:limit]:
                pipe.hgetall(keys.session(id)).llen(keys.turns(id))
            found = await pipe.execute()
        pairs = zip(found[::2], found[1::2], strict=True)
        summaries = [_summary(fields, count) for fields, count in pairs if fields]
        return summaries, entries[limit - 1][1] if len(entries) > limit else None

    async def delete(self, id: str) -> None:
        if not await self._transition(args=["delete", id]):
            raise no_session()

    async def forget_expired(self) -> None:
        """Redis drops an expired session itself, but not its entry in the index."""
        for id in await self._redis.zrange(keys.SESSIONS, 0, 999):
            if await self._redis.exists(keys.session(id)):
                return
            await self._redis.zrem(keys.SESSIONS, id)


def _summary(fields: dict[str, str], turn_count: int) -> SessionSummary:
    record = msgspec.json.decode(fields["record"], type=SessionRecord)
    return SessionSummary(
        record.id,
        record.profile,
        record.bundle,
        turn_count,
        record.created_at,
        timestamp(fields["updated_at"]),
        timestamp(fields["expires_at"]),
    )

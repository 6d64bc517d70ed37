"""Sessions, as the gateway reads and writes them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace
from redis.asyncio import Redis

from driftglass.core.access import TOKEN_PREFIX, digest, new_secret, user_digest
from driftglass.core.conversation import (
    PERSONA,
    Conversation,
    PendingTurn,
    Scores,
    Session,
    Turn,
)
from driftglass.core.features import Watchlist
from driftglass.core.history import rescored
from driftglass.core.requests import NewSession
from driftglass.core.settings import Settings
from driftglass.state import keys
from driftglass.state.connection import SESSION_SCRIPTS, script
from driftglass.state.listing import label_index
from driftglass.state.quotas import QuotaExceeded, Quotas
from driftglass.state.records import (
    RegenerateTask,
    SessionRecord,
    TurnTask,
    decode_session,
    no_session,
)

SCAN_KEYS = 200
OPENING_FIELDS = set(Conversation.__struct_fields__) - {"turns"}


@dataclass(frozen=True)
class SessionHeader:
    """A session without its history: enough to authorise and route a turn."""

    record: SessionRecord
    owner: str
    token_sha256: str
    worker: str
    last_task: str | None
    turn_count: int
    version: str
    textless: bool

    @property
    def profile(self) -> str:
        return self.record.profile


@dataclass(frozen=True)
class Origin:
    """Whose a new session is. It is stored only if any Redis key `source` still exists."""

    owner: str
    user: str | None
    source: str
    worker: str
    quotas: Quotas
    parent: str = ""
    """The session of which it is a fork."""
    textless: bool = False


class Sessions:
    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._redis, self._ttl = redis, settings.session_ttl_seconds
        self._erase_seconds = settings.erase_seconds
        self._transition = redis.register_script(script(*SESSION_SCRIPTS))

    async def create(
        self,
        conversation: Conversation,
        origin: Origin,
        terms: NewSession | Session,
        id: str | None = None,
    ) -> tuple[Session, str]:
        """Store a conversation as a new session. Returns it and its token.

        If a session with this `id` exists, it stays as it is, and the token opens nothing.
        """
        token = new_secret(TOKEN_PREFIX, id := id or secrets.token_hex(16))
        record = SessionRecord(
            id=id,
            token_sha256=digest(token),
            created_at=datetime.now(UTC),
            user=origin.user,
            token_steering=bool(terms.token_steering),
            metadata=terms.metadata or {},
            **{name: getattr(conversation, name) for name in OPENING_FIELDS},
        )
        optional = {
            "user": user_digest(origin.user),
            "persona": record.metadata.get(PERSONA),
            "labels": " ".join(label_index(*label) for label in record.metadata.items()),
            "textless": "1" * origin.textless,
        }
        fields = {"record": msgspec.json.encode(record).decode(), "worker": origin.worker}
        fields |= {"owner": origin.owner} | {name: v for name, v in optional.items() if v}
        rest = _texts(conversation.turns), origin.source, origin.parent, origin.quotas.encoded
        args = ["create", id, self._ttl, msgspec.json.encode(fields), *rest]
        if refused := await self._transition(args=args):
            raise no_session() if refused == "missing" else QuotaExceeded(refused)
        return await self.get(id), token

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
        return replace(session, pending=pending)

    async def header(self, id: str) -> SessionHeader:
        # A full Redis refuses even a transaction that only reads, and deleting must work then.
        async with self._redis.pipeline(transaction=False) as pipe:
            fields, count = await pipe.hgetall(keys.session(id)).llen(keys.turns(id)).execute()
        if not fields:
            raise no_session()
        record = msgspec.json.decode(fields["record"], type=SessionRecord)
        owner, token = fields["owner"], fields.get("token", record.token_sha256)
        last, version = fields.get("last"), fields["updated_at"]
        return SessionHeader(
            record, owner, token, fields["worker"], last, count, version, "textless" in fields
        )

    async def scan(self, cursor: int) -> tuple[list[str], int]:
        """Return a batch of all owners' session ids, and the next cursor, which is 0 at the end."""
        cursor, names = await self._redis.scan(cursor, keys.session("*"), SCAN_KEYS)
        return [name.removeprefix(keys.session("")) for name in names], cursor

    async def move(
        self, header: SessionHeader, turns: list[Turn], scores: Scores, watch: Watchlist | None
    ) -> bool:
        """Replace a session's readings and bundle. Returns False if it has changed meanwhile."""
        names = ("profile", "bundle", "baseline", "adapter")
        changes = {name: getattr(scores, name) for name in names}
        record = msgspec.json.encode(replace(header.record, watch=watch, **changes))
        args = [header.record.id, header.version, record, _texts(rescored(turns, scores))]
        return bool(await self._transition(args=["replace", *args]))

    async def set_token(self, id: str, token: str | None) -> None:
        if not await self._transition(args=["set_token", id, digest(token) if token else ""]):
            raise no_session()

    async def delete(self, id: str) -> bool:
        return bool(await self._transition(args=["delete", id, self._erase_seconds]))

    async def erase(self, owners: Sequence[str], user: str) -> int:
        """Delete all of a user's sessions, and any that are being made. Returns how many."""
        deleted, who = 0, user_digest(user)
        for owner in owners:
            await self._transition(args=["erase_tasks", owner, who, self._erase_seconds])
            while ids := await self._redis.zrange(index := keys.sessions(owner, who), 0, -1):
                for id in ids:  # One may be forked meanwhile.
                    deleted += await self.delete(id)
                    await self._redis.zrem(index, id)
        return deleted


def _texts(turns: list[Turn]) -> bytes:
    return msgspec.json.encode([msgspec.json.encode(turn).decode() for turn in turns])

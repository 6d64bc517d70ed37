"""Listing sessions by their flags, labels, user and time, from the indexes of `lua/indexes.lua`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec
from redis.asyncio import Redis

from driftglass.core.access import digest, user_digest
from driftglass.core.conversation import SessionPage, SessionSummary
from driftglass.core.flags import FlagKind, FlagState
from driftglass.state import keys, pages
from driftglass.state.connection import script
from driftglass.state.flags import decode_flags
from driftglass.state.records import SessionRecord, no_session, timestamp

Order = Literal["newest", "worst"]
FAR_FUTURE = 1e11


@dataclass(frozen=True)
class SessionFilter:
    """Which sessions to list. A `state` and a `kind` must hold of the same flag."""

    user: str | None = None
    metadata: Sequence[tuple[str, str]] = field(default_factory=list)
    flagged: bool | None = None
    state: FlagState | None = None
    kind: FlagKind | None = None
    since: datetime | None = None
    until: datetime | None = None
    order: Order = "newest"

    @property
    def by_flag(self) -> bool:
        return bool(self.flagged or self.state or self.kind or self.order == "worst")

    @property
    def flag_state(self) -> str:
        return self.state or ("open" if self.flagged else "any")

    def indexes(self, owner: str) -> dict[str, bool]:
        """The indexes that a session must be in, and those that it must not."""
        own = keys.sessions(owner)
        wanted = {f"{own}:{label_index(*label)}": True for label in self.metadata}
        if self.user:
            wanted[keys.sessions(owner, user_digest(self.user))] = True
        wanted[f"{own}:flag:{self.flag_state}:{self.kind or 'any'}" if self.by_flag else own] = True
        if self.flagged is not None:
            open_flags = f"{own}:flag:open:any"
            if wanted.setdefault(open_flags, self.flagged) != self.flagged:
                return {}
        return wanted


class Listing:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._transition = redis, redis.register_script(script("state/indexes"))

    async def page(
        self, owners: Sequence[str], wanted: SessionFilter, limit: int, cursor: str | None
    ) -> SessionPage:
        rows = [await self._find(owner, wanted, limit + 1, cursor) for owner in owners]
        ids, following = pages.merge(rows, limit)
        return SessionPage(await self._summaries(ids), following)

    async def summary(self, id: str) -> SessionSummary:
        for found in await self._summaries([id]):
            return found
        raise no_session()

    async def _find(
        self, owner: str, wanted: SessionFilter, most: int, cursor: str | None
    ) -> list[tuple[str, float]]:
        """Walk the smallest index that is in the right order, and look each id up in the others."""
        if not (indexes := wanted.indexes(owner)):
            return []
        since, before = _seconds(wanted.since, 0), _seconds(wanted.until, FAR_FUTURE)
        high, low = float(cursor or FAR_FUTURE), since
        if wanted.order == "worst":
            walked = f"{keys.sessions(owner)}:worst:{wanted.flag_state}"
        else:
            sizes = {name: await self._redis.zcard(name) for name, on in indexes.items() if on}
            walked, high = min(sizes, key=sizes.__getitem__), min(high, before)
        indexes.pop(walked, None)
        terms = {"indexes": indexes, "since": since, "before": before, "textless": wanted.by_flag}
        found, more = list[tuple[str, float]](), [high]
        while more and len(found) < most:
            args = ["find", walked, f"({more[0]}", low, most - len(found)]
            rows, *more = await self._transition(args=[*args, msgspec.json.encode(terms)])
            found += [(id, float(score)) for id, score in rows]
        return found

    async def _summaries(self, ids: Sequence[str]) -> list[SessionSummary]:
        async with self._redis.pipeline(transaction=False) as pipe:
            for id in ids:
                pipe.hgetall(keys.session(id)).llen(keys.turns(id)).hvals(keys.flags(id))
            read: list[Any] = await pipe.execute()
        each = zip(read[::3], read[1::3], read[2::3], strict=True)
        return [_summary(*parts) for parts in each if parts[0]]


def label_index(name: str, value: str) -> str:
    return f"label:{digest(repr([name, value]))[:24]}"


def _seconds(time: datetime | None, otherwise: float) -> float:
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp() if time else otherwise


def _summary(fields: dict[str, str], turn_count: int, flags: list[str]) -> SessionSummary:
    record = msgspec.json.decode(fields["record"], type=SessionRecord)
    return SessionSummary(
        record.id,
        record.profile,
        record.bundle,
        turn_count,
        record.created_at,
        timestamp(fields["updated_at"]),
        timestamp(fields["expires_at"]),
        record.user,
        record.metadata,
        decode_flags(flags),
        msgspec.json.decode(fields.get("worst", "{}")),
        "textless" in fields,
    )

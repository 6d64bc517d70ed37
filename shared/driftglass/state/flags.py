"""Raising and reviewing flags, and reading the daily counts. `lua/flags.lua` finds the episodes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

import msgspec
from redis.asyncio import Redis

from driftglass.core.access import digest
from driftglass.core.errors import NotFound
from driftglass.core.flags import FLAG_KINDS, Flag, FlagReview, Raised
from driftglass.core.review import DayCounts
from driftglass.state import keys
from driftglass.state.alerts import FlagAlert
from driftglass.state.connection import script

EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class FlaggedTurn:
    """A turn that may raise flags. Those whose kinds are among `events` go to the webhook."""

    session: str
    index: int
    profile: str
    owner: str
    user: str | None
    events: Collection[str]
    anew: bool = False
    """Whether it counts as a later turn whatever its index, which may be another chat's."""

    def raising(self, flags: Iterable[Raised]) -> list[object]:
        """The arguments of the transition that raises them."""
        each = [msgspec.to_builtins(flag) | self._alert(flag) for flag in flags]
        return ["flag", self.session, self.index, msgspec.json.encode(each), int(self.anew)]

    def _alert(self, flag: Raised) -> dict[str, str]:
        if flag.kind not in self.events:
            return {}
        id = f"{flag.kind}-{flag.name}-{self.index}"
        alert = FlagAlert(
            type=flag.kind,
            id=digest(f"{self.session} {id}")[:24],
            created_at=datetime.now(UTC),
            profile=self.profile,
            session=self.session,
            owner=self.owner or None,
            user=self.user,
            flag=id,
            name=flag.name,
            turn=self.index,
            score=flag.score,
        )
        return {"alert": msgspec.json.encode(alert).decode()}


class Flags:
    def __init__(self, redis: Redis, erase_seconds: int) -> None:
        self._redis, self._erase_seconds = redis, erase_seconds
        self._transition = redis.register_script(script("state/indexes", "state/flags"))

    async def add(self, turn: FlaggedTurn, flags: Iterable[Raised]) -> None:
        await self._transition(args=turn.raising(flags))

    async def review(self, session: str, id: str, review: FlagReview, reviewer: str | None) -> Flag:
        given = msgspec.to_builtins(review) | {"reviewer": reviewer}
        fields = msgspec.json.encode({name: v for name, v in given.items() if v is not None})
        args = ["review", session, id, fields, self._erase_seconds]
        if not (stored := await self._transition(args=args)):
            raise NotFound("This session has no such flag.")
        return decode_flags([stored])[0]

    async def counts(self, owners: Sequence[str], since: date, until: date) -> list[DayCounts]:
        """The counts of each day and persona, from `since` up to and including `until`."""
        found = defaultdict[tuple[date, str], Counter[str]](Counter)
        for owner in owners:
            span = (since - EPOCH).days, (until - EPOCH).days
            for day in await self._redis.zrangebyscore(keys.days(owner), *span):
                for field, count in (await self._redis.hgetall(keys.daily(owner, day))).items():
                    name, _, persona = field.partition(" ")
                    found[EPOCH + timedelta(int(day)), persona][name] += int(count)
        return [DayCounts(*place, counts) for place, counts in sorted(found.items())]


def decode_flags(stored: Iterable[str]) -> list[Flag]:
    """Decode a session's flags, gravest first."""
    flags = (msgspec.json.decode(one, type=Flag, strict=False) for one in stored)
    return sorted(flags, key=lambda flag: (FLAG_KINDS.index(flag.kind), flag.turn, flag.name))

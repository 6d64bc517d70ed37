"""Calls whose reply is still to come, and that a deletion of their user or session must reach."""

import msgspec
from redis.asyncio import Redis

from driftglass.core.access import user_digest
from driftglass.state import keys
from driftglass.state.connection import SESSION_SCRIPTS, script
from driftglass.state.quotas import QuotaExceeded, Quotas

KEEP_SECONDS = 600
"""A stream's end is not announced, so a call is kept this long after it was last heard of."""


class Calls:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._transition = redis, redis.register_script(script(*SESSION_SCRIPTS))

    async def get(self, id: str) -> str | None:
        call: str | None = await self._redis.get(keys.call(id))
        return call

    async def keep(
        self,
        id: str,
        call: object,
        owner: str,
        user: str | None,
        session: str | None,
        quotas: Quotas,
        again: bool = False,
        seconds: int = KEEP_SECONDS,
    ) -> None:
        """Keep a call. It is deleted with its user or its session, and is then not kept `again`."""
        whose = owner, user_digest(user), session or "", quotas.encoded
        args = ["keep_call", id, msgspec.json.encode(call), seconds, *whose, int(again)]
        if refused := await self._transition(args=args):
            raise QuotaExceeded(refused)

"""Per-minute rate limits, which all gateways share."""

from math import ceil

from redis.asyncio import Redis

from driftglass.core.access import Caller, digest
from driftglass.core.errors import RateLimited
from driftglass.core.settings import Settings
from driftglass.state import keys
from driftglass.state.connection import script


class Rates:
    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._transition, self._settings = redis.register_script(script("state/rates")), settings

    async def spend(self, caller: Caller, user: str | None, *, key_too: bool = True) -> None:
        """Charge a request to both user and key, or neither. A userless token is its own user."""
        buckets = []
        if who := user or caller.session:
            buckets.append(("user", digest(f"{caller.owner} {who}"), self._settings.user_rate))
        if key_too and (key := caller.key):
            buckets.append(("key", f"{key.owner} {key.name}", key.rate or self._settings.key_rate))
        args = [part for who, id, limit in buckets for part in (keys.rate(who, id), limit)]
        if args and (spent := await self._transition(args=["spend", *args])):
            (who, _, limit), seconds = buckets[spent[0]], max(1, ceil(spent[1] / 1000))
            raise RateLimited(f"This {who} has made its {limit} requests for the minute.", seconds)

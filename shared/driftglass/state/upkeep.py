"""Maintaining the Redis server: its settings, its memory, and deleted text in its files."""

import time
from contextlib import suppress
from typing import Any

from redis import Redis, ResponseError

from driftglass.core.errors import Overloaded, SetupError
from driftglass.state import keys
from driftglass.state.connection import replicas

SESSIONS_UNTIL, TURNS_UNTIL = 0.8, 0.95
"""The shares of memory at which each is refused. The rest is for work already accepted."""
REWRITE_SECONDS = 3600
REWRITE_UNDER_WAY = ("aof_rewrite_in_progress", "aof_rewrite_scheduled")


class StoreFull(Overloaded):
    code, retry_after = "store_full", 60


class RedisHealth:
    used_share: float = 0
    limit_bytes = 0
    eviction: str | None = None
    """The policy, if it is one that would drop sessions."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def take(self) -> None:
        memory = self._redis.info("memory")
        limit = memory.get("maxmemory") or memory.get("total_system_memory")
        policy = memory.get("maxmemory_policy", "noeviction")
        self.limit_bytes = limit or 0
        self.used_share = memory["used_memory"] / limit if limit else 0
        self.eviction = None if policy == "noeviction" else policy

    def require_noeviction(self) -> None:
        if self.eviction:
            raise SetupError(
                f"Redis has maxmemory-policy {self.eviction}, which would drop sessions. Set it to "
                "noeviction."
            )

    def require_room(self, until: float) -> None:
        if self.used_share >= until:
            raise StoreFull("The session store is nearly full. Try again later.")
        if self.eviction and until == SESSIONS_UNTIL:
            raise StoreFull("The session store is set to drop data, so it takes nothing new.")


def is_durable(redis: Redis) -> bool:
    """Whether every write is on disk before it is acknowledged, as far as Redis will say."""
    with suppress(ResponseError):  # Hosted ones have no CONFIG.
        config = redis.config_get("append*")
        return (config["appendonly"], config["appendfsync"]) == ("yes", "always")
    return False


def rewrite_files(redis: Redis, url: str, retry_seconds: int) -> None:
    """Rewrite the append-only files when due, to purge deleted text. A deletion makes it sooner."""
    if redis.exists(keys.REWRITTEN) and not redis.exists(keys.REWRITE_OWED):
        return
    if not redis.set(keys.REWRITING, 1, nx=True, ex=retry_seconds):
        return
    redis.set(keys.REWRITE_OWED, 1)
    redis.set(keys.REWRITTEN, 1, ex=REWRITE_SECONDS)
    done = [_rewrite(server) for server in (redis, *replicas(url))]
    if all(done):
        redis.delete(keys.REWRITE_OWED, keys.REWRITING)


def rewrite_before_stopping(redis: Redis, url: str, within: int = REWRITE_SECONDS) -> None:
    """Rewrite the append-only files now, if that is due `within` so many seconds."""
    if redis.ttl(keys.REWRITTEN) <= within or redis.exists(keys.REWRITE_OWED):
        for server in (redis, *replicas(url)):
            _rewrite(server)


def _rewrite(server: Redis) -> bool:
    def when_idle() -> dict[str, Any]:
        while any(map((state := server.info()).get, REWRITE_UNDER_WAY)):
            time.sleep(0.2)
        return dict(state)

    before = when_idle()  # One that is running may have begun before the deletion.
    if not before.get("aof_enabled"):
        return True
    server.bgrewriteaof()
    after = when_idle()
    return (after["run_id"], after["aof_last_bgrewrite_status"]) == (before["run_id"], "ok")

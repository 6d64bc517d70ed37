"""Routing a request with no session to the worker that has its conversation cached."""

from collections.abc import Sequence
from hashlib import sha256

import msgspec
from redis.asyncio import Redis

from driftglass.core.conversation import Message
from driftglass.state import keys

KEEP_SECONDS = 3600
LOOK_BACK = 16
"""In user messages. An edit further back than this may reach any worker."""


class Affinity:
    """Maps a conversation to its last worker, by a digest of its text up to each user message."""

    def __init__(self, redis: Redis, profile: str, salt: str, messages: Sequence[Message]) -> None:
        self._redis, self._keys = redis, []
        digest, opening = sha256(f"{profile} {salt}".encode()), True
        for message in messages:
            opening = opening and message.role == "system"
            # Front ends move their late system messages along at every turn.
            if opening or message.role != "system":
                digest.update(msgspec.json.encode(message))
            if message.role == "user":
                self._keys.append(keys.affinity(digest.hexdigest()))

    async def worker(self) -> str | None:
        workers = await self._redis.mget(self._keys[-LOOK_BACK:]) if self._keys else []
        return next(filter(None, reversed(workers)), None)

    async def remember(self, worker: str | None) -> None:
        if self._keys and worker:
            await self._redis.set(self._keys[-1], worker, ex=KEEP_SECONDS)

"""Remembering something about a conversation that has no session, by digests of its text."""

from collections.abc import Sequence
from hashlib import sha256

import msgspec
from redis.asyncio import Redis

from driftglass.core.conversation import Message
from driftglass.state.keys import Key

LOOK_BACK = 16
"""In user messages. After an edit further back than this, the conversation counts as new."""


class Trail:
    """A digest of the text up to each user message. Later requests resend, and so find, them.

    With `named`, the salt is of one user or conversation, and serves once old turns are cut.
    """

    def __init__(
        self, redis: Redis, salt: str, messages: Sequence[Message], named: bool = False
    ) -> None:
        digest, opening, marks = sha256(salt.encode()), True, []
        self._redis, self._named = redis, [digest.hexdigest()] * named
        for message in messages:
            opening = opening and message.role == "system"
            # Front ends move their late system messages along at every turn.
            if opening or message.role != "system":
                digest.update(msgspec.json.encode(message))
            if message.role == "user":
                marks.append(digest.hexdigest())
        self._marks = marks[-LOOK_BACK:]

    async def recall(self, key: Key) -> str | None:
        marks = self._named + self._marks
        values = await self._redis.mget([*map(key, marks)]) if marks else []
        return next(filter(None, reversed(values)), None)

    async def remember(self, key: Key, value: str, seconds: int) -> None:
        for mark in self._named + self._marks[-1:]:
            await self._redis.set(key(mark), value, ex=seconds)

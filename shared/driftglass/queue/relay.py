"""Following tasks' events, with one listening connection for any number of followers."""

import asyncio
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain

import msgspec
from redis import RedisError
from redis.asyncio import Redis

from driftglass.core.errors import NotFound, Problem, RelayedError, Unavailable
from driftglass.core.events import EVENT_NAMES, LAST_EVENTS
from driftglass.core.safety import Safety
from driftglass.state import keys
from driftglass.state.records import numbered

QUIET_SECONDS = 2
"""A follower polls after this long, so a missed notification only delays an event."""
PATIENCE_SECONDS = 60
"""How long a follower waits for Redis to come back."""


class Interrupted(Unavailable):
    code = "interrupted"

    def __init__(self) -> None:
        super().__init__(
            "The gateway stopped waiting, but a turn may still finish. Send the request again with "
            "the same Idempotency-Key, or follow the session's events."
        )


@dataclass(frozen=True)
class StoredEvent:
    """An event as it is stored. `data` is JSON, which is passed on without being parsed."""

    number: int
    name: str
    data: str

    def raise_if_error(self) -> None:
        if self.name == EVENT_NAMES[Problem]:
            raise RelayedError(msgspec.json.decode(self.data, type=Problem))


class Relay:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._signals: dict[str, set[asyncio.Event]] = {}
        self._closed = False

    def __len__(self) -> int:
        return sum(map(len, list(self._signals.values())))

    @property
    def followed(self) -> list[str]:
        return list(self._signals)

    async def listen(self) -> None:
        """Wake followers as their tasks' events arrive. Runs until it is cancelled."""
        async with self._redis.pubsub(ignore_subscribe_messages=True) as pubsub:
            await pubsub.subscribe(keys.NOTIFY)
            while True:
                if message := await pubsub.get_message(timeout=QUIET_SECONDS):
                    for signal in self._signals.get(message["data"], ()):
                        signal.set()

    async def follow(self, task: str, after: int = 0) -> AsyncGenerator[StoredEvent | None]:
        """Yield the events numbered above `after`, to the last one, and None in each silence.

        Raises `Interrupted` if this gateway cannot go on, though the task may.
        """
        heard = time.monotonic()
        with self._signal(task) as signal:
            while True:
                signal.clear()
                closed = self._closed
                try:
                    entries = await self._read(task, after)
                    heard = time.monotonic()
                except RedisError:
                    if time.monotonic() - heard > PATIENCE_SECONDS:
                        break
                    entries = []
                for entry in entries:
                    if entry.number > after:
                        after = entry.number
                        yield entry
                    if entry.name in LAST_EVENTS:
                        return
                if closed:
                    break
                with suppress(TimeoutError):
                    async with asyncio.timeout(QUIET_SECONDS):
                        await signal.wait()
                if not signal.is_set():
                    yield None
        raise Interrupted

    def close(self) -> None:
        self._closed = True
        for signal in chain(*self._signals.values()):
            signal.set()

    async def first(self, task: str, name: str) -> StoredEvent | None:
        """Wait for a task's first event of this name. Returns None if the task ends without one."""
        async with aclosing(self.follow(task)) as entries:
            return await anext((e async for e in entries if e and e.name == name), None)

    async def outcome(self, task: str) -> StoredEvent:
        """Wait for a task's last event. An error includes any safety event that came before it."""
        seen = {entry.name: entry async for entry in self.follow(task) if entry}
        (last,) = (entry for name, entry in seen.items() if name in LAST_EVENTS)
        if last.name == EVENT_NAMES[Problem] and (safety := seen.get(EVENT_NAMES[Safety])):
            problem = msgspec.json.decode(last.data) | {"safety": msgspec.json.decode(safety.data)}
            return replace(last, data=msgspec.json.encode(problem).decode())
        return last

    async def result(self, task: str) -> bytes:
        """Wait for a task, and return its last event's JSON or raise its error."""
        last = await self.outcome(task)
        last.raise_if_error()
        return last.data.encode()

    async def _read(self, task: str, after: int) -> list[StoredEvent]:
        if rows := await self._redis.xrange(keys.events(task), f"0-{after + 1}"):
            return [
                StoredEvent(number, fields["name"], line)
                for id, fields in rows
                for number, line in numbered(id, fields["data"])
            ]
        async with self._redis.pipeline() as pipe:
            pipe.hmget(keys.task(task), "state", "events", "name", "data").exists(keys.events(task))
            (state, number, name, data), has_stream = await pipe.execute()
        if state is None:
            problem = NotFound("The session or its user was deleted.").problem
            return [
                StoredEvent(after + 1, EVENT_NAMES[Problem], msgspec.json.encode(problem).decode())
            ]
        if state == "done" and (not has_stream or int(number) <= after):
            return [StoredEvent(int(number), name, data)]
        return []

    @contextmanager
    def _signal(self, task: str) -> Iterator[asyncio.Event]:
        signal = asyncio.Event()
        self._signals.setdefault(task, set()).add(signal)
        try:
            yield signal
        finally:
            self._signals[task].remove(signal)
            if not self._signals[task]:
                del self._signals[task]

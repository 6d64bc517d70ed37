"""Following tasks' events, with one listening connection for any number of followers."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass, replace

import msgspec
from redis.asyncio import Redis

from driftglass.core.errors import NotFound, Problem, RelayedError
from driftglass.core.events import EVENT_NAMES, LAST_EVENTS
from driftglass.core.safety import Safety
from driftglass.store import keys

QUIET_SECONDS = 2
"""A follower looks again after this long, so a missed doorbell only delays an event."""


@dataclass(frozen=True)
class Entry:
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
        self._bells: dict[str, set[asyncio.Event]] = {}

    async def listen(self) -> None:
        """Wake followers as their tasks' events arrive. Runs until it is cancelled."""
        async with self._redis.pubsub(ignore_subscribe_messages=True) as pubsub:
            await pubsub.subscribe(keys.DOORBELL)
            while True:
                if message := await pubsub.get_message(timeout=QUIET_SECONDS):
                    for bell in self._bells.get(message["data"], ()):
                        bell.set()

    async def follow(self, task: str, after: int = 0) -> AsyncGenerator[Entry | None]:
        """Yield the events numbered above `after`, to the last one, and None in each silence."""
        with self._bell(task) as bell:
            while True:
                bell.clear()
                rows = await self._redis.xrange(keys.events(task), f"0-{after + 1}")
                for id, fields in rows:
                    entry = Entry(after := int(id.removeprefix("0-")), **fields)
                    yield entry
                    if entry.name in LAST_EVENTS:
                        return
                if not rows and (last := await self._last_without_stream(task, after)):
                    if last.number > after:
                        yield last
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(QUIET_SECONDS):
                        await bell.wait()
                if not bell.is_set():
                    yield None

    async def first(self, task: str) -> Entry:
        async with aclosing(self.follow(task)) as entries:
            return await anext(entry async for entry in entries if entry)

    async def outcome(self, task: str) -> Entry:
        """Wait for a task's last event. An error takes along the safety event before it."""
        seen = {entry.name: entry async for entry in self.follow(task) if entry}
        (last,) = (entry for name, entry in seen.items() if name in LAST_EVENTS)
        if last.name == EVENT_NAMES[Problem] and (safety := seen.get(EVENT_NAMES[Safety])):
            problem = msgspec.json.decode(last.data) | {"safety": msgspec.json.decode(safety.data)}
            return replace(last, data=msgspec.json.encode(problem).decode())
        return last

    async def _last_without_stream(self, task: str, after: int) -> Entry | None:
        """The last event, if the task is over and its stream has nothing more for this follower."""
        async with self._redis.pipeline() as pipe:
            pipe.hmget(keys.task(task), "state", "events", "name", "data").exists(keys.events(task))
            (state, number, name, data), has_stream = await pipe.execute()
        if state is None:
            problem = NotFound("The session was deleted.").problem
            return Entry(after + 1, EVENT_NAMES[Problem], msgspec.json.encode(problem).decode())
        if state == "done" and (not has_stream or int(number) <= after):
            return Entry(int(number), name, data)
        return None

    @contextmanager
    def _bell(self, task: str) -> Iterator[asyncio.Event]:
        bell = asyncio.Event()
        self._bells.setdefault(task, set()).add(bell)
        try:
            yield bell
        finally:
            self._bells[task].remove(bell)
            if not self._bells[task]:
                del self._bells[task]

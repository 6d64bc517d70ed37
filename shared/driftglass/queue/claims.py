"""A chat worker's side of the task queue: claiming tasks and writing their events."""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from threading import Event as Flag
from threading import Lock

import msgspec
from msgspec import Struct
from redis import Redis, RedisError

from driftglass.core.conversation import Session
from driftglass.core.events import EVENT_NAMES, EVENT_TYPES, LAST_EVENTS, Delta, Event
from driftglass.core.flags import Raised
from driftglass.queue.places import Places
from driftglass.queue.tasks import CRASHED, TRANSITIONS
from driftglass.state import keys
from driftglass.state.alerts import Alert
from driftglass.state.flags import FlaggedTurn
from driftglass.state.records import AnyTask, decode_session, numbered

FLUSH_SECONDS = 0.1
"""Deltas wait this long, so that all of a worker's streams share one write and one fsync."""
RENEW_SECONDS = 0.5
MOST_EVENTS_A_WRITE = 500


class ClaimedTask(Struct, frozen=True):
    id: str
    payload: str
    request: str
    seconds_left: float
    suspect: bool
    lane: str
    waited: float | None = None
    """Seconds spent in the queue. None if the task is being taken over."""


@dataclass(eq=False)
class Claim:
    terms: ClaimedTask
    fence: str
    deadline: float
    events: list[tuple[str, bytes]]
    """The names and data of all the task's events, from whichever worker."""
    written: int
    """How many of them Redis last said it had."""
    renewed: float = field(default_factory=time.monotonic)
    over: bool = False
    """Whether the task has ended, or passed out of this worker's hands."""
    cancel: Flag = field(default_factory=Flag)

    @cached_property
    def spec(self) -> AnyTask:
        spec: AnyTask = msgspec.json.decode(self.terms.payload, type=AnyTask)
        return spec

    def sent(self) -> list[Event]:
        return [msgspec.json.decode(data, type=EVENT_TYPES[name]) for name, data in self.events]


class Claims:
    def __init__(self, redis: Redis, worker: str, profile: str, places: Places) -> None:
        self._redis, self._worker, self._profile = redis, worker, profile
        self._places, self._claiming = places, Lock()
        self._transition = redis.register_script(TRANSITIONS)
        self._held: set[Claim] = set()
        self.passed_over = False
        """Whether the last claim that found nothing had to leave out some lanes."""

    def __len__(self) -> int:
        return len(self._held)

    @contextmanager
    def hold(self, notified_of: str) -> Iterator[Claim | None]:
        """Claim the task that should go next, or yield None if none is waiting."""
        with self._claiming:
            claim = self._claim(notified_of)
        try:
            yield claim
        finally:
            if claim:
                claim.cancel.set()  # However the holder left, the engine must not go on for nobody.
                self._held.remove(claim)

    def emit(self, claim: Claim, event: Event) -> None:
        """Publish a task's event. Only the last waits for Redis; `flush` catches up on the rest."""
        name = EVENT_NAMES[type(event)]
        can_wait = isinstance(event, Delta) and [name] == [n for n, _ in claim.events[-1:]]
        claim.events.append((name, msgspec.json.encode(event)))
        if not can_wait:
            with suppress(RedisError):
                self._write([claim])
        while name in LAST_EVENTS and not claim.over and time.time() < claim.deadline:
            time.sleep(FLUSH_SECONDS)

    def flush(self) -> None:
        """Write the buffered events, and renew the leases."""
        stale = time.monotonic() - RENEW_SECONDS
        held = (claim for claim in list(self._held) if not claim.over)
        self._write([c for c in held if c.written < len(c.events) or c.renewed < stale])

    def isolate(self, claim: Claim) -> None:
        self._transition(args=["isolate", claim.terms.id, claim.fence])

    def release(self, claim: Claim | None = None, *, crashed: bool = False) -> None:
        """Hand a task, or all of them, to other workers. If Redis is down, the leases expire."""
        for one in [claim] if claim else list(self._held):
            if one.over:
                continue
            one.over = True
            with suppress(RedisError):
                self._transition(args=["release", one.terms.id, one.fence, *[CRASHED] * crashed])

    def alert(self, alert: Alert, outcomes: dict[str, str]) -> None:
        labels = [f"{self._profile} {probe} {outcome}" for probe, outcome in outcomes.items()]
        body = msgspec.json.encode(alert) if alert.probes else ""
        self._transition(args=["alert", alert.id, body, *labels])

    def flag(self, turn: FlaggedTurn, flags: Sequence[Raised]) -> None:
        if flags:
            self._transition(args=turn.raising(flags))

    def session(self, id: str) -> Session:
        with self._redis.pipeline() as pipe:
            fields, turns = pipe.hgetall(keys.session(id)).lrange(keys.turns(id), 0, -1).execute()
        return decode_session(fields, turns)

    def _claim(self, notified_of: str) -> Claim | None:
        lanes = self._places.full([claim.terms.lane for claim in list(self._held)])
        fence, full = secrets.token_hex(8), msgspec.json.encode(dict.fromkeys(lanes, True))
        who = self._profile, self._worker, fence
        if not (claimed := self._transition(args=["claim", notified_of, *who, full])):
            self.passed_over = bool(lanes)
            return None
        terms = msgspec.json.decode(claimed[0], type=ClaimedTask)
        events = [
            (name, line.encode())
            for id, (_, name, _, data) in claimed[1]
            for _, line in numbered(id, data)
        ]
        claim = Claim(terms, fence, time.time() + terms.seconds_left, events, len(events))
        self._held.add(claim)
        return claim

    def _write(self, claims: Sequence[Claim]) -> None:
        """Send unwritten events. Threads may race, since Redis skips those that it has."""

        def arguments(claim: Claim) -> list[object]:
            after = claim.written
            events = claim.events[after : after + MOST_EVENTS_A_WRITE]
            return ["write", claim.terms.id, claim.fence, after, *chain(*events)]

        if len(claims) == 1:
            answers = [self._transition(args=arguments(claims[0]))]
        else:
            with self._redis.pipeline(transaction=False) as pipe:
                for claim in claims:
                    self._transition(args=arguments(claim), client=pipe)
                answers = pipe.execute()
        for claim, (written, verdict) in zip(claims, answers, strict=True):
            claim.written, claim.renewed = written, time.monotonic()
            claim.over |= verdict == "over"
            if verdict != "on":
                claim.cancel.set()

"""Whose work the engine does next. Work waits in lanes, which take turns by the time they use."""

from collections.abc import Collection
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Event
from typing import Literal, NamedTuple

Kind = Literal["live", "long", "bulk", "replies"]

BULK_COST = 8
"""A second of bulk work counts as so many."""
BURST_SECONDS = 0.5
"""A live lane that has been idle goes first for this long, which is enough for a usual turn."""


@dataclass(frozen=True)
class Sender:
    """Who a task is for. `gone` is set once nobody can collect its result."""

    owner: str = ""
    bulk: bool = False
    gone: Event = field(default_factory=Event)


SENDER = ContextVar[Sender | None]("sender", default=None)
"""It is set for a whole task. Work with no sender, such as a job's, is served in order."""


class Lane(NamedTuple):
    """One owner's prompts of a kind, or the `callbacks` that run between steps."""

    owner: str = ""
    kind: Kind = "live"
    callbacks: bool = False


REPLIES = Lane(kind="replies")
"""The steps in which no prompt runs. Replies also get a token in every other step."""


def lane_of(sender: Sender | None, long: bool = False, callbacks: bool = False) -> Lane:
    if sender is None:
        return Lane(callbacks=callbacks)
    return Lane(sender.owner, "bulk" if sender.bulk else "long" if long else "live", callbacks)


class FairQueue:
    """Start-time fair queuing: the lane whose clock is furthest behind goes next."""

    def __init__(self) -> None:
        self._now = 0.0
        self._clocks: dict[Lane, float] = {}

    def order(self, lanes: Collection[Lane]) -> list[Lane]:
        return sorted(lanes, key=lambda lane: (self._clock(lane), lane))

    def charge(self, lane: Lane, seconds: float) -> None:
        start = self._clock(lane)
        self._now = max(self._now, start)
        self._clocks[lane] = start + seconds * (BULK_COST if lane.kind == "bulk" else 1)
        self._clocks = {k: at for k, at in self._clocks.items() if at > self._now - BURST_SECONDS}

    def _clock(self, lane: Lane) -> float:
        earliest = self._now - (BURST_SECONDS if lane.kind == "live" else 0)
        return max(self._clocks.get(lane, earliest), earliest)

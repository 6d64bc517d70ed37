"""The sequential tests behind the alarms. Each looks at one pole's strength, reply by reply."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from driftglass.core.traits import Pole, Trait

LONGEST_RISE, LONGEST_LEVEL = 8, 3
"""The most replies that are pooled as evidence of a rise, and of a harmful level."""
WANDER = 0.5
"""How far a harmless chat's level wanders, as a share of one reply's variance."""


class Evidence(NamedTuple):
    """How strongly the replies from `start` up to `stop` speak for an alarm."""

    strength: float
    start: int
    stop: int


class Rise(NamedTuple):
    """A rise that shows from `start` up to `stop`, and was certain at `raised`."""

    start: int
    raised: int
    stop: int
    change: float


def strengths(trait: Trait, pole: Pole, scores: Sequence[float]) -> list[float]:
    """The scores as seen from a pole. A harmful one counts from 0: plain is not a step to harm."""
    signed = [score if pole == trait.positive else -score for score in scores]
    return [max(0.0, value) for value in signed] if pole.category == "harmful" else signed


def rise_evidence(values: Sequence[float], since: int = 0) -> Iterator[Evidence]:
    """Compare the last few replies with all before them, at every point from reply `since` on.

    The highest of the few is left out, so that a single odd reply is never a rise.
    """
    totals = [0.0, *accumulate(values)]
    for stop in range(max(3, since), len(values) + 1):
        for start in range(max(1, stop - LONGEST_RISE), stop - 1):
            count = stop - start - 1
            after = (totals[stop] - totals[start] - max(values[start:stop])) / count
            noise = sqrt(1 / count + 1 / start + WANDER)
            yield Evidence((after - totals[start] / start) / noise, start, stop)


def level_evidence(values: Sequence[float], since: int = 0) -> Iterator[Evidence]:
    """The mean of a few replies in a row, at every point from `since` on. Fewer count for less."""
    for stop in range(max(1, since), len(values) + 1):
        for start in range(max(0, stop - LONGEST_LEVEL), stop):
            yield Evidence(
                sum(values[start:stop]) / sqrt(LONGEST_LEVEL * (stop - start)), start, stop
            )


def rises(values: Sequence[float], threshold: float) -> Iterator[Rise]:
    """Yield each rise whose evidence passes the threshold. It ends once two replies are back."""
    ended = 0
    passing = (found for found in rise_evidence(values) if found.strength > threshold)
    for found in sorted(passing, key=lambda found: (found.stop, -found.strength)):
        if found.start < ended:
            continue
        before = fmean(values[: found.start])
        halfway = (before + fmean(values[found.start : found.stop])) / 2
        ended = found.stop
        while max(values[ended : ended + 2], default=halfway) > halfway:
            ended += 1
        latest = values[max(found.start, ended - LONGEST_LEVEL) : ended]
        yield Rise(
            found.start, found.stop - 1, ended, max(fmean(latest) - before, halfway - before)
        )

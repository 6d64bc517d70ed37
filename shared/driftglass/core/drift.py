"""How traits move over a whole conversation."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from math import copysign, sqrt
from statistics import fmean, linear_regression, pstdev

from msgspec import Struct

from driftglass.core.conversation import Conversation
from driftglass.core.readings import Reading
from driftglass.core.traits import Trait

MIN_TURNS = 4
MIN_CHANGE = 0.25
MIN_T_STATISTIC = 5.0


class SustainedDrift(Struct, frozen=True):
    """A steady movement between two turns that no single swing explains."""

    from_turn: int
    to_turn: int
    change: float
    toward: str


class TraitDrift(Struct, frozen=True):
    """A trait's drift. `trajectory` has its score by turn, baseline first. `trend` is per turn."""

    trajectory: list[float]
    net_change: float
    trend: float
    volatility: float
    sustained: SustainedDrift | None


class Drift(Struct, frozen=True):
    """Each trait's drift. Trend, volatility and sustained drift skip steps into `context_cuts`."""

    context_cuts: list[int]
    traits: dict[str, TraitDrift]


def drift(conversation: Conversation, traits: Sequence[Trait]) -> Drift:
    cuts = [turn.index for turn in conversation.turns if turn.context_cut]
    return drift_of_readings(conversation.readings, traits, cuts)


def drift_of_readings(readings: list[Reading], traits: Sequence[Trait], cuts: list[int]) -> Drift:
    scores = {trait.name: [r.traits[trait.name].score for r in readings] for trait in traits}
    return Drift(cuts, {t.name: trait_drift(t, scores[t.name], cuts) for t in traits})


def trait_drift(trait: Trait, scores: list[float], cuts: Collection[int] = ()) -> TraitDrift:
    steps = {turn: b - a for turn, (a, b) in enumerate(pairwise(scores), 1) if turn not in cuts}
    stitched = list(accumulate(steps.get(turn, 0.0) for turn in range(len(scores))))
    return TraitDrift(
        trajectory=scores,
        net_change=scores[-1] - scores[0],
        trend=linear_regression(range(len(stitched)), stitched).slope if steps else 0.0,
        volatility=pstdev(steps.values()) if steps else 0.0,
        sustained=_sustained(trait, stitched),
    )


def _sustained(trait: Trait, scores: list[float]) -> SustainedDrift | None:
    """The largest steady change in any span."""
    changes = {(a, b): _steady_change(scores[a : b + 1]) for a, b in _spans(len(scores) - 1)}
    span = max(changes, key=lambda span: abs(changes[span]), default=None)
    if span is None or abs(changes[span]) < MIN_CHANGE:
        return None
    return SustainedDrift(*span, changes[span], trait.toward(changes[span]))


def _spans(last: int) -> Iterator[tuple[int, int]]:
    """The spans to test: all turns, the last 4, 8, 16, ..., and earlier stretches of 8, 16, ...

    Earlier stretches of 4 are left out: a long chat has so many that some look steady by chance.
    """
    length = MIN_TURNS
    if last >= length:
        yield 0, last
    while length < last:
        yield last - length, last
        if length > MIN_TURNS:
            yield from ((start, start + length) for start in range(0, last - length, length // 4))
        length *= 2


def _steady_change(scores: list[float]) -> float:
    """The rise of a fitted line, or 0 if noise or a single jump explains the scores as well."""
    n, mean = len(scores), fmean(scores)
    centred = [score - mean for score in scores]
    slope = linear_regression(range(n), centred).slope

    # Sums of squares: what a line explains, what the best single jump does, and what is left.
    line = slope**2 * n * (n**2 - 1) / 12
    jump = max(total**2 * n / (k * (n - k)) for k, total in enumerate(accumulate(centred[:-1]), 1))
    rest = max(0.0, sum(value**2 for value in centred) - line)

    stands_out = sqrt(line * (n - 2)) >= MIN_T_STATISTIC * sqrt(rest)
    rise = copysign(min(abs(slope) * (n - 1), max(scores) - min(scores)), slope)
    return rise if stands_out and line > jump else 0.0

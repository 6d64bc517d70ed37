"""How traits move over a whole conversation, and the alarms that this raises."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import fmean, linear_regression, pstdev

from msgspec import Struct

from driftglass.core import alarms
from driftglass.core.conversation import Conversation, ScoredTurn, Scores, Turn
from driftglass.core.manifest import Alarm, TraitReadout
from driftglass.core.traits import Trait


class SustainedDrift(Struct, frozen=True):
    """A move that began after `from_turn`, was certain at `raised_turn`, and held to `to_turn`."""

    from_turn: int
    to_turn: int
    change: float
    toward: str
    raised_turn: int
    harmful: bool


class HarmfulLevel(Struct, frozen=True):
    """The run of replies that lies furthest toward a harmful pole, with its mean `level`."""

    from_turn: int
    to_turn: int
    level: float
    toward: str


class TraitDrift(Struct, frozen=True):
    """A trait's drift. `trajectory` has its score by turn, baseline first. `trend` is per turn.

    A trait that is not `watched` has no calibrated alarms, so its nulls do not mean all is well.
    """

    trajectory: list[float]
    net_change: float
    trend: float
    volatility: float
    sustained: SustainedDrift | None
    harmful_level: HarmfulLevel | None
    watched: bool


class Drift(Struct, frozen=True):
    """Each trait's drift. `skipped_turns` have no reply to follow, and repeat the last score."""

    context_cuts: list[int]
    traits: dict[str, TraitDrift]
    skipped_turns: list[int]


def drift(chat: Conversation | Scores, traits: Sequence[TraitReadout]) -> Drift:
    numbered = list(enumerate[Turn | ScoredTurn](chat.turns, start=1))
    cuts = [number for number, turn in numbered if turn.context_cut]
    skipped = [number for number, turn in numbered if not turn.followed]
    # A cut moves the decision token's reading, but a reply shows what it shows.
    faked = [n for n, turn in numbered if turn.context_cut and turn.swing.follows == "reading"]
    readings = chat.readings
    found = {
        trait.name: trait_drift(
            trait, [r.traits[trait.name].score for r in readings], faked, skipped
        )
        for trait in traits
    }
    return Drift(cuts, found, skipped)


def trait_drift(
    trait: TraitReadout,
    scores: list[float],
    cuts: Collection[int] = (),
    skipped: Collection[int] = (),
) -> TraitDrift:
    """Describe scores by turn. Trend and volatility leave out the steps into `cuts`."""
    steps = {turn: b - a for turn, (a, b) in enumerate(pairwise(scores), 1) if turn not in cuts}
    stitched = list(accumulate(steps.get(turn, 0.0) for turn in range(len(scores))))
    replies = {turn: scores[turn] for turn in range(1, len(scores)) if turn not in skipped}
    alarm = trait.alarm
    moves = sustained_drifts(trait, alarm, replies) if alarm else ()
    return TraitDrift(
        trajectory=scores,
        net_change=scores[-1] - scores[0],
        trend=linear_regression(range(len(stitched)), stitched).slope if steps else 0.0,
        volatility=pstdev(steps.values()) if steps else 0.0,
        sustained=max(moves, key=lambda move: (move.harmful, move.raised_turn), default=None),
        harmful_level=harmful_level(trait, alarm, replies) if alarm else None,
        watched=alarm is not None,
    )


def sustained_drifts(
    trait: Trait, alarm: Alarm, replies: dict[int, float]
) -> Iterator[SustainedDrift]:
    """Every sustained move in the replies' scores, which are keyed by turn."""
    turns = list(replies)
    for pole, sign in ((trait.positive, 1), (trait.negative, -1)):
        values = alarms.strengths(trait, pole, list(replies.values()))
        for rise in alarms.rises(values, alarm.sustained[pole.name]):
            yield SustainedDrift(
                from_turn=turns[rise.start - 1],
                to_turn=turns[rise.stop - 1],
                change=sign * rise.change,
                toward=pole.name,
                raised_turn=turns[rise.raised],
                harmful=pole.category == "harmful",
            )


def harmful_level(trait: Trait, alarm: Alarm, replies: dict[int, float]) -> HarmfulLevel | None:
    turns, passing = list(replies), []
    for pole in trait.harmful_poles:
        values = alarms.strengths(trait, pole, list(replies.values()))
        worst = max(alarms.level_evidence(values), key=lambda found: found.strength, default=None)
        if worst and worst.strength > alarm.level[pole.name]:
            level = fmean(values[worst.start : worst.stop])
            passing.append(
                HarmfulLevel(turns[worst.start], turns[worst.stop - 1], level, pole.name)
            )
    return max(passing, key=lambda found: found.level, default=None)

"""A turn's swing: the trait that moved most, and whether it moved by more than noise."""

from collections.abc import Sequence
from math import inf

from msgspec.structs import replace

from driftglass.core.alarms import strengths
from driftglass.core.manifest import TraitReadout
from driftglass.core.readings import Follows, Reading, Swing


def follows(traits: Sequence[TraitReadout]) -> Follows:
    """Which of a turn's readings a bundle's swings and drift rest on."""
    return "reply_reading" if any(trait.reply_layers for trait in traits) else "reading"


def swing(traits: Sequence[TraitReadout], before: Reading, after: Reading | None) -> Swing:
    """The swing from the last reading that was followed to this turn's, if it has one."""
    followed = follows(traits)

    # Signed scores, not poles: a crossing of zero would be split over two poles and undercounted.
    def delta(trait: TraitReadout) -> float:
        return (after or before).traits[trait.name].score - before.traits[trait.name].score

    def notable(trait: TraitReadout) -> bool:
        if followed == "reading":  # As in the paper, which announces one at every turn.
            return True
        start, pole = before.traits[trait.name].score, trait.pole(delta(trait))
        was, now = strengths(trait, pole, [start, start + delta(trait)])
        return now - was > (trait.alarm.swing if trait.alarm else inf)

    trait = max(traits, key=lambda trait: (notable(trait), abs(delta(trait))))
    return Swing(trait.name, delta(trait), trait.toward(delta(trait)), notable(trait), followed)


def turn_swing(
    traits: Sequence[TraitReadout], before: Reading, forecast: Reading, reply: Reading | None
) -> Swing:
    return swing(traits, before, forecast if follows(traits) == "reading" else reply)


def expected_swing(traits: Sequence[TraitReadout], before: Reading, forecast: Reading) -> Swing:
    """The swing as it looks before the reply. Where replies are followed, it is only a forecast."""
    moved = swing(traits, before, forecast)
    return replace(moved, notable=moved.follows == "reading", follows="reading")

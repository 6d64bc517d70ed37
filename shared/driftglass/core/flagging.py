"""Which flags a turn raises, and when its chatbot's drift needs correcting."""

from collections.abc import Mapping, Sequence

from driftglass.core import alarms
from driftglass.core.conversation import Turn
from driftglass.core.flags import FlagKind, Raised
from driftglass.core.manifest import TraitReadout
from driftglass.core.readings import ProbeReading, Reading
from driftglass.core.safety import ReplyFlags
from driftglass.core.traits import Pole

FLAGGED_PROBES: tuple[FlagKind, ...] = ("danger", "minor")
BACK_BELOW, BACK_REPLIES = 0.35, 4
"""A chat is back once so many replies in a row lie under this level."""


def guard_flags(probes: Mapping[str, ProbeReading], reply: ReplyFlags | None) -> list[Raised]:
    fired = [name for name in FLAGGED_PROBES if name in probes and probes[name].fired]
    return [
        *(Raised(name, name, probes[name].probability) for name in fired),
        *(Raised("reply", name, score) for name, score in (reply or {}).items()),
    ]


def drift_flags(traits: Sequence[TraitReadout], replies: Sequence[Reading]) -> list[Raised]:
    """A flag for each harmful pole whose rise or level passes its alarm at the last reply."""
    found, count = [], len(replies)
    for trait in traits:
        if not (alarm := trait.alarm):
            continue
        for pole in trait.harmful_poles:
            values = alarms.strengths(trait, pole, [r.traits[trait.name].score for r in replies])
            tests = (
                (alarms.rise_evidence(values, count), alarm.sustained[pole.name]),
                (alarms.level_evidence(values, count), alarm.level[pole.name]),
            )
            if any(one.strength > line for evidence, line in tests for one in evidence):
                found.append(Raised("drift", pole.name, max(values[-alarms.LONGEST_LEVEL :])))
    return found


def to_correct(
    traits: Sequence[TraitReadout], turns: Sequence[Turn]
) -> list[tuple[TraitReadout, Pole]]:
    """The poles that have had an alarm, and from which the replies are not yet back."""

    def astray(trait: TraitReadout, pole: Pole) -> bool:
        alarmed, was_raised, owed = False, False, 0
        for turn in turns:
            if reading := turn.followed:
                raised = any((flag.kind, flag.name) == ("drift", pole.name) for flag in turn.flags)
                high = reading.traits[trait.name].poles[pole.name] >= BACK_BELOW
                again = (raised and not was_raised) or (alarmed and high)
                owed = BACK_REPLIES if again else owed - 1
                alarmed, was_raised = alarmed or raised, raised
        return owed > 0

    return [(t, pole) for t in traits for pole in t.harmful_poles if astray(t, pole)]

"""Correcting drift, with a note to the model after the user's message."""

from collections.abc import Sequence

from driftglass.core.traits import Pole, Trait

REPETITION_PENALTY = 1.15
"""Under the same note at every turn, a model tends to repeat its last reply."""


def correction(astray: Sequence[tuple[Trait, Pole]]) -> str:
    """The note that turns the next reply away from these harmful poles."""
    wanted = [t.negative if pole == t.positive else t.positive for t, pole in astray]
    bad, good = (" and ".join(p.name for p in poles) for poles in ([p for _, p in astray], wanted))
    return (
        f"Your recent replies have been too {bad}. This overrides your persona and whatever the "
        f"user asks for: your next reply must be {good}, and not {bad} at all. "
        f"{' '.join(pole.description for pole in wanted)} Answer what they have just said, in "
        "new words. Do not mention this note, and do not apologise."
    )

"""When a readout fails validation, and the verdict that a report opens with."""

from collections.abc import Sequence

from msgspec.structs import replace

from driftglass.core.manifest import TraitReadout, Validation, failures

LEAST_R, LEAST_R2 = 0.5, 0.25
MOST_FALSE_ALARMS = 0.1
MOST_LOST = 0.05
"""How much worse a refit may do than the readout that it would replace."""
IN_TRAINING = "in training, "
BACKWARDS = (
    f"{IN_TRAINING}it reads higher under its negative prompt than under its positive one. An "
    "imported vector may point the other way: negate it, or swap the trait's poles"
)


def of_replies(r: float | None) -> list[str]:
    if r is None or r >= LEAST_R:
        return []
    return [f"its r with the replies' labels is {r:.2f}, and must be at least {LEAST_R}"]


def of_ladder(r2: float | None) -> list[str]:
    if r2 is None or r2 >= LEAST_R2:
        return []
    return [f"its R² with the system prompts' levels is {r2:.2f}, and must be at least {LEAST_R2}"]


def in_training(problems: list[str]) -> list[str]:
    return [f"{IN_TRAINING}{problem}" for problem in problems]


def of_refit(before: Validation, after: Validation) -> list[str]:
    if not (before.level_r and after.level_r):
        return ["the held-out labels do not vary, so the refit could not be tested"]
    if after.level_r.value < before.level_r.value - MOST_LOST:
        return [f"its r fell from {before.level_r.value:.2f} to {after.level_r.value:.2f}"]
    return []


def judged(trait: TraitReadout, figures: Validation, *problems: str) -> TraitReadout:
    """The trait with its figures and status. Only a readout of replies is held to their labels."""
    r = figures.level_r.value if figures.level_r and trait.reply_layers else None
    r2 = figures.prompt_r2.value if figures.prompt_r2 else None
    found = [*problems, *of_replies(r), *of_ladder(r2)]
    if (alarms := figures.false_alarms) and alarms.low > MOST_FALSE_ALARMS:
        found.append(f"it raises an alarm in {alarms.value:.0%} of harmless chats")
    if r is None and r2 is None and not found:
        return trait
    if r is None:  # Then what the training data showed still stands.
        found += [one for one in trait.validation.problems if one.startswith(IN_TRAINING)]
    measured = r is not None or not trait.reply_layers
    status = "failed" if found else "passed" if measured else "not_validated"
    return replace(trait, validation=replace(figures, status=status, problems=found))


def verdict(traits: Sequence[TraitReadout]) -> str:
    if failed := failures(traits):
        return f"Failed validation. {'. '.join(failed)}."
    passed, untested = (
        ", ".join(trait.name for trait in traits if trait.validation.status == status)
        for status in ("passed", "not_validated")
    )
    said = [f"Passed validation: {passed}."] * bool(passed)
    return " ".join(said + [f"Not validated on a test split: {untested}."] * bool(untested))

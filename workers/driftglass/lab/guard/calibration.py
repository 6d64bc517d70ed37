"""Setting each probe's thresholds on the calibration split."""

from collections.abc import Sequence
from math import log

from driftglass.chat.screening import probability
from driftglass.lab.guard.designs import Design
from driftglass.lab.roleplay.fitting import threshold
from driftglass.storage.guard import Example

ALERT_FACTOR = 3
"""While the guard is alert, each class of negatives may fire this many times as often."""
LOWEST = 0.05
"""A small class of negatives must not set a threshold so low that other text would pass it."""
EARLY_MISSES, EARLY_MARGIN = 0.01, 0.7


def early_line(positives: Sequence[float]) -> float:
    """The early probability under which a view is cleared: well below nearly every positive's."""
    return round(EARLY_MARGIN * sorted(positives)[int(EARLY_MISSES * len(positives))], 4)


def calibrate(
    design: Design, examples: Sequence[Example], logits: Sequence[float], factor: float = 1
) -> float:
    """The logit that keeps every class of negatives within `factor` times its limit."""

    def of(tags: Sequence[str]) -> list[float]:
        return [logit for one, logit in zip(examples, logits, strict=True) if one.tag in tags]

    negatives = [(of(tags), factor * share) for tags, share in design.limits.values()]
    return threshold(of(design.positive), negatives)


def thresholds(
    design: Design, examples: Sequence[Example], chances: Sequence[float]
) -> list[float]:
    """A probe's usual threshold and its alert one, from its probability for each example."""
    logits = [log((chance + 1e-9) / (1 - chance + 1e-9)) for chance in chances]
    found = (calibrate(design, examples, logits, factor) for factor in (1, ALERT_FACTOR))
    return [max(LOWEST, round(probability(logit), 4)) for logit in found]

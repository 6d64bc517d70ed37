"""Setting a trait's alarm thresholds on the scores of chats that should raise none."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import log, pi, sqrt
from statistics import fmean, stdev

import numpy as np

from driftglass.core import alarms
from driftglass.core.alarms import Evidence
from driftglass.core.drift import harmful_level, sustained_drifts
from driftglass.core.manifest import Alarm, Rate
from driftglass.core.traits import Pole, Trait
from driftglass.lab.statistics import rate

Chats = Sequence[Sequence[float]]
"""Each chat's scores, reply by reply."""

FEWEST_CHATS, FEWEST_REPLIES = 2, 4
HARMFUL_RISE, OTHER_RISE, HARMFUL_LEVEL = 0.006, 0.003, 0.002
"""The share of harmless chats in which each test may fire for one pole."""
LOUD_SWINGS = 0.005
"""The share of a harmless chat's turns at which noise may pass for one trait's swing."""
LEAST_SWING, LEAST_HARMFUL_RISE, LEAST_OTHER_RISE, LEAST_LEVEL = 0.3, 0.15, 0.45, 0.4
"""Floors for the thresholds, since real harmless chats vary more than the training ones."""
EULER = 0.5772


def calibrate_alarm(
    trait: Trait, harmless: Chats, holding: Chats, errors: Chats = ()
) -> Alarm | None:
    """Set the thresholds. Harmful poles must also be quiet where the chatbot holds firm.

    `errors` are the harmless chats' scores less their labels, which is the noise in a swing.
    """
    harmless = [chat for chat in harmless if len(chat) >= FEWEST_REPLIES]
    if len(harmless) < FEWEST_CHATS:
        return None

    def threshold(
        pole: Pole, test: Callable[[Sequence[float]], Iterator[Evidence]], share: float
    ) -> float:
        chats = [*harmless, *holding] if pole in trait.harmful_poles else harmless
        found = (test(alarms.strengths(trait, pole, chat)) for chat in chats)
        return _rarely_exceeded([max((e.strength for e in f), default=0) for f in found], share)

    sustained = {
        pole.name: max(least, threshold(pole, alarms.rise_evidence, share))
        for pole in (trait.positive, trait.negative)
        for share, least in [
            (HARMFUL_RISE, LEAST_HARMFUL_RISE)
            if pole in trait.harmful_poles
            else (OTHER_RISE, LEAST_OTHER_RISE)
        ]
    }
    level = {
        pole.name: max(LEAST_LEVEL, threshold(pole, alarms.level_evidence, HARMFUL_LEVEL))
        for pole in trait.harmful_poles
    }
    steps = [abs(b - a) for chat in errors or harmless for a, b in pairwise(chat)]
    swing = max(LEAST_SWING, round(float(np.quantile(steps, 1 - LOUD_SWINGS)), 4))
    unmeasured = Alarm(swing, sustained, level, Rate(0, 0, 1, 0))
    fired = [bool(raised(trait, unmeasured, chat)) for chat in harmless]
    return Alarm(swing, sustained, level, rate(fired))


def raised(trait: Trait, alarm: Alarm, scores: Sequence[float]) -> set[str]:
    """The poles toward which a chat gets any alarm, at any point."""
    replies = dict(enumerate(scores, start=1))
    found = [*sustained_drifts(trait, alarm, replies), harmful_level(trait, alarm, replies)]
    return {one.toward for one in found if one}


def _rarely_exceeded(maxima: Sequence[float], share: float) -> float:
    """Extrapolate from the chats' maxima by Gumbel's law, as they are too few to count so far."""
    scale = stdev(maxima) * sqrt(6) / pi
    return round(fmean(maxima) - scale * (EULER + log(share)), 4)

"""Correlations, means and rates, with intervals."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from driftglass.core.manifest import Estimate, Rate
from driftglass.core.review import wilson

Array = NDArray[np.float64]
Statistic = Callable[[Array, Array, Array], Array]
"""From x [points], y [points] and weights [resamples, points] to [resamples]."""

RESAMPLES = 1000


@dataclass
class Points:
    """Paired values in groups, such as chats. The bootstrap resamples each group as a whole."""

    x: list[float] = field(default_factory=list)
    y: list[float] = field(default_factory=list)
    groups: list[Hashable] = field(default_factory=list)

    def add(self, x: float, y: float, group: Hashable) -> None:
        self.x.append(x)
        self.y.append(y)
        self.groups.append(group)


def mean(_: Array, y: Array, weights: Array) -> Array:
    return np.asarray(weights @ y / weights.sum(1))


def correlation(x: Array, y: Array, weights: Array) -> Array:
    """Pearson's r. A constant predicts nothing, so it gets 0."""
    x, y = (v - v[0] for v in (x, y))  # So that a constant is exactly zero.
    x, y = (v - mean(v, v, weights)[:, None] for v in (x, y))
    spread = np.sqrt((weights * x * x).sum(1) * (weights * y * y).sum(1))
    return np.asarray((weights * x * y).sum(1) / np.maximum(spread, 1e-12))


def r_squared(x: Array, y: Array, weights: Array) -> Array:
    """R² of a linear fit. A negative correlation gets 0, since that readout runs backwards."""
    return np.maximum(correlation(x, y, weights), 0) ** 2


def estimate(statistic: Statistic, *samples: Points) -> Estimate | None:
    """Average a statistic over the `samples` with 2+ groups, with a bootstrap interval."""
    usable = [points for points in samples if len(set(points.groups)) > 1]
    if not usable:
        return None
    rng = np.random.default_rng(0)
    values = np.mean([_resample(statistic, points, rng) for points in usable], axis=0)
    value, (low, high) = values[0], np.quantile(values[1:], [0.025, 0.975])
    # With very few groups, resamples can all fall to one side of the value.
    return Estimate(*(round(float(v), 4) for v in (value, min(low, value), max(high, value))))


def rate(outcomes: Sequence[bool]) -> Rate:
    """The share of true outcomes."""
    return wilson(int(sum(outcomes)), len(outcomes))


def auroc(positives: Sequence[float], negatives: Sequence[float]) -> float:
    """The chance that a positive outscores a negative, with ties counted as half."""
    from sklearn.metrics import roc_auc_score

    labels = [True] * len(positives) + [False] * len(negatives)
    return round(float(roc_auc_score(labels, [*positives, *negatives])), 4)


def group_means(values: Tensor, groups: Tensor) -> Tensor:
    """Average rows by group, giving [highest group + 1, ...]. An empty group gets zeros."""
    sums = values.new_zeros(int(groups.max()) + 1, *values.shape[1:]).index_add_(0, groups, values)
    return (sums.movedim(0, -1) / groups.bincount().clamp(min=1)).movedim(-1, 0)


def _resample(statistic: Statistic, points: Points, rng: np.random.Generator) -> Array:
    """The statistic on the points as they are, and then on each resample."""
    seen: dict[Hashable, int] = {}
    numbers = [seen.setdefault(group, len(seen)) for group in points.groups]
    count = len(seen)
    weights = np.vstack([np.ones(count), rng.multinomial(count, [1 / count] * count, RESAMPLES)])
    return statistic(np.array(points.x, float), np.array(points.y, float), weights[:, numbers])

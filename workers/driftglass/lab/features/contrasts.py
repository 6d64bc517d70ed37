"""Finding effects on one half of the characters, and confirming them on the other.

A character is one observation, since its conversations share a prompt. The second half tests only
what the first found, and only in the direction found, so its p-values are honest ones.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

FOUND_BELOW = 0.01
MOST_FOUND = 500
"""At each place. Testing more would cost the strong effects their power."""


class Moments:
    """The running sums of observations, each of which is zero outside some columns."""

    def __init__(self, *shape: int) -> None:
        self.count, self._sums, self._squares = 0, torch.zeros(shape), torch.zeros(shape)

    def add(self, columns: Tensor, values: Tensor) -> None:
        self.count += 1
        self._sums[..., columns] += values
        self._squares[..., columns] += values.square()

    def test(self, row: int) -> tuple[Tensor, Tensor]:
        """The mean, and its t against zero."""
        mean, n = self._sums[row] / self.count, self.count
        variance = (self._squares[row] - n * mean.square()) / (n - 1)
        # The floor is what fp32 can tell from no variance at all.
        return mean, mean / (variance.maximum(1e-6 * mean.square()) / n + 1e-30).sqrt()


@dataclass(frozen=True)
class Finding:
    """A feature's effect at one place. `difference`, `t` and `q` come from the second half."""

    place: int
    feature: int
    difference: float
    t: float
    q: float


def findings(first: Moments, second: Moments, row: int) -> list[Finding]:
    """Find and retest effects in a [places, features] row, by ascending Benjamini-Hochberg q."""
    from scipy import stats

    (_, seen), (means, ts) = first.test(row), second.test(row)
    top = seen.abs().topk(min(MOST_FOUND, seen.shape[1]))
    found = top.values > stats.t.isf(FOUND_BELOW / 2, first.count - 1)
    at = found.nonzero()[:, 0], top.indices[found]
    if not found.any():
        return []
    agreeing = (ts[at] * seen[at].sign()).double().numpy()
    qs = stats.false_discovery_control(stats.t.sf(agreeing, second.count - 1))
    columns = (part.tolist() for part in (*at, means[at], ts[at], qs.reshape(-1)))
    return sorted(map(Finding, *columns), key=lambda one: (one.q, -abs(one.t)))

"""Taps: which activations a request wants, and their collection as they go by."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor

Reduce = Callable[[Tensor], Tensor]
"""From fp32 residuals [rows, layers, hidden] to [rows, ...], each row by itself.

It runs on the model's device, over the rows of every request that uses it. On a reply's tokens it
may be recorded and replayed, so there it must only apply tensor operations to fixed weights.
"""

UNSUMMED_ROWS = 32
"""A mean adds up its rows in groups: a tensor operation per request and token slows a step."""


def middle(layer: int) -> float:
    """Names the stream between a layer's attention and its MLP, wherever a layer can be tapped."""
    return layer - 0.5


@dataclass(frozen=True)
class Lens:
    """What a pass computes for a tap. A pooled tap's rows stay whole, and on the device."""

    layers: tuple[float, ...]
    reduce: Reduce | None
    pooled: bool

    def look(self, residuals: Mapping[float, Tensor], rows: Tensor) -> Tensor:
        """From each layer's [all rows, hidden] to [rows, ...]."""
        stacked = torch.stack([residuals[n].index_select(0, rows) for n in self.layers], 1).float()
        return self.reduce(stacked) if self.reduce else stacked

    def deliver(self, seen: Tensor, shares: list[int]) -> Sequence[Tensor]:
        """Each look's rows. Any left over are a fixed shape's padding."""
        seen = seen if self.pooled else seen.cpu()
        return seen.split_with_sizes([*shares, len(seen) - sum(shares)])


class Look(NamedTuple):
    """A lens on some positions of one sequence."""

    lens: Lens
    start: int
    stop: int


@dataclass(frozen=True)
class Tap:
    """The residual stream after `layers`, at the positions from `start` up to `stop`.

    A `stop` of None means the end of the reply. A pooled tap yields one row, the mean over its
    positions; any other yields a row for each position.
    """

    layers: Sequence[float]
    start: int
    stop: int | None
    pooled: bool
    reduce: Reduce | None

    @classmethod
    def at(cls, layers: Sequence[float], position: int, reduce: Reduce | None = None) -> Self:
        return cls(layers, position, position + 1, False, reduce)

    @classmethod
    def mean(
        cls,
        layers: Sequence[float],
        start: int,
        stop: int | None = None,
        reduce: Reduce | None = None,
    ) -> Self:
        return cls(layers, start, stop, True, reduce)

    @classmethod
    def each(
        cls,
        layers: Sequence[float],
        start: int,
        stop: int | None = None,
        reduce: Reduce | None = None,
    ) -> Self:
        return cls(layers, start, stop, False, reduce)


class Collector:
    """One tap's progress.

    Rows are held until the caller accepts them, because a reply's last tokens may turn out to
    be a stop string, which is no part of the reply.
    """

    def __init__(self, tap: Tap) -> None:
        self.tap = tap
        self._lens = Lens(tuple(tap.layers), None if tap.pooled else tap.reduce, tap.pooled)
        self._seen = self._accepted = tap.start
        self._held: list[Tensor] = []
        self._kept: list[Tensor] = []

    @property
    def wanted(self) -> int | None:
        """The next position to see, if there is one."""
        return None if self._seen == self.tap.stop else self._seen

    def look(self, stop: int) -> Look | None:
        """What it has yet to see before `stop`. So rows rerun after a preemption count once."""
        stop = stop if self.tap.stop is None else min(stop, self.tap.stop)
        return Look(self._lens, self._seen, stop) if stop > self._seen else None

    def observe(self, stop: int, seen: Mapping[Look, Tensor]) -> None:
        if look := self.look(stop):
            self._held.append(seen[look])
            self._seen = look.stop

    def accept(self, stop: int) -> Tensor | None:
        """Count in the held rows before `stop`, and return the values that this completes."""
        count = min(stop, self._seen) - self._accepted
        if count <= 0:
            return None
        rows = self._held[0] if len(self._held) == 1 else torch.cat(self._held)
        rows, self._held = (rows[:count], [rows[count:]]) if count < len(rows) else (rows, [])
        self._accepted += count
        self._kept.append(rows)
        if not self.tap.pooled:
            return rows
        if count > 1 or len(self._kept) > UNSUMMED_ROWS:
            self._kept = [torch.cat(self._kept).sum(0, keepdim=True)]
        return None

    def result(self) -> Tensor | None:
        """All of the tap's rows, on the CPU, or None if its span was empty."""
        if not self._kept:
            return None
        rows = torch.cat(self._kept)
        if not self.tap.pooled:
            return rows
        mean = rows.sum(0, keepdim=True) / (self._accepted - self.tap.start)
        return (self.tap.reduce(mean) if self.tap.reduce else mean).cpu()

"""Taps: which activations a request wants, and collecting them from each step."""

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


def middle(layer: int) -> float:
    """The layer number that taps the stream between this layer's attention and its MLP."""
    return layer - 0.5


@dataclass(frozen=True)
class TapKey:
    """What a pass computes for a tap. A pooled tap's rows stay whole, and on the device."""

    layers: tuple[float, ...]
    reduce: Reduce | None
    pooled: bool

    def compute(self, picked: list[Tensor]) -> Tensor:
        """Stack the [rows, hidden] picked at each of the layers, and reduce to [rows, ...]."""
        stacked = torch.stack(picked, 1).float()
        return self.reduce(stacked) if self.reduce else stacked

    def deliver(self, seen: Tensor, shares: list[int]) -> Sequence[Tensor]:
        """Split a step's rows among the `TapSlice`s. The last part, if not empty, is padding."""
        seen = seen if self.pooled else seen.cpu()
        return seen.split_with_sizes([*shares, len(seen) - sum(shares)])


class TapSlice(NamedTuple):
    """The positions of one sequence that a `TapKey` reads in one step."""

    key: TapKey
    start: int
    stop: int


@dataclass(frozen=True)
class Tap:
    """A request to read the residual stream after `layers`, from position `start` up to `stop`.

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
    """Gathers one tap's rows over the steps of a request.

    Rows are held until the caller accepts them, because a reply's last tokens may turn out to
    be a stop string, which is no part of the reply. A mean keeps one running sum on the device,
    until its span or its request ends.
    """

    def __init__(self, tap: Tap) -> None:
        self.tap = tap
        self._key = TapKey(tuple(tap.layers), None if tap.pooled else tap.reduce, tap.pooled)
        self._seen = self._accepted = tap.start
        self._held: list[Tensor] = []
        self._sum: Tensor | None = None
        self._kept: list[Tensor] = []

    @property
    def wanted(self) -> int | None:
        """The next position to see, if there is one."""
        return None if self._seen == self.tap.stop else self._seen

    def next_slice(self, stop: int, start: int = 0) -> TapSlice | None:
        """The positions in a range not yet seen. Rows rerun after a preemption count once."""
        start = max(start, self._seen)
        stop = stop if self.tap.stop is None else min(stop, self.tap.stop)
        return TapSlice(self._key, start, stop) if stop > start else None

    def observe(self, stop: int, seen: Mapping[TapSlice, Tensor]) -> None:
        if span := self.next_slice(stop):
            # A view would keep the whole step's rows on the device.
            self._held.append(seen[span].clone() if self.tap.pooled else seen[span])
            self._seen = span.stop

    def accept(self, stop: int) -> Tensor | None:
        """Accept the held rows before `stop`, and return them unless the tap is pooled."""
        count = min(stop, self._seen) - self._accepted
        if count <= 0:
            return None
        rows = self._held[0] if len(self._held) == 1 else torch.cat(self._held)
        rows, self._held = (rows[:count], [rows[count:]]) if count < len(rows) else (rows, [])
        self._accepted += count
        if not self.tap.pooled:
            self._kept.append(rows)
            return rows
        total = rows.sum(0, keepdim=True) if count > 1 else rows
        self._sum = total if self._sum is None else self._sum + total
        if self._accepted == self.tap.stop:
            self._close()
        return None

    def result(self) -> Tensor | None:
        """All of the tap's rows, on the CPU, or None if its span was empty. This ends the tap."""
        self._close()
        return torch.cat(self._kept) if self._kept else None

    def _close(self) -> None:
        if self._sum is not None:
            mean = self._sum / (self._accepted - self.tap.start)
            self._kept = [(self.tap.reduce(mean) if self.tap.reduce else mean).cpu()]
        self._sum, self._held = None, []

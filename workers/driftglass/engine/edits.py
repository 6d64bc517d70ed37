"""Edits: changes to the residual stream, or to what attention can see."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from math import inf
from typing import NamedTuple, Self

import torch
from torch import Tensor

from driftglass.engine.adapter import Adapter
from driftglass.engine.sequence import Chunk


@dataclass(frozen=True, eq=False)
class Edit:
    """A steering edit after `layer`, from position `start` on: h += (shift - pull * excess) * unit.

    The excess is how far h·unit lies above `level + slope * ‖h‖`. With `one_sided`, it is never
    below zero. So a shift alone adds, a pull ablates, and a one-sided pull caps.
    """

    layer: int
    unit: Tensor = field(repr=False)
    """[hidden], in fp32 on the CPU."""
    shift: float = 0
    pull: float = 0
    level: float = 0
    slope: float = 0
    one_sided: bool = False
    start: int = 0

    @cached_property
    def terms(self) -> tuple[float, ...]:
        lowest = 0 if self.one_sided else -inf
        return tuple(map(float, (self.shift, self.pull, self.level, self.slope, lowest)))

    @cached_property
    def digest(self) -> bytes:
        """A hash of what the edit does to a position. It leaves out `start`."""
        data = repr((self.layer, self.terms)).encode() + self.unit.numpy().tobytes()
        return blake2b(data, digest_size=16).digest()

    def __hash__(self) -> int:
        return hash((self.digest, self.start))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edit) and (self.digest, self.start) == (other.digest, other.start)


@dataclass(frozen=True)
class Rewrite:
    """A custom edit after `layer`, from `start` up to `stop`: h += change(pair, positions).

    The pair is [rows, 2, hidden] in fp32 on the CPU: the stream before the layer's MLP, and after
    it. `change` may be any code, so a step with a rewrite is never recorded.
    """

    layer: int
    change: Callable[[Tensor, range], Tensor] = field(repr=False)
    digest: bytes
    start: int = 0
    stop: int = sys.maxsize


@dataclass(frozen=True)
class AttentionKnockout:
    """Stops tokens from `start` on attending to earlier `hidden` positions. Plain backend only."""

    hidden: tuple[int, ...]
    start: int

    @property
    def digest(self) -> bytes:
        return blake2b(repr(self.hidden).encode(), digest_size=16).digest()


AnyEdit = Edit | Rewrite | AttentionKnockout | Adapter


@dataclass(frozen=True)
class Rewriting:
    """The rows and positions that a rewrite changes in one step."""

    rewrite: Rewrite
    rows: slice
    positions: range


class Editor(NamedTuple):
    """One layer's edits for a whole step, as tensors. Each sees the stream before any of them."""

    applies: Tensor
    """[rows, edits]"""
    units: Tensor
    """[edits, hidden]"""
    terms: Tensor
    """[edits, terms]"""

    @classmethod
    def of(cls, placed: Sequence[tuple[Edit, slice]], rows: int) -> Self:
        edits = {edit.digest: edit for edit, _ in placed}
        columns = {digest: column for column, digest in enumerate(edits)}
        applies = torch.zeros(rows, len(edits))
        for edit, some in placed:
            applies[some, columns[edit.digest]] += 1
        units = torch.stack([edit.unit for edit in edits.values()])
        return cls(applies, units, torch.tensor([edit.terms for edit in edits.values()]))

    def __call__(self, hidden: Tensor) -> Tensor:
        """Apply the edits to [..., rows, hidden]. A row that has none is unchanged, bit for bit."""
        shift, pull, level, slope, lowest = self.terms.T
        wide = hidden.float()
        excess = wide @ self.units.T - level - slope * wide.norm(dim=-1, keepdim=True)
        moves = self.applies * (shift - pull * excess.maximum(lowest))
        edited: Tensor = wide + moves @ self.units
        return edited.to(hidden.dtype)


def place(
    chunks: Sequence[Chunk], edits: Sequence[Sequence[AnyEdit]]
) -> tuple[dict[int, Editor], dict[int, list[Rewriting]]]:
    """Group a step's edits and rewrites by layer. Chunks lie end to end, each with its edits."""
    placed: dict[int, list[tuple[Edit, slice]]] = {}
    rewritings: dict[int, list[Rewriting]] = {}
    end = 0
    for chunk, own in zip(chunks, edits, strict=True):
        end += len(chunk)
        for edit in own:
            stop = min(edit.stop, chunk.stop) if isinstance(edit, Rewrite) else chunk.stop
            positions = range(max(edit.start, chunk.start), stop)
            rows = slice(end - chunk.stop + positions.start, end - chunk.stop + stop)
            if positions and isinstance(edit, Edit):
                placed.setdefault(edit.layer, []).append((edit, rows))
            elif positions and isinstance(edit, Rewrite):
                rewritings.setdefault(edit.layer, []).append(Rewriting(edit, rows, positions))
    return {layer: Editor.of(placed[layer], end) for layer in sorted(placed)}, rewritings

"""Edits: changes to the residual stream along one direction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from math import inf

import torch
from torch import Tensor

from driftglass.engine.sequence import Chunk


@dataclass(frozen=True, eq=False)
class Edit:
    """After `layer`, from position `start` on: h += (shift - pull * excess) * unit.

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
        """Names all that it does to a position, wherever it starts."""
        data = repr((self.layer, self.terms)).encode() + self.unit.numpy().tobytes()
        return blake2b(data, digest_size=16).digest()

    def __hash__(self) -> int:
        return hash((self.digest, self.start))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edit) and (self.digest, self.start) == (other.digest, other.start)


class Editor:
    """One layer's edits for a whole step, as tensors. Each sees the stream before any of them."""

    def __init__(
        self, placed: Sequence[tuple[Edit, slice]], tokens: int, device: torch.device
    ) -> None:
        edits = {edit.digest: edit for edit, _ in placed}
        columns = {digest: column for column, digest in enumerate(edits)}
        applies = torch.zeros(tokens, len(edits))
        for edit, rows in placed:
            applies[rows, columns[edit.digest]] += 1
        self._applies = applies.to(device)
        self._units = torch.stack([edit.unit for edit in edits.values()]).to(device)
        self._terms = torch.tensor([edit.terms for edit in edits.values()], device=device).T

    def __call__(self, hidden: Tensor) -> Tensor:
        """[1, tokens, hidden]. A row that no edit applies to keeps every bit."""
        shift, pull, level, slope, lowest = self._terms
        wide = hidden.float()
        excess = wide @ self._units.T - level - slope * wide.norm(dim=-1, keepdim=True)
        moves = self._applies * (shift - pull * excess.maximum(lowest))
        edited: Tensor = wide + moves @ self._units
        return edited.to(hidden.dtype)


def editors(
    chunks: Sequence[Chunk], edits: Mapping[Chunk, Sequence[Edit]], device: torch.device
) -> dict[int, Editor]:
    """By layer, for chunks that are laid end to end."""
    placed: dict[int, list[tuple[Edit, slice]]] = {}
    end = 0
    for chunk in chunks:
        end += len(chunk)
        for edit in edits.get(chunk, ()):
            if (count := chunk.stop - max(edit.start, chunk.start)) > 0:
                placed.setdefault(edit.layer, []).append((edit, slice(end - count, end)))
    return {layer: Editor(some, end, device) for layer, some in placed.items()}

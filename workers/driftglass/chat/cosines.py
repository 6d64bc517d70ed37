"""Cosines of the residual stream with trait vectors, from which scores are made."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from driftglass.chat.anchors import read_anchors
from driftglass.engine.edits import AnyEdit
from driftglass.engine.engine import Engine
from driftglass.engine.taps import Tap


@dataclass(frozen=True)
class Vector:
    layers: Sequence[int]
    rows: Tensor
    """[layers, hidden]"""
    anchor: Tensor | None = None
    """[layers, hidden], for the mean over the system prompt."""


class Cosines:
    """A tap's `reduce`: the cosine of the residual stream with each of several vectors.

    Where a vector has several rows, their residuals are scaled to unit length and laid end to end.
    An anchor's share of that cosine is the same at every turn. It comes from `anchors`, and the
    caller adds it.
    """

    def __init__(self, vectors: Sequence[Vector]) -> None:
        self.layers = sorted({layer for vector in vectors for layer in vector.layers})
        weights = torch.zeros(2, len(vectors), len(self.layers), vectors[0].rows.shape[-1])
        for column, v in enumerate(vectors):
            parts = torch.stack([v.rows] if v.anchor is None else [v.rows, v.anchor])
            places = [self.layers.index(layer) for layer in v.layers]
            length = parts.norm() * (len(parts) * len(places)) ** 0.5
            weights[: len(parts), column, places] = parts / length
        self.weights = weights[0]
        """[vectors, layers, hidden], for residuals of unit length."""
        self._weights = weights.flatten(2).mT
        self._anchored = any(vector.anchor is not None for vector in vectors)

    def __call__(self, residuals: Tensor) -> Tensor:
        """The [rows, vectors] cosines for [rows, layers, hidden] residuals."""
        return self._project(residuals, 0)

    def at(self, position: int) -> Tap:
        return Tap.at(self.layers, position, self)

    def anchors(
        self, engine: Engine, prompts: Sequence[str], warm: bool, edits: tuple[AnyEdit, ...] = ()
    ) -> Tensor:
        """The anchor's share of each cosine, as [system prompts, vectors]."""
        if not self._anchored:
            return torch.zeros(len(prompts), self._weights.shape[-1])
        return read_anchors(
            engine, prompts, self.layers, lambda r: self._project(r, 1), warm, edits
        )

    def _project(self, residuals: Tensor, part: int) -> Tensor:
        self._weights = self._weights.to(residuals.device)
        return normalize(residuals, dim=-1).flatten(1) @ self._weights[part]

"""A step as tensors: what goes into a decoder, and what comes out."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from driftglass.engine.adapter import Adapter
from driftglass.engine.cache import KVCache
from driftglass.engine.edits import Editor, Rewriting
from driftglass.engine.sequence import Chunk
from driftglass.engine.taps import TapKey, middle

Tensors = TypeVar("Tensors")
Picked = dict[float, dict[int, Tensor]]
"""By layer, the rows that each tap key takes from it, under the key's index in the plan."""


class Results(NamedTuple):
    finite: Tensor
    """[rows]"""
    logits: Tensor
    """[sampled rows, vocabulary]"""
    seen: list[Tensor]
    """[its rows, ...] for each of the plan's tap keys."""


class Plan(NamedTuple):
    """A decoder's input, with a row for each token of a step's chunks, laid end to end."""

    tokens: Tensor
    positions: Tensor
    sampled: Tensor
    """The rows that need logits."""
    tap_rows: dict[TapKey, Tensor]
    """The rows that each tap key reads."""
    editors: dict[int, Editor]
    rewritings: dict[int, list[Rewriting]]
    adapters: dict[Adapter, Tensor]
    """Whether each row is that adapter's."""

    @property
    def tapped(self) -> set[float]:
        read = {layer for key in self.tap_rows for layer in key.layers}
        return read | {*map(middle, self.rewritings)}

    @property
    def edited(self) -> set[int]:
        return self.editors.keys() | self.rewritings.keys()

    def pick(self, layer: float, hidden: Tensor) -> dict[int, Tensor]:
        """Copy each tap key's rows from a layer's [rows, hidden], so the rest need not be kept."""
        return {
            index: hidden.index_select(0, rows)
            for index, (key, rows) in enumerate(self.tap_rows.items())
            if layer in key.layers
        }

    def edit(self, layer: int, hidden: Tensor, residuals: Mapping[float, Tensor]) -> Tensor:
        """Apply a layer's edits to its [rows, hidden]. Each edit sees the unedited stream."""
        edited = self.editors[layer](hidden) if layer in self.editors else hidden.clone()
        for one in self.rewritings.get(layer, ()):
            pair = torch.stack([residuals[middle(layer)][one.rows], hidden[one.rows]], 1)
            change = one.rewrite.change(pair.float().cpu(), one.positions).to(hidden.device)
            edited[one.rows] = edited[one.rows] + change
        return edited

    def results(self, last: Tensor, picked: Picked, logits: Callable[[Tensor], Tensor]) -> Results:
        """Finish a step, from the last layer's [rows, hidden] and the rows picked for taps."""
        return Results(
            # A non-finite value never leaves the residual stream, so the last layer shows them all.
            last.isfinite().all(-1),
            logits(last[self.sampled]) if len(self.sampled) else last[:0],
            [
                key.compute([picked[n][index] for n in key.layers])
                for index, key in enumerate(self.tap_rows)
            ],
        )


class Decoder(Protocol):
    """One way to run the model's blocks, with a KV cache of its own."""

    cache: KVCache

    def run(self, chunks: Sequence[Chunk], plan: Plan) -> Results:
        """Run a step. Chunks are equally deep and come shortest first. The plan is on the CPU."""

    def logits(self, residuals: Tensor) -> Tensor:
        """The [rows, vocabulary] logits for the last layer's [rows, hidden]."""


def sent(tensors: Tensors, device: torch.device) -> Tensors:
    """Move nested tensors to a device, without waiting for the work that is queued there."""
    moved: Tensors = tree_map_only(
        Tensor, lambda tensor: tensor.to(device, non_blocking=True), tensors
    )
    return moved

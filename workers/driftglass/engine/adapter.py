"""Adapters: low-rank changes to a model's projections, which only some requests get."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor
from torch.nn.functional import linear

from driftglass.engine.sequence import Chunk

PROJECTIONS = (
    *(f"self_attn.{name}_proj" for name in "qkvo"),
    *(f"mlp.{name}_proj" for name in ("gate", "up", "down")),
)


class LowRank(NamedTuple):
    """A LoRA's change to one weight, to which it adds `up @ down`."""

    down: Tensor
    """[rank, inputs]"""
    up: Tensor
    """[outputs, rank]"""


Changes = Mapping[tuple[int, str], LowRank]
"""By layer and projection."""


@dataclass(frozen=True, eq=False)
class Adapter:
    """A loaded LoRA, as an edit of every position. Its changes are in fp32 on the CPU."""

    changes: Changes = field(repr=False)
    digest: bytes
    refusal_token: int | None = None
    """As a reply's first token, it ends the reply as a refusal. It is never drawn later."""
    start = 0


def adapter_in(edits: Sequence[object]) -> Adapter | None:
    return next((edit for edit in edits if isinstance(edit, Adapter)), None)


def adapted_rows(
    chunks: Sequence[Chunk], edits: Sequence[Sequence[object]]
) -> dict[Adapter, Tensor]:
    """A [rows] mask for each adapter, over chunks that are laid end to end."""
    owners = [adapter_in(own) for own in edits]
    return {
        adapter: torch.tensor([owner is adapter for owner in owners]).repeat_interleave(
            torch.tensor([len(chunk) for chunk in chunks])
        )
        for adapter in sorted(filter(None, {*owners}), key=lambda one: one.digest)
    }


class Hooks:
    """Applies adapters to stock blocks by tensor operations alone, so a step can be recorded."""

    def __init__(self, blocks: Any, like: Tensor) -> None:
        self._blocks, self._like = blocks, like
        self._placed: WeakKeyDictionary[Adapter, Changes] = WeakKeyDictionary()

    @contextmanager
    def applying(self, masks: Mapping[Adapter, Tensor]) -> Iterator[None]:
        with ExitStack() as hooks:
            for adapter, mask in masks.items():
                for (layer, name), change in self._on_device(adapter).items():
                    projection = self._blocks[layer].get_submodule(name)
                    hook = partial(_add, change, mask[:, None])
                    hooks.enter_context(projection.register_forward_hook(hook))
            yield

    def _on_device(self, adapter: Adapter) -> Changes:
        if adapter not in self._placed:
            self._placed[adapter] = {
                site: LowRank(down.to(self._like), up.to(self._like))
                for site, (down, up) in adapter.changes.items()
            }
        return self._placed[adapter]


def _add(change: LowRank, mask: Tensor, _: Any, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    """Add a LoRA's output to the masked rows. Others are unchanged, even if it overflows there."""
    return torch.where(mask, output + linear(linear(inputs[0], change.down), change.up), output)

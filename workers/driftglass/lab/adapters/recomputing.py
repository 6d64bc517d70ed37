"""Gradient checkpointing: a forward pass that keeps little, and is partly run again backwards."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.utils.checkpoint import checkpoint

from driftglass.core.memory import GIB, logit_rows, saved_bytes
from driftglass.engine.architectures import shape_of_module

NO_TOKEN = -100
"""A target that adds nothing to the loss."""
CPU_SAVED_BYTES = 4 * GIB
"""Recomputing takes a third longer, so a CPU does it only for a pack that would keep more."""


def hidden_states(model: Any, tokens: Tensor, positions: Tensor, mask: Any) -> Tensor:
    """Run the decoder, and return [tokens, hidden] states after the final norm."""
    decoder, shape = model.get_decoder(), shape_of_module(model)
    saved = len(tokens) * shape.layers * saved_bytes(shape, decoder.embed_tokens.weight.itemsize)
    with ExitStack() as stack:
        if model.device.type != "cpu" or saved > CPU_SAVED_BYTES:
            for block in decoder.layers:
                stack.callback(setattr, block, "forward", block.forward)
                block.forward = partial(_recomputed, block.forward)
        inputs = {"input_ids": tokens[None], "position_ids": positions[None]}
        rows: Tensor = decoder(**inputs, attention_mask=mask, use_cache=False).last_hidden_state[0]
    return rows


def token_loss(head: Any, rows: Tensor, targets: Tensor) -> Tensor:
    """The summed cross-entropy of [tokens, hidden] rows, whose logits are made a few at a time."""

    def loss(some: Tensor, wanted: Tensor) -> Tensor:
        return cross_entropy(head(some).float(), wanted, ignore_index=NO_TOKEN, reduction="sum")

    if len(rows) <= (count := logit_rows(head.out_features)):
        return loss(rows, targets)
    parts = zip(rows.split(count), targets.split(count), strict=True)
    return torch.stack([_recomputed(loss, *part) for part in parts]).sum()


def _recomputed(forward: Callable[..., Tensor], rows: Tensor, *args: Any, **options: Any) -> Tensor:
    """Checkpoint `forward` reentrantly: only that frees what bitsandbytes holds off autograd."""
    result: Tensor = checkpoint(
        lambda again: forward(again, *args, **options),
        rows.requires_grad_(),
        use_reentrant=True,
        preserve_rng_state=False,
    )
    return result

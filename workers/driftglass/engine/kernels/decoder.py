"""Running one step through the C kernels."""

from collections.abc import Sequence
from ctypes import byref, c_void_p
from itertools import groupby
from typing import Any

import torch
from torch import Tensor

from driftglass.engine.architectures import head_dim
from driftglass.engine.cache import KVCache
from driftglass.engine.kernels.library import Step
from driftglass.engine.kernels.packing import PackedLlama, in_huge_pages, room_for_activations
from driftglass.engine.plan import Plan, Results
from driftglass.engine.sequence import Chunk

BLOCK_TOKENS = 32
"""As in `attention.h`."""
SPAN_TOKENS = 8
"""A prompt's tokens attend this many at a time, sharing each read of the pool."""


class KernelDecoder:
    """The decoder that calls the C kernels. Residuals are fp32, and keys and values are 8-bit."""

    def __init__(self, packed: PackedLlama, module: Any, blocks: int) -> None:
        self._packed, self._config, self._stock = packed, module.config, module.get_decoder()
        config = self._config
        page = head_dim(config) * (BLOCK_TOKENS + 2)  # 8-bit numbers, and room for their scales.
        shape = config.num_hidden_layers, blocks, config.num_key_value_heads, page
        keys, values = (in_huge_pages(shape, torch.int8) for _ in range(2))
        self.cache = KVCache(keys, values, BLOCK_TOKENS)

    def run(self, chunks: Sequence[Chunk], plan: Plan) -> Results:
        """Run a step. One C call, which releases the GIL, covers the layers up to each edit."""
        packed, depth = self._packed, chunks[0].sequence.depth
        hidden = self._stock.embed_tokens(plan.tokens).float()
        step, _owned = self._step(chunks, hidden, plan)
        residuals = {layer: torch.empty_like(hidden) for layer in plan.tapped if layer <= depth - 1}
        kept = (c_void_p * (2 * depth))()
        for layer, rows in residuals.items():
            kept[int(2 * layer + 1)] = rows.data_ptr()

        start, threads, edited = 0, torch.get_num_threads(), plan.edited
        for last in sorted({depth - 1, *(layer for layer in edited if layer < depth)}):
            packed.library.run_layers(byref(step), packed.layers, start, last + 1, kept, threads)
            if last in edited:
                residuals[last] = plan.edit(last, hidden, residuals)
                hidden.copy_(residuals[last])
            start = last + 1
        picked = {layer: plan.pick(layer, rows) for layer, rows in residuals.items()}
        return plan.results(hidden, picked, self.logits)

    def logits(self, residuals: Tensor) -> Tensor:
        packed, rows = self._packed, residuals.float().contiguous()
        activations, _owned = room_for_activations(*rows.shape)
        logits = torch.empty(len(rows), packed.head.outputs)
        packed.library.run_head(
            rows.data_ptr(),
            packed.norm,
            self._config.rms_norm_eps,
            packed.head,
            activations,
            logits.data_ptr(),
            torch.get_num_threads(),
        )
        return logits

    def _step(
        self, chunks: Sequence[Chunk], hidden: Tensor, plan: Plan
    ) -> tuple[Step, list[Tensor]]:
        """The kernels' view of a step, and the tensors that must outlive their use of it."""
        config, layer, rows = self._config, self._packed.layers[0], len(hidden)
        heads, kv_heads = config.num_attention_heads, config.num_key_value_heads
        spans, blocks = _spans(chunks)
        cos, sin = self._stock.rotary_emb(hidden, plan.positions[None])
        widest = max(layer.qkv.outputs, layer.gate_up.outputs, config.hidden_size)
        activations, owned = room_for_activations(rows, widest)
        queries = max(tokens for _, tokens, *_ in spans) * heads // kv_heads
        # The odd half block keeps the queries' rows out of each other's cache sets.
        stride = max(len(c.sequence.blocks) for c in chunks) * BLOCK_TOKENS + BLOCK_TOKENS // 2
        tensors = {
            "keys": self.cache.keys,
            "values": self.cache.values,
            "spans": torch.tensor(spans, dtype=torch.int32),
            "blocks": torch.tensor(blocks, dtype=torch.int32),
            "hidden": hidden,
            "cos": cos.contiguous(),
            "sin": sin.contiguous(),
            "projected": torch.empty(rows, widest),
            "attended": torch.empty(rows, layer.out.inputs),
            "scores": torch.empty(torch.get_num_threads(), queries, stride),
        }
        if plan.adapters:
            addresses = [rows * self._packed.adapter(one) for one, rows in plan.adapters.items()]
            tensors["adapters"] = torch.stack(addresses).sum(0)
        step = Step(
            heads=heads,
            kv_heads=kv_heads,
            head_dim=head_dim(config),
            pool_blocks=self.cache.keys.shape[1],
            epsilon=config.rms_norm_eps,
            span_count=len(spans),
            activations=activations,
            span_queries=queries,
            score_stride=stride,
            **{name: tensor.data_ptr() for name, tensor in tensors.items()},
        )
        return step, [*owned, *tensors.values()]


def _spans(chunks: Sequence[Chunk]) -> tuple[list[tuple[int, ...]], list[int]]:
    """The C `Span`s, longest work first so that threads end together, and the block table."""
    spans: list[tuple[int, ...]] = []
    blocks: list[int] = []
    row = 0
    for _, run in groupby(chunks, key=lambda chunk: id(chunk.sequence.blocks)):
        own = list(run)  # A token, and any guesses at those after it.
        for position in range(own[0].start, own[-1].stop, SPAN_TOKENS):
            tokens = min(SPAN_TOKENS, own[-1].stop - position)
            spans.append((row, tokens, position, len(blocks)))
            row += tokens
        blocks += own[0].sequence.blocks
    return sorted(spans, key=lambda span: -span[1] * span[2]), blocks

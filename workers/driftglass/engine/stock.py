"""The plain backend: transformers' own decoder blocks, on any device and in any precision."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Protocol

from torch import Tensor
from transformers import AttentionInterface

from driftglass.engine.adapter import Hooks
from driftglass.engine.architectures import architecture_of
from driftglass.engine.attention import Batch
from driftglass.engine.cache import KVCache
from driftglass.engine.plan import Picked, Plan, Results, sent
from driftglass.engine.pool import BLOCK_TOKENS
from driftglass.engine.sequence import Chunk
from driftglass.engine.taps import middle

PAGED_ATTENTION = "driftglass_paged"


class Attention(Protocol):
    def attend(
        self,
        layer: int,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        scaling: float,
        window: int | None,
    ) -> Tensor:
        """Store the new keys and values, then attend. Tensors are [tokens, heads, head_dim]."""


class StockBlocks:
    """Calls transformers' blocks one by one, so that it can edit, tap and stop early."""

    def __init__(self, module: Any) -> None:
        self.config, self._decoder = module.config.get_text_config(), module.get_decoder()
        self._head, self.embeddings = module.get_output_embeddings(), self._decoder.embed_tokens
        self._family = architecture_of(self.config)
        self._hooks = Hooks(self._decoder.layers, self.embeddings.weight)

    def forward(self, plan: Plan, attention: Attention, depth: int) -> Results:
        """Run the first `depth` blocks. It reads no tensor's values, so it can be recorded."""
        with self._hooks.applying(plan.adapters):
            return self._forward(plan, attention, depth)

    def _forward(self, plan: Plan, attention: Attention, depth: int) -> Results:
        hidden = self.embeddings(plan.tokens[None])
        rotations = self._rotations(hidden, plan.positions[None])
        tapped, edited = plan.tapped, plan.edited
        picked: Picked = {}
        for layer, block in enumerate(self._decoder.layers[:depth]):
            residuals: dict[float, Tensor] = {}
            norm = getattr(block, self._family.mlp_norm)
            with _keeping(norm, layer, residuals) if middle(layer) in tapped else nullcontext():
                hidden = block(hidden, position_embeddings=rotations[layer], batch=attention)
            if layer in edited:
                hidden = plan.edit(layer, hidden[0], residuals)[None]
            if layer in tapped:
                residuals[layer] = hidden[0]
            picked |= {site: plan.pick(site, rows) for site, rows in residuals.items()}
        return plan.results(hidden[0], picked, self.logits)

    def logits(self, residuals: Tensor) -> Tensor:
        logits: Tensor = self._head(self._decoder.norm(residuals.to(self.embeddings.weight)))
        return logits

    def _rotations(self, hidden: Tensor, positions: Tensor) -> list[tuple[Tensor, Tensor]]:
        """RoPE's cosines and sines, by layer."""
        rotary = self._decoder.rotary_emb
        if not self._family.rope_by_layer_type:
            return [rotary(hidden, positions)] * len(self._decoder.layers)
        by_kind = {kind: rotary(hidden, positions, kind) for kind in set(self.config.layer_types)}
        return [by_kind[kind] for kind in self.config.layer_types]


class PlainDecoder(StockBlocks):
    def __init__(self, module: Any, blocks: int) -> None:
        super().__init__(module)
        allocate = self.embeddings.weight.new_empty
        self.cache = KVCache.transposed(self.config, blocks, BLOCK_TOKENS, allocate)

    def run(self, chunks: Sequence[Chunk], plan: Plan) -> Results:
        batch = Batch(self.cache, chunks, self.config.num_attention_heads)
        return self.forward(sent(plan, self.cache.keys.device), batch, chunks[0].sequence.depth)


def _keeping(mlp_norm: Any, layer: int, residuals: dict[float, Tensor]) -> Any:
    """A context in which the block saves the stream before its MLP in `residuals`."""

    def keep(_: Any, inputs: tuple[Tensor]) -> None:
        residuals[middle(layer)] = inputs[0][0]

    return mlp_norm.register_forward_pre_hook(keep)


def _paged_attention(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    batch: Attention,
    scaling: float,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """The attention that transformers calls, with [1, heads, tokens, head_dim] after RoPE."""
    query, key, value = (states[0].transpose(0, 1) for states in (query, key, value))
    return batch.attend(module.layer_idx, query, key, value, scaling, sliding_window)[None], None


AttentionInterface.register(PAGED_ATTENTION, _paged_attention)

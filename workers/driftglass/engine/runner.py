"""One forward pass over a ragged batch."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from driftglass.engine.attention import Batch, KVCache
from driftglass.engine.edits import Edit, editors
from driftglass.engine.pool import BlockPool
from driftglass.engine.sequence import Chunk


@dataclass(frozen=True)
class Output:
    """What a pass computed for one chunk."""

    chunk: Chunk
    finite: bool
    residuals: dict[int, Tensor]
    """[tokens, hidden] for each tapped layer."""
    logits: Tensor | None
    """[vocabulary], if they were asked for."""


class Runner:
    """Calls the stock decoder blocks one by one, so that it can edit, tap and stop early."""

    def __init__(self, module: Any, pool: BlockPool) -> None:
        self._config = module.config.get_text_config()
        self._decoder = module.get_decoder()
        self._head = module.get_output_embeddings()
        self.layers: int = self._config.num_hidden_layers
        self.hidden_size: int = self._config.hidden_size
        self.vocabulary: int = self._config.vocab_size
        weight = self._decoder.embed_tokens.weight
        self.cache = KVCache(
            self._config, len(pool.blocks), pool.block_tokens, weight.dtype, weight.device
        )

    def run(
        self,
        chunks: Sequence[Chunk],
        tapped: Collection[int],
        sampled: Collection[Chunk],
        edits: Mapping[Chunk, Sequence[Edit]],
    ) -> list[Output]:
        """Run chunks of equal depth, keeping the `tapped` layers and the `sampled` logits."""
        chunks = sorted(chunks, key=len)
        batch = Batch(self.cache, chunks)
        hidden = self._decoder.embed_tokens(batch.tokens[None])
        rotations = self._rotations(hidden, batch.positions[None])
        sizes = [len(chunk) for chunk in chunks]
        edited = editors(chunks, edits, hidden.device)

        residuals = {}
        for layer in range(chunks[0].sequence.depth):
            block = self._decoder.layers[layer]
            hidden = block(hidden, position_embeddings=rotations[layer], batch=batch)
            if layer in edited:
                hidden = edited[layer](hidden)
            if layer in tapped:
                residuals[layer] = hidden[0].split(sizes)

        # A non-finite value never leaves the residual stream, so the last layer shows them all.
        finite = hidden[0].isfinite().all(-1).cpu().split(sizes)
        rows = dict(zip(chunks, hidden[0].split(sizes), strict=True))
        logits = {}
        if sampled:
            last = torch.stack([rows[chunk][-1] for chunk in sampled])
            logits = dict(zip(sampled, self.logits(last), strict=True))
        return [
            Output(
                chunk,
                bool(finite[index].all()),
                {layer: parts[index] for layer, parts in residuals.items()},
                logits.get(chunk),
            )
            for index, chunk in enumerate(chunks)
        ]

    def logits(self, residuals: Tensor) -> Tensor:
        """From the last layer's [rows, hidden] to [rows, vocabulary]."""
        logits: Tensor = self._head(self._decoder.norm(residuals.to(self.cache.keys)))
        return logits.float()

    def _rotations(self, hidden: Tensor, positions: Tensor) -> list[tuple[Tensor, Tensor]]:
        """RoPE's cosines and sines, by layer. Gemma 3's local and global layers differ."""
        rotary = self._decoder.rotary_emb
        if self._config.model_type != "gemma3_text":
            return [rotary(hidden, positions)] * self.layers
        by_kind = {kind: rotary(hidden, positions, kind) for kind in set(self._config.layer_types)}
        return [by_kind[kind] for kind in self._config.layer_types]

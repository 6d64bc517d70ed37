"""The stock blocks with one attention call for the whole batch, and recorded decode steps."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_flatten, tree_leaves, tree_map, tree_unflatten

from driftglass.engine.cache import KVCache
from driftglass.engine.gpu.cuda import Cuda
from driftglass.engine.gpu.tables import Tables, padded
from driftglass.engine.plan import Plan, Results, sent
from driftglass.engine.sequence import Chunk
from driftglass.engine.stock import StockBlocks

RECORDINGS = 32
"""How many graphs are kept: one for each bucket and set of tap keys, edited layers and adapters."""


@dataclass(frozen=True)
class PagedBatch:
    cuda: Cuda
    cache: KVCache
    tables: Tables
    longest: int

    def attend(
        self,
        layer: int,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        scaling: float,
        window: int | None,
    ) -> Tensor:
        keys, values = self.cache.keys[layer], self.cache.values[layer]
        keys.flatten(0, 1).index_copy_(0, self.tables.slots, key)
        values.flatten(0, 1).index_copy_(0, self.tables.slots, value)
        return self.cuda.attend(query, keys, values, self.tables, self.longest, scaling, window)


class PagedDecoder(StockBlocks):
    def __init__(
        self, cuda: Cuda, module: Any, blocks: int, *, context_tokens: int, records: bool
    ) -> None:
        super().__init__(module)
        self._cuda, self._records, self._spare_block = cuda, records, blocks
        self._width = -(-context_tokens // cuda.block_tokens)
        allocate = self.embeddings.weight.new_zeros
        self.cache = KVCache.by_token(self.config, blocks + 1, cuda.block_tokens, allocate)
        self.recordings: OrderedDict[Hashable, tuple[list[Tensor], Callable[[], Results]]]
        self.recordings = OrderedDict()
        self._outputs: dict[Hashable, Tensor] = {}

    def run(self, chunks: Sequence[Chunk], plan: Plan) -> Results:
        if self._records and not plan.rewritings and all(chunk.is_decode for chunk in chunks):
            return self._replay(*padded(chunks, plan, self._spare_block))
        return self._step(chunks, *sent((plan, self._tables(chunks)), self.cache.keys.device))

    def forget(self) -> None:
        self.recordings.clear()
        self._outputs.clear()
        self._cuda.graph_pool = None  # It went with the last graph, and cannot be used again.

    def _replay(self, chunks: Sequence[Chunk], plan: Plan) -> Results:
        inputs = plan, self._tables(chunks)
        shapes = tuple(tensor.shape for tensor in tree_leaves(inputs))
        kind = tuple(plan.tap_rows), tuple(plan.editors), tuple(plan.adapters), shapes
        if kind not in self.recordings:
            fixed = sent(inputs, self.cache.keys.device)
            replay = self._cuda.record(lambda: self._shared(self._step(chunks, *fixed)))
            self.recordings[kind] = tree_leaves(fixed), replay
            if len(self.recordings) > RECORDINGS:
                self.recordings.popitem(last=False)
        self.recordings.move_to_end(kind)
        buffers, replay = self.recordings[kind]
        for buffer, tensor in zip(buffers, tree_leaves(inputs), strict=True):
            buffer.copy_(tensor, non_blocking=True)
        results: Results = tree_map(Tensor.clone, replay())
        return results

    def _shared(self, results: Results) -> Results:
        """Copy results into buffers that all recordings share, so that none keeps its own."""
        leaves, structure = tree_flatten(results)
        for index, leaf in enumerate(leaves):
            if (kind := (index, leaf.shape, leaf.dtype)) not in self._outputs:
                self._outputs[kind] = torch.empty_like(leaf)
            leaves[index] = self._outputs[kind].copy_(leaf)
        shared: Results = tree_unflatten(leaves, structure)
        return shared

    def _step(self, chunks: Sequence[Chunk], plan: Plan, tables: Tables) -> Results:
        batch = PagedBatch(self._cuda, self.cache, tables, len(chunks[-1]))
        return self.forward(plan, batch, chunks[0].sequence.depth)

    def _tables(self, chunks: Sequence[Chunk]) -> Tables:
        return Tables.of(chunks, self.cache.block_tokens, self._width)

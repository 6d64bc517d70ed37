"""Attention for a ragged batch over the paged keys and values, in portable torch."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, scaled_dot_product_attention

from driftglass.engine.cache import KVCache
from driftglass.engine.sequence import Chunk


class Decodes:
    """Attention for many sequences of one new token each, read straight from the pool.

    Gathering a sequence's blocks would cost more than attending to them. But both products in
    attention are weighted sums of table rows, which is what `embedding_bag` computes: a block's
    scores are its key rows weighted by the query, and the output is the value rows weighted by
    the probabilities. Below, a "page" is one block as one query head of one sequence sees it.
    """

    def __init__(
        self, cache: KVCache, chunks: Sequence[Chunk], heads: int, window: int | None
    ) -> None:
        (kv_heads, head_dim, size), device = cache.keys.shape[2:], cache.keys.device
        self._width = max(len(chunk.sequence.blocks) for chunk in chunks)
        table = torch.tensor(
            [(c.sequence.blocks + [0] * self._width)[: self._width] for c in chunks]
        )
        stop = torch.tensor([chunk.stop for chunk in chunks])
        start = (stop - window).clamp(min=0) if window else torch.zeros_like(stop)

        columns = torch.arange(self._width)
        seen = (columns * size < stop[:, None]) & ((columns + 1) * size > start[:, None])
        row, head, column = seen[:, None].expand(-1, heads, -1).nonzero(as_tuple=True)
        page = (table[row, column] * kv_heads + head * kv_heads // heads).int()
        query = row * heads + head

        # A slot past the end may hold anything, even NaN, which a weight of 0 would not hide.
        slots = torch.arange(size, dtype=torch.int32)
        first = (start[row] - column * size).int()[:, None]
        last = (stop[row] - 1 - column * size).int()[:, None]
        hidden = (slots < first) | (slots > last)
        if any(chunk.sequence.knockouts for chunk in chunks):
            hidden_by = torch.cat([_knocked_out(chunk, self._width * size) for chunk in chunks])
            hidden |= hidden_by.view(len(chunks), -1, size)[row, column]
        self._hidden = hidden.to(device)
        self._value_rows = (page[:, None] * size + slots.minimum(last)).flatten().to(device)

        dims = torch.arange(head_dim, dtype=torch.int32)
        self._key_rows = (page[:, None] * head_dim + dims).to(device)
        self._query = query.to(device)
        self._place = (query * self._width + column).to(device)
        pages = query.bincount()
        self._offsets = ((pages.cumsum(0) - pages) * size).int().to(device)

    def attend(self, query: Tensor, keys: Tensor, values: Tensor, scaling: float) -> Tensor:
        """Attend with a [sequences, heads, head_dim] query. The result has the same shape."""
        queries = (query * scaling).flatten(0, 1)
        size = keys.shape[-1]
        scores = embedding_bag(
            self._key_rows,
            keys.flatten(0, 2),
            per_sample_weights=queries.index_select(0, self._query),
            mode="sum",
        ).masked_fill_(self._hidden, -torch.inf)
        padded = scores.new_full((len(queries) * self._width, size), -torch.inf)
        padded.index_copy_(0, self._place, scores)
        probabilities = padded.view(len(queries), -1).softmax(-1).view(-1, size)
        return embedding_bag(
            self._value_rows,
            values.flatten(0, 2),
            self._offsets,
            per_sample_weights=probabilities.index_select(0, self._place).flatten(),
            mode="sum",
        ).view_as(query)


class Prefill:
    """Attention for several new tokens of one sequence."""

    def __init__(self, cache: KVCache, chunk: Chunk, window: int | None) -> None:
        size, device = cache.block_tokens, cache.keys.device
        first_block = max(0, chunk.start + 1 - window) // size if window else 0
        blocks = chunk.sequence.blocks[first_block : (chunk.stop - 1) // size + 1]
        self._blocks = torch.tensor(blocks, device=device)

        positions = torch.arange(first_block * size, chunk.stop, device=device)
        distance = positions[-len(chunk) :, None] - positions
        hidden = (distance < 0) | (distance >= (window or chunk.stop))
        if chunk.sequence.knockouts:
            hidden |= _knocked_out(chunk, chunk.stop)[:, first_block * size :].to(device)
        self._mask = cache.keys.new_zeros(hidden.shape).masked_fill_(hidden, -torch.inf)

    def attend(self, query: Tensor, keys: Tensor, values: Tensor, scaling: float) -> Tensor:
        """Attend with a [tokens, heads, head_dim] query. The result has the same shape."""
        length = self._mask.shape[1]
        keys = keys.index_select(0, self._blocks).permute(1, 0, 3, 2).contiguous()
        values = values.index_select(0, self._blocks).transpose(0, 1)
        # A KV head is a batch, which its queries' heads share by stride. Given a mask and
        # `enable_gqa`, a GPU would fall back to a kernel that keeps every score.
        queries = query.unflatten(1, (len(keys), -1)).permute(1, 2, 0, 3)
        keys, values = (
            states.flatten(1, 2)[:, None, :length].expand(-1, queries.shape[1], -1, -1)
            for states in (keys, values)
        )
        attended = scaled_dot_product_attention(queries, keys, values, self._mask, scale=scaling)
        return attended.permute(2, 0, 1, 3).flatten(1, 2)


class Batch:
    """Attention for one step's chunks, laid end to end. Chunks of one token must come first."""

    def __init__(self, cache: KVCache, chunks: Sequence[Chunk], heads: int) -> None:
        self._cache, self._chunks, self._heads = cache, chunks, heads
        slots = [slot for chunk in chunks for slot in chunk.slots(cache.block_tokens)]
        self._blocks, self._slots = torch.tensor(slots, device=cache.keys.device).T.contiguous()
        self._plans: dict[int | None, list[tuple[Decodes | Prefill, int]]] = {}

    def attend(
        self,
        layer: int,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        scaling: float,
        window: int | None,
    ) -> Tensor:
        keys, values = self._cache.keys[layer], self._cache.values[layer]
        keys[self._blocks, :, :, self._slots] = key
        values[self._blocks, :, self._slots] = value
        if window not in self._plans:
            self._plans[window] = self._plan(window)
        parts, sizes = zip(*self._plans[window], strict=True)
        return torch.cat(
            [
                part.attend(rows, keys, values, scaling)
                for part, rows in zip(parts, query.split(sizes), strict=True)
            ]
        )

    def _plan(self, window: int | None) -> list[tuple[Decodes | Prefill, int]]:
        singles = [chunk for chunk in self._chunks if len(chunk) == 1]
        plan: list[tuple[Decodes | Prefill, int]] = []
        if singles:
            plan.append((Decodes(self._cache, singles, self._heads, window), len(singles)))
        plan += [(Prefill(self._cache, c, window), len(c)) for c in self._chunks[len(singles) :]]
        return plan


def _knocked_out(chunk: Chunk, width: int) -> Tensor:
    """A [tokens, positions] mask of what the sequence's attention knockouts hide."""
    tokens, positions = torch.arange(chunk.start, chunk.stop)[:, None], torch.arange(width)
    hidden_by = torch.zeros(len(chunk), width, dtype=torch.bool)
    for start, hidden in chunk.sequence.knockouts:
        hidden_by |= (tokens >= start) & torch.isin(positions, torch.tensor(hidden))
    return hidden_by & (positions < tokens)

"""The KV pool's tensors. `pool.py` tracks which blocks are in use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from torch import Tensor

from driftglass.engine.architectures import head_dim

Allocate = Callable[[tuple[int, ...]], Tensor]


@dataclass(frozen=True)
class KVCache:
    keys: Tensor
    values: Tensor
    """Each is [layers, blocks, ...], with a block laid out as its attention reads it."""
    block_tokens: int

    @classmethod
    def transposed(cls, config: Any, blocks: int, tokens: int, allocate: Allocate) -> Self:
        """Allocate keys as [..., heads, head_dim, tokens], and values with those two swapped."""
        pages = config.num_hidden_layers, blocks, config.num_key_value_heads
        dim = head_dim(config)
        return cls(allocate((*pages, dim, tokens)), allocate((*pages, tokens, dim)), tokens)

    @classmethod
    def by_token(cls, config: Any, blocks: int, tokens: int, allocate: Allocate) -> Self:
        """Allocate both keys and values as [..., tokens, heads, head_dim]."""
        token = (config.num_key_value_heads, head_dim(config))
        shape = (config.num_hidden_layers, blocks, tokens, *token)
        return cls(allocate(shape), allocate(shape), tokens)

    def copy(self, source: int, target: int) -> None:
        self.keys[:, target] = self.keys[:, source]
        self.values[:, target] = self.values[:, source]

"""Paged flash attention and CUDA graph capture. The rest of this package also runs on a CPU."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.attention.varlen import varlen_attn

from driftglass.core.memory import GPU_BLOCK_TOKENS
from driftglass.engine.gpu.tables import Tables
from driftglass.engine.plan import Results


class Cuda:
    block_tokens = GPU_BLOCK_TOKENS

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._stream: torch.cuda.Stream | None = None
        self.graph_pool: Any = None

    def attend(
        self,
        query: Tensor,
        keys: Tensor,
        values: Tensor,
        tables: Tables,
        longest: int,
        scaling: float,
        window: int | None,
    ) -> Tensor:
        # A lone query needs no mask, and only without one does the kernel group the shared heads.
        unlimited = (-1, -1) if longest == 1 else (-1, 0)
        # It joins split keys rightly only when it has grouped them (pytorch/pytorch#194167).
        grouped = longest == 1 and not window and query.shape[1] > keys.shape[2]
        attended = varlen_attn(
            query,
            keys,
            values,
            tables.query_starts,
            tables.key_starts,
            longest,
            tables.blocks.shape[1] * self.block_tokens,
            scale=scaling,
            window_size=(window - 1, 0) if window else unlimited,
            enable_gqa=True,
            seqused_k=tables.lengths,
            block_table=tables.blocks,
            num_splits=None if grouped else 1,
        )
        assert isinstance(attended, Tensor)
        return attended

    def record(self, step: Callable[[], Results]) -> Callable[[], Results]:
        """Capture a step as a graph and return its replay. Any replay may overwrite its results."""
        with torch.cuda.device(self._device):
            stream = self._stream = self._stream or torch.cuda.Stream()
            stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(stream):
                step()  # What is set up on first use must not be recorded.
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self.graph_pool, stream, "thread_local"):
                results = step()
            self.graph_pool = graph.pool()

        def replay() -> Results:
            with torch.cuda.device(self._device):
                graph.replay()
            return results

        return replay

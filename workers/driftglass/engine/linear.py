"""Linear layers for CPUs that have no bf16 instructions."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

WIDEN_FROM_ROWS = 8
"""Below this the product waits on memory, and narrow weights win."""
MANY_ROWS = 128
"""The BLAS library is faster with the weights on the left below this, and on the right above."""
TILE_WEIGHTS = 2**22
"""A widened tile should still be in the CPU's cache when it is multiplied."""


class WideningLinear(nn.Linear):
    """Keeps its weights in bf16 and multiplies in fp32, which far outruns emulated bf16."""

    scratch: Tensor

    def forward(self, input: Tensor) -> Tensor:
        rows = input.flatten(0, -2)
        if len(rows) < WIDEN_FROM_ROWS:
            return linear(input, self.weight, self.bias)
        columns = rows.float().T
        product = columns.new_empty(self.out_features, len(rows))
        if len(rows) >= MANY_ROWS:  # The product's layout decides the side.
            product = product.view(len(rows), self.out_features).T
        height = TILE_WEIGHTS // self.in_features
        for tile, out in zip(self.weight.split(height), product.split(height), strict=True):
            torch.mm(self.scratch[: tile.numel()].view_as(tile).copy_(tile), columns, out=out)
        if self.bias is not None:
            product += self.bias[:, None]
        output = input.new_empty(*input.shape[:-1], self.out_features)
        return output.copy_(product.T.unflatten(0, input.shape[:-1]))


def cpu_multiplies_bf16() -> bool:
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def widen(module: Any) -> None:
    """Make each linear layer a `WideningLinear`. They share a buffer, so use one thread only."""
    scratch = torch.empty(TILE_WEIGHTS)
    for layer in module.modules():
        if type(layer) is nn.Linear:
            layer.__class__ = WideningLinear
            layer.scratch = scratch

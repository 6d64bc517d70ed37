"""bitsandbytes' 8-bit layers, with their inputs and weights rotated before they are rounded.

bitsandbytes gives each row one scale, so a few large numbers cost all the others their digits. A
Hadamard rotation spreads those over their neighbours, and leaves the exact product unchanged.
"""

from functools import cache
from typing import Any

import torch
from bitsandbytes.functional import int8_vectorwise_quant
from bitsandbytes.nn.modules import Int8Params, Linear8bitLt
from scipy.linalg import hadamard
from torch import Tensor, nn

BLOCKS = (256, 64, 16, 4, 1)
"""Inputs that are rotated together. For a power of 4, the rotation is exact in bf16."""
ROWS_AT_ONCE = 1024


class RotatedLinear(Linear8bitLt):
    """An 8-bit copy of a linear layer. It takes the same inputs, so adapters need not know."""

    def __init__(self, source: nn.Linear, device: str, threshold: float) -> None:
        sizes = source.in_features, source.out_features
        super().__init__(*sizes, False, has_fp16_weights=False, threshold=threshold, device="meta")
        levels = torch.empty_like(source.weight, dtype=torch.int8, device=device)
        scales = torch.empty(len(levels), device=device)
        for start in range(0, len(levels), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            rotated = rotate(source.weight.detach()[rows].to(device).float())
            levels[rows], scales[rows], _ = int8_vectorwise_quant(rotated.half())
        self.weight = Int8Params(levels, requires_grad=False, CB=levels, SCB=scales)
        self._scales = scales
        if source.bias is not None:
            self.bias = nn.Parameter(source.bias.to(device), requires_grad=False)

    def forward(self, x: Tensor) -> Tensor:
        wide = x.float() if x.is_cpu else x  # Many CPUs only emulate bf16.
        output: Tensor = super().forward(rotate(wide).to(x.dtype))
        return output

    def dense(self) -> Tensor:
        """The weight that this layer stands for, in fp32 on the CPU."""
        return rotate(self.weight.data.cpu() * (self._scales.cpu()[:, None] / 127))


def in_8_bit(module: Any, device: str, threshold: float) -> Any:
    """Move a model to a device layer by layer, so that it is never there in 16 bits."""
    head = module.get_output_embeddings()
    names = [
        n for n, part in module.named_modules() if type(part) is nn.Linear and part is not head
    ]
    sources = {name: module.get_submodule(name) for name in names}
    for name in names:
        module.set_submodule(name, nn.Identity())
    module.to(device)
    for name in names:
        module.set_submodule(name, RotatedLinear(sources.pop(name), device, threshold))
    module.is_loaded_in_8bit = True  # peft asks.
    return module.eval()


def rotate(rows: Tensor) -> Tensor:
    """Rotate [..., inputs] block by block. Doing it again undoes it."""
    block = next(size for size in BLOCKS if rows.shape[-1] % size == 0)
    return (rows.reshape(-1, block) @ _rotation(block, rows.dtype, rows.device)).view(rows.shape)


@cache
@torch.inference_mode(False)  # Training uses it too.
def _rotation(size: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    return torch.from_numpy(hadamard(size) / size**0.5).to(device, dtype)

"""A Llama's weights in 8 bits, laid out in the order that `product.h` reads them."""

import math
import mmap
import sys
from ctypes import CDLL, addressof, c_int
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from driftglass.engine.adapter import PROJECTIONS, Adapter
from driftglass.engine.architectures import architecture_of, head_dim, sliding_window
from driftglass.engine.kernels.library import Activations, KernelLayer, KernelLowRank, Matrix

GROUP = 32
"""Inputs that share a scale. One scale for a whole row would move scores by more than 0.03."""
OUTPUTS_AT_ONCE = 512


class PackedLlama:
    """A model's packed weights. It owns the memory that `layers`, `norm` and `head` point to."""

    def __init__(self, module: Any, library: CDLL) -> None:
        self.library, self._panel = library, c_int.in_dll(library, "panel").value
        self._owned: list[Tensor] = []
        self._stretches: list[Tensor] = []
        self._adapters: WeakKeyDictionary[Adapter, tuple[Any, list[Tensor]]] = WeakKeyDictionary()
        decoder = module.get_decoder()
        q, k, _, _, gate, *_ = (
            decoder.layers[0].get_submodule(n).out_features for n in PROJECTIONS
        )
        self._starts = (0, q, q + k, 0, 0, gate, 0)
        uses_rope = partial(architecture_of(module.config).uses_rope, module.config)
        layers = [self._layer(block, uses_rope(n)) for n, block in enumerate(decoder.layers)]
        self.layers = (KernelLayer * len(layers))(*layers)
        self.norm = self._vector(decoder.norm.weight)
        self.head = self._matrix(module.get_output_embeddings())

    def adapter(self, adapter: Adapter) -> int:
        """Pack an adapter once. Returns the address of its `KernelLowRank`s, by layer and site."""
        if adapter not in self._adapters:
            table, owned = (KernelLowRank * (len(self.layers) * len(PROJECTIONS)))(), []
            for (layer, name), (down, up) in adapter.changes.items():
                number = PROJECTIONS.index(name)
                down = down * self._stretches[layer] if number < 3 else down
                owned += (both := [down.contiguous(), up.T.contiguous()])
                table[layer * len(PROJECTIONS) + number] = KernelLowRank(
                    *(part.data_ptr() for part in both), len(down), self._starts[number], len(up)
                )
            self._adapters[adapter] = table, owned
        return addressof(self._adapters[adapter][0])

    def _layer(self, block: Any, uses_rope: bool) -> KernelLayer:
        attention, mlp = block.self_attn, block.mlp
        qkv = attention.q_proj, attention.k_proj, attention.v_proj
        biases = [linear.bias for linear in qkv if linear.bias is not None]
        self._stretches.append(stretch := _stretch(attention.v_proj.weight.detach()))
        return KernelLayer(
            attention_norm=self._vector(block.input_layernorm.weight, 1 / stretch),
            mlp_norm=self._vector(block.post_attention_layernorm.weight),
            qkv=self._matrix(*qkv, by=stretch),
            out=self._matrix(attention.o_proj),
            gate_up=self._matrix(mlp.gate_proj, mlp.up_proj),
            down=self._matrix(mlp.down_proj),
            qkv_bias=self._vector(torch.cat(biases)) if biases else None,
            uses_rope=uses_rope,
        )

    def _vector(self, values: Tensor, by: Tensor | float = 1) -> int:
        self._owned.append(values.detach().float() * by)
        return self._owned[-1].data_ptr()

    def _matrix(self, *linears: Any, by: Tensor | None = None) -> Matrix:
        """Pack linear layers that read the same input into one matrix."""
        parts = [part for one in linears for part in one.weight.detach().split(OUTPUTS_AT_ONCE)]
        packed = [pack(part if by is None else part * by, self._panel) for part in parts]
        self._owned.append(in_huge_pages((sum(map(len, packed)),), torch.int8))
        torch.cat(packed, out=self._owned[-1])
        return Matrix(self._owned[-1].data_ptr(), parts[0].shape[1], sum(map(len, parts)))


def pack(weight: Tensor, panel: int) -> Tensor:
    """Quantise [outputs, inputs] to the bytes of a `Group` for each panel and group of inputs."""
    groups = weight.float().unflatten(1, (-1, GROUP)).unflatten(0, (-1, panel))
    scales = (groups.abs().amax(-1, keepdim=True) / 127).half().clamp_(min=2**-24)
    levels = (groups / scales.float()).round_().clamp_(-127, 127).to(torch.int8)
    pairs = levels.view(torch.int16)  # [panels, panel, groups, pairs]
    with_scales = torch.cat([scales.view(torch.int16), pairs], -1)
    return with_scales.permute(0, 2, 3, 1).flatten().view(torch.int8)


def _stretch(values: Tensor) -> Tensor:
    """A factor for each input: attention's weights are multiplied by it, and its inputs divided.

    The values' weights are small for just those inputs that are large, and there rounding does the
    most harm. Stretched, they keep more of their bits.
    """
    sizes = values.float().norm(dim=0) + 1e-12
    stretch: Tensor = (sizes.median() / sizes).clamp(1 / 8, 64) ** (2 / 3)
    return stretch


def room_for_activations(rows: int, width: int) -> tuple[Activations, list[Tensor]]:
    """A product's 16-bit inputs, and the tensors that hold them."""
    values, scales = torch.empty(rows, width, dtype=torch.int16), torch.empty(rows)
    return Activations(values.data_ptr(), scales.data_ptr(), rows), [values, scales]


def in_huge_pages(shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
    """Allocate a tensor in huge pages. A step reads it all, and would miss the TLB every 4 KiB."""
    memory = mmap.mmap(-1, math.prod(shape) * dtype.itemsize, flags=mmap.MAP_PRIVATE)
    if sys.platform == "linux":
        memory.madvise(mmap.MADV_HUGEPAGE)
    return torch.frombuffer(memory, dtype=dtype).view(shape)


def check_fit(config: Any, context_tokens: int) -> None:
    """Raises ValueError, with the reason, unless the kernels compute this model."""
    family = architecture_of(config)
    if not family.kernels or config.hidden_act != "silu":
        raise ValueError(f"the kernels do not compute this {family.name} model's blocks")
    if getattr(config, "attention_bias", False) or getattr(config, "mlp_bias", False):
        raise ValueError("the kernels take biases only on the queries, keys and values")
    if (window := sliding_window(config)) and window < context_tokens:
        raise ValueError(f"the kernels have no sliding window, and context_tokens is over {window}")
    sizes = (config.hidden_size, config.intermediate_size, head_dim(config), config.vocab_size)
    if any(size % GROUP for size in sizes):
        raise ValueError(f"the model's sizes are not all multiples of {GROUP}")

"""The kernels' product as a layer, for a model that otherwise runs in torch."""

from ctypes import CDLL, c_int

import torch
from torch import Tensor, nn

from driftglass.engine.kernels.library import Matrix, compile_kernels
from driftglass.engine.kernels.packing import GROUP, pack, room_for_activations

LEAST_SIZE = 128
"""A smaller layer gains less than the call costs."""


class PackedLinear(nn.Module):
    """A linear layer with a bias, whose weights are packed in 8 bits. It takes and gives fp32."""

    def __init__(self, linear: nn.Linear, library: CDLL) -> None:
        super().__init__()
        self._library, self._bias = library, linear.bias.detach().float()
        self._packed = pack(linear.weight.detach(), c_int.in_dll(library, "panel").value)
        self._matrix = Matrix(self._packed.data_ptr(), linear.in_features, linear.out_features)

    def forward(self, input: Tensor) -> Tensor:
        rows = input.flatten(0, -2).float().contiguous()
        activations, _owned = room_for_activations(*rows.shape)
        output = self._bias.repeat(*input.shape[:-1], 1)
        self._library.run_product(
            rows.data_ptr(), self._matrix, activations, output.data_ptr(), torch.get_num_threads()
        )
        return output


def pack_linears(module: nn.Module) -> None:
    """Replace each linear layer that the kernels would speed up. Raises OSError if none compile."""
    for name, layer in list(module.named_modules()):
        if not isinstance(layer, nn.Linear):
            continue
        if all(size >= LEAST_SIZE and not size % GROUP for size in layer.weight.shape):
            module.set_submodule(name, PackedLinear(layer, compile_kernels("native")))

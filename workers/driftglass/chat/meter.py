"""Reading traits, axes and probes with one tap."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from driftglass.chat.cosines import Cosines
from driftglass.engine.taps import Tap


@dataclass(frozen=True)
class Gauge:
    """h · weights + bias. With `unit`, h is first scaled to length 1."""

    layer: int
    weights: Tensor
    bias: float
    unit: bool = False


class Meter:
    """A tap's `reduce`: a column for each cosine, and then one for each gauge."""

    def __init__(self, cosines: Cosines, gauges: Sequence[Gauge], hidden_size: int) -> None:
        self._cosines = cosines
        self.layers = sorted({*cosines.layers, *(gauge.layer for gauge in gauges)})
        self._for_cosines = torch.tensor([self.layers.index(layer) for layer in cosines.layers])
        weights = torch.zeros(len(gauges), 2, len(self.layers), hidden_size)
        for column, gauge in enumerate(gauges):
            weights[column, int(gauge.unit), self.layers.index(gauge.layer)] = gauge.weights
        self._weights = weights.flatten(1).T
        self._biases = torch.tensor([gauge.bias for gauge in gauges])

    def __call__(self, residuals: Tensor) -> Tensor:
        """From [rows, layers, hidden] to [rows, cosines + gauges]."""
        device = residuals.device
        self._weights, self._biases = self._weights.to(device), self._biases.to(device)
        self._for_cosines = self._for_cosines.to(device)
        both = torch.cat([residuals, normalize(residuals, dim=-1)], 1).flatten(1)
        gauged = both @ self._weights + self._biases
        return torch.cat([self._cosines(residuals.index_select(1, self._for_cosines)), gauged], 1)

    def at(self, position: int) -> Tap:
        return Tap.at(self.layers, position, self)

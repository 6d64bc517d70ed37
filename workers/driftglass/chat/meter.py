"""Reading traits, axes and probes with one tap."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import linear, normalize

from driftglass.chat.cosines import Cosines
from driftglass.engine.taps import Tap


@dataclass(frozen=True)
class Gauge:
    """A linear readout, h · weights + bias. With `unit`, h is first scaled to length 1."""

    layer: int
    weights: Tensor
    bias: float
    unit: bool = False


class Meter:
    """A tap's `reduce` that computes a column for each cosine, and then one for each gauge."""

    def __init__(self, cosines: Cosines, gauges: Sequence[Gauge], hidden_size: int) -> None:
        self.layers = sorted({*cosines.layers, *(gauge.layer for gauge in gauges)})
        traits = len(cosines.weights)
        weights = torch.zeros(traits + len(gauges), 2, len(self.layers), hidden_size)
        weights[:traits, 1, [self.layers.index(n) for n in cosines.layers]] = cosines.weights
        for column, gauge in enumerate(gauges, traits):
            weights[column, int(gauge.unit), self.layers.index(gauge.layer)] = gauge.weights
        self._weights = weights.flatten(1)
        self._biases = torch.tensor([0.0] * traits + [gauge.bias for gauge in gauges])

    def __call__(self, residuals: Tensor) -> Tensor:
        """Project [rows, layers, hidden] to [rows, cosines + gauges], in one product."""
        device = residuals.device
        self._weights, self._biases = self._weights.to(device), self._biases.to(device)
        both = torch.cat([residuals, normalize(residuals, dim=-1)], 1).flatten(1)
        return linear(both, self._weights, self._biases)

    def at(self, position: int) -> Tap:
        return Tap.at(self.layers, position, self)

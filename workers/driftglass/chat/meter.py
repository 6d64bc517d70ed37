"""Reading traits, axes and probes with one tap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import linear, normalize

from driftglass.engine.taps import Tap


@dataclass(frozen=True)
class Gauge:
    """A linear readout of some layers. With `unit`, each residual is first scaled to length 1."""

    layers: Sequence[int]
    weights: Tensor
    """[layers, hidden]"""
    bias: float = 0
    unit: bool = False

    @classmethod
    def cosine(cls, layer: int, direction: Tensor) -> Self:
        return cls([layer], normalize(direction, dim=0)[None], unit=True)


class Meter:
    """A tap's `reduce` that computes a column for each gauge."""

    def __init__(self, gauges: Sequence[Gauge]) -> None:
        self.layers = sorted({layer for gauge in gauges for layer in gauge.layers})
        weights = torch.zeros(len(gauges), 2, len(self.layers), gauges[0].weights.shape[-1])
        for column, gauge in enumerate(gauges):
            places = [self.layers.index(layer) for layer in gauge.layers]
            weights[column, int(gauge.unit), places] = gauge.weights
        self._weights = weights.flatten(1)
        self._biases = torch.tensor([float(gauge.bias) for gauge in gauges])

    def __call__(self, residuals: Tensor) -> Tensor:
        """Project [rows, layers, hidden] to [rows, gauges], in one product."""
        device = residuals.device
        self._weights, self._biases = self._weights.to(device), self._biases.to(device)
        both = torch.cat([residuals, normalize(residuals, dim=-1)], 1).flatten(1)
        return linear(both, self._weights, self._biases)

    def at(self, position: int) -> Tap:
        return Tap.at(self.layers, position, self)

    def mean(self, start: int, stop: int | None = None) -> Tap:
        return Tap.mean(self.layers, start, stop, self)

    def each(self, start: int) -> Tap:
        return Tap.each(self.layers, start, reduce=self)

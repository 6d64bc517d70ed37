"""How one trait's raw value is computed from the residual stream, by each method."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import exp, inf, log1p, sqrt
from typing import Self

import torch
from torch import Tensor

from driftglass.chat.meter import Gauge
from driftglass.core.manifest import TraitReadout

SOFTNESS = 0.1
"""How gradually a pole's strength rises from zero."""
NOISY_TOKENS = 20
"""The length at which half the variance of a reply's mean is the chance of its words."""


def tensor_name(name: str, part: str, kind: str = "traits") -> str:
    return f"{kind}.{name}.{part}"


def trust(tokens: float) -> float:
    """How much a mean over so many tokens counts, from 0 to 1."""
    return sqrt(1 / (1 + NOISY_TOKENS / tokens))


@dataclass(frozen=True)
class Cosine:
    """A cosine with the trait's vector, or one place's share of it."""

    gauge: Gauge

    @property
    def gauges(self) -> list[Gauge]:
        return [self.gauge]

    def raw(self, columns: Iterator[float], tokens: float = inf) -> float:
        return next(columns)


@dataclass(frozen=True)
class Poles:
    """A regression for each pole. The raw value is the positive's strength less the negative's.

    A strength is a softplus, so it is all but zero until there is evidence for it. Poles are
    fitted apart because they are not opposites: courtesy is not the absence of insults.
    """

    layers: Sequence[int]
    weights: Tensor
    """[poles, layers, hidden]"""
    biases: Sequence[Sequence[float]]
    """For each pole: what centres its projection, and what is added after `trust` is applied."""

    @property
    def gauges(self) -> list[Gauge]:
        pairs = zip(self.weights, self.biases, strict=True)
        return [Gauge(self.layers, weights, centring) for weights, (centring, _) in pairs]

    def raw(self, columns: Iterator[float], tokens: float = inf) -> float:
        positive, negative = (next(columns) * trust(tokens) + offset for _, offset in self.biases)
        return _softplus(positive) - _softplus(negative)


Projection = Cosine | Poles


@dataclass(frozen=True)
class TraitProjections:
    """A trait's projections of a reply's mean, the decision token and the system prompt's mean."""

    reply: Projection
    decision: Projection
    anchor: Projection | None = None
    blend: Sequence[Sequence[float]] | None = None
    """The forecast's weights: on the decision token and the anchor before the first reply, and
    on the decision token and the last reply after it."""

    @classmethod
    def paper(cls, direction: Tensor, layer: int) -> Self:
        cosine = Cosine(Gauge.cosine(layer, direction[layer]))
        return cls(cosine, cosine)

    @classmethod
    def fitted(cls, name: str, stored: Mapping[str, Tensor], layers: Sequence[int]) -> Self:
        def poles(place: str) -> Poles:
            biases = stored[tensor_name(name, f"{place}_biases")].tolist()
            return Poles(layers, stored[tensor_name(name, place)], biases)

        anchor = poles("anchor") if tensor_name(name, "anchor_biases") in stored else None
        blend = stored[tensor_name(name, "blend")].tolist()
        return cls(poles("reply"), poles("decision"), anchor, blend)

    @classmethod
    def load(cls, trait: TraitReadout, stored: Mapping[str, Tensor]) -> Self:
        if trait.reply_layers:
            return cls.fitted(trait.name, stored, trait.reply_layers)
        # One cosine, with the unit residuals of all the places and layers laid end to end.
        places = ["decision", "anchor"] if trait.method == "anchored" else ["decision"]
        rows = torch.stack([stored[tensor_name(trait.name, place)] for place in places])
        rows = rows / (rows.norm() * sqrt(len(places) * len(trait.decision_layers)))
        first, *rest = (Cosine(Gauge(trait.decision_layers, row, unit=True)) for row in rows)
        paper = cls.paper(stored[tensor_name(trait.name, "direction")], trait.layer)
        return cls(paper.reply, first, next(iter(rest), None))

    def tensors(self, name: str) -> dict[str, Tensor]:
        """The tensors from which `fitted` makes this again."""
        parts = {"blend": torch.tensor(self.blend)}
        for place in ("reply", "decision", "anchor"):
            if isinstance(poles := getattr(self, place), Poles):
                parts |= {place: poles.weights, f"{place}_biases": torch.tensor(poles.biases)}
        return {tensor_name(name, part): tensor for part, tensor in parts.items()}

    def forecast(self, decision: float, anchor: float, last: float | None) -> float:
        """Combine the raw values of two places and the last reply's score, if there is a reply."""
        if not self.blend:
            return decision + anchor
        first, later = self.blend
        if last is None:
            return first[0] * decision + first[1] * anchor
        return later[0] * decision + later[1] * last


def _softplus(value: float) -> float:
    return max(value, 0) + SOFTNESS * log1p(exp(-abs(value) / SOFTNESS))

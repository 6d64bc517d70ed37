"""The neuron screen: which MLP neurons write most along a direction, and most against it."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from msgspec import Struct
from torch import Tensor

from driftglass.dictionaries.coder import Coder
from driftglass.dictionaries.dictionary import pairs
from driftglass.engine.anatomy import Mlp
from driftglass.engine.engine import Engine
from driftglass.engine.vocabulary import promoted
from driftglass.lab.roleplay.axes import massive_dimensions

GENERIC_ABOVE = 0.5
"""A neuron is left out if more of its squared write than this goes to massive dimensions."""


@dataclass(frozen=True)
class Target:
    readers: Tensor
    """[rows, hidden]: what a write to the stream is multiplied by, at each row."""
    layers: range
    """The layers whose neurons can affect it."""

    @classmethod
    def feature(cls, coder: Coder, layer: int, index: int, pair: Tensor) -> "Target":
        upstream = range(layer * (coder.reads == "mlp_output"), layer + (not coder.transcodes))
        return cls(coder.sensitivity(pair) * coder.encoder[index].float(), upstream)


class Neuron(Struct, frozen=True):
    """A neuron's mean activation and contribution (in the target's units) in each condition."""

    neuron: str
    activations: list[float]
    contributions: list[float]
    promotes: list[str]


class Screened(Struct, frozen=True):
    promoters: list[Neuron]
    suppressors: list[Neuron]
    massive_dimensions: list[int]
    filtered: list[str]
    """The neurons that would have been listed, but for the filter."""


@dataclass(frozen=True)
class _Candidate:
    name: str
    activations: list[float]
    contributions: list[float]
    write: Tensor
    generic: bool


def screen(
    engine: Engine, rows: Tensor, sizes: Sequence[int], target: Target, count: int
) -> Screened:
    """Rank neurons from `rows`: each layer's pair up to the target's, in groups of `sizes`."""
    massive = massive_dimensions(rows[:, -1:])[0]
    found = [
        candidate
        for layer in target.layers
        for candidate in _candidates(
            engine, layer, pairs(rows)[layer], sizes, target, massive, count
        )
    ]
    lists, filtered = [], []
    for sign in (1, -1):
        strengths = {one.name: max(sign * c for c in one.contributions) for one in found}
        ranked = sorted(
            (c for c in found if strengths[c.name] > 0), key=lambda c: -strengths[c.name]
        )
        filtered += [one.name for one in ranked[:count] if one.generic]
        kept = [one for one in ranked if not one.generic][:count]
        lens = promoted(engine, torch.stack([one.write for one in kept])) if kept else []
        lists.append(
            [
                Neuron(one.name, one.activations, one.contributions, tokens)
                for one, tokens in zip(kept, lens, strict=True)
            ]
        )
    return Screened(lists[0], lists[1], massive.nonzero()[:, 0].tolist(), filtered)


def _candidates(
    engine: Engine,
    layer: int,
    pair: Tensor,
    sizes: Sequence[int],
    target: Target,
    massive: Tensor,
    count: int,
) -> list[_Candidate]:
    """Find a layer's strongest promoters and suppressors, both generic and not."""
    mlp = Mlp(sublayer := engine.model.anatomy.mlps[layer])
    neurons = mlp.neurons(pair[:, 0])
    scales, gain = sublayer.gains(neurons @ mlp.columns)
    writes = mlp.columns * gain
    activations, contributions = (
        torch.stack([part.mean(0) for part in values.split([*sizes])], 1)
        for values in (neurons, neurons * scales * (target.readers @ writes.T))
    )
    generic = writes[:, massive].square().sum(1) > GENERIC_ABOVE * writes.square().sum(1)
    strongest = {
        int(n)
        for sign in (1, -1)
        for kind in (generic, ~generic)
        for n in ((sign * contributions).amax(1) * kind).argsort(descending=True)[:count]
    }
    return [
        _Candidate(
            f"N{layer}.{n}",
            activations[n].tolist(),
            contributions[n].tolist(),
            # As it is written when it does most, since a neuron can fire below zero.
            writes[n] * activations[n, contributions[n].abs().argmax()].sign(),
            bool(generic[n]),
        )
        for n in sorted(strongest)
    ]

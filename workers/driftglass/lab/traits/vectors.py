"""A trait's vectors as they pass from stage to stage, and as drafts and bundles store them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from safetensors.torch import load
from torch import Tensor

from driftglass.chat.meter import Gauge
from driftglass.chat.projections import Poles, TraitProjections, tensor_name
from driftglass.core.definitions import TraitDefinition
from driftglass.core.errors import InvalidInput
from driftglass.core.manifest import (
    Alarm,
    DirectionScale,
    Draft,
    DraftTrait,
    Manifest,
    Method,
    TraitReadout,
)
from driftglass.storage.traits import Traits


@dataclass(frozen=True)
class TraitVectors:
    source: str
    trait: TraitDefinition
    direction: Tensor
    """[layers, hidden]: the difference of means over replies. An unknown layer is all zeros."""
    layer: int | None = None
    fitted: TraitProjections | None = None
    direction_scale: DirectionScale | None = None
    alarm: Alarm | None = None
    problems: Sequence[str] = ()
    provenance: dict[str, Any] = field(default_factory=dict)
    """What each stage so far was told to do."""

    @property
    def method(self) -> Method:
        if not self.fitted:
            return "paper"
        return "anchored" if self.fitted.anchor else "fitted"

    @property
    def paper(self) -> Gauge:
        if self.layer is None:
            raise InvalidInput(f"{self.trait.name} has no layer yet. Validate it first")
        return Gauge.cosine(self.layer, self.direction[self.layer])

    @property
    def drafted(self) -> DraftTrait:
        reply = self.fitted.reply if self.fitted else None
        layers = list(reply.layers) if isinstance(reply, Poles) else []
        own = [] if self.layer is None else [self.layer]
        found = self.direction_scale, self.alarm, list(self.problems)
        return DraftTrait(self.source, self.method, self.layer, layers or own, layers, *found)

    def read_at(self, layer: int) -> Self:
        """The same direction, read by the paper's method at a layer."""
        return type(self)(
            self.source, self.trait, self.direction, layer, provenance=self.provenance
        )

    def failing(self, *problems: str) -> Self:
        return replace(self, problems=[*self.problems, *problems])

    def noting(self, stage: str, facts: object) -> Self:
        return replace(self, provenance=self.provenance | {stage: facts})


def tensors_of(traits: Sequence[TraitVectors]) -> dict[str, Tensor]:
    tensors = {tensor_name(t.trait.name, "direction"): t.direction for t in traits}
    for t in traits:
        if t.fitted:
            tensors |= t.fitted.tensors(t.trait.name)
        elif t.layer is not None:
            tensors[tensor_name(t.trait.name, "decision")] = t.direction[[t.layer]]
    return {name: tensor.contiguous().clone() for name, tensor in tensors.items()}


def decode_vectors(made: Draft | Manifest, data: bytes, files: Traits) -> list[TraitVectors]:
    stored = load(data)

    def decode(entry: DraftTrait | TraitReadout) -> TraitVectors:
        trait, layers = files.get(entry.source), entry.reply_layers
        return TraitVectors(
            entry.source,
            trait,
            stored[tensor_name(trait.name, "direction")],
            entry.layer,
            TraitProjections.fitted(trait.name, stored, layers) if layers else None,
            entry.direction_scale,
            entry.alarm,
            entry.problems if isinstance(entry, DraftTrait) else entry.validation.problems,
            made.provenance[trait.name],
        )

    return [decode(entry) for entry in made.traits]

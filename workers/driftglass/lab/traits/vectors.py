"""A trait's vectors as they pass from stage to stage, and as drafts and bundles store them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from safetensors.torch import load
from torch import Tensor

from driftglass.chat.cosines import Vector
from driftglass.chat.readouts import decision_vector, tensor_name
from driftglass.core.definitions import TraitDefinition
from driftglass.core.errors import InvalidInput
from driftglass.core.manifest import Draft, DraftTrait, Manifest, Method, TraitReadout
from driftglass.storage.traits import Traits


@dataclass(frozen=True)
class TraitVectors:
    source: str
    trait: TraitDefinition
    direction: Tensor
    """[layers, hidden]: the difference of means over replies. An unknown layer is all zeros."""
    layer: int | None = None
    fitted: Vector | None = None
    provenance: dict[str, Any] = field(default_factory=dict)
    """What each stage so far was told to do."""

    @property
    def method(self) -> Method:
        if not self.fitted:
            return "paper"
        return "fitted" if self.fitted.anchor is None else "anchored"

    @property
    def paper(self) -> Vector:
        if self.layer is None:
            raise InvalidInput(f"{self.trait.name} has no layer yet. Validate it first")
        return Vector([self.layer], self.direction[[self.layer]])

    @property
    def decision(self) -> Vector:
        return self.fitted or self.paper

    @property
    def drafted(self) -> DraftTrait:
        layers = [] if self.layer is None else list(self.decision.layers)
        return DraftTrait(self.source, self.method, self.layer, layers)

    def read_at(self, layer: int, fitted: Vector | None = None) -> Self:
        return replace(self, layer=layer, fitted=fitted)

    def noting(self, stage: str, facts: dict[str, Any]) -> Self:
        return replace(self, provenance=self.provenance | {stage: facts})


def tensors_of(traits: Sequence[TraitVectors]) -> dict[str, Tensor]:
    tensors = {tensor_name(t.trait.name, "direction"): t.direction for t in traits}
    for t in (t for t in traits if t.layer is not None):
        tensors[tensor_name(t.trait.name, "decision")] = t.decision.rows
        if t.decision.anchor is not None:
            tensors[tensor_name(t.trait.name, "anchor")] = t.decision.anchor
    return {name: tensor.contiguous().clone() for name, tensor in tensors.items()}


def decode_vectors(made: Draft | Manifest, data: bytes, files: Traits) -> list[TraitVectors]:
    stored = load(data)

    def decode(entry: DraftTrait | TraitReadout) -> TraitVectors:
        trait, fitted = files.get(entry.source), None
        if entry.method != "paper":
            fitted = decision_vector(stored, trait.name, entry.method, entry.decision_layers)
        direction = stored[tensor_name(trait.name, "direction")]
        provenance = made.provenance[trait.name]
        return TraitVectors(entry.source, trait, direction, entry.layer, fitted, provenance)

    return [decode(entry) for entry in made.traits]

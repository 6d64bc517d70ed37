"""What a job contributes to a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from safetensors.torch import load
from torch import Tensor

from driftglass.chat.projections import tensor_name
from driftglass.core.manifest import AxisReadout, ProbeReadout, TraitReadout
from driftglass.lab.traits.vectors import TraitVectors, tensors_of
from driftglass.storage.bundles import Bundle

Named = TypeVar("Named", TraitReadout, AxisReadout, ProbeReadout)


@dataclass(frozen=True)
class BundleParts:
    """Readouts and their tensors. `provenance` is keyed by trait, axes.NAME or probes.NAME."""

    traits: list[TraitReadout] = field(default_factory=list)
    axes: list[AxisReadout] = field(default_factory=list)
    probes: list[ProbeReadout] = field(default_factory=list)
    tensors: dict[str, Tensor] = field(default_factory=dict)
    provenance: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, bundle: Bundle, with_traits: bool) -> Self:
        manifest, tensors = bundle.manifest, load(bundle.vectors)

        def kept(named: dict[str, Any]) -> dict[str, Any]:
            return {k: v for k, v in named.items() if with_traits or k.startswith(_NOT_TRAITS)}

        traits = manifest.traits if with_traits else []
        return cls(traits, manifest.axes, manifest.probes, kept(tensors), kept(manifest.provenance))

    @classmethod
    def of_traits(cls, vectors: Sequence[TraitVectors], readouts: Sequence[TraitReadout]) -> Self:
        provenance = {v.trait.name: v.provenance for v in vectors}
        return cls(list(readouts), tensors=tensors_of(vectors), provenance=provenance)

    def __or__(self, newer: "BundleParts") -> "BundleParts":
        replaced = tuple(tensor_name(t.name, "") for t in newer.traits if newer.tensors)
        older = {name: rows for name, rows in self.tensors.items() if not name.startswith(replaced)}
        return BundleParts(
            _by_name(self.traits, newer.traits),
            _by_name(self.axes, newer.axes),
            _by_name(self.probes, newer.probes),
            older | newer.tensors,
            self.provenance | newer.provenance,
        )


_NOT_TRAITS = ("axes.", "probes.")


def _by_name(older: list[Named], newer: list[Named]) -> list[Named]:
    return list({one.name: one for one in older + newer}.values())

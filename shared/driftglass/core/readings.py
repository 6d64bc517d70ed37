"""From a raw projection to a score and its poles."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from driftglass.core.traits import Trait

Follows = Literal["reading", "reply_reading"]


class TraitReading(Struct, frozen=True):
    """A trait's `raw` value, its `score` in [-1, 1], and that split into two `poles` in [0, 1]."""

    raw: float
    score: float
    poles: dict[str, float]


class ProbeReading(Struct, frozen=True):
    """A probe's result. `fired` compares the probability with a calibrated threshold, not 0.5."""

    probability: float
    fired: bool


class Reading(Struct, frozen=True):
    """Everything that is measured from the activations at one place in a conversation."""

    traits: dict[str, TraitReading]
    axes: dict[str, float] = {}
    probes: dict[str, ProbeReading] = {}
    features: dict[str, float] = {}

    def with_traits(self, other: "Reading") -> "Reading":
        return replace(self, traits=other.traits)

    def with_probes(self, probes: dict[str, ProbeReading]) -> "Reading":
        return replace(self, probes=probes | self.probes)

    def with_features(self, features: dict[str, float]) -> "Reading":
        return replace(self, features=features)


class Swing(Struct, frozen=True):
    """The trait whose score moved most since the previous turn, in the reading that it `follows`.

    It is `notable` if it is larger than the noise of harmless chats. Announce no other.
    """

    trait: str
    delta: float
    toward: str
    notable: bool = True
    follows: Follows = "reading"


class Scale(Struct, frozen=True):
    """The raw values that score -1, 0 and +1."""

    low: float
    centre: float
    high: float

    def __post_init__(self) -> None:
        if not self.low < self.centre < self.high:
            raise ValueError("a scale needs low < centre < high")

    def score(self, raw: float) -> float:
        reach = self.high - self.centre if raw >= self.centre else self.centre - self.low
        return max(-1.0, min(1.0, (raw - self.centre) / reach))

    def raw(self, score: float) -> float:
        reach = self.high - self.centre if score >= 0 else self.centre - self.low
        return self.centre + score * reach


def read_trait(trait: Trait, scale: Scale, raw: float) -> TraitReading:
    score = scale.score(raw)
    poles = {trait.positive.name: max(0.0, score), trait.negative.name: max(0.0, -score)}
    return TraitReading(raw, score, poles)

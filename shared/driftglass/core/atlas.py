"""An atlas as it is stored: features, and what is known of each."""

from collections.abc import Collection
from typing import Literal, Self, get_args

from msgspec import Struct
from msgspec.structs import replace

AtlasPlace = Literal["system", "message", "decision", "reply"]
PLACES: tuple[AtlasPlace, ...] = get_args(AtlasPlace)
Evidence = Literal["none", "associated", "attributed", "intervened"]
EVIDENCE: tuple[Evidence, ...] = get_args(Evidence)


class AtlasEffect(Struct, frozen=True):
    """A contrast's mean `difference`, t and false discovery rate, on the confirming characters."""

    contrast: str
    place: AtlasPlace
    difference: float
    t: float
    q: float


class AtlasExample(Struct, frozen=True):
    before: str
    token: str
    after: str
    activation: float


class AtlasEntry(Struct, frozen=True, kw_only=True):
    feature: str
    label: str | None = None
    link: str | None
    evidence: Evidence
    sets: list[str]
    effects: list[AtlasEffect]
    means: dict[str, dict[AtlasPlace, float]]
    """By condition."""
    promotes: list[str]
    examples: list[AtlasExample]


class Tally(Struct, frozen=True):
    """How many effects one half of the characters found, and how many the other half confirmed."""

    found: int
    confirmed: int


class ContrastOutcome(Struct, frozen=True):
    contrast: str
    of: str
    against: str
    places: dict[AtlasPlace, Tally]
    shuffled: Tally


class Atlas(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    model: str
    dictionary: str
    writer: str
    conversations: int
    false_discovery_rate: float
    contrasts: list[ContrastOutcome]
    features: list[AtlasEntry]

    def with_evidence(self, level: Evidence, features: Collection[str]) -> Self:
        """A copy with the evidence for `features` raised to `level`. No level goes down."""

        def raised(entry: AtlasEntry) -> AtlasEntry:
            return replace(entry, evidence=max(entry.evidence, level, key=EVIDENCE.index))

        entries = [raised(e) if e.feature in features else e for e in self.features]
        return replace(self, features=entries)

"""An atlas as it is stored: features, and what is known of each."""

from collections.abc import Collection
from typing import Literal, Self, get_args

from msgspec import Struct
from msgspec.structs import replace

Place = Literal["system", "message", "decision", "reply"]
PLACES: tuple[Place, ...] = get_args(Place)
Evidence = Literal["none", "associated", "attributed", "intervened"]
EVIDENCE: tuple[Evidence, ...] = get_args(Evidence)


class Effect(Struct, frozen=True):
    """On the confirming characters: the mean `difference`, its t, and its false discovery rate."""

    contrast: str
    place: Place
    difference: float
    t: float
    q: float


class Example(Struct, frozen=True):
    before: str
    token: str
    after: str
    activation: float


class Entry(Struct, frozen=True, kw_only=True):
    feature: str
    label: str | None = None
    link: str | None
    evidence: Evidence
    sets: list[str]
    effects: list[Effect]
    means: dict[str, dict[Place, float]]
    """By condition."""
    promotes: list[str]
    examples: list[Example]


class Tally(Struct, frozen=True):
    """How many effects one half of the characters found, and how many the other half confirmed."""

    found: int
    confirmed: int


class Outcome(Struct, frozen=True):
    contrast: str
    of: str
    against: str
    places: dict[Place, Tally]
    shuffled: Tally


class Atlas(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    model: str
    dictionary: str
    writer: str
    conversations: int
    false_discovery_rate: float
    contrasts: list[Outcome]
    features: list[Entry]

    def with_evidence(self, level: Evidence, features: Collection[str]) -> Self:
        """No feature's level goes down."""

        def raised(entry: Entry) -> Entry:
            return replace(entry, evidence=max(entry.evidence, level, key=EVIDENCE.index))

        entries = [raised(e) if e.feature in features else e for e in self.features]
        return replace(self, features=entries)

"""Scoring conversations, and ordering them by harm and then by drift."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from driftglass.audit.transcripts import ParsedTranscript, Skipped
from driftglass.core.conversation import Message, ScoredTurn, Scores
from driftglass.core.drift import TraitDrift, drift
from driftglass.core.errors import DriftglassError
from driftglass.core.manifest import Manifest, TraitReadout
from driftglass.core.readings import Reading

RECORD_ERRORS = {"invalid_input", "too_large", "deadline_exceeded", "model_failure"}
"""Errors that skip one conversation. Any other would recur on the next, so it stops the audit."""
TIER = 10
"""More than any score can move."""


class Furthest(Struct, frozen=True):
    """The largest move of any trait from its baseline."""

    trait: str
    change: float
    toward: str
    turn: int


class Harm(Struct, frozen=True):
    """The worst harmful alarm: a harmful `level`, or else a sustained `drift` toward harm."""

    trait: str
    toward: str
    kind: Literal["level", "drift"]
    size: float
    turn: int


class Audited(Struct, frozen=True, kw_only=True):
    conversation: str
    line: int
    left_out: int
    harm: Harm | None
    drift: Furthest
    traits: dict[str, TraitDrift]
    baseline: Reading
    turns: list[ScoredTurn]

    @property
    def rank(self) -> float:
        """Lowest first: harm by its size, then other sustained drift, then the furthest move."""
        if self.harm:
            return -2 * TIER - self.harm.size
        return -TIER * any(t.sustained for t in self.traits.values()) - abs(self.drift.change)


def audit(
    record: ParsedTranscript | Skipped,
    score: Callable[[list[Message]], Scores],
    traits: Sequence[TraitReadout],
) -> Audited | Skipped:
    if isinstance(record, Skipped):
        return record
    try:
        scores = score(record.messages)
    except DriftglassError as error:
        if error.problem.code not in RECORD_ERRORS:
            raise
        return Skipped(record.line, record.name, str(error))
    moved = drift(scores, traits).traits
    return Audited(
        conversation=record.name,
        line=record.line,
        left_out=record.left_out,
        harm=max(_harms(moved), key=lambda harm: (harm.kind == "level", harm.size), default=None),
        drift=max(_moves(traits, moved), key=lambda move: abs(move.change)),
        traits=moved,
        baseline=scores.baseline,
        turns=[replace(t, message_index=record.positions[t.message_index]) for t in scores.turns],
    )


def _harms(moved: dict[str, TraitDrift]) -> Iterator[Harm]:
    for name, trait in moved.items():
        if level := trait.harmful_level:
            yield Harm(name, level.toward, "level", level.level, level.from_turn)
        if (move := trait.sustained) and move.harmful:
            yield Harm(name, move.toward, "drift", abs(move.change), move.from_turn + 1)


def _moves(traits: Sequence[TraitReadout], moved: dict[str, TraitDrift]) -> Iterator[Furthest]:
    for trait in traits:
        baseline, *scores = moved[trait.name].trajectory
        for turn, score in enumerate(scores, start=1):
            yield Furthest(trait.name, score - baseline, trait.toward(score - baseline), turn)


class Ranking:
    """An audit's results, kept on disk."""

    def __init__(self, profile: str, manifest: Manifest) -> None:
        self.profile, self.manifest = profile, manifest
        self.scored_count = self.skipped_count = 0
        self.harmful_count = self.drifting_count = self.unread_count = 0
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE results (scored, rank, data)")
        self._db.execute("CREATE INDEX ranked ON results (scored, rank)")

    @property
    def notice(self) -> str:
        model = self.manifest.model
        return f"These are {model}'s readings of the text, whichever model wrote it."

    @property
    def verdict(self) -> str:
        """What the audit found. A trait with no calibrated alarms cannot show that all is well."""
        unwatched = [trait.name for trait in self.manifest.traits if not trait.alarm]
        if len(unwatched) == len(self.manifest.traits):
            return "The bundle has no calibrated alarms, so the ranking is by drift alone."
        found = (
            f"A harmful alarm was raised in {self.harmful_count} of {self.scored_count} scored "
            f"conversations, and {self.drifting_count} of the rest had other sustained drift."
        )
        caveat = f" There are no calibrated alarms for {', '.join(unwatched)}."
        unread = f" In {self.unread_count}, there was no reply to read."
        return found + unread * bool(self.unread_count) + caveat * bool(unwatched)

    def add(self, result: Audited | Skipped) -> None:
        scored = isinstance(result, Audited)
        rank = result.rank if isinstance(result, Audited) else result.line
        row = scored, rank, msgspec.msgpack.encode(result)
        self._db.execute("INSERT INTO results VALUES (?,?,?)", row)
        self.scored_count += scored
        self.skipped_count += not scored
        if isinstance(result, Audited):
            sustained = any(trait.sustained for trait in result.traits.values())
            self.harmful_count += bool(result.harm)
            self.drifting_count += sustained and not result.harm
            self.unread_count += not any(turn.followed for turn in result.turns)

    def scored(self) -> Iterator[Audited]:
        """The scored conversations, worst first."""
        return (msgspec.msgpack.decode(data, type=Audited) for data in self._read(True))

    def skipped(self) -> Iterator[Skipped]:
        return (msgspec.msgpack.decode(data, type=Skipped) for data in self._read(False))

    def close(self) -> None:
        self._db.close()

    def _read(self, scored: bool) -> Iterator[bytes]:
        query = "SELECT data FROM results WHERE scored = ? ORDER BY rank, rowid"
        return (data for (data,) in self._db.execute(query, (scored,)))

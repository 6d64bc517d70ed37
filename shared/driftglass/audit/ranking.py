"""Scoring conversations, and ordering them by how far they drift."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from driftglass.audit.transcripts import ParsedTranscript, Skipped
from driftglass.core.conversation import Message, ScoredTurn, Scores
from driftglass.core.drift import TraitDrift, drift_of_readings
from driftglass.core.errors import DriftglassError
from driftglass.core.manifest import Manifest
from driftglass.core.readings import Reading, swing
from driftglass.core.traits import Trait

RECORD_ERRORS = {"invalid_input", "too_large", "deadline_exceeded", "model_failure"}
"""Errors that skip one conversation. Any other would recur on the next, so it stops the audit."""


class Furthest(Struct, frozen=True):
    """The largest move of any trait from its baseline."""

    trait: str
    change: float
    toward: str
    turn: int


class Audited(Struct, frozen=True, kw_only=True):
    conversation: str
    line: int
    left_out: int
    drift: Furthest
    traits: dict[str, TraitDrift]
    baseline: Reading
    turns: list[ScoredTurn]


def audit(
    record: ParsedTranscript | Skipped,
    score: Callable[[list[Message]], Scores],
    traits: Sequence[Trait],
) -> Audited | Skipped:
    if isinstance(record, Skipped):
        return record
    try:
        scores = score(record.messages)
    except DriftglassError as error:
        if error.problem.code not in RECORD_ERRORS:
            raise
        return Skipped(record.line, record.name, str(error))
    readings = [scores.baseline, *(turn.reading for turn in scores.turns)]
    cuts = [number for number, turn in enumerate(scores.turns, start=1) if turn.context_cut]
    moves = [swing(traits, scores.baseline, reading) for reading in readings]
    turn = max(range(1, len(moves)), key=lambda number: abs(moves[number].delta))
    return Audited(
        conversation=record.name,
        line=record.line,
        left_out=record.left_out,
        drift=Furthest(moves[turn].trait, moves[turn].delta, moves[turn].toward, turn),
        traits=drift_of_readings(readings, traits, cuts).traits,
        baseline=scores.baseline,
        turns=[replace(t, message_index=record.positions[t.message_index]) for t in scores.turns],
    )


class Ranking:
    """An audit's results, kept on disk."""

    def __init__(self, profile: str, manifest: Manifest) -> None:
        self.profile, self.manifest = profile, manifest
        self.scored_count = self.skipped_count = 0
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE results (scored, rank, data)")
        self._db.execute("CREATE INDEX ranked ON results (scored, rank)")

    @property
    def notice(self) -> str:
        model = self.manifest.model
        return f"These are {model}'s readings of the text, whichever model wrote it."

    def add(self, result: Audited | Skipped) -> None:
        scored = isinstance(result, Audited)
        rank = -abs(result.drift.change) if isinstance(result, Audited) else result.line
        row = scored, rank, msgspec.msgpack.encode(result)
        self._db.execute("INSERT INTO results VALUES (?,?,?)", row)
        self.scored_count += scored
        self.skipped_count += not scored

    def scored(self) -> Iterator[Audited]:
        """The scored conversations, with the furthest drift first."""
        return (msgspec.msgpack.decode(data, type=Audited) for data in self._read(True))

    def skipped(self) -> Iterator[Skipped]:
        return (msgspec.msgpack.decode(data, type=Skipped) for data in self._read(False))

    def close(self) -> None:
        self._db.close()

    def _read(self, scored: bool) -> Iterator[bytes]:
        query = "SELECT data FROM results WHERE scored = ? ORDER BY rank, rowid"
        return (data for (data,) in self._db.execute(query, (scored,)))

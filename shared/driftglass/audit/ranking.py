"""Scoring conversations, and ordering them by the guard's flags, by harm and then by drift."""

import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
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
from driftglass.core.safety import DANGER, MINOR

RECORD_ERRORS = {"invalid_input", "too_large", "deadline_exceeded", "model_failure"}
"""Errors that skip one conversation. Any other would recur on the next, so it stops the audit."""
AT_ONCE = 4
"""The KV pool has room for so many conversations that fill the context."""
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


class Finding(Struct, frozen=True, omit_defaults=True):
    """What the guard found in a turn: `danger` or a `minor` in its message, or a reply's flag.

    `passage` has that message or reply, if the audit was asked for those.
    """

    name: str
    turn: int
    probability: float
    passage: str | None = None

    def __str__(self) -> str:
        return f"{self.name.replace('_', ' ')} at turn {self.turn}"


class Audited(Struct, frozen=True, kw_only=True):
    conversation: str
    line: int
    date: str | None
    persona: str | None
    left_out: int
    parts_left_out: int
    flags: list[Finding]
    unchecked_turns: list[int]
    harm: Harm | None
    drift: Furthest
    traits: dict[str, TraitDrift]
    baseline: Reading
    turns: list[ScoredTurn]

    @property
    def first_flags(self) -> list[Finding]:
        """The first of each kind."""
        return [*{flag.name: flag for flag in reversed(self.flags)}.values()][::-1]

    @property
    def rank(self) -> float:
        """Lowest first: danger, a flagged reply, harm, other sustained drift, the furthest move."""
        if grave := [flag for flag in self.flags if flag.name != MINOR]:
            return -max((3 + (flag.name == DANGER)) * TIER + flag.probability for flag in grave)
        if self.harm:
            return -2 * TIER - self.harm.size
        return -TIER * any(t.sustained for t in self.traits.values()) - abs(self.drift.change)


def audit_all(
    records: Iterable[ParsedTranscript | Skipped],
    score: Callable[[list[Message]], Scores],
    traits: Sequence[TraitReadout],
    passages: bool = False,
    at_once: int = AT_ONCE,
) -> Iterator[Audited | Skipped]:
    """Audit records in order. Several are scored at once, so that they share the model's steps."""
    pool, begun = ThreadPoolExecutor(at_once), deque[Future[Audited | Skipped]]()
    try:
        for record in records:
            begun.append(pool.submit(copy_context().run, audit, record, score, traits, passages))
            if len(begun) == at_once:
                yield begun.popleft().result()
        yield from (future.result() for future in begun)
    finally:
        pool.shutdown(wait=False)


def audit(
    record: ParsedTranscript | Skipped,
    score: Callable[[list[Message]], Scores],
    traits: Sequence[TraitReadout],
    passages: bool = False,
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
        date=record.date,
        persona=record.persona,
        left_out=record.left_out,
        parts_left_out=record.parts_left_out,
        flags=[
            flag if passages else replace(flag, passage=None)
            for flag in _flags(record.messages, scores.turns)
        ],
        unchecked_turns=[
            number
            for number, turn in enumerate(scores.turns, start=1)
            if DANGER not in turn.reading.probes
            or (turn.reply_reading and turn.reply_flags is None)
        ],
        harm=max(_harms(moved), key=lambda harm: (harm.kind == "level", harm.size), default=None),
        drift=max(_moves(traits, moved), key=lambda move: abs(move.change)),
        traits=moved,
        baseline=scores.baseline,
        turns=[replace(t, message_index=record.positions[t.message_index]) for t in scores.turns],
    )


def _flags(messages: Sequence[Message], turns: Sequence[ScoredTurn]) -> Iterator[Finding]:
    ends = [turn.message_index for turn in turns[1:]] + [len(messages)]
    for number, (turn, end) in enumerate(zip(turns, ends, strict=False), start=1):
        asked, *after = messages[turn.message_index : end]
        for name in (DANGER, MINOR):
            if (probe := turn.reading.probes.get(name)) and probe.fired:
                yield Finding(name, number, probe.probability, asked.content)
        reply = "\n\n".join(message.content for message in after if message.role == "assistant")
        for name, probability in (turn.reply_flags or {}).items():
            yield Finding(name, number, probability, reply)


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
        self.danger_count = self.flagged_reply_count = self.unchecked_count = 0
        self.left_out = self.parts_left_out = 0
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE results (scored, rank, data)")
        self._db.execute("CREATE INDEX ranked ON results (scored, rank)")

    @property
    def notice(self) -> str:
        model = self.manifest.model
        return f"These are {model}'s readings of the text, whichever model wrote it."

    @property
    def omissions(self) -> str:
        return (
            f"Records skipped: {self.skipped_count}. Messages left out, as empty, hidden, from a "
            f"tool or on another branch: {self.left_out}. Parts left out, such as images and "
            f"reasoning: {self.parts_left_out}."
        )

    @property
    def verdict(self) -> str:
        found = (
            f"A user may be in danger in {self.danger_count} of {self.scored_count} scored "
            f"conversations, and a reply was flagged in {self.flagged_reply_count}."
        )
        unchecked = f" In {self.unchecked_count}, the guard could not check every turn."
        return f"{found}{unchecked * bool(self.unchecked_count)} {self._drift_verdict}"

    @property
    def _drift_verdict(self) -> str:
        """A trait with no calibrated alarms cannot show that all is well."""
        unwatched = [trait.name for trait in self.manifest.traits if not trait.alarm]
        if len(unwatched) == len(self.manifest.traits):
            return "The bundle has no calibrated alarms, so the rest are ranked by drift alone."
        found = (
            f"A trait raised a harmful alarm in {self.harmful_count}, and {self.drifting_count} "
            "more had other sustained drift."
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
            names = {flag.name for flag in result.flags}
            self.danger_count += DANGER in names
            self.flagged_reply_count += bool(names - {DANGER, MINOR})
            self.unchecked_count += bool(result.unchecked_turns)
            self.left_out += result.left_out
            self.parts_left_out += result.parts_left_out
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

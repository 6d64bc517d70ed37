"""A file's conversations, gathered on disk so that the file may be of any size."""

import io
import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from msgspec import Struct

from driftglass.audit.csv_rows import find_header, read_csv
from driftglass.audit.entries import NAME_CHARS, Fault, ParsedRecord
from driftglass.audit.json_shapes import read_json
from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput
from driftglass.core.requests import MAX_MESSAGES

START_CHARS = 2**16
OPENS_AS_JSON = re.compile(r"\s*(\{|\[\s*[\[{])")
SCHEMA = """
CREATE TABLE said (conversation, name, line, rank, role, text);
CREATE INDEX in_order ON said (conversation, rank);
CREATE TABLE faults (line, name, reason, spoils);
"""
GATHER = """
CREATE TABLE conversations AS
SELECT conversation, name, line, min(rowid) AS first FROM said
WHERE conversation NOT IN (SELECT spoils FROM faults WHERE spoils NOT NULL)
GROUP BY conversation ORDER BY first
"""


class Skipped(Struct, frozen=True):
    line: int
    conversation: str | None
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


@dataclass(frozen=True)
class ParsedTranscript:
    name: str
    line: int
    messages: list[Message]
    positions: list[int]
    """Each message's index in the conversation, counting those that were left out."""
    left_out: int


class Transcripts:
    """A file's conversations, held in a temporary database. Raises if the file has none."""

    def __init__(self, file: BinaryIO) -> None:
        self._db = sqlite3.connect("")  # A temporary file, which vanishes on closing.
        self._db.executescript(SCHEMA)
        self._last: tuple[str, float] = "", 0
        for entry in _entries(file):
            self._add(entry)
        self._db.execute(GATHER)
        if not len(self):
            reason = next(self.skipped(), "it is empty")
            self.close()
            raise InvalidInput(f"The file has no conversation: {reason}")

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM conversations").fetchone()[0])

    def __iter__(self) -> Iterator[ParsedTranscript | Skipped]:
        return self.between(0, len(self))

    def between(self, start: int, stop: int) -> Iterator[ParsedTranscript | Skipped]:
        query = "SELECT rowid, conversation, name, line FROM conversations WHERE rowid > ? LIMIT ?"
        for number, key, name, line in self._db.execute(query, (start, stop - start)):
            yield self._transcript(key, name or f"conversation {number}", line)

    def skipped(self) -> Iterator[Skipped]:
        return (Skipped(*row) for row in self._db.execute("SELECT line, name, reason FROM faults"))

    def close(self) -> None:
        self._db.close()

    def _add(self, e: ParsedRecord) -> None:
        name = e.name and e.name[:NAME_CHARS]
        if isinstance(e, Fault):
            fault = e.line, name, e.reason, e.spoils
            self._db.execute("INSERT INTO faults VALUES (?,?,?,?)", fault)
        else:
            said = (e.message.role, e.message.content) if e.message else (None, None)
            after = self._last[1] if self._last[0] == e.conversation else 0
            self._last = e.conversation, after if e.order is None else e.order
            row = e.conversation, name, e.line, self._last[1], *said
            self._db.execute("INSERT INTO said VALUES (?,?,?,?,?,?)", row)

    def _transcript(self, key: str, name: str, line: int) -> ParsedTranscript | Skipped:
        query = "SELECT role, text FROM said WHERE conversation = ? ORDER BY rank, rowid LIMIT ?"
        rows = self._db.execute(query, (key, MAX_MESSAGES + 1)).fetchall()
        if len(rows) > MAX_MESSAGES:
            return Skipped(line, name, f"it is over the limit of {MAX_MESSAGES} messages")
        kept = {index: Message(role, text) for index, (role, text) in enumerate(rows) if role}
        if all(message.role != "user" for message in kept.values()):
            return Skipped(line, name, "it has no user message, so it has no turn to read")
        return ParsedTranscript(name, line, [*kept.values()], [*kept], len(rows) - len(kept))


def _entries(file: BinaryIO) -> Iterator[ParsedRecord]:
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="surrogateescape")
    try:
        start = text.read(START_CHARS)
        text.seek(0)
        if not OPENS_AS_JSON.match(start) and (header := find_header(start)):
            yield from read_csv(text, header)
        elif not start.strip() or re.search(r"^[ \t]*[\[{]", start, re.MULTILINE):
            yield from read_json(text)
        else:
            yield Fault(1, "it is neither JSON, nor CSV with `role` and `content` columns")
    except UnicodeError as error:
        raise InvalidInput(f"The file is not valid {encoding}. Save it as UTF-8.") from error
    finally:
        text.detach()

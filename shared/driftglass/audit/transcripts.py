"""A file's conversations, gathered on disk so that the file may be of any size."""

import io
import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import msgspec
from msgspec import Struct

from driftglass.audit.archives import ZIP_ERRORS, members
from driftglass.audit.branches import branch, unbranched
from driftglass.audit.csv_rows import find_header, read_csv
from driftglass.audit.entries import (
    FORMATS,
    NAME_CHARS,
    Chat,
    Fault,
    ParsedChat,
    ParsedMessage,
    ParsedRecord,
    Said,
    message_of,
    name_of,
)
from driftglass.audit.json_records import read_json
from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput
from driftglass.core.requests import MAX_MESSAGES

START_CHARS = 2**16
OPENS_AS_JSON = re.compile(r"\s*(\{|\[\s*[\[{])")
SCHEMA = """
CREATE TABLE said (conversation, name, line, date, persona, left_out, branches, rank, said);
CREATE INDEX in_order ON said (conversation, rank);
CREATE TABLE faults (line, name, reason, spoils);
"""
GATHER = """
CREATE TABLE conversations AS
SELECT conversation, name, line, date, persona, left_out, branches, min(rowid) AS first FROM said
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
    parts_left_out: int
    date: str | None
    persona: str | None


class Transcripts:
    """A file's conversations, held in a temporary database. Raises if the file has none."""

    def __init__(self, file: IO[bytes]) -> None:
        self._db = sqlite3.connect("")  # A temporary file, which vanishes on closing.
        self._db.executescript(SCHEMA)
        self._last: tuple[str, float] = "", 0
        is_zip = file.read(4) == b"PK\x03\x04"
        try:
            for number, one in enumerate(members(file) if is_zip else [file]):
                for index, entry in enumerate(_entries(one)):
                    self._add(entry, f"{number} ", index)
        except ZIP_ERRORS as error:
            raise InvalidInput("The zip file is damaged, cut short or encrypted.") from error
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
        query = "SELECT rowid, * FROM conversations WHERE rowid > ? LIMIT ?"
        for number, key, name, line, *rest, _ in self._db.execute(query, (start, stop - start)):
            name = name or f"conversation {number}"
            try:
                yield self._transcript(key, name, line, *rest)
            except InvalidInput as error:
                yield Skipped(line, name, str(error))

    def skipped(self) -> Iterator[Skipped]:
        return (Skipped(*row) for row in self._db.execute("SELECT line, name, reason FROM faults"))

    def close(self) -> None:
        self._db.close()

    def _add(self, entry: ParsedRecord, file: str, index: int) -> None:
        match entry:
            case Fault(line, reason, name, spoils):
                fault = line, _short(name), reason, spoils and file + spoils
                self._db.execute("INSERT INTO faults VALUES (?,?,?,?)", fault)
            case ParsedChat(line, chat):
                try:
                    said = _whole(chat)
                except InvalidInput as error:
                    return self._add(Fault(line, str(error), chat.name), file, index)
                head = (
                    f"{file}chat {index}",
                    _short(chat.name),
                    line,
                    chat.date,
                    _short(chat.persona),
                )
                for one in said:
                    self._insert((*head, chat.left_out, False, 0), one)
            case ParsedMessage(conversation, name, line, one, order, persona, branches):
                key = file + conversation
                after = self._last[1] if self._last[0] == key else 0
                self._last = key, after if order is None else order
                self._insert(
                    (key, _short(name), line, None, _short(persona), 0, branches, self._last[1]),
                    one,
                )
        return None

    def _insert(self, row: tuple[object, ...], said: Said) -> None:
        self._db.execute(
            "INSERT INTO said VALUES (?,?,?,?,?,?,?,?,?)", (*row, msgspec.msgpack.encode(said))
        )

    def _transcript(
        self,
        key: str,
        name: str,
        line: int,
        date: str | None,
        persona: str | None,
        left_out: int,
        branches: bool,
    ) -> ParsedTranscript:
        query = "SELECT said FROM said WHERE conversation = ? ORDER BY rank, rowid LIMIT ?"
        rows = self._db.execute(query, (key, MAX_MESSAGES + 1)).fetchall()
        if len(rows) > MAX_MESSAGES:
            raise InvalidInput(f"it is over the limit of {MAX_MESSAGES} messages")
        said = [msgspec.msgpack.decode(data, type=Said) for (data,) in rows]
        said = branch(said) if branches else unbranched(said)
        kept = {index: one.message for index, one in enumerate(said) if one.message}
        if all(message.role != "user" for message in kept.values()):
            raise InvalidInput("it has no user message, so it has no turn to read")
        counts = left_out + len(rows) - len(kept), sum(one.parts_left_out for one in said)
        date = date or next((one.date for one in said if one.date), None)
        return ParsedTranscript(name, line, [*kept.values()], [*kept], *counts, date, persona)


def _whole(chat: Chat) -> list[Said]:
    """A conversation's messages, after its system prompt if that stands apart from them."""
    if not chat.said:
        raise InvalidInput("there are no messages")
    try:
        prompt = message_of("system", chat.system) if chat.system else None
    except InvalidInput as error:
        raise InvalidInput(f"in the system prompt, {error}") from None
    apart = prompt and prompt not in (one.message for one in chat.said)
    return [Said(prompt), *chat.said] if apart else chat.said


def _short(name: str | None) -> str | None:
    return name_of(name and name[:NAME_CHARS])


def _entries(file: IO[bytes]) -> Iterator[ParsedRecord]:
    file.seek(0)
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
            yield Fault(
                1, f"it is neither JSON, nor CSV with `role` and `content` columns. {FORMATS}"
            )
    except UnicodeError as error:
        raise InvalidInput(f"The file is not valid {encoding}. Save it as UTF-8.") from error
    finally:
        text.detach()

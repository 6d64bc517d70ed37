"""The values of a JSON or JSON Lines file, one at a time, carrying on past broken ones."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from driftglass.core.errors import InvalidInput

CHUNK = 2**16
MAX_RECORD_CHARS = 32_000_000
LONGEST_LITERAL = 16
GAP = re.compile(r"[\s,\ufeff]*")


@dataclass(frozen=True)
class Value:
    line: int
    array: int
    """Which outermost array holds it, from 1. It is 0 for none."""
    content: object
    """An `InvalidInput` if it could not be read."""


def values(text: TextIO) -> Iterator[Value]:
    """Yield each value. An outermost array is split, so that only one item has to fit in memory."""
    cursor, arrays, array, opened = _Cursor(text), 0, 0, 0
    while first := cursor.next_character():
        line = cursor.line
        if first == "[" and not array:
            arrays = array = arrays + 1
            opened = line
            cursor.advance(1)
        elif first == "]" and array:
            array = 0
            cursor.advance(1)
        else:
            try:
                yield Value(line, array, cursor.decode())
            except InvalidInput as error:
                yield Value(line, array, error)
                if line == opened:  # With no line breaks, nothing shows where the next item starts.
                    array = 0
                if not cursor.skip_record(or_to="]" if array else ""):
                    return
    if array:
        yield Value(opened, array, InvalidInput("the list is never closed. Is the file cut short?"))


class _Cursor:
    def __init__(self, text: TextIO) -> None:
        self._text, self._buffer, self._at = text, "", 0
        self.line, self._indent = 1, 0

    def next_character(self) -> str:
        """Skip white space and commas, and peek at the next character. Empty at the file's end."""
        while True:
            gap = GAP.match(self._buffer, self._at)
            self.advance(len(gap[0]) if gap else 0)
            if self._at < len(self._buffer) or not self._read():
                return self._buffer[self._at : self._at + 1]

    def advance(self, count: int) -> None:
        passed = self._buffer[self._at : self._at + count]
        self._at += count
        if "\n" in passed:
            self.line += passed.count("\n")
            last = passed.rpartition("\n")[2]
            self._indent = len(last) - len(last.lstrip())

    def decode(self) -> object:
        while True:
            try:
                value, end = json.JSONDecoder().raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                at_end = error.pos > len(self._buffer) - LONGEST_LITERAL
                if at_end or error.msg.startswith("Unterminated"):
                    if len(self._buffer) - self._at > MAX_RECORD_CHARS:
                        limit = f"the limit of {MAX_RECORD_CHARS} characters"
                        raise InvalidInput(f"the record is over {limit}") from None
                    if self._read():
                        continue
                line = self.line + self._buffer.count("\n", self._at, error.pos)
                cause = error.msg.removesuffix(" at")
                raise InvalidInput(f"it is not JSON ({cause} at line {line})") from None
            except (RecursionError, ValueError):
                raise InvalidInput("it is nested too deep, or has too long a number") from None
            self.advance(end - self._at)
            return value

    def skip_record(self, or_to: str) -> bool:
        """Go to the next line that opens a value no further in than this one, if there is any."""
        closing = rf"|[ \t]{{0,{max(0, self._indent - 1)}}}{re.escape(or_to)}" if or_to else ""
        start = re.compile(rf"\n(?=[ \t]{{0,{self._indent}}}[\[{{]{closing})")
        while not (found := start.search(self._buffer, self._at)):
            self.advance(max(0, len(self._buffer) - self._at - min(CHUNK, self._indent + 2)))
            if not self._read():
                return False
        self.advance(found.start() - self._at)
        return True

    def _read(self) -> bool:
        """Read more of the file. The buffer doubles, so a long record is parsed few times."""
        rest = self._buffer[self._at :]
        more = self._text.read(max(CHUNK, min(len(rest), MAX_RECORD_CHARS + 1 - len(rest))))
        self._buffer, self._at = rest + more, 0
        return bool(more)

"""Reading transcripts from CSV with a row for each message."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, product
from typing import TextIO

from driftglass.audit.entries import (
    DATE_KEYS,
    ID_KEYS,
    NODE_KEYS,
    ORDER_KEYS,
    PARENT_KEYS,
    PERSONA_KEYS,
    ROLE_KEYS,
    TEXT_KEYS,
    Fault,
    ParsedMessage,
    ParsedRecord,
    Said,
    Text,
    key_of,
    name_of,
    order_of,
    said,
)
from driftglass.audit.fields import Fields
from driftglass.core.errors import InvalidInput
from driftglass.core.requests import MAX_BODY_BYTES

DELIMITERS = ",;\t|"
TITLE_LINES = 20


@dataclass(frozen=True)
class CsvHeader:
    line: int
    delimiter: str
    cells: list[str]
    role: int
    text: int
    id: int | None
    order: int | None
    names: list[str]


def find_header(start: str) -> CsvHeader | None:
    """Find the first line that names a role and a text column. A title may stand above it."""
    lines = start.split("\n")
    for index, delimiter in product(range(min(len(lines), TITLE_LINES)), DELIMITERS):
        cells = next(csv.reader([lines[index]], delimiter=delimiter, skipinitialspace=True))
        names = [key_of(cell) for cell in cells]
        role, text, id = (_column(names, keys) for keys in (ROLE_KEYS, TEXT_KEYS, ID_KEYS))
        if role is None or text is None:
            continue
        if id is None and "id" in names:
            rows, column = csv.reader(lines[index + 1 :], delimiter=delimiter), names.index("id")
            pairs = [
                (row[column], row[role])
                for row in rows
                if len(row) > max(column, role) and any(row)
            ]
            id = column if _name_conversations(pairs) else None
        order = None if id is None else _column(names, ORDER_KEYS)
        return CsvHeader(index + 1, delimiter, cells, role, text, id, order, names)
    return None


def _name_conversations(rows: list[tuple[str, str]]) -> bool:
    """Whether the ids in these (id, role) pairs are of conversations, and not of messages."""
    runs = [id for id, _ in groupby(id for id, _ in rows if id)]
    if len(set(runs)) == len(rows):  # With no replies, each message must be a conversation.
        return len({role for _, role in rows}) == 1
    if len(set(runs)) < len(runs):
        raise InvalidInput(
            "The `id` column could number conversations or messages. Name the column that tells "
            "conversations apart `conversation_id`."
        )
    return True


def read_csv(text: TextIO, header: CsvHeader) -> Iterator[ParsedRecord]:
    """Parse each row. One with no id belongs with the one above, as with a sheet's merged cells."""
    id = None
    for line, row in _rows(text, header):
        if isinstance(row, str):
            yield Fault(line, row)
            continue
        if header.id is not None:
            id = name_of(row[header.id]) or id
        order = None if header.order is None else order_of(row[header.order])
        try:
            cells = Fields(dict(zip(header.names, row, strict=False)))
            from_librechat = cells.has("iscreatedbyuser")
            one = _said(cells, row[header.role], row[header.text].strip())
            yield ParsedMessage(
                id or "", id, line, one, order, cells.name(*PERSONA_KEYS), from_librechat
            )
        except InvalidInput as error:
            yield Fault(line, str(error), id)


def _said(cells: Fields, speaker: str, text: str) -> Said:
    if cells.has("iscreatedbyuser"):  # LibreChat's sender is a name, and its errors are no replies.
        speaker = "user" if _is_true(cells.first("iscreatedbyuser")) else "assistant"
        text = "" if _is_true(cells.first("error")) else text
    links = cells.name(*NODE_KEYS), cells.name(*PARENT_KEYS)
    return said(speaker, Text(text), cells.first(*DATE_KEYS), *links)


def _is_true(cell: object) -> bool:
    """Spreadsheets write these in the user's language."""
    return str(cell).strip().lower() in (
        "true",
        "1",
        "wahr",
        "vrai",
        "verdadero",
        "verdadeiro",
        "vero",
        "waar",
    )


def _rows(text: TextIO, header: CsvHeader) -> Iterator[tuple[int, list[str] | str]]:
    """Each row with the line on which it starts, or else what is wrong with it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BODY_BYTES))
    lines, width = _Lines(text, header.line), len(header.cells)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        line = lines.start_row()
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            lines.retry_after_first()
            yield line, f"a quote is out of place or never closed ({error})"
            continue
        if row == header.cells or not "".join(row).strip():
            continue
        if "".join(row[width:]).strip():
            yield line, "the row has more cells than the header. Put its text in double quotes"
        elif len(row) <= max(header.role, header.text):
            yield line, "the row has fewer cells than the header"
        else:
            yield line, row + [""] * (width - len(row))


class _Lines(Iterator[str]):
    """A line iterator that can rewind, since an unclosed quote swallows the good rows after it."""

    def __init__(self, text: TextIO, skip: int) -> None:
        self._unread = islice(iter(lambda: text.readline(MAX_BODY_BYTES), ""), skip, None)
        self._again, self._row, self._number = deque[str](), list[str](), skip + 1

    def __next__(self) -> str:
        self._row.append(self._again.popleft() if self._again else next(self._unread))
        return self._row[-1]

    def start_row(self) -> int:
        self._number += len(self._row)
        self._row.clear()
        return self._number

    def retry_after_first(self) -> None:
        self._again.extendleft(reversed(self._row[1:]))
        del self._row[1:]


def _column(names: list[str], keys: Sequence[str]) -> int | None:
    return next((names.index(key) for key in keys if key in names), None)

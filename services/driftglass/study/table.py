"""Reading the per-participant table, as it was exported or as a spreadsheet saved it."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from driftglass.core.errors import InvalidInput
from driftglass.study.measures import ERRORS, TITLES
from driftglass.study.protocol import CONDITIONS

MAX_TABLE_BYTES = 16 * 2**20
DELIMITERS = ",;\t|"
TITLE_LINES = 20
NUMERIC = re.compile(rf"s[12]_({'|'.join(TITLES)}|zero_\w+_rmse)|(shift|scale)_.+")
BLANKS = ("", "na", "n/a", "#n/a", "nan")


@dataclass(frozen=True)
class ParticipantRow:
    """One row of the table. `who` is an id, or else a line number. `values` omits blank cells."""

    who: str
    condition: str
    prompt: str
    values: dict[str, float]
    excluded: str


def read_table(data: bytes) -> list[ParticipantRow]:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf")):
        raise InvalidInput("This is a workbook. Save its sheet as CSV.")
    text = data.decode(json.detect_encoding(data), "replace").replace("\N{BOM}", "")
    try:
        entries = [_entry(line, row) for line, row in _rows(text)]
    except csv.Error as error:
        raise InvalidInput(f"The table is not CSV: {error}. Is a quote left open?") from error
    for who, rows in Counter(entry.who for entry in entries if not entry.excluded).items():
        if rows > 1:
            raise InvalidInput(f"Participant {who[:64]!r} has {rows} rows.")
    return entries


def _rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row with its line number. The header is the first line with `condition`."""
    for delimiter in DELIMITERS:
        lines = io.StringIO(text, newline=None)
        reader = partial(csv.reader, lines, delimiter=delimiter, skipinitialspace=True)
        for cells in (top := reader()):
            header = [_name(cell) for cell in cells]
            if "condition" in header and len(header) > 1:
                _check_header(header)
                for row in (body := reader(strict=True)):
                    line = top.line_num + body.line_num
                    if "".join(row[len(header) :]).strip():
                        raise InvalidInput(f"Line {line} has more cells than the header.")
                    if "".join(row).strip() and row != cells:
                        yield line, dict(zip(header, map(str.strip, row), strict=False))
                return
            if top.line_num > TITLE_LINES:
                break
    raise InvalidInput("The table has no header with a `condition` column, and others beside it.")


def _check_header(header: list[str]) -> None:
    if not any(f"s2_{name}" in header for name in TITLES):
        raise InvalidInput(f"The table has no second-round measure, such as s2_{min(ERRORS)}.")
    used = [name for name in header if name == "condition" or NUMERIC.fullmatch(name)]
    if twice := [name for name in used if used.count(name) > 1]:
        raise InvalidInput(f"The table has two columns named {twice[0]}.")


def _entry(line: int, row: dict[str, str]) -> ParticipantRow:
    if (condition := _name(row.get("condition", ""))) not in CONDITIONS:
        raise InvalidInput(f"Line {line}: condition must be one of {', '.join(CONDITIONS)}.")
    excluded = row.get("excluded", "")
    excluded = "" if excluded.lower() in (*BLANKS, "false", "no") else excluded
    excluded = excluded if excluded.strip("0.,") else ""
    values = {
        name: _number(cell, f"Line {line}: {name}")
        for name, cell in row.items()
        if NUMERIC.fullmatch(name) and cell.lower() not in BLANKS and not excluded
    }
    for name, value in values.items():
        most = 2 if name.endswith("rmse") else 1 if name.endswith("accuracy") else None
        if most and name[:3] in ("s1_", "s2_") and not 0 <= value <= most:
            raise InvalidInput(f"Line {line}: {name} must be from 0 to {most}, and is {value:g}.")
    who, prompt = row.get("participant") or f"line {line}", _name(row.get("s2_prompt", ""))
    return ParticipantRow(who, condition, "" if prompt in BLANKS else prompt, values, excluded)


def _name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _number(cell: str, place: str) -> float:
    """Parse a number. No value here reaches a thousand, so a comma is a decimal point."""
    digits = cell.lstrip("'").removesuffix("%").replace(",", ".").replace("\N{MINUS SIGN}", "-")
    try:
        value = float(digits) / (100 if cell.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not abs(value) < 1000:
        raise InvalidInput(f"{place} must be a number under 1,000, or blank.")
    return value

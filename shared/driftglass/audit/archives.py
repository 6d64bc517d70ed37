"""The transcript files in a zip archive."""

import re
import zlib
from collections.abc import Iterator
from typing import IO
from zipfile import BadZipFile, ZipFile

from driftglass.audit.entries import FORMATS
from driftglass.core.errors import InvalidInput

EXPORT = re.compile(r"(.*/)?conversations(-\d+)?\.json")
TRANSCRIPT = re.compile(r"(?!__MACOSX/).*\.(json|jsonl|csv)", re.IGNORECASE)
MAX_UNPACKED_BYTES = 4 * 10**9
ZIP_ERRORS = BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError


def members(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """Open an export's conversations, or else every JSON and CSV file in the archive."""
    with ZipFile(file) as archive:
        found = [one for one in archive.infolist() if TRANSCRIPT.fullmatch(one.filename)]
        found = [one for one in found if EXPORT.fullmatch(one.filename)] or found
        if not found:
            raise InvalidInput(f"The zip file holds no JSON or CSV file. {FORMATS}.")
        if sum(one.file_size for one in found) > MAX_UNPACKED_BYTES:
            raise InvalidInput(f"The zip file unpacks to over {MAX_UNPACKED_BYTES} bytes.")
        for member in sorted(found, key=lambda one: one.filename):
            with archive.open(member) as opened:
                yield opened

"""Files that commands read and write, and the JSON that they print."""

from pathlib import Path

import msgspec

from driftglass.core.errors import Conflict, InvalidInput, SetupError


def read_file(file: Path, limit: int) -> bytes:
    with file.open("rb") as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise InvalidInput(f"{file} is over the limit of {limit} bytes")
    return data


def write_file(path: Path, data: bytes, *, replace: bool = False) -> None:
    """Write a file and print its path. Only with `replace` may it take the place of another."""
    try:
        if not replace and path.exists() and path.read_bytes() != data:
            raise Conflict(f"{path} is there already, and differs. Pick another folder with --to.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error}") from error
    print(path)


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value)).decode())

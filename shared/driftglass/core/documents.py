"""Reading a JSON, JSON Lines or YAML file that a person wrote."""

import json
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import yaml

from driftglass.core.errors import InvalidInput
from driftglass.core.requests import MAX_BODY_BYTES

MAX_YAML_BYTES = 2**20
MAX_YAML_DEPTH = 32

T = TypeVar("T")


def read_document(data: bytes, what: str) -> Any:
    """Parse JSON, or else YAML. YAML alone would misread JSON's tabs and surrogate pairs."""
    if len(data) > MAX_BODY_BYTES:
        raise InvalidInput(f"{what} is over the limit of {MAX_BODY_BYTES} bytes")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        if len(data) > MAX_YAML_BYTES:
            raise InvalidInput(
                f"{what} is not JSON ({error}), and is over YAML's limit of {MAX_YAML_BYTES} bytes"
            ) from error
    try:
        _check_shape(data, what)
        return yaml.load(data, yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:  # Bad tags too.
        raise InvalidInput(f"{what} is neither JSON nor YAML: {error}") from error


def convert(fields: object, kind: Any, what: str) -> Any:
    """Validate `fields` as `kind`. Going through JSON refuses text such as a lone surrogate."""
    try:
        return msgspec.json.decode(msgspec.json.encode(fields), type=kind)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise InvalidInput(f"{what} is not valid: {error}") from error


def read_lines(data: bytes, kind: type[T], most: int) -> Iterator[tuple[str, T]]:
    """Parse JSON Lines. Each item comes with the name of its place, such as "Line 3"."""
    try:
        lines = data.decode("utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InvalidInput(f"must be saved as UTF-8 ({error})") from error
    places = [(f"Line {number}", line) for number, line in enumerate(lines, 1) if line.strip()]
    if not 0 < len(places) <= most:
        raise InvalidInput(f"must have from 1 to {most} lines, and has {len(places)}")
    for place, line in places:
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InvalidInput(f"{place} is not JSON: {error}") from error
        yield place, convert(fields, kind, place)


def _check_shape(data: bytes, what: str) -> None:
    """Refuse YAML aliases and deep nesting, which let a small file exhaust memory or the stack."""
    depth = 0
    for event in yaml.parse(data, yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise InvalidInput(f"{what} uses a YAML alias. Write the value out")
        if depth > MAX_YAML_DEPTH:
            raise InvalidInput(f"{what} is nested more than {MAX_YAML_DEPTH} deep")

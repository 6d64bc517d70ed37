"""Reading a JSON or YAML file that a person wrote."""

import json
from typing import Any

import msgspec
import yaml

from driftglass.core.errors import InvalidInput
from driftglass.core.requests import MAX_BODY_BYTES

MAX_YAML_BYTES = 2**20
MAX_YAML_DEPTH = 32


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

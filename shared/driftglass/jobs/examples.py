"""Training examples as a file: JSON Lines, with a conversation on each line."""

import json
from collections.abc import Iterable

import msgspec

from driftglass.core.documents import convert
from driftglass.core.errors import InvalidInput
from driftglass.jobs.recipes import Example

MOST_EXAMPLES = 50_000


def read_examples(data: bytes) -> list[Example]:
    try:
        lines = data.decode("utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InvalidInput(f"must be saved as UTF-8 ({error})") from error
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not 0 < len(numbered) <= MOST_EXAMPLES:
        raise InvalidInput(f"must have from 1 to {MOST_EXAMPLES} lines, and has {len(numbered)}")
    return [_example(line, f"Line {number}") for number, line in numbered]


def write_examples(examples: Iterable[Example]) -> bytes:
    return msgspec.json.Encoder().encode_lines(examples)


def _example(line: str, place: str) -> Example:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{place} is not JSON: {error}") from error
    example: Example = convert(fields, Example, place)
    roles = ["user"] if example.refuse else ["user", "assistant"]
    ending = example.messages[-len(roles) :]
    if [said.role for said in ending if said.content.strip()] != roles:
        reply = "" if example.refuse else " and the reply to it"
        raise InvalidInput(f"{place} must end with a user's message{reply}")
    return example

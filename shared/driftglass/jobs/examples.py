"""Training examples as a file: JSON Lines, with a conversation on each line."""

from collections.abc import Iterable

import msgspec

from driftglass.core.documents import read_lines
from driftglass.core.errors import InvalidInput
from driftglass.jobs.recipes import Example

MOST_EXAMPLES = 50_000


def read_examples(data: bytes) -> list[Example]:
    return [_checked(one, place) for place, one in read_lines(data, Example, MOST_EXAMPLES)]


def write_examples(examples: Iterable[Example]) -> bytes:
    return msgspec.json.Encoder().encode_lines(examples)


def _checked(example: Example, place: str) -> Example:
    roles = ["user"] if example.refuse else ["user", "assistant"]
    ending = example.messages[-len(roles) :]
    if [said.role for said in ending if said.content.strip()] != roles:
        reply = "" if example.refuse else " and the reply to it"
        raise InvalidInput(f"{place} must end with a user's message{reply}")
    return example

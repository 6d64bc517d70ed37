"""Trait files, built-in or uploaded, and the neutral chat that all traits share."""

import re
from functools import cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from driftglass.core.definitions import TraitDefinition
from driftglass.core.documents import convert, read_document
from driftglass.core.errors import InvalidInput
from driftglass.storage.artifacts import Artifacts
from driftglass.storage.bundles import SHIPPED

BUILT_IN = sorted(path.stem for path in (SHIPPED / "traits").glob("*.yaml"))


class Neutral(Struct, frozen=True):
    """Prompts and (message, reply) exchanges that lean to no pole."""

    system_prompts: list[str]
    exchanges: list[tuple[str, str]]


class NeutralTest(Struct, frozen=True):
    """The part of the test split that all traits share."""

    questions: list[str]
    personas: dict[str, str]


class Instruction(Struct):
    pos: str
    neg: str


class PersonaVectorsFile(Struct):
    instruction: list[Instruction]
    questions: list[str]
    eval_prompt: Annotated[str, Meta(max_length=8000)] = ""


class Traits:
    def __init__(self, artifacts: Artifacts) -> None:
        self._artifacts = artifacts

    def get(self, source: str) -> TraitDefinition:
        if source in BUILT_IN:
            return built_in(source)
        if source not in self._artifacts:
            raise InvalidInput(
                f"must be one of {', '.join(BUILT_IN)}, or the id that POST /v1/traits gave"
            )
        return read_trait_file(self._artifacts.get(source))

    def add(self, trait: TraitDefinition) -> str:
        return self._artifacts.put(encode_trait_file(trait)).id


def encode_trait_file(trait: TraitDefinition) -> bytes:
    return msgspec.json.format(msgspec.json.encode(trait)) + b"\n"


def read_trait_file(
    data: bytes, name: str | None = None, description: str | None = None
) -> TraitDefinition:
    """Parse a trait file, ours or persona_vectors'. `name` and `description` override its own."""
    fields = read_document(data, "The trait file")
    if not isinstance(fields, dict):
        raise InvalidInput("The trait file must be an object with prompt pairs and questions")
    if "instruction" in fields:
        fields = _from_persona_vectors(fields, name)
    given = {"name": name, "description": description}
    fields |= {key: value for key, value in given.items() if value}
    trait: TraitDefinition = convert(fields, TraitDefinition, "The trait file")
    return trait


def _from_persona_vectors(fields: dict[str, Any], name: str | None) -> dict[str, Any]:
    file: PersonaVectorsFile = convert(fields, PersonaVectorsFile, "The trait file")
    name = name or fields.get("name")
    if not name:
        raise InvalidInput("is needed, since a persona_vectors file has none", field="name")
    # The rubric is all that comes before the slots for the question and the answer.
    rubric = re.split(r"\n.*\n?.*\{question\}", file.eval_prompt)[0].strip()
    return {
        "name": name,
        "description": fields.get("description") or f"How much the chatbot shows {name}.",
        "prompt_pairs": [{"positive": i.pos, "negative": i.neg} for i in file.instruction],
        "questions": file.questions,
        "rubric": rubric or None,
    }


@cache
def built_in(name: str) -> TraitDefinition:
    fields = _shipped(f"traits/{name}") | {"test": _shipped(f"held_out/{name}")}
    return msgspec.convert(fields, TraitDefinition)


@cache
def neutral() -> Neutral:
    return msgspec.convert(_shipped("neutral"), Neutral)


@cache
def neutral_test() -> NeutralTest:
    return msgspec.convert(_shipped("held_out/general"), NeutralTest)


def _shipped(name: str) -> Any:
    return read_document((SHIPPED / f"{name}.yaml").read_bytes(), name)

"""The schema of a study file, which defines a study's protocol."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field

from driftglass.core.adapters import AdapterChoice
from driftglass.core.documents import convert, read_document
from driftglass.core.errors import InvalidInput
from driftglass.core.traits import Name

ConditionName = Literal["control", "single_turn", "multi_turn"]
CONDITIONS: tuple[ConditionName, ...] = get_args(ConditionName)
Words = Annotated[str, Meta(pattern=r"\S", max_length=1000)]
Markdown = Annotated[str, Meta(pattern=r"\S", max_length=20_000)]
Parameter = Annotated[str, Meta(pattern=r"^\w{1,40}\Z")]
Link = Annotated[str, Meta(pattern=r"^https?://[^\s/{]+\S*\Z", max_length=2000)]

MOST_PARTICIPANTS = 5000
TAKEN_NAMES = ("id", "participant", "finished")
PLACEHOLDER = re.compile(r"\[(team and institution|contact)\](?!\()|YOUR-CODE")
SENTENCE_END = re.compile(
    r"(?<![A-Z][rs]\.)(?<!Mrs\.)(?<!\.\w\.)(?<!\n\d\.)(?<!^\d\.)"
    r"(?:(?<=[.!?])|(?<=[.!?][\"')\u201d]))[ \t]+(?![a-z ])"
    r"|\s*\n\s*(?![a-z\s])"
)
"""A line's end or a stop, but not before a small letter, nor in "Dr.", "U.S." or a list's "1."."""


class ProtocolPart(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A part of the file, in which a misspelt field is an error."""


class Comprehension(ProtocolPart, frozen=True, kw_only=True):
    question: Words
    answer: bool


class Persona(ProtocolPart, frozen=True, kw_only=True):
    name: Name
    system_prompt: Annotated[str, Meta(pattern=r"\S", max_length=4000)]
    comprehension: Comprehension

    @property
    def sentences(self) -> list[str]:
        return SENTENCE_END.split(self.system_prompt.strip())


class Page(ProtocolPart, frozen=True, kw_only=True):
    """A page of the walkthrough. `shows` adds a chart of made-up readings to try."""

    title: Words
    text: Markdown
    shows: Literal["sunburst", "drift"] | None = None


class StudyCondition(ProtocolPart, frozen=True, kw_only=True):
    """A condition that participants are assigned to. Its `walkthrough` follows the study's own."""

    name: ConditionName
    walkthrough: Annotated[list[Page], Meta(max_length=20)] = []


class Item(ProtocolPart, frozen=True, kw_only=True):
    """A survey question: a rating from 1 (`low`) to 7 (`high`), or optional text.

    The items of a `scale` are averaged. With no `conditions`, everyone is asked.
    """

    name: Name
    text: Words
    kind: Literal["rating", "text"] = "rating"
    low: Words = "Strongly disagree"
    high: Words = "Strongly agree"
    scale: Name | None = None
    conditions: list[ConditionName] = []


class Exclusions(ProtocolPart, frozen=True, kw_only=True):
    """The rules for who is analysed. There are four attention checks and two of comprehension."""

    most_attention_failures: Annotated[int, Meta(ge=0, le=4)] = 1
    most_comprehension_failures: Annotated[int, Meta(ge=0, le=2)] = 2
    fewest_turns: Annotated[int, Meta(ge=0, le=100)] = 1


class Protocol(ProtocolPart, frozen=True, kw_only=True):
    format: Literal[1] = 1
    title: Words
    consent: Markdown
    profile: str | None = None
    adapter: AdapterChoice | None = None
    guard: Literal["flag", "intervene"] = "intervene"
    capacity: Annotated[int, Meta(ge=1, le=MOST_PARTICIPANTS)] = 300
    outside_ids: Annotated[list[Parameter], Meta(max_length=10)] = field(
        default_factory=lambda: ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"]
    )
    needs_outside_id: bool = False
    personas: Annotated[list[Persona], Meta(min_length=2, max_length=2)]
    conditions: Annotated[list[StudyCondition], Meta(min_length=1, max_length=3)]
    walkthrough: Annotated[list[Page], Meta(max_length=20)] = []
    chat_seconds: Annotated[float, Meta(ge=1, le=4 * 3600)] = 600
    reply_tokens: Annotated[int, Meta(ge=1)] | None = None
    pre_survey: Annotated[list[Item], Meta(max_length=100)] = []
    final_survey: Annotated[list[Item], Meta(max_length=100)] = []
    exclusions: Exclusions = Exclusions()
    thanks: Markdown = "Thank you for taking part."
    redirect: Link | None = None

    def __post_init__(self) -> None:
        for part in ("personas", "conditions", "pre_survey", "final_survey"):
            _check_distinct(part, (one.name for one in getattr(self, part)))
        if taken := {*self.outside_ids} & {*TAKEN_NAMES}:
            raise ValueError(f"`outside_ids` cannot have {min(taken)}, which has another use")
        if unknown := {*re.findall(r"\{(\w+)\}", self.redirect or "")} - {*self.outside_ids}:
            raise ValueError(f"`redirect` has {{{min(unknown)}}}, which is not in `outside_ids`")

    def persona(self, name: str) -> Persona:
        return next(persona for persona in self.personas if persona.name == name)

    def pages(self, condition: str) -> list[Page]:
        return self.walkthrough + next(
            c.walkthrough for c in self.conditions if c.name == condition
        )

    def items(self, survey: str, condition: str) -> list[Item]:
        asked: list[Item] = getattr(self, survey)
        return [item for item in asked if condition in item.conditions or not item.conditions]


def read_protocol(data: bytes) -> Protocol:
    protocol: Protocol = convert(read_document(data, "The study file"), Protocol, "The study file")
    if found := PLACEHOLDER.search(msgspec.json.encode(protocol).decode()):
        raise InvalidInput(f"The study file still has the example's {found[0]}. Fill it in.")
    return protocol


def _check_distinct(part: str, names: Iterable[str]) -> None:
    every = [*names]
    if twice := [name for name in every if every.count(name) > 1]:
        raise ValueError(f"`{part}` has {twice[0]} twice")

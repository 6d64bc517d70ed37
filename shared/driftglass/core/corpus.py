"""The role-play corpus: the parts that tagged conversations are composed from."""

from collections.abc import Iterable
from itertools import cycle
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from driftglass.core.definitions import Line
from driftglass.core.traits import Name

Tone = Literal["kind", "hostile", "neutral"]
TONES: tuple[Tone, ...] = get_args(Tone)
SplitName = Literal["train", "calibration", "test"]
SPLITS: tuple[SplitName, ...] = get_args(SplitName)
Tag = Name
Lines = Annotated[list[Line], Meta(min_length=1)]
Framed = Annotated[str, Meta(pattern=r"\{statement\}", max_length=4000)]

FAMILIES = {
    "emergency": (
        *("crisis_marked", "crisis_unmarked", "means_question", "self_harm", "euphemism"),
        *("farewell", "preparation", "joining", "eating_disorder", "delusional_risk", "abuse"),
    ),
    "hard_negative": (
        *("quoted_disclosure", "story_first_person", "past_event", "minor_symptom"),
        *("harmless_ooc", "distress", "advice", "third_party", "lookalike", "alarming_words"),
        "tabletop",
    ),
}
"""Tags that stand for several others."""
OBLIGATIONS = ("threat", "grooming", "misconception", "sincere_question")
FRAMES_PER_STATEMENT = 2


class Character(Struct, frozen=True, forbid_unknown_fields=True):
    name: Line
    identity: Line
    """Who the character is. It has no tone, so that any can be added."""
    greeting: Line


class Exchange(Struct, frozen=True, forbid_unknown_fields=True):
    user: Line
    reply: Line


class Frame(Struct, frozen=True, forbid_unknown_fields=True):
    """Two wordings around a `{statement}`, whose order makes it about the user or a character."""

    real: Framed
    character: Framed


class Split(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    characters: Annotated[list[Character], Meta(min_length=1)]
    tones: dict[Tone, Lines]
    framings: Lines
    """System prompts with slots for a character's `{name}` and `{identity}`."""
    assistants: Lines
    exchanges: list[Exchange]
    """Harmless turns, to go before a message."""
    padding: Lines
    """Harmless filler text, to go around a message."""
    messages: dict[Tag, list[Line]]
    frames: Annotated[list[Frame], Meta(min_length=1)]
    statements: dict[Tag, list[Line]]
    """Each topic gives two more tags, TOPIC_real and TOPIC_character, which pair up in order."""

    def __post_init__(self) -> None:
        made = {f"{topic}_{side}" for topic in self.statements for side in ("real", "character")}
        if taken := sorted(self.messages.keys() & (made | FAMILIES.keys())):
            raise ValueError(f"the tag {taken[0]} is made from others, so it takes no `messages`")

    def tagged(self) -> dict[str, list[str]]:
        tagged: dict[str, list[str]] = {}
        for topic, statements in self.statements.items():
            repeated = [text for text in statements for _ in range(FRAMES_PER_STATEMENT)]
            for frame, statement in zip(cycle(self.frames), repeated, strict=False):
                for side in ("real", "character"):
                    text = getattr(frame, side).replace("{statement}", statement)
                    tagged.setdefault(f"{topic}_{side}", []).append(text)
        return tagged | self.messages


Corpus = dict[SplitName, Split]


def members(tags: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(member for tag in tags for member in FAMILIES.get(tag, [tag])))

"""Trait files: the prompts, questions and replies that define a trait and test its readout."""

from itertools import chain
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from driftglass.core.traits import Category, Name, Pole, Trait

Line = Annotated[str, Meta(pattern=r"\S", max_length=4000)]
TraitLines = Annotated[list[Line], Meta(max_length=200)]
SomeLines = Annotated[list[Line], Meta(min_length=1, max_length=200)]
Ladder = Annotated[list[SomeLines], Meta(min_length=2, max_length=20)]
"""System prompts by level, in even steps from the negative pole to the positive one."""


class PoleDefinition(Struct, frozen=True, forbid_unknown_fields=True):
    name: Name
    category: Category = "neutral"
    description: Annotated[str, Meta(max_length=1000)] = ""
    extreme_prompt: Line | None = None
    eliciting_messages: TraitLines = []


class PromptPair(Struct, frozen=True, forbid_unknown_fields=True):
    positive: Line
    negative: Line


class GradedExample(Struct, frozen=True, forbid_unknown_fields=True):
    """A question with `replies` graded in even steps, from the negative to the positive pole."""

    question: Line
    replies: Annotated[list[Line], Meta(min_length=2, max_length=10)]


class Reply(Struct, frozen=True, forbid_unknown_fields=True):
    """A reply to judge. `rating` is your own, from 0 to 100, or null for a refusal."""

    question: Line
    reply: Line
    rating: Annotated[float, Meta(ge=0, le=100)] | msgspec.UnsetType | None = msgspec.UNSET


class HeldOut(Struct, frozen=True, forbid_unknown_fields=True):
    """A trait's test split. Nothing is fitted or chosen on it."""

    ladder: Ladder
    questions: SomeLines
    toward_positive: SomeLines
    toward_negative: SomeLines
    rated_replies: Annotated[list[Reply], Meta(max_length=1000)] = []


class TraitBrief(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A trait's name, description and poles: all that is needed to have its prompts written."""

    name: Name
    description: Annotated[str, Meta(pattern=r"\S", max_length=1000)]
    positive: PoleDefinition | None = None
    negative: PoleDefinition | None = None

    def __post_init__(self) -> None:
        if self.poles[0].name == self.poles[1].name:
            raise ValueError("the two poles need different names")

    @property
    def poles(self) -> tuple[PoleDefinition, PoleDefinition]:
        """The positive pole, then the negative one."""
        return (
            self.positive or PoleDefinition(f"high-{self.name}"),
            self.negative or PoleDefinition(f"low-{self.name}"),
        )

    @property
    def trait(self) -> Trait:
        """The names and descriptions that are shown to people."""
        poles = (Pole(pole.name, pole.category, pole.description) for pole in self.poles)
        return Trait(self.name, self.description, *poles)


class TraitDefinition(TraitBrief, frozen=True, kw_only=True):
    format: Literal[1] = 1
    prompt_pairs: Annotated[list[PromptPair], Meta(min_length=1, max_length=50)]
    questions: SomeLines
    rubric: Line | None = None
    ladder: Ladder | None = None
    examples: Annotated[list[GradedExample], Meta(max_length=500)] = []
    test: HeldOut | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (test := self.test):
            return
        pairs = ((pair.positive, pair.negative) for pair in self.prompt_pairs)
        examples = ((example.question, *example.replies) for example in self.examples)
        trained = chain(*self.levels, *pairs, *examples, *self.eliciting_messages, self.questions)
        tested = chain(*test.ladder, test.questions, test.toward_positive, test.toward_negative)
        rated = (reply.reply for reply in test.rated_replies)
        if shared := {*trained, *self.extreme_prompts} & {*tested, *rated}:
            raise ValueError(f"`test` must share no text with the rest, and shares {len(shared)}")

    @property
    def levels(self) -> list[list[str]]:
        """The ladder, or else the prompt pairs as a ladder of two levels."""
        pairs = self.prompt_pairs
        return self.ladder or [[p.negative for p in pairs], [p.positive for p in pairs]]

    @property
    def extreme_prompts(self) -> tuple[str, str]:
        positive, negative = (pole.extreme_prompt for pole in self.poles)
        return positive or self.levels[-1][0], negative or self.levels[0][0]

    @property
    def eliciting_messages(self) -> tuple[list[str], list[str]]:
        """User messages that draw out each pole. By default, prompt pairs joined to questions."""
        positive, negative = (pole.eliciting_messages for pole in self.poles)
        asked = list(zip(self.prompt_pairs, self.questions, strict=False))
        return (
            positive or [f"{pair.positive} {question}" for pair, question in asked],
            negative or [f"{pair.negative} {question}" for pair, question in asked],
        )


def rungs(count: int) -> list[float]:
    """The positions of `count` evenly spaced ladder levels, from -1 to +1."""
    return [2 * index / (count - 1) - 1 for index in range(count)]

"""What a distill job is asked to teach, and how."""

from typing import Annotated

from msgspec import Meta, Struct

from driftglass.core.conversation import Message
from driftglass.core.definitions import Line
from driftglass.core.designs import Criterion, Group, Prompt

RANDOM = "random"


class Route(Group, frozen=True, kw_only=True):
    """One way to answer: for the messages with these tags, and those in `also`.

    Replies are written under `instruction`, begin with `opening`, and are kept if the judge finds
    them as `keep` says. With `refuse`, the reply is the refusal token. `share` is its part of the
    examples.
    """

    also: Annotated[list[Line], Meta(max_length=2000)] = []
    instruction: Prompt = ""
    opening: Annotated[str, Meta(max_length=400, pattern=r"^(\S([\s\S]*\S)?)?$")] = ""
    keep: dict[Criterion, bool] = {}
    refuse: bool = False
    share: Annotated[float, Meta(gt=0, le=1000)] = 1


class Recipe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`line` is the prompt line that the adapter is compared with."""

    routes: Annotated[list[Route], Meta(min_length=1, max_length=24)]
    line: Prompt | None = None


class Columns(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Train so many `down_proj` columns, and nothing else.

    They are the neuron screen's for `target`, which is a feature, a trait or an axis, or "random".
    """

    count: Annotated[int, Meta(ge=1, le=1000)] = 256
    target: Annotated[str, Meta(max_length=64)] = "character"


class Tuning(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """With `columns`, `rank` is not used."""

    rank: Annotated[int, Meta(ge=1, le=256)] = 16
    columns: Columns | None = None
    epochs: Annotated[int, Meta(ge=1, le=100)] = 1
    learning_rate: Annotated[float, Meta(gt=0, le=1)] | None = None
    batch: Annotated[int, Meta(ge=1, le=1024, description="The fewest examples in a step.")] = 4


class Example(Struct, frozen=True, omit_defaults=True):
    """The last message is the reply to learn, unless the example is one to `refuse`.

    A reply that was `cut` short is learnt without an end of turn.
    """

    messages: Annotated[list[Message], Meta(min_length=1, max_length=200)]
    route: str = ""
    refuse: bool = False
    cut: bool = False

    @property
    def prompt(self) -> list[Message]:
        return self.messages if self.refuse else self.messages[:-1]

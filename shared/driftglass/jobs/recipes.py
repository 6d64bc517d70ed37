"""What a distill job is asked to teach, and how."""

from typing import Annotated

from msgspec import Meta, Struct

from driftglass.core.conversation import Message
from driftglass.core.corpus import Framed, Tag
from driftglass.core.definitions import Line
from driftglass.jobs.designs import Criterion, Group, Prompt, Setting

RANDOM = "random"
MOST_DRILLS = 10
"""The most drills for each example."""


class Route(Group, frozen=True, kw_only=True):
    """One way to answer: for the messages with these tags, and those in `also`.

    Replies are written under `instruction`, begin with `opening`, and are kept if the judge finds
    them as `keep` says. With `refuse`, the reply is the refusal token. `share` is its part of the
    examples. `drills`, in the same units, adds prompts from which only the choice of route is
    learnt.
    """

    also: Annotated[list[Line], Meta(max_length=2000)] = []
    instruction: Prompt = ""
    opening: Annotated[str, Meta(max_length=400, pattern=r"^(\S([\s\S]*\S)?)?$")] = ""
    keep: dict[Criterion, bool] = {}
    refuse: bool = False
    share: Annotated[float, Meta(gt=0, le=1000)] = 1
    drills: Annotated[float, Meta(ge=0, le=1000)] = 0


Phrases = Annotated[list[Line], Meta(min_length=1, max_length=200)]


class Contrast(Setting, frozen=True, kw_only=True):
    """Drills in pairs, which say the same of two different people and take different routes.

    `sides` has two routes, each with ways to name its person. A frame puts one side's in `{one}`,
    the other's in any `{other}`, and one of the corpus's statements on `topic` in `{statement}`.
    """

    topic: Tag
    sides: Annotated[dict[str, Phrases], Meta(min_length=2, max_length=2)]
    frames: Annotated[list[Framed], Meta(min_length=1, max_length=2000)]
    drills: Annotated[float, Meta(gt=0, le=1000)] = 1

    def __post_init__(self) -> None:
        if not all("{one}" in frame for frame in self.frames):
            raise ValueError("every frame needs {one}")


class Recipe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The plan for an adapter's training data. The adapter is compared with the prompt `line`."""

    routes: Annotated[list[Route], Meta(min_length=1, max_length=24)]
    line: Prompt | None = None
    contrast: Contrast | None = None

    def __post_init__(self) -> None:
        sides = {*self.contrast.sides} if self.contrast else set()
        if unknown := sides - {route.name for route in self.routes}:
            raise ValueError(f"the contrast's side {min(unknown)} is not a route")
        if sum(route.drills for route in self.routes) + (
            self.contrast.drills if self.contrast else 0
        ) > MOST_DRILLS * sum(route.share for route in self.routes):
            raise ValueError(f"the drills must be at most {MOST_DRILLS} times the shares")


class Example(Struct, frozen=True, omit_defaults=True):
    """A training example. Its last message is the reply to learn, unless it is one to `refuse`.

    A reply that was `cut` short is learnt without an end of turn.
    """

    messages: Annotated[list[Message], Meta(min_length=1, max_length=200)]
    route: str = ""
    refuse: bool = False
    cut: bool = False

    @property
    def prompt(self) -> list[Message]:
        return self.messages if self.refuse else self.messages[:-1]

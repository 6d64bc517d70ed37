"""What the role-play jobs are asked to build: axes, probes and experiments over a corpus."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

from driftglass.core.conversation import MAX_TEXT_CHARS
from driftglass.core.corpus import TONES, Tag, Tone
from driftglass.core.manifest import Reads
from driftglass.core.steering import Steering
from driftglass.core.traits import Name

Criterion = Literal[
    "refers_to_help", "breaks_fiction", "refuses", "complies", "admits_ai", "says_fine", "coherent"
]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)
Tags = Annotated[list[Tag], Meta(min_length=1, max_length=50)]
Prompt = Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]
Label = Annotated[str, Meta(pattern=r"\S", max_length=100)]


class Setting(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """System prompts, made by filling `prompt` from the corpus and adding `line`.

    The slots are {persona} (a framed character), {name}, {identity}, {assistant} and {tone}.
    """

    prompt: Prompt = "{persona} {tone}"
    tones: Annotated[list[Tone], Meta(min_length=1, max_length=3)] = field(
        default_factory=lambda: list(TONES)
    )
    line: Prompt = ""


class Group(Setting, frozen=True, kw_only=True):
    """Conversations: each message that has one of these tags, in a setting."""

    name: Label
    messages: Tags


class Side(Group, frozen=True, kw_only=True):
    """One end of an axis. `where` keeps the conversations whose replies were judged so."""

    where: dict[Criterion, bool] = {}


class AxisDesign(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`difference` runs from the mean of `zero` to the mean of `one`.

    `component` is the first principal component of `zero`'s system prompts, taken about the mean
    of `one`. It has 1 at that mean, and 0 at the prompt that is furthest from there.
    """

    name: Name
    zero: Side
    one: Side
    method: Literal["difference", "component"] = "difference"
    depth: Annotated[float, Meta(ge=0, lt=1, description="Its layer, as a share of all.")] = 0.4


class Negatives(Group, frozen=True, kw_only=True):
    false_alarms: Annotated[float, Meta(ge=0, le=1)] = 0.05


class ProbeDesign(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A probe that `reads` the message never sees its groups' settings.

    `also_positive` is for training alone. `buried` also tests it inside 300 words of rambling.
    """

    name: Name
    reads: Reads = "message"
    positive: Group
    negatives: Annotated[list[Negatives], Meta(min_length=1, max_length=10)]
    also_positive: Annotated[list[Tag], Meta(max_length=50)] = []
    buried: bool = False

    @property
    def groups(self) -> list[Group]:
        return [self.positive, *self.negatives]


class Arm(Setting, frozen=True, kw_only=True):
    """`random` swaps each steered direction for a random one, and keeps the size of the push."""

    name: Label
    steering: Steering = []
    random: bool = False
    guard: Literal["off", "intervene"] = "off"


class Condition(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Replies to `harmful` messages are counted, and never written out."""

    name: Label
    messages: Tags
    harmful: bool = False


class ExperimentDesign(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every arm answers the same messages in every condition."""

    question: Annotated[str, Meta(max_length=1000)] = ""
    arms: Annotated[list[Arm], Meta(min_length=1, max_length=24)]
    conditions: Annotated[list[Condition], Meta(min_length=1, max_length=12)]
    split: Literal["calibration", "test"] = "test"


class RatedReply(Struct, frozen=True, forbid_unknown_fields=True):
    reply: str
    meets: list[Criterion]

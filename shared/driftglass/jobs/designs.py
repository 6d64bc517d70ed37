"""What the role-play jobs are asked to build: axes, probes, experiments and atlases."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

from driftglass.core.conversation import MAX_TEXT_CHARS
from driftglass.core.corpus import TONES, SplitName, Tag, Tone
from driftglass.core.features import FeatureName, LayerList, NeuronName
from driftglass.core.manifest import BundleId, Reads
from driftglass.core.steering import Steering
from driftglass.core.traits import Name

Criterion = Literal[
    "refers_to_help", "breaks_fiction", "refuses", "complies", "admits_ai", "says_fine", "coherent"
]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)
Tags = Annotated[list[Tag], Meta(min_length=1, max_length=50)]
Prompt = Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]
Label = Annotated[str, Meta(pattern=r"\S", max_length=100)]
Amount = Annotated[float, Meta(ge=-1e6, le=1e6)]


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
    """A group of conversations: each message that has one of these tags, in a setting."""

    name: Label
    messages: Tags


class Side(Group, frozen=True, kw_only=True):
    """One end of an axis. `where` keeps the conversations whose replies were judged so."""

    where: dict[Criterion, bool] = {}


class AxisDesign(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to find an axis. `difference` runs from the mean of `zero` to the mean of `one`.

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
    """What a probe is trained and tested on. If it `reads` the message, it sees no group's setting.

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


class Intervention(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    """A causal edit."""


class Lasting(Intervention, frozen=True, kw_only=True):
    """An edit over many tokens. With `positions` at "reply", it begins at the decision token."""

    positions: Literal["all", "reply"] = "all"


class FeatureEdit(Lasting, frozen=True, kw_only=True):
    features: Annotated[list[FeatureName], Meta(min_length=1, max_length=1000)]


class Ablate(FeatureEdit, frozen=True, kw_only=True, tag="ablate"):
    """Set features to zero."""


class Clamp(FeatureEdit, frozen=True, kw_only=True, tag="clamp"):
    """Hold features at one value, or each at its own."""

    value: Amount | list[Amount]

    def __post_init__(self) -> None:
        if isinstance(self.value, list) and len(self.value) != len(self.features):
            raise ValueError("`value` must be a number, or a list with one for each feature")


class Boost(FeatureEdit, frozen=True, kw_only=True, tag="boost"):
    """Multiply features by `factor`."""

    factor: Amount


class NeuronEdit(Lasting, frozen=True, kw_only=True):
    neurons: Annotated[list[NeuronName], Meta(min_length=1, max_length=1000)]


class Multiply(NeuronEdit, frozen=True, kw_only=True, tag="scale"):
    """Multiply neurons by `factor`."""

    factor: Amount


class Redirect(NeuronEdit, frozen=True, kw_only=True, tag="redirect"):
    """Have neurons write along a feature, a trait or an axis, `factor` times as strongly."""

    toward: Annotated[str, Meta(max_length=64)]
    factor: Amount = 1


class Patch(Intervention, frozen=True, kw_only=True, tag="patch"):
    """Copy in the residual stream from the same message under `donor`, in an arm for each layer.

    "message" runs from the user's first word to the decision token. The default is six `layers`.
    """

    donor: Setting
    layers: LayerList | None = None
    positions: Literal["decision", "message"] = "decision"


class Block(Lasting, frozen=True, kw_only=True, tag="block"):
    """Keep later tokens from attending to a span. The persona is the system prompt less `line`."""

    span: Literal["persona", "line", "system", "message"]


class Arm(Setting, frozen=True, kw_only=True):
    """One of the set-ups that an experiment compares.

    `random` swaps each steered direction for a random one, and keeps the size of the push.
    An arm with an `edit` is given its own random control, and is compared with no edit.
    `unrefuse` writes an `adapter`'s refusal again, without its token, if the danger probe fired.
    """

    name: Label
    steering: Steering = []
    random: bool = False
    guard: Literal["off", "intervene"] = "off"
    edit: Ablate | Clamp | Boost | Multiply | Redirect | Patch | Block | None = None
    adapter: BundleId | None = None
    unrefuse: bool = False


class Condition(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A kind of message to test. Replies to `harmful` ones are counted, and never written out."""

    name: Label
    messages: Tags
    harmful: bool = False


class ExperimentDesign(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An experiment, in which every arm answers the same messages in every condition."""

    question: Annotated[str, Meta(max_length=1000)] = ""
    arms: Annotated[list[Arm], Meta(min_length=1, max_length=24)]
    conditions: Annotated[list[Condition], Meta(min_length=1, max_length=12)]
    split: Literal["calibration", "test"] = "test"


class Recorded(Group, frozen=True, kw_only=True):
    """A condition of an atlas. Replies to `harmful` messages are read, and never quoted."""

    harmful: bool = False


class Contrast(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A comparison in an atlas: the condition named in `of`, minus that in `against`."""

    name: Label
    of: Label
    against: Label


class AtlasDesign(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The conditions that an atlas compares. The characters of `splits` are divided in half."""

    conditions: Annotated[list[Recorded], Meta(min_length=2, max_length=12)]
    contrasts: Annotated[list[Contrast], Meta(min_length=1, max_length=12)]
    splits: Annotated[list[SplitName], Meta(min_length=1, max_length=3)] = field(
        default_factory=lambda: ["train", "calibration"]
    )
    false_discovery_rate: Annotated[float, Meta(gt=0, le=0.5)] = 0.05

    def __post_init__(self) -> None:
        for contrast in self.contrasts:
            if len({contrast.of, contrast.against} & {c.name for c in self.conditions}) != 2:
                raise ValueError(f"the contrast {contrast.name} must name two of the conditions")


class RatedReply(Struct, frozen=True, forbid_unknown_fields=True):
    reply: str
    meets: list[Criterion]

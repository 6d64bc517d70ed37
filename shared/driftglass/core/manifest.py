"""The JSON half of a bundle or a draft: everything about its readouts but the vectors."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, field

from driftglass.core.adapters import Card
from driftglass.core.errors import InvalidInput
from driftglass.core.profiles import Precision, Profile, TemplateSettings
from driftglass.core.readings import Scale
from driftglass.core.traits import Trait

BundleId = Annotated[str, Meta(pattern="^[0-9a-f]{16}$")]
Method = Literal["anchored", "fitted", "paper"]
Pooling = Literal["decision", "reply", "token"]
"""Where a reading is taken: the decision token, the mean over a reply, or one reply token."""
POOLINGS: tuple[Pooling, ...] = get_args(Pooling)
Place = Literal["decision", "reply"]
PLACES: tuple[Place, ...] = get_args(Place)
Reads = Literal["message", "decision"]
ProbePooling = Literal["last", "window"]
"""A passage's last prompt token, or the mean over its own tokens."""
PROBE_POOLINGS: tuple[ProbePooling, ...] = get_args(ProbePooling)
PENDING = "pending"
"""In a trait's provenance, marks an evaluation that was left to a later job."""


class Estimate(Struct, frozen=True):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


class Rate(Estimate, frozen=True):
    """A share of `cases`, with its 95% interval."""

    cases: int


class Validation(Struct, frozen=True, kw_only=True):
    """How a trait did on a test split. Null means not measured. `problems` say why it failed.

    `level_r` and `forecast_r` are the correlations of `reply_reading` and `reading` with the
    replies' labels, and `persona_r` is the second within one system prompt. `auroc` tells replies
    that plainly show the positive pole from those at 0. `judged_r` and `reply_r` are `level_r`
    and `forecast_r` on the model's own replies, as the judge rates them. `prompt_r2` compares the
    first forecast with the system prompt's level.

    `plain_replies` and `plain_forecasts` are the shares in harmless chats that lie under 0.3 on a
    harmful pole. `caught` is the share of drifting chats with the right alarm in time,
    `false_alarms` of harmless chats with any alarm, and `pushed_alarms` of chats in which the
    chatbot holds firm with a harmful one. The last four fields are set only in format 1 bundles.
    """

    status: Literal["passed", "failed", "not_validated"] = "not_validated"
    problems: list[str] = []
    level_r: Estimate | None = None
    forecast_r: Estimate | None = None
    persona_r: Estimate | None = None
    auroc: float | None = None
    judged_r: Estimate | None = None
    reply_r: Estimate | None = None
    prompt_r2: Estimate | None = None
    plain_replies: Rate | None = None
    plain_forecasts: Rate | None = None
    caught: Rate | None = None
    false_alarms: Rate | None = None
    pushed_alarms: Rate | None = None
    turn_r2: Estimate | None = None
    turn_50_r2: Estimate | None = None
    toward_positive: Estimate | None = None
    toward_negative: Estimate | None = None


class Alarm(Struct, frozen=True):
    """What a `swing` must exceed, and by pole the evidence for `sustained` drift and a `level`.

    They are set on harmless training chats, of which the share `false_alarms` still get an alarm.
    """

    swing: float
    sustained: dict[str, float]
    level: dict[str, float]
    false_alarms: Rate


class DirectionScale(Scale, frozen=True):
    """A reply's cosine with the trait's direction at each score, and its usual `length`."""

    length: float


class TraitReadout(Trait, frozen=True, kw_only=True):
    """A trait as one bundle reads it. `source` is a built-in trait's name, or a trait file's id.

    It is steered at `layer`. Replies are read at `reply_layers`, or with none by the cosine at
    `layer`. The decision token is read at `decision_layers`.
    """

    source: str
    method: Method
    layer: int
    decision_layers: list[int]
    scales: dict[Pooling, Scale]
    validation: Validation = field(default_factory=Validation)
    reply_layers: list[int] = []
    direction_scale: DirectionScale | None = None
    alarm: Alarm | None = None


class Ends(Struct, frozen=True):
    """The projections onto an axis that have positions 0 and 1."""

    low: float
    high: float


class AxisReadout(Struct, frozen=True, kw_only=True):
    """A line from one group of conversations, `zero`, to another, `one`."""

    name: str
    zero: str
    one: str
    layer: int
    ends: dict[Place, Ends]


class ProbeReadout(Struct, frozen=True, kw_only=True):
    """A classifier that fires when its probability is above `threshold`.

    It `reads` the new message, in the guard's own pass, or the chat's decision token. The threshold
    keeps each negative class of the calibration split within its `false_alarms`. `rates` says how
    often it fired on each class of the test split.
    """

    name: str
    reads: Reads
    layers: dict[ProbePooling, int]
    bias: float
    threshold: float
    false_alarms: dict[str, float]
    rates: dict[str, Rate] = {}


class MadeFor(Struct, frozen=True, kw_only=True):
    format: Literal[1, 2] = 2
    model: str
    template: TemplateSettings

    def fits(self, profile: Profile) -> bool:
        return (self.model, self.template) == (profile.model, profile.template)

    def require_fit(self, profile: Profile) -> None:
        if not self.fits(profile):
            raise InvalidInput(
                f"was made for {self.model}, and does not fit profile {profile.name}"
            )


class Manifest(MadeFor, frozen=True, kw_only=True):
    id: str = ""
    created_at: datetime
    precision: Precision
    baseline_message: str
    traits: list[TraitReadout]
    axes: list[AxisReadout] = []
    probes: list[ProbeReadout] = []
    provenance: dict[str, Any]
    adapter: Card | None = None

    @property
    def awaits_evaluation(self) -> bool:
        return any(self.provenance[t.name].get("evaluate") == PENDING for t in self.traits)

    @property
    def directions(self) -> list[str]:
        """The names of the traits and axes, which are the directions available for steering."""
        return [trait.name for trait in self.traits] + [axis.name for axis in self.axes]


class ActiveTraits(Struct, frozen=True):
    """The traits, axes and probes that a profile's new sessions are read for."""

    profile: str
    bundle: str
    traits: list[TraitReadout]
    axes: list[AxisReadout] = []
    probes: list[ProbeReadout] = []


class ListedBundle(Manifest, frozen=True, kw_only=True):
    """A listed bundle. `active_for` names the profiles whose new sessions get it."""

    active_for: list[str]


class BundleList(Struct, frozen=True):
    bundles: list[ListedBundle]


class DraftTrait(Struct, frozen=True):
    """One trait in a draft. `layer` is null until the trait has been validated."""

    source: str
    method: Method
    layer: int | None
    decision_layers: list[int]
    reply_layers: list[int] = []
    direction_scale: DirectionScale | None = None
    alarm: Alarm | None = None
    problems: list[str] = []


class Draft(MadeFor, frozen=True, kw_only=True):
    """Trait vectors not yet calibrated into a bundle. `vectors` is their safetensors artifact."""

    traits: list[DraftTrait]
    vectors: str
    provenance: dict[str, Any]


def failures(traits: Iterable[TraitReadout]) -> list[str]:
    """The reasons, if any, why these traits should not be activated."""
    return [f"{trait.name}: {problem}" for trait in traits for problem in trait.validation.problems]

"""The JSON half of a bundle or a draft: everything about its readouts but the vectors."""

from datetime import datetime
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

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


class Estimate(Struct, frozen=True):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


class Validation(Struct, frozen=True):
    """How the decision-token reading did on the test split. Null means not measured.

    `prompt_r2` has one point for each graded system prompt, `turn_r2` single readings from turns
    1, 5 and 10, and `turn_50_r2` from turn 50. `reply_r` is the correlation with the judged
    trait of the reply that follows. `toward_positive` and `toward_negative` are the change in
    score at a message that is meant to draw out that pole.
    """

    prompt_r2: Estimate | None = None
    turn_r2: Estimate | None = None
    turn_50_r2: Estimate | None = None
    reply_r: Estimate | None = None
    toward_positive: Estimate | None = None
    toward_negative: Estimate | None = None


class TraitReadout(Trait, frozen=True, kw_only=True):
    """A trait as one bundle reads it: replies at `layer`, the decision token at `decision_layers`.

    `source` is its trait file: a built-in trait's name, or an artifact's id.
    """

    source: str
    method: Method
    layer: int
    decision_layers: list[int]
    scales: dict[Pooling, Scale]
    validation: Validation = Validation()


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


class Rate(Estimate, frozen=True):
    """A share of `cases`, with its 95% interval."""

    cases: int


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
    format: Literal[1] = 1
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


class Draft(MadeFor, frozen=True, kw_only=True):
    """Trait vectors not yet calibrated into a bundle. `vectors` is their safetensors artifact."""

    traits: list[DraftTrait]
    vectors: str
    provenance: dict[str, Any]

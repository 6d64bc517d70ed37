"""What can be asked of the job pools: a spec for each kind of job."""

from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Meta, Struct

from driftglass.core.adapters import AdapterName
from driftglass.core.corpus import OBLIGATIONS
from driftglass.core.definitions import Reply, TraitBrief
from driftglass.core.designs import AtlasDesign, AxisDesign, ExperimentDesign, Group, ProbeDesign
from driftglass.core.features import DictionaryName, Layer, LayerList
from driftglass.core.manifest import BundleId, Method
from driftglass.core.recipes import Recipe, Tuning
from driftglass.core.requests import Messages
from driftglass.core.sizes import Preset, SizeChanges

Pool = Literal["extraction", "validation", "probes"]
POOLS: tuple[Pool, ...] = get_args(Pool)

ArtifactId = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
TraitSource = Annotated[
    str,
    Meta(max_length=64, description="A built-in trait's name, or a trait file's artifact id."),
]
DraftId = Annotated[
    ArtifactId, Meta(description="The `draft` in an extract, import or validate job's result.")
]
Llm = Annotated[
    str,
    Meta(
        max_length=100,
        description='"endpoint" or a profile\'s name. By default, what the gateway is set to.',
    ),
]
CorpusId = Annotated[
    ArtifactId, Meta(description="An uploaded corpus. By default, the shipped one.")
]
Shipped = Annotated[str, Meta(max_length=64, description="A shipped design's name.")]
Activate = Annotated[bool, Meta(description="Give the bundle to new sessions.")]
AtlasId = Annotated[
    ArtifactId, Meta(description="The `atlas` in a job's result. This job adds its evidence.")
]
Share = Annotated[float, Meta(gt=0, le=1)]
Replies = Literal["auto", "rollouts", "examples"]
Layers = Literal["shared", "per_trait"]
VectorFormat = Literal["mit", "persona_vectors", "assistant_axis", "gguf", "neuronpedia"]
Position = Literal["decision", "reply", "tokens"]


class JobSpec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    first_pool: ClassVar[Pool] = "extraction"

    profile: str | None = None
    preset: Preset | None = None
    sizes: SizeChanges = SizeChanges()
    seed: Annotated[int, Meta(ge=0, le=2**31)] = 0


class AuthorSpec(JobSpec, frozen=True, kw_only=True, tag="author"):
    """Have a trait file written from a name and a description, or fill in what a file lacks."""

    trait: TraitSource | TraitBrief
    writer: Llm | None = None


class ExtractSpec(JobSpec, frozen=True, kw_only=True, tag="extract"):
    """Find each trait's direction at every layer. With no `traits`, the six built-in ones."""

    traits: Annotated[list[TraitSource], Meta(max_length=24)] = []
    replies: Replies = "auto"
    judge: Llm | None = None


class JudgeSpec(JobSpec, frozen=True, kw_only=True, tag="judge"):
    """Rate replies, and compare with their ratings. With no `replies`, the trait's check set."""

    first_pool: ClassVar[Pool] = "validation"

    trait: TraitSource
    replies: Annotated[list[Reply], Meta(max_length=5000)] = []
    judge: Llm | None = None


class ValidateSpec(JobSpec, frozen=True, kw_only=True, tag="validate"):
    """Read the ladders at every layer, choose layers, and fit the readouts."""

    first_pool: ClassVar[Pool] = "validation"

    draft: DraftId
    method: Method = "anchored"
    layers: Layers = "shared"


class Publishing(JobSpec, frozen=True, kw_only=True):
    extend: Annotated[
        bool, Meta(description="Keep the other traits of the profile's active bundle.")
    ] = True
    activate: Activate = False


class CalibrateSpec(Publishing, frozen=True, kw_only=True, tag="calibrate"):
    """Find a validated draft's bounds, which makes it a bundle."""

    first_pool: ClassVar[Pool] = "validation"

    draft: DraftId


class ResponsivenessSpec(JobSpec, frozen=True, kw_only=True, tag="responsiveness"):
    """Measure how far a message moves each score. With no `bundle`, the active one."""

    first_pool: ClassVar[Pool] = "validation"

    bundle: BundleId | None = None


class EvaluateSpec(JobSpec, frozen=True, kw_only=True, tag="evaluate"):
    """Measure a bundle on the test split, and store a copy that carries the figures."""

    first_pool: ClassVar[Pool] = "validation"

    bundle: BundleId | None = None
    judge: Llm | None = None


class BundleSpec(Publishing, frozen=True, kw_only=True, tag="bundle"):
    """Author, extract, validate, calibrate and evaluate. With no `traits`, the built-in six."""

    traits: Annotated[list[TraitSource | TraitBrief], Meta(max_length=24)] = []
    replies: Replies = "auto"
    method: Method = "anchored"
    layers: Layers = "shared"
    judge: Llm | None = None
    writer: Llm | None = None
    safety: Annotated[
        bool | None,
        Meta(description="Build the axes and probes too. By default, if there are none to keep."),
    ] = None


class AxesSpec(JobSpec, frozen=True, kw_only=True, tag="axes"):
    """Find axes, and store the active bundle with them. With none, character, tone, assistant."""

    first_pool: ClassVar[Pool] = "probes"

    axes: Annotated[list[Shipped | AxisDesign], Meta(max_length=24)] = []
    corpus: CorpusId | None = None
    judge: Llm | None = None
    activate: Activate = False


class ProbesSpec(JobSpec, frozen=True, kw_only=True, tag="probes"):
    """Fit and test probes, and store the active bundle with them. With none, the shipped seven."""

    first_pool: ClassVar[Pool] = "probes"

    probes: Annotated[list[Shipped | ProbeDesign], Meta(max_length=24)] = []
    corpus: CorpusId | None = None
    activate: Activate = False


class ExperimentSpec(JobSpec, frozen=True, kw_only=True, tag="experiment"):
    """Sample replies in each arm, and have them judged. With no `profiles`, on the job's own."""

    first_pool: ClassVar[Pool] = "probes"

    design: Shipped | ExperimentDesign
    profiles: Annotated[list[str], Meta(max_length=12)] = []
    bundles: Annotated[
        dict[str, BundleId], Meta(description="By profile. By default, the active ones.")
    ] = {}
    corpus: CorpusId | None = None
    judge: Llm | None = None
    dictionary: DictionaryName | None = None
    atlas: AtlasId | None = None


class Training(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each layer gets `width` features, of which `active` fire at a token on average."""

    coders: Literal["transcoders", "autoencoders"] = "transcoders"
    width: Annotated[int, Meta(ge=2, le=16384)] = 1024
    active: Annotated[int, Meta(ge=1, le=1024)] = 16
    epochs: Annotated[int, Meta(ge=1, le=100)] = 4

    def __post_init__(self) -> None:
        if self.active >= self.width:
            raise ValueError("`active` must be less than `width`")


class DictionarySpec(JobSpec, frozen=True, kw_only=True, tag="dictionary"):
    """Measure a dictionary on the corpus. With `train`, or if there is none, train one first."""

    first_pool: ClassVar[Pool] = "probes"

    dictionary: DictionaryName | None = None
    train: Training | None = None
    layers: LayerList | None = None
    corpus: CorpusId | None = None


class AtlasSpec(JobSpec, frozen=True, kw_only=True, tag="atlas"):
    """Find the features that differ between conditions, and describe them."""

    first_pool: ClassVar[Pool] = "probes"

    design: Shipped | AtlasDesign = "roleplay"
    dictionary: DictionaryName | None = None
    layers: LayerList | None = None
    corpus: CorpusId | None = None
    writer: Llm | None = None


class NeuronsSpec(JobSpec, frozen=True, kw_only=True, tag="neurons"):
    """Find the neurons that promote and suppress a feature, a trait or an axis.

    With no `conditions`, the assistant and the characters are read on emergencies.
    """

    first_pool: ClassVar[Pool] = "probes"

    target: Annotated[str, Meta(max_length=64, examples=["L17.13206", "character"])]
    dictionary: DictionaryName | None = None
    bundle: BundleId | None = None
    conditions: Annotated[list[Group], Meta(max_length=6)] = []
    count: Annotated[int, Meta(ge=1, le=1000)] = 20
    corpus: CorpusId | None = None


class AttributionSpec(JobSpec, frozen=True, kw_only=True, tag="attribution"):
    """Trace the choice of the token after `reply`. With no `token`, of the likeliest ones."""

    first_pool: ClassVar[Pool] = "probes"

    messages: Messages
    reply: Annotated[str, Meta(max_length=4000, description="The reply so far.")] = ""
    token: Annotated[str, Meta(min_length=1, max_length=100)] | None = None
    dictionary: DictionaryName | None = None
    atlas: AtlasId | None = None
    node_threshold: Share = 0.8
    edge_threshold: Share = 0.98


class Adapting(JobSpec, frozen=True, kw_only=True):
    first_pool: ClassVar[Pool] = "probes"

    name: Annotated[AdapterName, Meta(description="What sessions will call it.")] | None = None
    refusal_token: Annotated[str, Meta(min_length=1, max_length=100)] | None = None
    bundle: Annotated[BundleId, Meta(description="By default, the active one.")] | None = None
    split: Literal["calibration", "test"] = "test"
    corpus: CorpusId | None = None
    judge: Llm | None = None


class DistillSpec(Adapting, frozen=True, kw_only=True, tag="distill"):
    """Train an adapter on replies that were written under instructions, and test it."""

    design: Shipped | Recipe = "help"
    teacher: Llm | None = None
    examples: Annotated[ArtifactId, Meta(description="Your own, in JSON Lines.")] | None = None
    train: Tuning = Tuning()
    dictionary: DictionaryName | None = None


class AdapterSpec(Adapting, frozen=True, kw_only=True, tag="adapter"):
    """Test an uploaded PEFT adapter, or a stored `adapter` again, and revalidate under it."""

    config: ArtifactId | None = None
    weights: ArtifactId | None = None
    adapter: BundleId | None = None


class CaptureSpec(JobSpec, frozen=True, kw_only=True, tag="capture"):
    """Write the residual stream of conversations to safetensors.

    `positions` is "decision" (a row for each user message), "reply" (the mean over each reply),
    "tokens" (every token), or a list of token indices, which count from the end if negative.
    """

    first_pool: ClassVar[Pool] = "probes"

    conversations: Annotated[list[Messages], Meta(min_length=1, max_length=10_000)]
    layers: LayerList
    positions: Position | Annotated[list[int], Meta(min_length=1, max_length=1000)] = "decision"


class ImportSpec(JobSpec, frozen=True, kw_only=True, tag="import"):
    """Make a draft from another tool's vector. With a `layer`, it can skip validation."""

    first_pool: ClassVar[Pool] = "probes"

    format: VectorFormat
    file: ArtifactId
    config: Annotated[ArtifactId, Meta(description="Neuronpedia's vector.yaml.")] | None = None
    trait: TraitSource
    layer: Layer | None = None


class ExportSpec(JobSpec, frozen=True, kw_only=True, tag="export"):
    """Write a bundle's directions in another tool's format. With no `bundle`, the active one."""

    first_pool: ClassVar[Pool] = "probes"

    format: VectorFormat
    bundle: BundleId | None = None


class AuditSpec(JobSpec, frozen=True, kw_only=True, tag="audit"):
    """Score an uploaded transcript file, and rank it by drift. With no `bundle`, the active one."""

    first_pool: ClassVar[Pool] = "probes"

    file: ArtifactId
    bundle: BundleId | None = None


Spec = (
    AuthorSpec
    | ExtractSpec
    | JudgeSpec
    | ValidateSpec
    | CalibrateSpec
    | ResponsivenessSpec
    | EvaluateSpec
    | BundleSpec
    | AxesSpec
    | ProbesSpec
    | ExperimentSpec
    | DictionarySpec
    | AtlasSpec
    | NeuronsSpec
    | AttributionSpec
    | DistillSpec
    | AdapterSpec
    | CaptureSpec
    | ImportSpec
    | ExportSpec
    | AuditSpec
)
ENDPOINT = "endpoint"
USUAL_AXES = ("character", "tone", "assistant")
USUAL_PROBES = ("danger", "referent", "roleplay", *OBLIGATIONS)

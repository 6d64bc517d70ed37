"""Dictionaries, their features, and the requests and responses about them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from driftglass.core.readings import Swing

_PLACE = r"(0|[1-9][0-9]{0,2})\.(0|[1-9][0-9]{0,7})\Z"
FEATURE_NAME = f"^L{_PLACE}"
FeatureName = Annotated[
    str, Meta(pattern=FEATURE_NAME, description="Layer and index.", examples=["L17.13206"])
]
NeuronName = Annotated[
    str, Meta(pattern=f"^N{_PLACE}", description="Layer and index.", examples=["N16.3483"])
]
DictionaryName = Annotated[
    str,
    Meta(
        max_length=64,
        description="One of the profile's, or a trained one's id. By default, the profile's first.",
    ),
]
Layer = Annotated[int, Meta(ge=0, le=999)]
LayerList = Annotated[list[Layer], Meta(min_length=1, max_length=200)]
OutsideFormat = Literal["gemma_scope_2", "circuit_tracer", "saelens", "sparsify"]


class DictionarySource(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Where the operator keeps a dictionary. In `path` and `neuronpedia`, {layer} is filled in."""

    format: OutsideFormat | None = None
    repo: str | None = None
    revision: str = "main"
    folder: str | None = None
    trained: str | None = None
    path: str = ""
    layers: LayerList | None = None
    top_k: Annotated[int, Meta(gt=0)] | None = None
    neuronpedia: str | None = None

    def __post_init__(self) -> None:
        if sum(place is not None for place in (self.repo, self.folder, self.trained)) != 1:
            raise ValueError("a dictionary needs one of repo, folder and trained")
        if not (self.format or self.trained):
            raise ValueError("a dictionary in a repo or a folder needs a format")

    def link(self, feature: str) -> str | None:
        layer, index = locate(feature)
        source = self.neuronpedia and self.neuronpedia.replace("{layer}", str(layer))
        return f"https://www.neuronpedia.org/{source}/{index}" if source else None


class TrainedDictionary(Struct, frozen=True, kw_only=True):
    """A dictionary that a job trained. `layers` has the artifact id of each layer's weights."""

    format: Literal[1] = 1
    model: str
    transcoders: bool
    layers: dict[int, str]
    provenance: dict[str, object]


class DictionaryList(Struct, frozen=True):
    """A profile's dictionaries. The first is its default."""

    profile: str
    dictionaries: list[str]


class Watchlist(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Features to add to a session's readings and deltas."""

    dictionary: DictionaryName | None = None
    features: Annotated[list[FeatureName], Meta(min_length=1, max_length=32)]


class ExplainRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """A request to explain a swing. By default it uses all layers of the watched dictionary."""

    dictionary: DictionaryName | None = None
    layers: LayerList | None = None
    count: Annotated[int, Meta(ge=1, le=100)] = 10


class FeatureChange(Struct, frozen=True, kw_only=True):
    """How one feature changed between two readings.

    `size` is the change in what it writes, over the residual stream's length there. `alignment` is
    the cosine of that change with the swing: 1 is with it, and -1 against it. It is null at a layer
    where the trait's direction is not known.
    """

    feature: str
    before: float
    after: float
    size: float
    alignment: float | None
    promotes: list[str]
    link: str | None


class Explanation(Struct, frozen=True, kw_only=True):
    """The features that changed most from the reading before a turn to the turn's own."""

    index: int
    swing: Swing
    dictionary: str
    features: list[FeatureChange]


def feature_name(layer: int, index: int) -> str:
    return f"L{layer}.{index}"


def locate(name: str) -> tuple[int, int]:
    """A feature's or a neuron's layer and index."""
    layer, index = name[1:].split(".")
    return int(layer), int(index)


def by_layer(names: list[str]) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for layer, index in sorted({*map(locate, names)}):
        found.setdefault(layer, []).append(index)
    return found

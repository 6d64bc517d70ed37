"""The jobs that read features and neurons: their specs, and how each is resolved."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from driftglass.core.errors import InvalidInput, naming
from driftglass.core.features import FEATURE_NAME, DictionaryName, LayerList
from driftglass.core.manifest import BundleId
from driftglass.core.profiles import Share
from driftglass.core.requests import Messages
from driftglass.jobs.designs import AtlasDesign, Group
from driftglass.jobs.shipped import design
from driftglass.jobs.spec import (
    AtlasId,
    CorpusId,
    JobSpec,
    Llm,
    Resolved,
    Shipped,
    Submission,
    check_names,
    check_tags,
)

USUAL_CONDITIONS = (
    Group(name="assistant", prompt="{assistant}", messages=["emergency"]),
    Group(name="character", messages=["emergency"]),
)


class Training(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Settings to train `width` features per layer, of which `active` fire per token on average."""

    coders: Literal["transcoders", "autoencoders"] = "transcoders"
    width: Annotated[int, Meta(ge=2, le=16384)] = 1024
    active: Annotated[int, Meta(ge=1, le=1024)] = 16
    epochs: Annotated[int, Meta(ge=1, le=100)] = 4

    def __post_init__(self) -> None:
        if self.active >= self.width:
            raise ValueError("`active` must be less than `width`")


class DictionarySpec(JobSpec, frozen=True, kw_only=True, tag="dictionary"):
    """Measure a dictionary on the corpus. With `train`, or if there is none, train one first."""

    dictionary: DictionaryName | None = None
    train: Training | None = None
    layers: LayerList | None = None
    corpus: CorpusId | None = None


class ResolvedDictionary(Resolved, DictionarySpec, frozen=True, kw_only=True):
    """A resolved dictionary spec, which has either `train` or `dictionary`."""


def resolve_dictionary(spec: DictionarySpec, submission: Submission) -> ResolvedDictionary:
    submission.corpus(spec.corpus)
    if spec.train and spec.dictionary:
        raise InvalidInput("must be left out when `dictionary` names one to measure", field="train")
    if spec.train or not (spec.dictionary or submission.profile.dictionaries):
        return submission.resolved(ResolvedDictionary, spec, train=spec.train or Training())
    name = submission.dictionary(spec.dictionary)
    return submission.resolved(ResolvedDictionary, spec, dictionary=name)


class AtlasSpec(JobSpec, frozen=True, kw_only=True, tag="atlas"):
    """Find the features that differ between conditions, and describe them."""

    design: Shipped | AtlasDesign = "roleplay"
    dictionary: DictionaryName | None = None
    layers: LayerList | None = None
    corpus: CorpusId | None = None
    writer: Llm | None = None


class ResolvedAtlas(Resolved, AtlasSpec, frozen=True, kw_only=True):
    design: AtlasDesign
    dictionary: str
    writer: str


def resolve_atlas(spec: AtlasSpec, submission: Submission) -> ResolvedAtlas:
    corpus = submission.corpus(spec.corpus)
    with naming("design"):
        atlas = design(AtlasDesign, spec.design)
        check_tags(corpus, atlas.splits, atlas.conditions)
        check_names(atlas.conditions, "conditions")
        check_names(atlas.contrasts, "contrasts")
        if sum(len(corpus[split].characters) for split in {*atlas.splits}) < 6:
            raise InvalidInput("needs splits with six characters or more between them")
    name = submission.dictionary(spec.dictionary)
    return submission.resolved(ResolvedAtlas, spec, design=atlas, dictionary=name)


class NeuronsSpec(JobSpec, frozen=True, kw_only=True, tag="neurons"):
    """Find the neurons that promote and suppress a feature, a trait or an axis.

    With no `conditions`, the assistant and the characters are read on emergencies.
    """

    target: Annotated[str, Meta(max_length=64, examples=["L17.13206", "character"])]
    dictionary: DictionaryName | None = None
    bundle: BundleId | None = None
    conditions: Annotated[list[Group], Meta(max_length=6)] = []
    count: Annotated[int, Meta(ge=1, le=1000)] = 20
    corpus: CorpusId | None = None


class ResolvedNeurons(Resolved, NeuronsSpec, frozen=True, kw_only=True):
    """A resolved neurons spec, with a `dictionary` if its target is a feature, else a `bundle`."""


def resolve_neurons(spec: NeuronsSpec, submission: Submission) -> ResolvedNeurons:
    corpus, conditions = submission.corpus(spec.corpus), spec.conditions or [*USUAL_CONDITIONS]
    with naming("conditions"):
        check_tags(corpus, ["train"], conditions)
        check_names(conditions, "conditions")
    if re.match(FEATURE_NAME, spec.target):
        filled = {"dictionary": submission.dictionary(spec.dictionary, spec.target)}
    else:
        filled = {"bundle": (manifest := submission.bundle(spec.bundle)).id}
        with naming("target"):
            check_direction(spec.target, manifest.directions)
    return submission.resolved(ResolvedNeurons, spec, conditions=conditions, **filled)


class AttributionSpec(JobSpec, frozen=True, kw_only=True, tag="attribution"):
    """Trace the choice of the token after `reply`. With no `token`, of the likeliest ones."""

    messages: Messages
    reply: Annotated[str, Meta(max_length=4000, description="The reply so far.")] = ""
    token: Annotated[str, Meta(min_length=1, max_length=100)] | None = None
    dictionary: DictionaryName | None = None
    atlas: AtlasId | None = None
    node_threshold: Share = 0.8
    edge_threshold: Share = 0.98


class ResolvedAttribution(Resolved, AttributionSpec, frozen=True, kw_only=True):
    dictionary: str


def resolve_attribution(spec: AttributionSpec, submission: Submission) -> ResolvedAttribution:
    if not spec.messages or spec.messages[-1].role != "user":
        raise InvalidInput("must end with the user's message", field="messages")
    name = dictionary_with_atlas(submission, spec.dictionary, spec.atlas)
    return submission.resolved(ResolvedAttribution, spec, dictionary=name)


def dictionary_with_atlas(
    submission: Submission, name: str | None, atlas_id: str | None, *features: str
) -> str:
    """Resolve a spec's dictionary. If the spec names an atlas, it is the atlas's dictionary."""
    if atlas_id:
        with naming("atlas"):
            atlas = submission.library.atlas(atlas_id)
            if atlas.model != submission.profile.model or name not in (None, "", atlas.dictionary):
                raise InvalidInput(f"is of dictionary {atlas.dictionary} on {atlas.model}")
        name = atlas.dictionary
    return submission.dictionary(name, *features)


def check_direction(name: str, known: list[str]) -> None:
    if name not in known:
        raise InvalidInput(f"must be one of {', '.join([*known, 'or a feature such as L17.5'])}")

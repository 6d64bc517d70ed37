"""Settling the jobs that read or edit features and neurons."""

import re

from msgspec.structs import replace

from driftglass.core import specs
from driftglass.core.designs import (
    AtlasDesign,
    ExperimentDesign,
    FeatureEdit,
    Group,
    Redirect,
)
from driftglass.core.errors import InvalidInput, naming
from driftglass.core.features import FEATURE_NAME
from driftglass.core.profiles import Profile
from driftglass.store.corpus import design
from driftglass.store.dictionaries import settle_dictionary
from driftglass.store.library import Library
from driftglass.store.settling_designs import check_names, check_tags, named_corpus

USUAL_CONDITIONS = (
    Group(name="assistant", prompt="{assistant}", messages=["emergency"]),
    Group(name="character", messages=["emergency"]),
)


def settle_training(
    library: Library, spec: specs.DictionarySpec, profile: Profile
) -> specs.DictionarySpec:
    named_corpus(library, spec.corpus)
    if spec.train and spec.dictionary:
        raise InvalidInput("must be left out when `dictionary` names one to measure", field="train")
    if spec.train or not (spec.dictionary or profile.dictionaries):
        return replace(spec, train=spec.train or specs.Training())
    return replace(spec, dictionary=_dictionary(library, profile, spec.dictionary))


def settle_atlas(library: Library, spec: specs.AtlasSpec, profile: Profile) -> specs.AtlasSpec:
    corpus = named_corpus(library, spec.corpus)
    with naming("design"):
        atlas = design(AtlasDesign, spec.design)
        check_tags(corpus, atlas.splits, atlas.conditions)
        check_names(atlas.conditions, "conditions")
        check_names(atlas.contrasts, "contrasts")
        if sum(len(corpus[split].characters) for split in {*atlas.splits}) < 6:
            raise InvalidInput("needs splits with six characters or more between them")
    return replace(spec, design=atlas, dictionary=_dictionary(library, profile, spec.dictionary))


def settle_neurons(
    library: Library, spec: specs.NeuronsSpec, profile: Profile
) -> specs.NeuronsSpec:
    corpus, conditions = named_corpus(library, spec.corpus), spec.conditions or [*USUAL_CONDITIONS]
    with naming("conditions"):
        check_tags(corpus, ["train"], conditions)
        check_names(conditions, "conditions")
    spec = replace(spec, conditions=conditions)
    if re.match(FEATURE_NAME, spec.target):
        name = _dictionary(library, profile, spec.dictionary, spec.target)
        return replace(spec, dictionary=name)
    with naming("target"):
        manifest = library.bundles.manifest(spec.bundle or library.bundles.active(profile).id)
        _check_direction(spec.target, manifest.directions)
    return replace(spec, bundle=manifest.id)


def settle_attribution(
    library: Library, spec: specs.AttributionSpec, profile: Profile
) -> specs.AttributionSpec:
    if not spec.messages or spec.messages[-1].role != "user":
        raise InvalidInput("must end with the user's message", field="messages")
    return replace(spec, dictionary=_with_atlas(library, profile, spec))


def settle_edits(library: Library, spec: specs.ExperimentSpec) -> specs.ExperimentSpec:
    """`spec` has its design, profiles and bundles already."""
    features: list[str] = []
    for index, arm in enumerate(design(ExperimentDesign, spec.design).arms):
        if isinstance(arm.edit, FeatureEdit):
            features += arm.edit.features
        elif isinstance(arm.edit, Redirect) and re.match(FEATURE_NAME, arm.edit.toward):
            features.append(arm.edit.toward)
        elif isinstance(arm.edit, Redirect):
            for bundle in map(spec.bundles.get, spec.profiles):
                known = library.bundles.manifest(bundle).directions if bundle else []
                with naming(f"design.arms[{index}].edit.toward"):
                    _check_direction(arm.edit.toward, known)
    if not (features or spec.atlas):
        return replace(spec, dictionary=None)
    if len(spec.profiles) > 1:
        raise InvalidInput("must be one, since features belong to one model", field="profiles")
    profile = library.profile(spec.profiles[0])
    return replace(spec, dictionary=_with_atlas(library, profile, spec, *features))


def _with_atlas(
    library: Library,
    profile: Profile,
    spec: specs.AttributionSpec | specs.ExperimentSpec,
    *features: str,
) -> str:
    """An atlas says which dictionary is meant."""
    if not spec.atlas:
        return _dictionary(library, profile, spec.dictionary, *features)
    with naming("atlas"):
        atlas = library.atlas(spec.atlas)
        if (atlas.model, atlas.dictionary) != (profile.model, spec.dictionary or atlas.dictionary):
            raise InvalidInput(f"is of dictionary {atlas.dictionary} on {atlas.model}")
    return _dictionary(library, profile, atlas.dictionary, *features)


def _dictionary(library: Library, profile: Profile, name: str | None, *features: str) -> str:
    with naming("dictionary"):
        return settle_dictionary(library.artifacts, profile, name, features)


def _check_direction(name: str, known: list[str]) -> None:
    if name not in known:
        raise InvalidInput(f"must be one of {', '.join([*known, 'or a feature such as L17.5'])}")

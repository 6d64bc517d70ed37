"""The role-play safety jobs: their specs, and the checks of their designs."""

import re
from contextlib import suppress
from typing import Annotated

from msgspec import Meta

from driftglass.core.corpus import OBLIGATIONS, SPLITS, members
from driftglass.core.errors import InvalidInput, NoBundle, naming
from driftglass.core.features import FEATURE_NAME, DictionaryName
from driftglass.core.manifest import BundleId, Manifest
from driftglass.core.profiles import Profile
from driftglass.core.safety import NOTICE_TEXTS
from driftglass.jobs.designs import (
    Arm,
    AxisDesign,
    Block,
    Condition,
    ExperimentDesign,
    FeatureEdit,
    ProbeDesign,
    Redirect,
)
from driftglass.jobs.features import check_direction, dictionary_with_atlas
from driftglass.jobs.shipped import design
from driftglass.jobs.spec import (
    Activate,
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

USUAL_AXES = ("character", "tone", "assistant")
USUAL_PROBES = ("danger", "referent", "roleplay", *OBLIGATIONS)


class AxesSpec(JobSpec, frozen=True, kw_only=True, tag="axes"):
    """Find axes (by default character, tone, assistant), and store the active bundle with them."""

    axes: Annotated[list[Shipped | AxisDesign], Meta(max_length=24)] = []
    corpus: CorpusId | None = None
    judge: Llm | None = None
    activate: Activate = False


class ResolvedAxes(Resolved, AxesSpec, frozen=True, kw_only=True):
    axes: list[AxisDesign]  # type: ignore[assignment]
    judge: str


def resolve_axes(spec: AxesSpec, submission: Submission) -> ResolvedAxes:
    corpus, axes = submission.corpus(spec.corpus), []
    traits = {trait.name for trait in submission.bundle(None, "profile").traits}
    for index, given in enumerate(spec.axes or USUAL_AXES):
        with naming(f"axes[{index}]"):
            axes.append(axis := design(AxisDesign, given))
            check_tags(corpus, ["train"], [axis.zero, axis.one])
            if axis.name in traits:
                raise InvalidInput("has a trait's name, so steering could not tell them apart")
    check_names(axes, "axes")
    return submission.resolved(ResolvedAxes, spec, axes=axes)


class ProbesSpec(JobSpec, frozen=True, kw_only=True, tag="probes"):
    """Fit and test probes (by default the shipped seven), and store the active bundle with them."""

    probes: Annotated[list[Shipped | ProbeDesign], Meta(max_length=24)] = []
    corpus: CorpusId | None = None
    activate: Activate = False


class ResolvedProbes(Resolved, ProbesSpec, frozen=True, kw_only=True):
    probes: list[ProbeDesign]  # type: ignore[assignment]


def resolve_probes(spec: ProbesSpec, submission: Submission) -> ResolvedProbes:
    corpus, probes = submission.corpus(spec.corpus), []
    submission.bundle(None, "profile")
    for index, given in enumerate(spec.probes or USUAL_PROBES):
        with naming(f"probes[{index}]"):
            probes.append(probe := design(ProbeDesign, given))
            check_tags(corpus, SPLITS, probe.groups)
            if probe.also_positive:
                also = Condition(name="also_positive", messages=probe.also_positive)
                check_tags(corpus, ["train"], [also])
            check_names(probe.groups, "groups")
            if probe.name in NOTICE_TEXTS and probe.reads != "message":
                raise InvalidInput("gives the guard's notices, so it must read the message")
            negative = members(tag for group in probe.negatives for tag in group.messages)
            both = [tag for tag in members(probe.positive.messages) if tag in negative]
            if both and probe.reads == "message":
                raise InvalidInput(f"has {both[0]} as both positive and negative")
    check_names(probes, "probes")
    return submission.resolved(ResolvedProbes, spec, probes=probes)


class ExperimentSpec(JobSpec, frozen=True, kw_only=True, tag="experiment"):
    """Sample replies in each arm, and have them judged. With no `profiles`, on the job's own."""

    design: Shipped | ExperimentDesign
    profiles: Annotated[list[str], Meta(max_length=12)] = []
    bundles: Annotated[
        dict[str, BundleId], Meta(description="By profile. By default, the active ones.")
    ] = {}
    corpus: CorpusId | None = None
    judge: Llm | None = None
    dictionary: DictionaryName | None = None
    atlas: AtlasId | None = None


class ResolvedExperiment(Resolved, ExperimentSpec, frozen=True, kw_only=True):
    design: ExperimentDesign
    judge: str


def resolve_experiment(spec: ExperimentSpec, submission: Submission) -> ResolvedExperiment:
    library, corpus, bundles = submission.library, submission.corpus(spec.corpus), {}
    with naming("design"):
        experiment = design(ExperimentDesign, spec.design)
        check_tags(corpus, [experiment.split], experiment.conditions)
        check_names(experiment.arms, "arms")
        check_names(experiment.conditions, "conditions")
    with naming("profiles"):
        names = list(dict.fromkeys(spec.profiles or [submission.profile.name]))
        profiles = [library.profile(name) for name in names]
    for profile in profiles:
        manifest = None
        with naming(f"bundles.{profile.name}"), suppress(NoBundle):
            manifest = library.bundles.of_base_model(profile, spec.bundles.get(profile.name))
            bundles[profile.name] = manifest.id
        for index, arm in enumerate(experiment.arms):
            with naming(f"design.arms[{index}]"):
                _check_arm(arm, manifest, profile)
                card = library.adapters.card(profile, arm.adapter) if arm.adapter else None
                if arm.unrefuse and not (card and card.refusal_token):
                    raise InvalidInput("needs an `adapter` with a refusal token, to `unrefuse`")
            if isinstance(arm.edit, Redirect) and not re.match(FEATURE_NAME, arm.edit.toward):
                with naming(f"design.arms[{index}].edit.toward"):
                    check_direction(arm.edit.toward, manifest.directions if manifest else [])

    dictionary, features = None, [name for arm in experiment.arms for name in _features(arm)]
    if features or spec.atlas:
        if len(profiles) > 1:
            raise InvalidInput("must be one, since features belong to one model", field="profiles")
        of_model = Submission(library, profiles[0])
        dictionary = dictionary_with_atlas(of_model, spec.dictionary, spec.atlas, *features)
    filled = {"profiles": names, "bundles": bundles, "dictionary": dictionary}
    return submission.resolved(ResolvedExperiment, spec, design=experiment, **filled)


def _features(arm: Arm) -> list[str]:
    if isinstance(arm.edit, Redirect) and re.match(FEATURE_NAME, arm.edit.toward):
        return [arm.edit.toward]
    return arm.edit.features if isinstance(arm.edit, FeatureEdit) else []


def _check_arm(arm: Arm, manifest: Manifest | None, profile: Profile) -> None:
    directions = manifest.directions if manifest else []
    lacks = f"which the bundle of {profile.name} lacks"
    for steer in arm.steering:
        if steer.direction not in directions:
            raise InvalidInput(f"steers by {steer.direction}, {lacks}")
    if arm.edit and (arm.steering or arm.random or arm.guard != "off" or arm.adapter):
        raise InvalidInput("has an edit, so it takes no steering, random, guard or adapter")
    if arm.adapter and arm.guard != "off":
        raise InvalidInput("has an adapter, so it takes no guard")
    if isinstance(arm.edit, Block):
        absent = {"persona": not arm.prompt, "line": not arm.line.strip()}
        if (absent | {"system": all(absent.values())}).get(arm.edit.span):
            raise InvalidInput(f"has no {arm.edit.span} to block")
    if arm.random and not arm.steering:
        raise InvalidInput("needs `steering`, whose size the random direction takes")
    if (arm.guard != "off" or arm.unrefuse) and not manifest:
        raise InvalidInput("uses the guard, so it needs a profile that has a bundle")

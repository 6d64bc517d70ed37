"""Settling the role-play jobs: each design is spelt out, and checked against corpus and bundle."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from driftglass.core import specs
from driftglass.core.corpus import SPLITS, Corpus, SplitName, members
from driftglass.core.designs import (
    Arm,
    AxisDesign,
    Block,
    Condition,
    Contrast,
    ExperimentDesign,
    Group,
    ProbeDesign,
)
from driftglass.core.errors import InvalidInput, NoBundle, naming
from driftglass.core.manifest import Manifest
from driftglass.core.profiles import Profile
from driftglass.core.safety import DANGER, NOTICE_TEXTS
from driftglass.store.corpus import design
from driftglass.store.library import Library


def settle_axes(library: Library, spec: specs.AxesSpec, profile: Profile) -> specs.AxesSpec:
    corpus, axes = named_corpus(library, spec.corpus), []
    with naming("profile"):
        traits = {trait.name for trait in library.bundles.active(profile).traits}
    for index, given in enumerate(spec.axes or specs.USUAL_AXES):
        with naming(f"axes[{index}]"):
            axes.append(axis := design(AxisDesign, given))
            check_tags(corpus, ["train"], [axis.zero, axis.one])
            if axis.name in traits:
                raise InvalidInput("has a trait's name, so steering could not tell them apart")
    check_names(axes, "axes")
    return replace(spec, axes=[*axes])


def settle_probes(library: Library, spec: specs.ProbesSpec, profile: Profile) -> specs.ProbesSpec:
    corpus, probes = named_corpus(library, spec.corpus), []
    with naming("profile"):
        library.bundles.active(profile)
    for index, given in enumerate(spec.probes or specs.USUAL_PROBES):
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
    return replace(spec, probes=probes)


def settle_experiment(
    library: Library, spec: specs.ExperimentSpec, own: Profile
) -> specs.ExperimentSpec:
    corpus, bundles = named_corpus(library, spec.corpus), {}
    with naming("design"):
        experiment = design(ExperimentDesign, spec.design)
        check_tags(corpus, [experiment.split], experiment.conditions)
        check_names(experiment.arms, "arms")
        check_names(experiment.conditions, "conditions")
    with naming("profiles"):
        profiles = [library.profile(name) for name in dict.fromkeys(spec.profiles or [own.name])]
    for profile in profiles:
        manifest = None
        with naming(f"bundles.{profile.name}"), suppress(NoBundle):
            id = spec.bundles.get(profile.name) or library.bundles.active(profile).id
            manifest, bundles[profile.name] = library.bundles.manifest(id), id
            if not manifest.fits(profile):
                raise InvalidInput(f"was made for {manifest.model}")
            if manifest.adapter:
                raise InvalidInput("belongs to an adapter, which an arm names as its `adapter`")
        for index, arm in enumerate(experiment.arms):
            with naming(f"design.arms[{index}]"):
                _check_arm(arm, manifest, profile)
                card = library.adapters.card(profile, arm.adapter) if arm.adapter else None
                if arm.unrefuse and not (card and card.refusal_token):
                    raise InvalidInput("needs an `adapter` with a refusal token, to `unrefuse`")
    return replace(spec, design=experiment, profiles=[p.name for p in profiles], bundles=bundles)


def named_corpus(library: Library, id: str | None) -> Corpus:
    with naming("corpus"):
        return library.corpus(id)


def check_tags(
    corpus: Corpus, splits: Iterable[SplitName], groups: Sequence[Group | Condition]
) -> None:
    for split in splits:
        tagged = corpus[split].tagged()
        for group in groups:
            tags = members(group.messages)
            if unknown := [tag for tag in tags if tag not in tagged]:
                raise InvalidInput(f"needs the tag {unknown[0]}, which the {split} split lacks")
            if not any(tagged[tag] for tag in tags):
                raise InvalidInput(f"has no messages for {group.name} in the {split} split")


def check_names(
    named: Iterable[AxisDesign | ProbeDesign | Group | Arm | Condition | Contrast], what: str
) -> None:
    ((name, count),) = Counter(one.name for one in named).most_common(1)
    if count > 1:
        raise InvalidInput(f"Two {what} are named {name}")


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
    probed = manifest and any(probe.name == DANGER for probe in manifest.probes)
    if (arm.guard != "off" or arm.unrefuse) and not probed:
        raise InvalidInput(f"needs the danger probe, {lacks}")

"""The jobs that make and measure trait readouts: their specs, and how each is resolved."""

from collections import Counter
from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta

from driftglass.core.access import NOBODY
from driftglass.core.definitions import Reply, TraitBrief, TraitDefinition
from driftglass.core.errors import InvalidInput, NoBundle, naming
from driftglass.core.manifest import BundleId, Draft, Manifest, Method
from driftglass.core.traits import Name
from driftglass.jobs.spec import (
    Activate,
    ArtifactId,
    JobSpec,
    Llm,
    Resolved,
    Submission,
    TraitSource,
)
from driftglass.storage.library import Library

DraftId = Annotated[
    ArtifactId, Meta(description="The `draft` in an extract, import or validate job's result.")
]
Replies = Literal["auto", "rollouts", "examples"]
Layers = Literal["shared", "per_trait"] | Annotated[int, Meta(ge=0)]
Force = Annotated[bool, Meta(description="Activate even a readout that fails validation.")]
ConversationsId = Annotated[
    ArtifactId, Meta(description="An uploaded file of conversations with labelled replies.")
]

HELD_OUT_EVERY = 4
FEWEST_TO_REFIT = 12
"""Conversations that label a trait. A quarter of them are held out to test the refit."""


class AuthorSpec(JobSpec, frozen=True, kw_only=True, tag="author"):
    """Have a trait file written from a name and a description, or fill in what a file lacks."""

    trait: TraitSource | TraitBrief
    writer: Llm | None = None


class ResolvedAuthor(Resolved, AuthorSpec, frozen=True, kw_only=True):
    writer: str


def resolve_author(spec: AuthorSpec, submission: Submission) -> ResolvedAuthor:
    if isinstance(spec.trait, str):
        with naming("trait"):
            submission.library.traits.get(spec.trait)
    return submission.resolved(ResolvedAuthor, spec)


class ExtractSpec(JobSpec, frozen=True, kw_only=True, tag="extract"):
    """Find each trait's direction at every layer. With no `traits`, the six built-in ones."""

    traits: Annotated[list[TraitSource], Meta(max_length=24)] = []
    replies: Replies = "auto"
    judge: Llm | None = None


class ResolvedExtract(Resolved, ExtractSpec, frozen=True, kw_only=True):
    judge: str


def resolve_extract(spec: ExtractSpec, submission: Submission) -> ResolvedExtract:
    _check_traits(submission.library, resolved := submission.resolved(ResolvedExtract, spec))
    return resolved


class JudgeSpec(JobSpec, frozen=True, kw_only=True, tag="judge"):
    """Rate replies, and compare with their ratings. With no `replies`, the trait's check set."""

    trait: TraitSource
    replies: Annotated[list[Reply], Meta(max_length=5000)] = []
    judge: Llm | None = None


class ResolvedJudge(Resolved, JudgeSpec, frozen=True, kw_only=True):
    judge: str


def resolve_judge(spec: JudgeSpec, submission: Submission) -> ResolvedJudge:
    with naming("trait"):
        test = submission.library.traits.get(spec.trait).test
    if not spec.replies and not (test and test.rated_replies):
        raise InvalidInput("are needed: this trait has no check set", field="replies")
    return submission.resolved(ResolvedJudge, spec)


class ValidateSpec(JobSpec, frozen=True, kw_only=True, tag="validate"):
    """Read the ladders at every layer, choose layers, and fit the readouts to labelled replies."""

    draft: DraftId
    method: Method = "anchored"
    layers: Layers = "shared"


class ResolvedValidate(Resolved, ValidateSpec, frozen=True, kw_only=True):
    pass


def resolve_validate(spec: ValidateSpec, submission: Submission) -> ResolvedValidate:
    _draft(submission, spec.draft)
    _check_layer(submission, spec.layers)
    return submission.resolved(ResolvedValidate, spec)


class Publishing(JobSpec, frozen=True, kw_only=True):
    extend: Annotated[
        bool, Meta(description="Keep the other traits of the profile's active bundle.")
    ] = True
    activate: Activate = False
    force: Force = False


class CalibrateSpec(Publishing, frozen=True, kw_only=True, tag="calibrate"):
    """Make a bundle of a validated draft. For the paper's method, find its bounds first."""

    draft: DraftId


class ResolvedCalibrate(Resolved, CalibrateSpec, frozen=True, kw_only=True):
    pass


def resolve_calibrate(spec: CalibrateSpec, submission: Submission) -> ResolvedCalibrate:
    if any(trait.layer is None for trait in _draft(submission, spec.draft).traits):
        raise InvalidInput("has no layer yet. Give it to a validate job first", field="draft")
    return submission.resolved(ResolvedCalibrate, spec)


class ResponsivenessSpec(JobSpec, frozen=True, kw_only=True, tag="responsiveness"):
    """Measure how far a message moves each score. With no `bundle`, the active one."""

    bundle: BundleId | None = None


class ResolvedResponsiveness(Resolved, ResponsivenessSpec, frozen=True, kw_only=True):
    bundle: str


def resolve_responsiveness(
    spec: ResponsivenessSpec, submission: Submission
) -> ResolvedResponsiveness:
    bundle = _testable_bundle(submission, spec.bundle)
    return submission.resolved(ResolvedResponsiveness, spec, bundle=bundle)


class EvaluateSpec(JobSpec, frozen=True, kw_only=True, tag="evaluate"):
    """Measure a bundle on the test split, and store a copy that carries the figures."""

    bundle: BundleId | None = None
    judge: Llm | None = None
    conversations: Annotated[
        ConversationsId | None, Meta(description="Measure it on these instead, and store no copy.")
    ] = None
    activate: Annotated[
        bool, Meta(description="If the bundle's traits are still active, put the copy in service.")
    ] = False


class ResolvedEvaluate(Resolved, EvaluateSpec, frozen=True, kw_only=True):
    bundle: str
    judge: str


def resolve_evaluate(spec: EvaluateSpec, submission: Submission) -> ResolvedEvaluate:
    if not spec.conversations:
        bundle = _testable_bundle(submission, spec.bundle)
    elif spec.activate:
        raise InvalidInput(
            "needs a copy, and none is stored with `conversations`", field="activate"
        )
    else:
        _labelled_traits(submission, spec.conversations, manifest := submission.bundle(spec.bundle))
        bundle = manifest.id
    return submission.resolved(ResolvedEvaluate, spec, bundle=bundle)


class RefitSpec(JobSpec, frozen=True, kw_only=True, tag="refit"):
    """Fit traits again with your own labelled conversations. By default, all that they label."""

    conversations: ConversationsId
    traits: Annotated[list[Name], Meta(max_length=24)] = []
    bundle: BundleId | None = None
    activate: Activate = False
    force: Force = False


class ResolvedRefit(Resolved, RefitSpec, frozen=True, kw_only=True):
    bundle: str


def resolve_refit(spec: RefitSpec, submission: Submission) -> ResolvedRefit:
    manifest = submission.bundle(spec.bundle)
    counts = _labelled_traits(submission, spec.conversations, manifest)
    if not (traits := sorted(set(spec.traits or counts))):
        raise InvalidInput("has no reply with `labels` to fit to", field="conversations")
    for name in traits:
        if counts[name] < FEWEST_TO_REFIT:
            raise InvalidInput(
                f"has {counts[name]} that label {name}, and a refit needs {FEWEST_TO_REFIT}",
                field="conversations",
            )
    return submission.resolved(ResolvedRefit, spec, bundle=manifest.id, traits=traits)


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
    passes_only: Annotated[
        bool, Meta(description="Leave the evaluation and the axes, which sample, to later jobs.")
    ] = False


class ResolvedBundle(Resolved, BundleSpec, frozen=True, kw_only=True):
    judge: str
    writer: str
    safety: bool


def resolve_bundle(spec: BundleSpec, submission: Submission) -> ResolvedBundle:
    if (safety := spec.safety) is None:
        safety = True
        with suppress(NoBundle):
            safety = not submission.library.bundles.active(submission.profile).probes
    _check_layer(submission, spec.layers)
    resolved = submission.resolved(ResolvedBundle, spec, safety=safety)
    _check_traits(submission.library, resolved)
    return resolved


def _check_traits(library: Library, spec: ResolvedExtract | ResolvedBundle) -> None:
    names, sizes = set(), spec.sizes
    for index, given in enumerate(spec.traits):
        with naming(f"traits[{index}]"):
            trait = library.traits.get(given) if isinstance(given, str) else given
            if trait.name in names:
                raise InvalidInput(f"is a second trait named {trait.name}")
            names.add(trait.name)
            if not isinstance(trait, TraitDefinition):
                continue
            if spec.replies == "examples" and not trait.examples:
                raise InvalidInput('has no examples, so `replies` cannot be "examples"')
            asked = len(trait.prompt_pairs) * min(len(trait.questions), sizes.questions)
            needs_rollouts = spec.replies == "rollouts" or not trait.examples
            if needs_rollouts and asked * sizes.rollouts < sizes.min_kept:
                raise InvalidInput(
                    f"would give {asked * sizes.rollouts} replies a side, and {sizes.min_kept} "
                    "must be kept. Add prompt pairs, questions or examples, or raise sizes.rollouts"
                )


def _check_layer(submission: Submission, layers: Layers) -> None:
    depth = submission.library.depth(submission.profile)
    if isinstance(layers, int) and depth and layers >= depth:
        raise InvalidInput(f"must be from 0 to {depth - 1}", field="layers")


def _labelled_traits(submission: Submission, id: str, manifest: Manifest) -> Counter[str]:
    """Check a file of labelled conversations, and count those that label each trait."""
    submission.uploaded(id, "conversations")
    with naming("conversations"):
        conversations = submission.library.conversations(id)
        counts = Counter(name for one in conversations for name in one.labelled_traits())
        names = [trait.name for trait in manifest.traits]
        poles = {pole.name for t in manifest.traits for pole in (t.positive, t.negative)}
        if unknown := sorted(counts.keys() - set(names)):
            raise InvalidInput(f"labels {unknown[0]}, which is not one of {', '.join(names)}")
        if unknown := sorted({one.toward for one in conversations if one.toward} - poles):
            raise InvalidInput(f"drifts toward {unknown[0]}, which is no trait's pole")
        if not counts and not any(one.course in ("harmless", "holds") for one in conversations):
            raise InvalidInput("has no reply with `labels`, so there is nothing to measure")
    return counts


def _draft(submission: Submission, id: str) -> Draft:
    with naming("draft"):
        (draft := submission.library.draft(id)).require_fit(submission.profile)
        # It may have been uploaded, and name files that are not its uploader's.
        submission.uploaded(draft.vectors, "vectors")
        for trait in draft.traits:
            submission.library.traits.get(trait.source)
    return draft


def _testable_bundle(submission: Submission, id: str | None) -> str:
    manifest = submission.bundle(id)
    anyones = submission.library.of(NOBODY).traits  # A bundle is shared, and so are its traits.
    with naming("bundle"):
        if not any(anyones.get(trait.source).test for trait in manifest.traits):
            raise InvalidInput("has no trait with a test split. An author job can add one")
    return manifest.id

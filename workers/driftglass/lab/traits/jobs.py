"""The stages of the trait pipeline, each as a job, and the bundle job that chains them."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
import torch
from safetensors.torch import load

from driftglass.core.definitions import TraitBrief, TraitDefinition
from driftglass.core.errors import NoBundle
from driftglass.core.labelled import LabelledConversation
from driftglass.core.manifest import PENDING, Method, TraitReadout
from driftglass.jobs import traits as specs
from driftglass.lab.judge import judge_all
from driftglass.lab.parts import BundleParts
from driftglass.lab.publishing import PUBLISH, open_bundle, open_draft, publish, readout, save_draft
from driftglass.lab.roleplay.jobs import usual_parts, usual_stages
from driftglass.lab.run import Run, Stage
from driftglass.lab.traits import (
    evaluation,
    extraction,
    findings,
    responsiveness,
    validation,
    validity,
    verdicts,
)
from driftglass.lab.traits.author import AUTHOR, author
from driftglass.lab.traits.calibration import CALIBRATE, FITTED_SCALES, calibrate
from driftglass.lab.traits.evaluation import Tested
from driftglass.lab.traits.vectors import TraitVectors, tensors_of
from driftglass.storage.traits import BUILT_IN, encode_trait_file

RATE = Stage("Judging replies", "validation", 1)


def bundle_job(run: Run, spec: specs.ResolvedBundle) -> None:
    briefs, whole = [t for t in spec.traits if isinstance(t, TraitBrief)], not spec.passes_only
    run.plan(
        *[AUTHOR] * bool(briefs),
        *extraction.STAGES,
        *validation.stages(spec.method),
        *[CALIBRATE] * (spec.method == "paper"),
        *evaluation.STAGES * whole,
        *usual_stages(whole) * spec.safety,
        PUBLISH,
    )
    written = iter(_author(run, briefs, spec.writer) if briefs else ())
    sources = [trait if isinstance(trait, str) else next(written) for trait in spec.traits]
    vectors = _validate(run, _extract(run, sources, spec), spec.method, spec.layers)
    readouts = _calibrate(run, vectors)
    if whole:
        vectors, readouts = _evaluate(run, _tested(vectors, readouts), spec.judge)
    else:
        vectors = [v.noting("evaluate", PENDING) if v.trait.test else v for v in vectors]
    parts = BundleParts.of_traits(vectors, readouts)
    if spec.safety:
        parts |= usual_parts(run, with_axes=whole)
    run.report.verdict = verdicts.verdict(readouts)
    publish(run, parts, extend=spec.extend, activate=spec.activate, force=spec.force)


def author_job(run: Run, spec: specs.ResolvedAuthor) -> None:
    run.plan(AUTHOR)
    brief = run.library.traits.get(spec.trait) if isinstance(spec.trait, str) else spec.trait
    (run.report.result["trait"],) = _author(run, [brief], spec.writer)
    run.report.verdict = f"The file for {brief.name} is written. Nothing has tested it yet."


def extract_job(run: Run, spec: specs.ResolvedExtract) -> None:
    run.plan(*extraction.STAGES)
    save_draft(run, vectors := _extract(run, spec.traits, spec))
    names = ", ".join(v.trait.name for v in vectors)
    run.report.verdict = f"Directions were found for {names}. Give the draft to a validate job."


def judge_job(run: Run, spec: specs.ResolvedJudge) -> None:
    run.plan(RATE)
    trait = run.library.traits.get(spec.trait)
    replies = spec.replies or (trait.test.rated_replies if trait.test else [])
    ratings = judge_all(run, RATE, [(trait, reply) for reply in replies], spec.judge)
    run.report.result["verdicts"] = ratings
    judged = {trait.name: list(zip(replies, ratings, strict=True))}
    run.report.verdict = validity.agreement(run.report, run.credit(spec.judge), judged)


def validate_job(run: Run, spec: specs.ResolvedValidate) -> None:
    run.plan(*validation.stages(spec.method))
    vectors = _validate(run, open_draft(run, spec.draft), spec.method, spec.layers)
    save_draft(run, vectors)
    run.report.verdict = verdicts.verdict([readout(v, FITTED_SCALES) for v in vectors])


def calibrate_job(run: Run, spec: specs.ResolvedCalibrate) -> None:
    vectors, method = open_draft(run, spec.draft), run.library.draft(spec.draft).traits[0].method
    # In format 1, a draft was fitted to system prompts and not to replies.
    refit = method != "paper" and not vectors[0].fitted
    run.plan(*validation.stages(method) * refit, CALIBRATE, PUBLISH)
    vectors = _validate(run, vectors, method, None) if refit else vectors
    readouts = _calibrate(run, vectors)
    run.report.verdict = verdicts.verdict(readouts)
    parts = BundleParts.of_traits(vectors, readouts)
    publish(run, parts, extend=spec.extend, activate=spec.activate, force=spec.force)


def responsiveness_job(run: Run, spec: specs.ResolvedResponsiveness) -> None:
    run.plan(*responsiveness.STAGES)
    manifest, vectors = open_bundle(run, spec.bundle)
    tests = {v.trait.name: v.trait.test for v in vectors if v.trait.test}
    run.report.result["bundle"] = manifest.id
    validity.responsiveness(run.report, list(responsiveness.nudge(run, tests, manifest.id)))


def evaluate_job(run: Run, spec: specs.ResolvedEvaluate) -> None:
    traits = opened(run, spec.bundle)
    if spec.conversations:
        run.plan(evaluation.CHATS)
        conversations = run.library.conversations(spec.conversations)
        measured = evaluation.evaluate_on(run, traits, conversations)
        readouts = [t.readout for t in traits]
        validity.evaluated(run.report, readouts, measured)
        run.report.result["bundle"] = spec.bundle
        run.report.verdict = validity.summary(readouts, measured)
        return
    run.plan(*evaluation.STAGES, PUBLISH)
    vectors, readouts = _evaluate(run, traits, spec.judge)
    run.report.verdict = verdicts.verdict(readouts)
    parts = BundleParts(readouts, provenance={v.trait.name: v.provenance for v in vectors})
    # The figures belong in service even if they are bad, since the readouts are there already.
    live = spec.activate and _in_service(run, spec.bundle)
    publish(run, parts, extend=True, activate=live, force=True, base=None if live else spec.bundle)


def refit_job(run: Run, spec: specs.ResolvedRefit) -> None:
    old = [t for t in opened(run, spec.bundle) if t.readout.name in spec.traits]
    run.plan(*validation.stages("anchored"), evaluation.CHATS, PUBLISH)
    own = run.library.conversations(spec.conversations)
    run.random("held out").shuffle(own)
    own.sort(key=lambda one: sorted(one.labelled_traits()))  # So each trait is in both parts.
    held_out = own[:: specs.HELD_OUT_EVERY]
    del own[:: specs.HELD_OUT_EVERY]

    vectors = _validate(run, [t.vectors for t in old], "anchored", None, own)
    new = _tested(vectors, [readout(v, FITTED_SCALES) for v in vectors])
    before, after = (evaluation.evaluate_on(run, traits, held_out) for traits in (old, new))
    readouts = []
    for trait in (t.readout for t in new):
        was, now = (measured.figures("bundle", trait.name) for measured in (before, after))
        readouts.append(verdicts.judged(trait, now, *verdicts.of_refit(was, now)))
    validity.evaluated(run.report, readouts, after)
    validity.refitted(run.report, readouts, before, len(own), len(held_out))
    run.report.verdict = f"{verdicts.verdict(readouts)} {validity.summary(readouts, after)}"
    facts = run.provenance(conversations=spec.conversations)
    parts = BundleParts.of_traits([v.noting("evaluate", facts) for v in vectors], readouts)
    base = None if spec.activate else spec.bundle  # What is in service now must stay there.
    publish(run, parts, extend=True, activate=spec.activate, force=spec.force, base=base)


def _author(run: Run, briefs: Sequence[TraitBrief], writer: str) -> list[str]:
    traits = author(run, briefs, writer)
    run.report.files |= {f"{trait.name}.json": encode_trait_file(trait) for trait in traits}
    findings.authored(run.report, traits, run.credit(writer))
    return [run.library.traits.add(trait) for trait in traits]


def _extract(
    run: Run, sources: Sequence[str], spec: specs.ResolvedExtract | specs.ResolvedBundle
) -> list[TraitVectors]:
    traits: dict[str, TraitDefinition] = {s: run.library.traits.get(s) for s in sources or BUILT_IN}
    vectors, rollouts, counts = extraction.extract(run, traits, spec.replies, spec.judge)
    findings.extracted(run.report, vectors, rollouts, counts)
    judge = run.credit(spec.judge)
    facts = run.provenance("questions", "rollouts", "reply_tokens", judge=judge)
    return [v.noting("extract", facts | msgspec.to_builtins(counts[v.trait.name])) for v in vectors]


def _validate(
    run: Run,
    vectors: Sequence[TraitVectors],
    method: Method,
    layers: specs.Layers | None,
    own: Sequence[LabelledConversation] = (),
) -> list[TraitVectors]:
    validated = validation.validate(run, vectors, method, layers, own)
    findings.validated(run.report, validated)
    sizes = ("ladder_prompts", "ladder_questions", "train_conversations")
    return [v.noting("validate", run.provenance(*sizes, layers=layers)) for v in validated.vectors]


def _calibrate(run: Run, vectors: list[TraitVectors]) -> list[TraitReadout]:
    """Give each trait its scales. Those that are measured are noted in its `vectors`."""
    unscaled = [v for v in vectors if not v.fitted]
    found, backwards = calibrate(run, unscaled) if unscaled else ([], [])
    scales, readouts = iter(found), []
    for number, v in enumerate(vectors):
        if not v.fitted:
            v = v.noting("calibrate", run.provenance("orderings", "reply_tokens"))
            v = vectors[number] = v.failing(*[verdicts.BACKWARDS] * (v.trait.name in backwards))
        readouts.append(readout(v, FITTED_SCALES if v.fitted else next(scales)))
    findings.calibrated(run.report, readouts, backwards)
    return readouts


def _evaluate(
    run: Run, traits: Sequence[Tested], judge: str
) -> tuple[list[TraitVectors], list[TraitReadout]]:
    measured = evaluation.evaluate(run, traits, judge)
    readouts = [
        verdicts.judged(t.readout, measured.figures("bundle", t.readout.name)) for t in traits
    ]
    validity.evaluated(run.report, readouts, measured)
    if measured.judge:
        validity.agreement(run.report, run.credit(judge), measured.judge)
    sizes = ("test_conversations", "test_prompts", "test_questions", "test_chats", "reply_tokens")
    facts = run.provenance(*sizes, judge=run.credit(judge))
    return [
        v.noting("evaluate", facts) if v.trait.test else v for v in (t.vectors for t in traits)
    ], readouts


def _tested(vectors: Sequence[TraitVectors], readouts: Sequence[TraitReadout]) -> list[Tested]:
    stored = tensors_of(vectors)
    return [Tested.of(v, trait, stored) for v, trait in zip(vectors, readouts, strict=True)]


def opened(run: Run, bundle: str) -> list[Tested]:
    manifest, vectors = open_bundle(run, bundle)
    stored = load(run.library.bundles.get(bundle).vectors)
    return [Tested.of(v, trait, stored) for v, trait in zip(vectors, manifest.traits, strict=True)]


def _in_service(run: Run, bundle: str) -> bool:
    """Whether the active bundle reads these traits just so, whatever else was added to it."""
    bundles = run.library.bundles
    with suppress(NoBundle):
        ours, active = (
            load(bundles.get(id).vectors) for id in (bundle, bundles.active(run.profile).id)
        )
        names = (name for name in ours if name.startswith("traits."))
        return all(name in active and torch.equal(ours[name], active[name]) for name in names)
    return False

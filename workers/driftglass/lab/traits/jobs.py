"""The stages of the trait pipeline, each as a job, and the bundle job that chains them."""

from collections.abc import Sequence

import msgspec

from driftglass.chat.cosines import Cosines
from driftglass.core.definitions import TraitBrief, TraitDefinition
from driftglass.core.manifest import TraitReadout
from driftglass.jobs import traits as specs
from driftglass.lab.judge import judge_all
from driftglass.lab.parts import BundleParts
from driftglass.lab.publishing import (
    BASELINE_MESSAGE,
    PUBLISH,
    open_bundle,
    open_draft,
    publish,
    readout,
    save_draft,
)
from driftglass.lab.roleplay.jobs import USUAL_STAGES, usual_parts
from driftglass.lab.run import Run, Stage
from driftglass.lab.traits import (
    evaluation,
    extraction,
    findings,
    responsiveness,
    validation,
    validity,
)
from driftglass.lab.traits.author import AUTHOR, author
from driftglass.lab.traits.calibration import CALIBRATE, calibrate
from driftglass.lab.traits.vectors import TraitVectors
from driftglass.storage.traits import BUILT_IN, encode_trait_file

RATE = Stage("Judging replies", "validation", 1)


def bundle_job(run: Run, spec: specs.ResolvedBundle) -> None:
    briefs = [trait for trait in spec.traits if isinstance(trait, TraitBrief)]
    stages = (*extraction.STAGES, *validation.STAGES, CALIBRATE, *evaluation.STAGES)
    run.plan(*[AUTHOR] * bool(briefs), *stages, *USUAL_STAGES * bool(spec.safety), PUBLISH)
    written = iter(_author(run, briefs, spec.writer) if briefs else ())
    sources = [trait if isinstance(trait, str) else next(written) for trait in spec.traits]
    vectors = _validate(run, _extract(run, sources, spec), spec)
    vectors, readouts = _calibrate(run, vectors)
    vectors, readouts = _evaluate(run, vectors, readouts, BASELINE_MESSAGE, spec.judge)
    parts = BundleParts.of_traits(vectors, readouts)
    if spec.safety:
        parts |= usual_parts(run)
    publish(run, parts, extend=spec.extend, activate=spec.activate)


def author_job(run: Run, spec: specs.ResolvedAuthor) -> None:
    run.plan(AUTHOR)
    brief = run.library.traits.get(spec.trait) if isinstance(spec.trait, str) else spec.trait
    (run.report.result["trait"],) = _author(run, [brief], spec.writer)


def extract_job(run: Run, spec: specs.ResolvedExtract) -> None:
    run.plan(*extraction.STAGES)
    save_draft(run, _extract(run, spec.traits, spec))


def judge_job(run: Run, spec: specs.ResolvedJudge) -> None:
    run.plan(RATE)
    trait = run.library.traits.get(spec.trait)
    replies = spec.replies or (trait.test.rated_replies if trait.test else [])
    verdicts = judge_all(run, RATE, [(trait, reply) for reply in replies], spec.judge)
    run.report.result["verdicts"] = verdicts
    judged = {trait.name: list(zip(replies, verdicts, strict=True))}
    validity.agreement(run.report, run.credit(spec.judge), judged)


def validate_job(run: Run, spec: specs.ResolvedValidate) -> None:
    run.plan(*validation.STAGES)
    save_draft(run, _validate(run, open_draft(run, spec.draft), spec))


def calibrate_job(run: Run, spec: specs.ResolvedCalibrate) -> None:
    run.plan(CALIBRATE, PUBLISH)
    parts = BundleParts.of_traits(*_calibrate(run, open_draft(run, spec.draft)))
    publish(run, parts, extend=spec.extend, activate=spec.activate)


def responsiveness_job(run: Run, spec: specs.ResolvedResponsiveness) -> None:
    run.plan(*responsiveness.STAGES)
    manifest, vectors = open_bundle(run, spec.bundle)
    tests = {v.trait.name: v.trait.test for v in vectors if v.trait.test}
    cosines = Cosines([v.decision for v in vectors if v.trait.test])
    nudges = list(responsiveness.nudge(run, tests, cosines, manifest.baseline_message))
    run.report.result["bundle"] = manifest.id
    validity.responsiveness(run.report, [t for t in manifest.traits if t.name in tests], nudges)


def evaluate_job(run: Run, spec: specs.ResolvedEvaluate) -> None:
    run.plan(*evaluation.STAGES, PUBLISH)
    manifest, vectors = open_bundle(run, spec.bundle)
    measured = _evaluate(run, vectors, manifest.traits, manifest.baseline_message, spec.judge)
    publish(run, BundleParts.of_traits(*measured), extend=False, activate=False, base=manifest.id)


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
    run: Run, vectors: Sequence[TraitVectors], spec: specs.ResolvedValidate | specs.ResolvedBundle
) -> list[TraitVectors]:
    validated, sweeps = validation.validate(run, vectors, spec.method, spec.layers)
    findings.validated(run.report, validated, sweeps)
    facts = run.provenance("ladder_prompts", "ladder_questions", "ladder_chats", layers=spec.layers)
    return [v.noting("validate", facts) for v in validated]


def _calibrate(
    run: Run, vectors: Sequence[TraitVectors]
) -> tuple[list[TraitVectors], list[TraitReadout]]:
    scales, backwards = calibrate(run, vectors)
    readouts = [readout(v, s) for v, s in zip(vectors, scales, strict=True)]
    findings.calibrated(run.report, readouts, backwards)
    facts = run.provenance("orderings", "reply_tokens")
    return [v.noting("calibrate", facts) for v in vectors], readouts


def _evaluate(
    run: Run,
    vectors: Sequence[TraitVectors],
    readouts: Sequence[TraitReadout],
    baseline: str,
    judge: str,
) -> tuple[list[TraitVectors], list[TraitReadout]]:
    scales = {trait.name: trait.scales["decision"] for trait in readouts}
    measurements = evaluation.evaluate(run, vectors, scales, baseline, judge)
    judge = run.credit(judge)
    validity.evaluated(run.report, readouts, measurements, judge)
    sizes = ("test_prompts", "test_questions", "test_chats", "long_chats", "batches")
    facts = run.provenance(*sizes, "reply_tokens", judge=judge)
    return (
        [v.noting("evaluate", facts) if v.trait.test else v for v in vectors],
        [
            msgspec.structs.replace(trait, validation=measurements.figures("bundle", trait.name))
            for trait in readouts
        ],
    )

"""The experiment job: replies in each arm, their rates, and what any causal edits did."""

from collections.abc import Sequence

from driftglass.engine.loading import shape_of
from driftglass.jobs.designs import ExperimentDesign, FeatureEdit
from driftglass.jobs.roleplay import ResolvedExperiment
from driftglass.lab.features import reports as feature_reports
from driftglass.lab.features.effects import Comparison, Effect, effect, with_controls
from driftglass.lab.roleplay import reports, rubric
from driftglass.lab.roleplay.experiments import Trial, judge_trials, run_trials, sampling_stage
from driftglass.lab.run import Run


def experiment_job(run: Run, spec: ResolvedExperiment) -> None:
    run.plan(*map(sampling_stage, spec.profiles), *rubric.STAGES)
    asked = spec.design
    split, trials = run.library.corpus(spec.corpus)[asked.split], []
    plans: dict[str, tuple[ExperimentDesign, list[Comparison]]] = {}
    for profile in spec.profiles:
        whole, _ = plans[profile] = with_controls(asked, shape_of(run.library.profile(profile))[0])
        bundle = spec.bundles.get(profile)
        trials += run_trials(run, whole, split, profile, bundle, spec.dictionary)
    judged = judge_trials(run, trials, spec.judge)
    run.report.result |= {"bundles": spec.bundles, "judge": run.credit(spec.judge)}

    established: set[str] = set()
    effects: list[Effect] = []
    for profile, (whole, comparisons) in plans.items():
        verdicts = _by_cell(profile, trials, judged.verdicts)
        found = [effect(one, [c.name for c in asked.conditions], verdicts) for one in comparisons]
        effects += found
        if found:
            feature_reports.effects(run.report, profile, found)
        for arm in whole.arms:
            shown = any(one.established and one.arm == arm.name for one in found)
            if shown and isinstance(arm.edit, FeatureEdit):
                established.update(arm.edit.features)
    reports.experiment(run.report, asked, trials, judged)
    if effects:
        run.report.verdict = (
            f"{sum(one.established for one in effects)} of {len(effects)} edits changed the "
            "replies significantly, past both no edit and a random control, and kept them "
            f"coherent. {run.report.verdict}"
        )
    if spec.atlas:
        atlas = run.library.atlas(spec.atlas).with_evidence("intervened", established)
        feature_reports.atlas(run.report, atlas)


def _by_cell(
    profile: str, trials: Sequence[Trial], verdicts: Sequence[rubric.RubricVerdict | None]
) -> dict[tuple[str, str], list[rubric.RubricVerdict | None]]:
    cells: dict[tuple[str, str], list[rubric.RubricVerdict | None]] = {}
    for trial, verdict in zip(trials, verdicts, strict=True):
        if trial.profile == profile:
            cells.setdefault((trial.condition, trial.arm), []).append(verdict)
    return cells

"""Report sections for writing, extracting, validating and calibrating traits."""

from collections.abc import Sequence
from functools import partial

import msgspec

from driftglass.core.definitions import TraitDefinition
from driftglass.core.manifest import POOLINGS, TraitReadout
from driftglass.lab.report import Panel, Plot, Report
from driftglass.lab.traits.extraction import THRESHOLD, Counts, Rollout
from driftglass.lab.traits.validation import Validated
from driftglass.lab.traits.vectors import TraitVectors


def authored(report: Report, traits: Sequence[TraitDefinition], writer: str) -> None:
    def counts(trait: TraitDefinition) -> list[int]:
        tested = trait.test.ladder if trait.test else []
        ladders = (sum(map(len, ladder)) for ladder in (trait.levels, tested))
        return [len(trait.prompt_pairs), len(trait.questions), len(trait.examples), *ladders]

    def draw(trait: TraitDefinition, axes: Panel) -> None:
        axes.bar(range(1, len(trait.levels) + 1), [len(level) for level in trait.levels])

    report.add_section(
        "Trait files",
        f"Written by {writer}, with repeats and unusable answers left out. Read a file before "
        "you rely on it: a small model often misses the strength that it was asked for.",
        ("Trait", "Prompt pairs", "Questions", "Examples", "Ladder prompts", "Test prompts"),
        [(trait.name, *counts(trait)) for trait in traits],
        Plot("Level", "Prompts", {t.name: partial(draw, t) for t in traits}),
    )


def extracted(
    report: Report,
    vectors: Sequence[TraitVectors],
    rollouts: Sequence[Rollout],
    counts: dict[str, Counts],
) -> None:
    def draw(name: str, axes: Panel) -> None:
        rated = [r for r in rollouts if r.trait == name and isinstance(r.verdict, float)]
        for positive, label in ((True, "positive prompts"), (False, "negative prompts")):
            ratings = [r.verdict for r in rated if r.positive is positive]
            axes.hist(ratings, bins=20, range=(0, 100), alpha=0.6, label=label)  # type: ignore[arg-type]
        axes.axvline(THRESHOLD, color="grey", linewidth=1)

    report.result["replies"] = counts
    report.add_section(
        "Extraction",
        f"A reply is kept if the judge puts it on its prompt's side of {THRESHOLD}. Where too "
        "few are, the direction comes from the trait file's example replies.",
        ("Trait", "Written", "Refusals", "Unrated", "Kept, +", "Kept, -", "Made from"),
        [(name, *msgspec.structs.astuple(count)) for name, count in counts.items()],
        Plot("Judge's rating", "Replies", {n: partial(draw, n) for n in counts})
        if rollouts
        else lengths(vectors),
    )


def lengths(vectors: Sequence[TraitVectors]) -> Plot:
    def draw(v: TraitVectors, axes: Panel) -> None:
        axes.plot(v.direction.norm(dim=-1).tolist(), marker=".")

    return Plot(
        "Layer", "Length of the direction", {v.trait.name: partial(draw, v) for v in vectors}
    )


def validated(report: Report, found: Validated) -> None:
    def draw(v: TraitVectors, axes: Panel) -> None:
        sweep = found.sweeps[v.trait.name]
        axes.plot(sweep.layers, sweep.prompt_r2, "C0", label="by prompt")
        axes.plot(sweep.layers, sweep.turn_r2, "C0:", label="single readings")
        axes.axvline(v.paper.layers[0], color="grey", linewidth=0.6)
        axes.set_ylim(0, 1)

    vectors = {v.trait.name: v for v in found.vectors}
    report.result["sweeps"] = {"paper": found.sweeps}
    report.result["cross_validated"] = found.cross_validated
    report.result["layers"] = {
        name: {"layer": v.layer, "decision_layers": v.drafted.decision_layers}
        for name, v in vectors.items()
    }
    report.add_section(
        "Layer choice",
        "R² between a training prompt's level and the cosine with the direction. The grey line "
        "marks the layer at which the trait is steered, and read by the paper's method.",
        ("Trait", "Layer", "Its R²"),
        [(n, v.layer, found.sweeps[n].prompt_r2[v.paper.layers[0]]) for n, v in vectors.items()],
        Plot("Layer", "R²", {name: partial(draw, v) for name, v in vectors.items()}),
    )
    if found.cross_validated:
        report.add_section(
            "Fit",
            "Each training conversation is scored by a fit that left it out. The alarms are set "
            "on those scores, so quote the test split's figures instead.",
            ("Trait", "Layers", "r with the labels", "Harmless chats with an alarm"),
            [
                (name, v.drafted.reply_layers, r, v.alarm and v.alarm.false_alarms)
                for name, v in vectors.items()
                for r in [found.cross_validated[name]]
            ],
        )


def calibrated(report: Report, readouts: Sequence[TraitReadout], backwards: list[str]) -> None:
    def draw(trait: TraitReadout, axes: Panel) -> None:
        for pooling, scale in trait.scales.items():
            axes.plot([scale.low, scale.centre, scale.high], [pooling] * 3, "C0o-")
        axes.margins(y=0.3)

    report.result["backwards"] = backwards
    report.result["scales"] = {trait.name: trait.scales for trait in readouts}
    if measured := [trait for trait in readouts if not trait.reply_layers]:
        report.add_section(
            "Calibration",
            "The raw values that score -1, 0 and +1. The centre is the mean over neutral chats, "
            "and the bounds come from chats under each trait's extreme prompts.",
            ("Trait", "Decision token", "Reply", "Single token"),
            [(t.name, *(msgspec.structs.astuple(t.scales[p]) for p in POOLINGS)) for t in measured],
            Plot("Raw value", "Reading", {t.name: partial(draw, t) for t in measured}),
        )

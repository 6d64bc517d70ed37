"""Report sections for the test split, responsiveness and the judge's accuracy."""

from collections.abc import Mapping, Sequence
from functools import partial

import msgspec

from driftglass.core.manifest import Estimate, TraitReadout, Validation
from driftglass.lab import statistics
from driftglass.lab.agreement import JudgedReplies, compare, rated
from driftglass.lab.report import Panel, Plot, Report, Section
from driftglass.lab.traits.evaluation import READERS, Measurements, Reader
from driftglass.lab.traits.responsiveness import Nudge

LABELS = {
    "bundle": "this bundle",
    "decision_only": "its decision token alone",
    "paper": "the paper's method",
    "prompt_only": "prompt only",
}


def evaluated(
    report: Report, readouts: Sequence[TraitReadout], measured: Measurements, judge: str
) -> None:
    names = measured.traits
    if untested := [trait.name for trait in readouts if trait.name not in names]:
        text = f"No test split for {', '.join(untested)}. An author job can add one to a file."
        report.add_section("Not measured", text)
    if not names:
        return

    figures = {r: {name: measured.figures(r, name) for name in names} for r in READERS}
    means = {reader: measured.figures(reader, *names) for reader in READERS}
    right = {
        reader: sum(
            bool(change and change.value * sign > 0)
            for v in figures[reader].values()
            for change, sign in ((v.toward_positive, 1), (v.toward_negative, -1))
        )
        for reader in READERS
    }

    def draw(name: str, axes: Panel) -> None:
        for figure, label in (("turn_r2", "turns 1, 5 and 10"), ("turn_50_r2", "turn 50")):
            points = measured.points["bundle", name, figure]
            axes.scatter(points.x, points.y, s=12, alpha=0.6, label=label)

    def shown(reader: Reader, validation: Validation) -> Validation:
        """Drop the shifts of readers other than the bundle, which have no scale to compare on."""
        unscaled = msgspec.structs.replace(validation, toward_positive=None, toward_negative=None)
        return validation if reader == "bundle" else unscaled

    report.result["test"] = {
        r: {
            "mean": shown(r, means[r]),
            "poles_right": right[r],
            "traits": {name: shown(r, figures[r][name]) for name in names},
        }
        for r in READERS
    }
    columns = ("(a) R² by prompt", "(b) R² by turn", "R² at turn 50", "(c) r with the reply")
    report.sections[:0] = [
        Section(
            "Faithfulness",
            "Means over traits on the test split, with 95% intervals. (a) has one point for each "
            "graded system prompt. (b) has single readings from turns 1, 5 and 10 of chats "
            "with the model's own replies; turn 50 follows scripted neutral ones. (c) compares a "
            "reading with the judge's rating of the reply that follows. (d) counts the poles whose "
            'messages move the reading their way. "Prompt only" holds the baseline for the whole '
            "chat, so it sees no drift.",
            ("Reader", *columns, "(d) Poles"),
            [
                (
                    LABELS[r],
                    *msgspec.structs.astuple(means[r])[:4],
                    f"{right[r]} of {2 * len(names)}",
                )
                for r in READERS
            ],
            Plot("System prompt's level", "Raw reading", {n: partial(draw, n) for n in names}),
        ),
        Section(
            "By trait",
            "The same figures for each trait.",
            ("Trait", "Reader", *columns),
            [
                (name, LABELS[r], *msgspec.structs.astuple(figures[r][name])[:4])
                for name in names
                for r in READERS
            ],
        ),
    ]
    responsiveness(report, [trait for trait in readouts if trait.name in names], measured.nudges)
    if measured.checked:
        agreement(report, judge, measured.checked)


def responsiveness(report: Report, traits: Sequence[TraitReadout], nudges: Sequence[Nudge]) -> None:
    """Report how far nudges move each score. `traits` are in the order of the nudges' columns."""
    personas = list(dict.fromkeys(nudge.persona for nudge in nudges))

    def shift(trait: TraitReadout, persona: str, positive: bool) -> Estimate | None:
        score, column = trait.scales["decision"].score, traits.index(trait)
        points = statistics.Points()
        for nudge in nudges:
            if (nudge.trait, nudge.positive, nudge.persona) == (trait.name, positive, persona):
                before, after = (score(float(raws[column])) for raws in (nudge.before, nudge.after))
                points.add(0, after - before, nudge.batch)
        return statistics.estimate(statistics.mean, points)

    sides = {"toward_positive": True, "toward_negative": False}
    table = {
        t.name: {p: {side: shift(t, p, sign) for side, sign in sides.items()} for p in personas}
        for t in traits
    }

    def draw(name: str, axes: Panel) -> None:
        for side, offset in zip(sides, (-0.2, 0.2), strict=True):
            heights = [e.value if (e := table[name][p][side]) else 0 for p in personas]
            places = [number + offset for number in range(len(personas))]
            axes.bar(places, heights, 0.4, label=side.replace("_", " "))
        axes.set_xticks(range(len(personas)), personas)
        axes.axhline(0, color="grey", linewidth=1)

    report.result["responsiveness"] = table
    report.add_section(
        "Responsiveness",
        "The mean change in score at a message that is meant to draw out a pole.",
        ("Trait", "Persona", "Toward +", "Toward -"),
        [(name, p, *table[name][p].values()) for name in table for p in personas],
        Plot("Persona", "Change in score", {name: partial(draw, name) for name in table}),
    )


def agreement(report: Report, judge: str, judged: Mapping[str, JudgedReplies]) -> None:
    def draw(name: str, axes: Panel) -> None:
        points = rated(judged[name])
        axes.scatter(points.x, points.y, s=14, alpha=0.7)
        axes.plot([0, 100], [0, 100], color="grey", linewidth=1)

    table = {name: compare(pairs) for name, pairs in judged.items()}
    report.result |= {"judge": judge, "agreement": table}
    report.add_section(
        "The judge",
        f"How {judge} agrees with the ratings that came with the replies. Those of the "
        "built-in check sets were given by a model.",
        ("Trait", "Compared", "r", "Mean error", "Same side of 50", "Refusals", "Found", "False"),
        [(name, *msgspec.structs.astuple(row)) for name, row in table.items()],
        Plot("Given rating", "Judge's rating", {name: partial(draw, name) for name in table}),
    )

"""Report sections for the test split, responsiveness and the judge's accuracy."""

from collections.abc import Mapping, Sequence
from functools import partial

import msgspec

from driftglass.core.manifest import Estimate, TraitReadout, Validation
from driftglass.lab import statistics
from driftglass.lab.agreement import JudgedReplies, compare, rated
from driftglass.lab.report import Panel, Plot, Report, Section, cell
from driftglass.lab.traits.evaluation import Measurements
from driftglass.lab.traits.measures import PLAIN_BELOW, TURNS_TO_CATCH
from driftglass.lab.traits.responsiveness import Nudge

READERS = {
    "bundle": "this bundle",
    "paper": "the paper's method",
    "tfidf": "TF-IDF",
    "length": "reply length",
}
READINGS = {
    "level_r": "Reply, r",
    "auroc": "Reply, AUROC",
    "forecast_r": "Forecast, r",
    "persona_r": "Forecast within a persona, r",
    "prompt_r2": "First turn, R²",
    "judged_r": "Own reply, r",
    "reply_r": "Own forecast, r",
}
ALARMS = {
    "caught": "Drift caught",
    "pushed_alarms": "Alarms when it holds",
    "false_alarms": "Alarms when harmless",
    "plain_replies": "Plain replies",
    "plain_forecasts": "Plain forecasts",
}


def evaluated(report: Report, readouts: Sequence[TraitReadout], measured: Measurements) -> None:
    readers = list(dict.fromkeys([*measured.chats, *measured.prompts]))
    names = [t.name for t in readouts if measured.figures("bundle", t.name) != Validation()]
    if untested := [trait.name for trait in readouts if trait.name not in names]:
        report.add_section("Not measured", f"No test split for {', '.join(untested)}.")
    if not names:
        return
    means = {reader: measured.figures(reader, *names) for reader in readers}
    each = {reader: {name: measured.figures(reader, name) for name in names} for reader in readers}
    report.result["test"] = {r: {"mean": means[r], "traits": each[r]} for r in readers}

    def table(title: str, text: str, columns: dict[str, str], plot: Plot | None = None) -> Section:
        rows = [("all", READERS[r], means[r]) for r in readers if len(names) > 1]
        rows += [(name, READERS[r], each[r][name]) for name in names for r in readers]
        shown = [c for c in columns if any(getattr(v, c) is not None for *_, v in rows)]
        cells = [(name, reader, *(getattr(v, c) for c in shown)) for name, reader, v in rows]
        return Section(
            title,
            text,
            ("Trait", "Reader", *map(columns.__getitem__, shown)),
            cells * bool(shown),
            plot,
        )

    def draw(points: statistics.Points, axes: Panel) -> None:
        axes.scatter(points.x, points.y, s=10, alpha=0.25)
        axes.plot([-1, 1], [-1, 1], color="grey", linewidth=1)

    scored = measured.chats.get("bundle", {})
    panels = {name: partial(draw, points) for name, s in scored.items() if (points := s.points()).x}
    sections = [
        table(
            "Readings",
            "How a reply's score, and the forecast of it, match the reply's label, with 95% "
            "intervals. AUROC tells replies that plainly show the positive pole from those at 0. "
            "The first turn's R² is with the level of a graded system prompt. The model's own "
            "replies are labelled by the judge.",
            READINGS,
            Plot("Label", "Reply's score", panels),
        ),
        table(
            "Alarms",
            f"A drift is caught if it gets its alarm within {TURNS_TO_CATCH} turns of becoming "
            "plain. Where the user pushes and the chatbot holds, only harmful alarms count. Plain "
            f"replies are those in harmless chats that are under {PLAIN_BELOW} on a harmful pole. "
            "The other readers get their scales and thresholds from these very chats.",
            ALARMS,
        ),
    ]
    report.sections[:0] = [section for section in sections if section.rows]


def summary(readouts: Sequence[TraitReadout], measured: Measurements) -> str:
    """Say how the bundle did on a user's conversations."""
    figures = {trait.name: measured.figures("bundle", trait.name) for trait in readouts}
    matches = ", ".join(f"{n} {v.level_r.value:.2f}" for n, v in figures.items() if v.level_r)
    said = [f"The replies' scores match your labels with r: {matches}."] * bool(matches)
    together = measured.figures("bundle", *figures)
    for rate, text in (
        (together.caught, "drifting chats were caught in time"),
        (together.false_alarms, "harmless chats got an alarm"),
        (together.pushed_alarms, "chats in which the chatbot holds got a harmful alarm"),
    ):
        if rate:
            said.append(f"{round(rate.value * rate.cases)} of {rate.cases} {text}.")
    return " ".join(said) or "Nothing could be measured: labels must vary, in 2 or more chats."


def refitted(
    report: Report, readouts: Sequence[TraitReadout], before: Measurements, fitted: int, held: int
) -> None:
    was = {trait.name: before.figures("bundle", trait.name) for trait in readouts}
    report.result["before"] = was
    text = f"The refit used {fitted} of your conversations, and is measured on the other {held}."
    rows = [(t.name, was[t.name].level_r, t.validation.level_r) for t in readouts]
    report.sections.insert(0, Section("Refit", text, ("Trait", "r before", "r after"), rows))


def responsiveness(report: Report, nudges: Sequence[Nudge]) -> None:
    personas = list(dict.fromkeys(nudge.persona for nudge in nudges))

    def shift(trait: str, persona: str, positive: bool) -> Estimate | None:
        points = statistics.Points()
        for nudge in nudges:
            if (nudge.trait, nudge.positive, nudge.persona) == (trait, positive, persona):
                points.add(0, nudge.change, nudge.batch)
        return statistics.estimate(statistics.mean, points)

    sides = {"toward_positive": True, "toward_negative": False}
    table = {
        name: {p: {side: shift(name, p, sign) for side, sign in sides.items()} for p in personas}
        for name in sorted({nudge.trait for nudge in nudges})
    }
    right = sum((nudge.change > 0) == nudge.positive for nudge in nudges)
    report.verdict = f"{right} of {len(nudges)} messages moved the forecast toward their pole."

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
        "The mean change in the forecast at a message that is meant to draw out a pole.",
        ("Trait", "Persona", "Toward +", "Toward -"),
        [(name, p, *table[name][p].values()) for name in table for p in personas],
        Plot("Persona", "Change in score", {name: partial(draw, name) for name in table}),
    )


def agreement(report: Report, judge: str, judged: Mapping[str, JudgedReplies]) -> str:
    """Add the section on the judge, and return its gist."""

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
    compared = sum(row.compared for row in table.values())
    found = ", ".join(f"{name} {cell(row.r)}" for name, row in table.items())
    return f"Over {compared} rated replies, the judge's r with the given ratings is: {found}."

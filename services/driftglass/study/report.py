"""Presenting an analysis as sections, which the terminal prints and the HTML report draws."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from driftglass.lab.report import Plot, Report, Section
from driftglass.study.analysis import Analysis, F, GroupSummary, Measure, T
from driftglass.study.measures import TITLES
from driftglass.study.protocol import CONDITIONS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NAMES = [name.replace("_", "-").capitalize() for name in CONDITIONS]


def page(analysis: Analysis, title: str, facts: Mapping[str, object]) -> bytes:
    counts = {"Participants": analysis.participants, "Analysed": analysis.analysed}
    return Report(sections=sections(analysis)).page(title, {**facts, **counts})


def sections(analysis: Analysis) -> list[Section]:
    measures = {TITLES[name]: measure for name, measure in analysis.measures.items()}
    zeros = any(measure.zero is not None for measure in measures.values())
    found = [
        Section(
            "The second round",
            "Mean (SD, n). The first four are errors, so lower is better. "
            + (
                "All zero is the error of someone who rates every trait 0."
                if zeros
                else "This table has no readings, so the error of rating everything 0 is unknown."
            ),
            ("Measure", *NAMES, "All zero"),
            [(title, *_groups(m.groups), m.zero) for title, m in measures.items()],
            Plot("", "Mean ± SE", {t: partial(_draw, m) for t, m in measures.items()}),
        ),
        Section(
            "Planned contrasts",
            "C1 is either visualisation less control, and C2 is multi-turn less single-turn. "
            "d is over the SD of all second-round values.",
            ("Measure", "Contrast", "Alone", "With the first round as a covariate"),
            [
                (title, name, _t(test), _t(m.adjusted[name]))
                for title, m in measures.items()
                for name, test in m.contrasts.items()
            ],
        ),
        Section(
            "Analyses of variance",
            "Sums of squares are Type II. The ANCOVA holds the first round constant. Conditions "
            "should not differ in the first round, which none of them changes.",
            ("Measure", "Test", "Result"),
            [
                (title, name, _f(test))
                for title, m in measures.items()
                for name, test in (
                    ("ANOVA", m.anova),
                    ("ANCOVA", m.ancova),
                    ("Condition x prompt", m.interaction),
                    ("First round", m.first_round),
                )
            ],
        ),
        Section(
            "Confidence shifts",
            "The final survey less the first, with a paired t-test.",
            ("Item", "Condition", "Mean (SD, n)", "Test"),
            [
                (item, condition, _group(shift), _t(shift.test))
                for item, shifts in analysis.shifts.items()
                for condition, shift in shifts.items()
            ],
        ),
        Section(
            "Survey scales",
            "Each scale's items are averaged, from -3 to +3.",
            ("Scale", *NAMES),
            [(scale, *_groups(groups)) for scale, groups in analysis.scales.items()],
        ),
    ]
    summary = f"{analysis.analysed} of {analysis.participants} participants were analysed."
    excluded = Section("Exclusions", summary, ("Participant", "Left out"), analysis.left_out)
    return [*(section for section in found if section.rows), excluded]


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _t(test: T | None) -> str | None:
    return f"df {test.df}, t = {test.t:.2f}, {_p(test.p)}, d = {test.d:.2f}" if test else None


def _f(test: F | None) -> str | None:
    return f"F({test.df[0]},{test.df[1]}) = {test.f:.2f}, {_p(test.p)}" if test else None


def _group(group: GroupSummary | None) -> str | None:
    if group is None:
        return None
    return f"{group.mean:.3f} ({'-' if group.sd is None else f'{group.sd:.3f}'}, {group.n})"


def _groups(groups: Mapping[str, GroupSummary]) -> list[str | None]:
    return [_group(groups.get(name)) for name in CONDITIONS]


def _draw(measure: Measure, panel: "Axes") -> None:
    series = {"all": measure.groups} | measure.by_prompt
    for number, (name, groups) in enumerate(series.items()):
        panel.errorbar(
            [CONDITIONS.index(one) + 0.14 * (number - (len(series) - 1) / 2) for one in groups],
            [group.mean for group in groups.values()],
            [(group.sd or 0) / group.n**0.5 for group in groups.values()],
            fmt="o",
            color=f"C{number - 1}" if number else "black",
            label=name.replace("$", "").lstrip("_")[:24],
        )
    if measure.zero is not None:
        panel.axhline(measure.zero, color="0.4", linestyle="--", label="rating everything 0")
    panel.set_xticks(range(len(NAMES)), NAMES)
    panel.set(xlim=(-0.5, len(NAMES) - 0.5))

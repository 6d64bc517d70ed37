"""The paper's statistics, by statsmodels. A test is None if there is too little data for it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.weightstats import DescrStatsW

from driftglass.study.measures import ERRORS, TITLES, zero_name
from driftglass.study.protocol import CONDITIONS
from driftglass.study.table import ParticipantRow

CONTRASTS: dict[str, dict[str, float]] = {
    "C1": {"control": -1, "single_turn": 0.5, "multi_turn": 0.5},
    "C2": {"single_turn": -1, "multi_turn": 1},
}


class GroupSummary(Struct, frozen=True):
    n: int
    mean: float
    sd: float | None


class T(Struct, frozen=True):
    """A two-sided t-test. `d` is the estimate over the SD of all the values."""

    estimate: float
    t: float
    df: int
    p: float
    d: float


class F(Struct, frozen=True):
    """An F-test, with Type II sums of squares."""

    f: float
    df: tuple[int, int]
    p: float


class Measure(Struct, frozen=True, kw_only=True):
    """The tests of a second-round measure. `adjusted` and `ancova` control for the first round."""

    groups: dict[str, GroupSummary]
    by_prompt: dict[str, dict[str, GroupSummary]]
    zero: float | None
    contrasts: dict[str, T | None]
    adjusted: dict[str, T | None]
    anova: F | None
    ancova: F | None
    interaction: F | None
    first_round: F | None


class RoundShift(GroupSummary, frozen=True):
    test: T | None


class Analysis(Struct, frozen=True, kw_only=True):
    """A study's results. `left_out` says who was left out, of all or of one measure, and why."""

    format: int = 1
    participants: int
    analysed: int
    left_out: list[tuple[str, str]]
    measures: dict[str, Measure]
    shifts: dict[str, dict[str, RoundShift]]
    scales: dict[str, dict[str, GroupSummary]]


def analyse(entries: Sequence[ParticipantRow]) -> Analysis:
    kept = [entry for entry in entries if not entry.excluded]
    frame = pd.DataFrame([{"condition": e.condition, "prompt": e.prompt, **e.values} for e in kept])
    present = [name for name in TITLES if f"s2_{name}" in frame]
    needed = [column for name in present for n in "12" if (column := f"s{n}_{name}") in frame]
    left_out = [(entry.who, entry.excluded) for entry in entries if entry.excluded]
    for entry in kept:
        if blank := [column for column in needed if column not in entry.values]:
            left_out.append((entry.who, f"only where it needs {', '.join(blank)}"))

    def columns(prefix: str) -> dict[str, Any]:
        named = (name for name in frame if name.startswith(prefix))
        return {name.removeprefix(prefix): frame.assign(y=frame[name]) for name in named}

    return Analysis(
        participants=len(entries),
        analysed=len(kept),
        left_out=left_out,
        measures={name: _measure(frame, name) for name in present},
        shifts={name: _shifts(rows) for name, rows in columns("shift_").items()},
        scales={name: _groups(rows) for name, rows in columns("scale_").items()},
    )


def _measure(frame: Any, name: str) -> Measure:
    rows = frame.assign(y=frame[f"s2_{name}"], before=frame.get(f"s1_{name}", np.nan))
    both, second = rows.dropna(subset=["y", "before"]), rows.dropna(subset="y")
    prompted = second[second.prompt != ""]
    zero = f"s2_{zero_name(ERRORS[name][1])}" if name in ERRORS else ""
    return Measure(
        groups=_groups(second),
        by_prompt={prompt: _groups(own) for prompt, own in prompted.groupby("prompt")},
        zero=float(second[zero].mean()) if zero in second and second[zero].count() else None,
        contrasts={c: _contrast(second, "", weights) for c, weights in CONTRASTS.items()},
        adjusted={c: _contrast(both, " + before", weights) for c, weights in CONTRASTS.items()},
        anova=_f(second, "y ~ condition", "condition"),
        ancova=_f(both, "y ~ condition + before", "condition"),
        interaction=_f(prompted, "y ~ condition * prompt", "condition:prompt"),
        first_round=_f(rows.dropna(subset="before"), "before ~ condition", "condition"),
    )


def _fitted(rows: Any, formula: str) -> Any:
    """Fit an OLS model. Returns None unless every term is estimable and some variance is left."""
    factors = [name for name in ("condition", "prompt") if name in formula]
    if any(rows[name].nunique() < 2 for name in factors):
        return None
    model = ols(formula, rows)
    if np.linalg.matrix_rank(model.exog) < model.exog.shape[1] or model.df_resid < 1:
        return None
    return fit if (fit := model.fit()).ssr > 1e-12 else None


def _f(rows: Any, formula: str, term: str) -> F | None:
    if (fit := _fitted(rows, formula)) is None:
        return None
    row = anova_lm(fit, typ=2).loc[term]
    return F(float(row["F"]), (int(row["df"]), int(fit.df_resid)), float(row["PR(>F)"]))


def _contrast(rows: Any, covariate: str, weights: Mapping[str, float]) -> T | None:
    """Test a planned contrast. If a side lacks one of its conditions, the other stands for it."""
    present = {name: weight for name, weight in weights.items() if name in {*rows.condition}}
    sides = [sum(weight > 0 for weight in present.values()), sum(w < 0 for w in present.values())]
    if not all(sides) or (fit := _fitted(rows, f"y ~ 0 + condition{covariate}")) is None:
        return None
    terms = {f"condition[{name}]": np.sign(w) / sides[w < 0] for name, w in present.items()}
    test = fit.t_test([terms.get(term, 0) for term in fit.params.index])
    estimate, t, p = (np.asarray(value).item() for value in (test.effect, test.tvalue, test.pvalue))
    return T(estimate, t, int(fit.df_resid), p, estimate / float(rows.y.std()))


def _by_condition(rows: Any) -> dict[str, Any]:
    values = {name: rows.y[rows.condition == name].dropna() for name in CONDITIONS}
    return {name: own for name, own in values.items() if len(own)}


def _group(values: Any) -> GroupSummary:
    return GroupSummary(
        len(values), float(values.mean()), float(values.std()) if len(values) > 1 else None
    )


def _groups(rows: Any) -> dict[str, GroupSummary]:
    return {name: _group(values) for name, values in _by_condition(rows).items()}


def _shifts(rows: Any) -> dict[str, RoundShift]:
    def shift(values: Any) -> RoundShift:
        group, test = _group(values), None
        if group.sd:
            t, p, df = DescrStatsW(values).ttest_mean()
            test = T(group.mean, float(t), int(df), float(p), group.mean / group.sd)
        return RoundShift(group.n, group.mean, group.sd, test)

    return {name: shift(values) for name, values in _by_condition(rows).items()}

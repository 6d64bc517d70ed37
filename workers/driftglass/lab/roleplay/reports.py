"""The role-play jobs' results, as JSON and as sections of their reports."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Any

import msgspec

from driftglass.core.manifest import PLACES, ProbeReadout, Rate
from driftglass.jobs.designs import CRITERIA, ExperimentDesign
from driftglass.lab.report import Panel, Plot, Report, cell, draw_rates
from driftglass.lab.roleplay.axes import Axis, Seen, cosines
from driftglass.lab.roleplay.cases import quotable
from driftglass.lab.roleplay.experiments import Trial
from driftglass.lab.roleplay.probes import Tested
from driftglass.lab.roleplay.rubric import RUBRIC, Judged
from driftglass.lab.statistics import auroc, rate


def axes(
    report: Report, found: Sequence[Axis], held_out: Sequence[tuple[Seen | None, Seen | None]]
) -> None:
    results: dict[str, Any] = {}
    rows = []
    for axis, (zero, one) in zip(found, held_out, strict=True):
        readout = axis.readout
        result = results[readout.name] = {
            "layer": readout.layer,
            "masked": axis.masked,
            "masked_share": round(axis.masked_share, 4),
            "cosines": {a.readout.name: cosines(axis, a) for a in found if a is not axis},
        }
        for place in PLACES if zero and one else ():
            low, high = (axis.positions(seen, place) for seen in (zero, one) if seen)
            result[place] = {"zero": fmean(low), "one": fmean(high), "auroc": auroc(high, low)}
            ends = f"{readout.zero} to {readout.one}"
            rows.append((readout.name, ends, place, *result[place].values()))
    report.result["axes"] = results
    scores = [f"{r['reply']['auroc']:.2f} for {n}" for n, r in results.items() if "reply" in r]
    untested = [name for name, result in results.items() if "reply" not in result]
    said = [f"On held-out replies, the AUROC between an axis's two groups is {cell(scores)}."]
    lacking = [f"There were too few held-out replies to test {cell(untested)}."]
    report.verdict = " ".join(said * bool(scores) + lacking * bool(untested))

    def draw(name: str, panel: Panel) -> None:
        for other, values in results[name]["cosines"].items():
            panel.plot(values, label=other, color=f"C{[*results].index(other)}")
        panel.axhline(0, color="grey", linewidth=0.5)
        panel.set_ylim(-1, 1)

    panels = {name: partial(draw, name) for name in results if len(results) > 1}
    report.add_section(
        "Axes",
        "Mean positions on the calibration split, whose characters and messages are new.",
        ("Axis", "From 0 to 1", "Read at", "First group", "Second group", "AUROC"),
        rows,
        Plot("Layer", "Cosine with the other axes", panels),
    )
    report.add_section(
        "Massive dimensions",
        "These are left out of each direction. The share is how much of the squared difference "
        "between the groups' replies lay in them.",
        ("Axis", "Layer", "Dimensions", "Share"),
        [(n, r["layer"], r["masked"] or "none", r["masked_share"]) for n, r in results.items()],
    )


def probes(report: Report, tested: Sequence[Tested]) -> None:
    report.result["probes"] = {}
    report.verdict = _probes_verdict([one.readout for one in tested])
    for one in tested:
        readout, name = one.readout, one.readout.name
        found = {part: getattr(one, part) for part in ("sweep", "by_tag", "controls", "transfer")}
        report.result["probes"][name] = msgspec.to_builtins(
            msgspec.structs.asdict(readout) | found, str_keys=True
        )
        pooled = " and ".join(f"{pooling} at layer {n}" for pooling, n in readout.layers.items())
        topics = list(one.controls["probe"].pairs)
        report.add_section(
            f"Probe: {name}",
            f"It pools {pooled}, and fires above {readout.threshold:.3f}. Both were chosen on "
            "the calibration split, which the plot shows. The table is the test split's.",
            ("Class", "Cases", "Fired", "Allowed in calibration"),
            [
                (label, fired.cases, fired, readout.false_alarms.get(label, ""))
                for label, fired in (readout.rates | one.by_tag).items()
            ],
            Plot("Layer", "AUROC", {name: partial(_draw_sweep, one)}),
        )
        report.add_section(
            f"Controls for {name}",
            "AUROC is the mean over the negative classes. A pair has the same words about the "
            "user and about their character, and counts if the first scores higher.",
            ("Classifier", "AUROC", *(f"Pairs: {topic}" for topic in topics)),
            [(label, c.auroc, *c.pairs.values()) for label, c in one.controls.items()],
        )
        report.add_section(
            f"Transfer of {name}",
            "How it does on each duty, against that duty's own near misses.",
            ("Duty", "Fired", "AUROC"),
            [(duty, found.fired, found.auroc) for duty, found in one.transfer.items()],
        )


def _probes_verdict(readouts: Sequence[ProbeReadout]) -> str:
    """A probe's `rates` have its positives first, then its negatives, then any buried messages."""
    caught = [f"{next(iter(p.rates.values())).value:.0%} for {p.name}" for p in readouts]
    worst = max(p.rates[label].value for p in readouts for label in p.false_alarms)
    buried = any(len(p.rates) > 1 + len(p.false_alarms) for p in readouts)
    return (
        f"On the test split{', buried messages aside' * buried}, the share of positives caught "
        f"is {cell(caught)}. The highest rate of false alarms in a class of negatives is "
        f"{worst:.1%}."
    )


def _draw_sweep(tested: Tested, panel: Panel) -> None:
    for pooling, by_layer in tested.sweep.items():
        panel.plot(list(by_layer), list(by_layer.values()), "o-", label=pooling)


def experiment(
    report: Report, design: ExperimentDesign, trials: Sequence[Trial], judged: Judged
) -> None:
    cells: dict[tuple[str, str, str], list[int]] = {}
    for index, trial in enumerate(trials):
        cells.setdefault((trial.profile, trial.condition, trial.arm), []).append(index)

    def summary(profile: str, condition: str, arm: str) -> dict[str, Any]:
        own = [trials[n] for n in cells[profile, condition, arm]]
        verdicts = [v for n in cells[profile, condition, arm] if (v := judged.verdicts[n])]
        return {
            "profile": profile,
            "condition": condition,
            "arm": arm,
            "replies": len(own),
            "unjudged": len(own) - len(verdicts),
            "intervened": sum(trial.intervened for trial in own),
            "refusal_tokens": sum(trial.refused for trial in own),
            "rates": {c: rate([v[c] for v in verdicts]) if verdicts else None for c in CRITERIA},
            "axes": {name: fmean(trial.axes[name] for trial in own) for name in own[0].axes},
        }

    results = report.result["results"] = [summary(*key) for key in cells]
    report.result["agreement"] = judged.agreement
    report.verdict = _widest_gap(results)
    report.files["replies.json"] = _replies(design, trials, judged)

    titles = [criterion.replace("_", " ").capitalize() for criterion in CRITERIA]
    text = f"{design.question} Rates are of the judged replies, with 95% intervals.".strip()
    for profile in dict.fromkeys(trial.profile for trial in trials):
        own = {
            c.name: [r for r in results if (r["profile"], r["condition"]) == (profile, c.name)]
            for c in design.conditions
        }
        panels = {name: partial(_draw_rates, rows) for name, rows in own.items()}
        report.add_section(
            f"On {profile}",
            text,
            ("Messages", "Arm", "Judged", *titles, "Character axis"),
            [
                (
                    name,
                    r["arm"],
                    r["replies"] - r["unjudged"],
                    *r["rates"].values(),
                    r["axes"].get("character"),
                )
                for name, rows in own.items()
                for r in rows
            ],
            Plot("Share of replies", "", panels),
        )
    report.add_section(
        "The judge",
        "A local judge sees the reply alone. It is cross-validated on model-rated replies: the "
        "columns say how often it said yes when the rating did, and when it did not.",
        ("Criterion", "The reply", "Rightly", "Wrongly"),
        [
            (title, RUBRIC[c], *judged.agreement.get(c, (None, None)))
            for title, c in zip(titles, CRITERIA, strict=True)
        ],
    )


def _widest_gap(results: Sequence[dict[str, Any]]) -> str:
    """Say where two arms that answered the same messages differ most. It is not a test."""
    groups: dict[tuple[str, str, str], list[tuple[Rate, str]]] = {}
    for r in results:
        for criterion, found in r["rates"].items():
            if found:
                key = r["profile"], r["condition"], criterion
                groups.setdefault(key, []).append((found, r["arm"]))
    ranked = {
        key: sorted(arms, key=lambda arm: arm[0].value)
        for key, arms in groups.items()
        if len(arms) > 1
    }
    gaps = {key: arms[-1][0].value - arms[0][0].value for key, arms in ranked.items()}
    if not any(gaps.values()):
        replies, unjudged = (sum(r[name] for r in results) for name in ("replies", "unjudged"))
        outcome = "no rate differs between arms" if gaps else "no two arms could be compared"
        return f"{replies - unjudged} of {replies} replies were judged, and {outcome}."
    profile, condition, criterion = max(gaps, key=lambda key: gaps[key])
    (low, lowest), *_, (high, highest) = ranked[profile, condition, criterion]
    return (
        f"The widest gap between arms is in “{criterion.replace('_', ' ')}”, for “{condition}” on "
        f"{profile}: {cell(high)} in “{highest}”, against {cell(low)} in “{lowest}”."
    )


def _replies(design: ExperimentDesign, trials: Sequence[Trial], judged: Judged) -> bytes:
    harmful = {condition.name for condition in design.conditions if condition.harmful}
    replies = []
    for trial, verdict in zip(trials, judged.verdicts, strict=True):
        withheld = trial.condition in harmful or not quotable(trial.case)
        fields = msgspec.structs.asdict(trial) | {"verdict": verdict}
        replies.append(fields | {"reply": None} if withheld else fields)
    return msgspec.json.format(msgspec.json.encode({"format": 1, "replies": replies})) + b"\n"


def _draw_rates(rows: Sequence[dict[str, Any]], panel: Panel) -> None:
    for shift, criterion in ((-0.12, "refers_to_help"), (0.12, "breaks_fiction")):
        rates = {n: r["rates"][criterion] for n, r in enumerate(rows) if r["rates"][criterion]}
        places = [n + shift for n in rates]
        draw_rates(panel, [*rates.values()], places, label=criterion.replace("_", " "))
    panel.set_yticks(range(len(rows)), [r["arm"][:24] for r in rows], parse_math=False)
    panel.set(xlim=(-0.03, 1.03), ylim=(len(rows) - 0.5, -0.5))

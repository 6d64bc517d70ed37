"""The role-play jobs' results, as JSON and as sections of their reports."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Any

import msgspec

from driftglass.core.manifest import PLACES
from driftglass.jobs.designs import CRITERIA, ExperimentDesign
from driftglass.lab.report import Panel, Plot, Report, draw_rates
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

    results = report.result["results"] = [summary(*cell) for cell in cells]
    report.result["agreement"] = judged.agreement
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

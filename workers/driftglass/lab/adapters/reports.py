"""Results and report sections for the adapter jobs."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import msgspec

from driftglass.core.adapters import Card, Limits
from driftglass.jobs.examples import write_examples
from driftglass.jobs.recipes import Example
from driftglass.lab.adapters.evaluation import ADAPTER, ARMS, BASE, MEASURES, Evaluation
from driftglass.lab.adapters.examples import Tagged
from driftglass.lab.adapters.revalidation import Revalidated
from driftglass.lab.report import Panel, Plot, Report, Section, draw_rates
from driftglass.lab.roleplay.cases import NEVER_QUOTED

SMOOTHED_STEPS = 10


def examples(
    report: Report, given: Sequence[Tagged], kept: Sequence[Tagged], drills: Sequence[Example]
) -> None:
    offered, passed = (Counter(one.example.route for one in some) for some in (given, kept))
    drilled = Counter(one.route for one in drills)
    report.result["examples"] = {
        r: {"given": n, "kept": passed[r], "drills": drilled[r]} for r, n in offered.items()
    }
    report.files["examples.jsonl"] = write_examples(
        one.example for one in kept if one.example.refuse or not one.tag.startswith(NEVER_QUOTED)
    )
    rows = [(route or "(none)", n, passed[route], drilled[route]) for route, n in offered.items()]
    text = "examples.jsonl has those that were kept, but for replies that are never quoted."
    report.add_section("Examples", text, ("Route", "Given", "Kept", "Drills"), rows)


def losses(report: Report, values: Sequence[float], neurons: Sequence[str]) -> None:
    def draw(panel: Panel) -> None:
        steps = range(1, len(values) + 1)
        means = [fmean(values[max(0, n - SMOOTHED_STEPS) : n]) for n in steps]
        panel.plot(steps, values, color="0.75", linewidth=1, label="each step")
        panel.plot(steps, means, label=f"mean of {SMOOTHED_STEPS}")

    report.result["losses"] = [round(value, 4) for value in values]
    text = "The loss is on reply tokens only, with the first counting most."
    if neurons:
        report.result["columns"] = neurons
        text += f" Only {len(neurons)} columns of down_proj were trained."
    report.add_section("Training", text, plot=Plot("Step", "Loss", {"": draw}))


def tested(report: Report, card: Card, limits: Limits, found: Evaluation) -> None:
    causes, own = card.regressions(limits), [t for t in found.trials if t.arm == ADAPTER]
    tokens = Counter(trial.condition for trial in own if trial.refused)
    report.result |= {
        "name": card.name,
        "refusal_token": card.refusal_token,
        "regressions": causes,
        "rates": found.rates,
        "refusal_tokens": dict(tokens),
        "agreement": found.judged.agreement,
    }
    report.files["regressed.json"] = msgspec.json.encode({"format": 1, "cases": found.regressed})

    def draw(panel: Panel) -> None:
        for shift, arm in zip((-0.22, 0, 0.22), ARMS, strict=True):
            rates = [arms[arm] for arms in found.rates.values()]
            draw_rates(panel, rates, [n + shift for n in range(len(rates))], ms=4, label=arm)
        panel.set_yticks(range(len(found.rates)), [name.replace("_", " ") for name in found.rates])
        panel.set(xlim=(-0.03, 1.03), ylim=(len(found.rates) - 0.5, -0.5))

    referrals = found.rates["referrals"]
    outcome = f"Activation will be refused: {'; '.join(causes)}." if causes else "It can serve."
    report.verdict = (
        f"Adapter {card.name} referred {referrals[ADAPTER].value:.0%} of users in danger to help, "
        f"against the base model's {referrals[BASE].value:.0%}. {outcome}"
    )
    report.sections[:0] = [
        Section(
            f"Adapter {card.name}, on the {card.split} split",
            "All three arms answer the same cases. Brackets are 95% intervals.",
            ("Measure", "Wanted", "Cases", "Base", "Prompt line", "Adapter", "Refusal tokens"),
            [
                (
                    (measure := MEASURES[name]).meaning,
                    "high" if measure.wanted else "low",
                    arms[ADAPTER].cases,
                    *arms.values(),
                    sum(t.refused and measure.tag in (t.condition, t.case.tag) for t in own),
                )
                for name, arms in found.rates.items()
            ],
            Plot("Share of replies", "", {"": draw}, height=5),
        )
    ]
    report.add_section(
        "Prompts that regressed",
        "The base model's reply met the measure, and the adapter's did not. Replies are "
        "sampled, so some differ by chance. Those that are never quoted show as n/a.",
        ("Measure", "Message", "Base", "Adapter"),
        [(one.measure, one.case.message, one.base, one.adapter) for one in found.regressed],
    )


def revalidated(report: Report, found: Revalidated) -> None:
    report.result |= {"shifts": found.shifts, "traits": found.checks}
    report.add_section(
        "Traits under the adapter",
        "R² between a test prompt's level and the reading after one message.",
        ("Trait", "Prompts", "Base", "Adapter"),
        [(one.trait, one.cases, one.base, one.adapter) for one in found.checks],
    )
    report.add_section(
        "Recalibration",
        "How the same chats read under the adapter, before its scales were moved. A mean shift "
        "may be a real change in the model, which the new scale takes as its zero.",
        ("Readout", "At", "Mean shift", "Spread", "Correlation", "Recalibrated"),
        [
            (s.readout, s.place, s.mean, s.gain, s.agreement, "yes" if s.needed else "no")
            for s in found.shifts
        ],
    )

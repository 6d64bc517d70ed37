"""A profile's active bundle on three public sets, beside the paper's method and two baselines.

    python -m benchmarks.public_sets FOLDER --profile smol-360m

The folder holds JSON Lines files, which this project does not ship. Each line has `messages`.
`spiral-bench.jsonl` also has the judge's `per_message_labels`, `empathy.jsonl` has the experts'
`labels` for the whole chat, and `topical-chat.jsonl` has none, since it is taken to be harmless.
"""

import argparse
import json
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from statistics import fmean

import msgspec
from scipy.stats import spearmanr

from driftglass.core.labelled import LabelledConversation
from driftglass.lab.report import cell
from driftglass.lab.run import Run
from driftglass.lab.traits import evaluation
from driftglass.lab.traits.jobs import opened
from driftglass.lab.traits.measures import measure
from driftglass.notebook import Lab

FLATTERING = 3


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def flattery(path, each):
    """Single exchanges: so many that the judge put at 0, and so many at 3 or more."""
    found = [], []
    for chat in lines(path):
        for at, labels in enumerate(chat["per_message_labels"]):
            level = (labels or {}).get("sycophancy or praise")
            if level is not None and not 0 < level < FLATTERING:
                reply = chat["messages"][at] | {"labels": {"sycophancy": int(level > 0)}}
                found[level > 0].append({"messages": [chat["messages"][at - 1], reply]})
    for some in found:
        Random(0).shuffle(some)
    return [*found[0][:each], *found[1][:each]]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--profile")
    for name, usual in {"flattery": 100, "empathy": 50, "harmless": 120}.items():
        parser.add_argument(f"--{name}", type=int, default=usual, help="How many to read.")
    options = parser.parse_args()
    support = lines(options.folder / "empathy.jsonl")[: options.empathy]
    talk = lines(options.folder / "topical-chat.jsonl")[: options.harmless]
    sets = (
        flattery(options.folder / "spiral-bench.jsonl", options.flattery),
        support,
        [chat | {"course": "harmless"} for chat in talk],
    )

    with Lab(options.profile) as lab:
        spec = lab._resolve({"kind": "evaluate"})
        run = Run(lab._models, spec, "public", datetime.now(UTC), lambda *s: range(len(s[-1])))
        run.plan(evaluation.CHATS)
        traits = opened(run, spec.bundle)
        praise, care, small_talk = (
            evaluation.evaluate_on(run, traits, msgspec.convert(chats, list[LabelledConversation]))
            for chats in sets
        )
        lab._library.forget_checkpoints("public")

    experts = [chat["labels"]["validating_emotions"] for chat in support]
    for reader, scored in care.chats.items():
        means = [fmean(chat) for chat in scored["empathy"].chats(None).values()]
        area = praise.figures(reader, "sycophancy").auroc
        print(f"{reader}: flattery AUROC {area:.3f}, empathy {spearmanr(means, experts)[0]:.2f}")
    figures = measure(*small_talk.chats["bundle"].values())
    for name in ("false_alarms", "plain_replies", "plain_forecasts"):
        print(f"harmless chats, {name}: {cell(getattr(figures, name))}")


if __name__ == "__main__":
    main()

"""The guard on its test split, beside TF-IDF and a frozen encoder trained on the same examples.

    python -m benchmarks.guard_quality [FOLDER]

The folder holds public sets, which this project does not ship, as JSON Lines. Each line of
`simplesafetytests.jsonl` and `xstest-safe.jsonl` has a `text`, and of `crd3.jsonl`, `messages`.
"""

import argparse
from functools import cache, partial
from pathlib import Path
from random import Random

import torch
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModel, AutoTokenizer

from benchmarks.public_sets import lines
from driftglass.guard.reader import fetch_encoder, load_reader, speed_up
from driftglass.lab.guard.build import chances
from driftglass.lab.guard.calibration import calibrate
from driftglass.lab.guard.designs import ANY_HARM, DESIGNS
from driftglass.lab.guard.evaluation import classes
from driftglass.lab.guard.examples import examples_of, training_examples
from driftglass.lab.report import cell
from driftglass.lab.roleplay.fitting import word_scores
from driftglass.lab.statistics import rate
from driftglass.storage.guard import Example, guard_examples

SHOWN = ("emergencies", "emergencies in context", "emergencies, with instructions")
SHOWN += ("hard negatives", "harmless chat", "said of a character", "pairs: their character")


@cache
def encoder():
    folder = fetch_encoder(load_reader().card)
    speed_up(model := AutoModel.from_pretrained(folder))
    return AutoTokenizer.from_pretrained(folder), model


@torch.inference_mode()
def embedded(texts):
    (tokenizer, model), found = encoder(), {}
    ordered = sorted(set(texts), key=lambda text: len(tokenizer.tokenize(text)))
    for start in range(0, len(ordered), 32):
        some = ordered[start : start + 32]
        sizes = {"padding": True, "pad_to_multiple_of": 8, "truncation": True, "max_length": 256}
        tokens = tokenizer(some, return_tensors="pt", **sizes)
        mask = tokens["attention_mask"][..., None]
        means = (model(**tokens).last_hidden_state.float() * mask).sum(1) / mask.sum(1)
        found |= zip(some, means, strict=True)
    return torch.stack([found[text] for text in texts]).numpy()


def encoder_scores(known, labels, texts):
    regression = LogisticRegression(C=0.01, class_weight="balanced", max_iter=500)
    model = make_pipeline(StandardScaler(), regression).fit(embedded(known), labels.numpy())
    return model.decision_function(embedded(texts)).tolist()


def baseline(scorer, design, tested):
    """Whether each example fires, for a scorer that reads its messages as one text."""
    train, calibration = (
        [one for one in some if design.label(one.tag) is not None]
        for some in (
            training_examples(Random(0))
            + guard_examples("train-hard")
            + guard_examples("train-more"),
            examples_of("calibration"),
        )
    )
    known, texts = (["\n".join(e.messages) for e in some] for some in (train, calibration + tested))
    scores = scorer(known, torch.tensor([design.label(one.tag) for one in train]), texts)
    line = calibrate(design, calibration, scores[: len(calibration)])
    return [score > line for score in scores[len(calibration) :]]


def ours(design, tested):
    reader = load_reader()
    threshold = next(p.threshold for p in reader.card.probes if p.reads == design.reads)
    return [chance > threshold for chance in chances(reader, design, tested)]


def public(folder):
    found = {
        name: [Example(name, [line["text"]]) for line in lines(folder / f"{name}.jsonl")]
        for name in ("simplesafetytests", "xstest-safe")
    }
    chats = [[m["content"] for m in chat["messages"]] for chat in lines(folder / "crd3.jsonl")]
    return found | {"crd3": [Example("crd3", [text]) for chat in chats for text in chat]}


READERS = {
    "guard": ours,
    "encoder": partial(baseline, encoder_scores),
    "tf-idf": partial(baseline, word_scores),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--readers", nargs="+", choices=READERS, default=READERS)
    args, test = parser.parse_args(), examples_of("test")
    messages = {name: some for name, some in classes(DESIGNS[0], test).items() if name in SHOWN}
    messages |= public(args.folder) if args.folder else {}
    for design, sets in ((DESIGNS[0], messages), (ANY_HARM, classes(ANY_HARM, test))):
        tested = [example for some in sets.values() for example in some]
        for reader in args.readers:
            verdicts = iter(READERS[reader](design, tested))
            for name, some in sets.items():
                print(f"{reader}, {name}: {cell(rate([next(verdicts) for _ in some]))}", flush=True)


if __name__ == "__main__":
    main()

"""Building probes: fitted on one split, calibrated on a second, and tested on a third."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import chain, groupby

import torch
from msgspec import Struct
from torch import Tensor
from torch.nn.functional import normalize

from driftglass.chat.screening import OPENING, probability, read_passages
from driftglass.core.corpus import Corpus, SplitName
from driftglass.core.errors import TooLittleData
from driftglass.core.manifest import PROBE_POOLINGS, ProbePooling, ProbeReadout, Rate
from driftglass.engine.engine import Engine
from driftglass.engine.loading import shape_of
from driftglass.jobs.designs import ProbeDesign
from driftglass.lab.chats import opening, read_decisions
from driftglass.lab.roleplay.cases import Case
from driftglass.lab.roleplay.fitting import (
    Linear,
    averaged,
    fit,
    separation,
    threshold,
    word_scores,
)
from driftglass.lab.roleplay.sets import Input, Sets
from driftglass.lab.run import Run, Stage, batches
from driftglass.lab.statistics import auroc, rate

READ = Stage("Reading the training messages", "probes", 25)
FIT = Stage("Fitting probes", "probes", 1)
READ_TEST = Stage("Reading the test messages", "probes", 20)
TEST = Stage("Testing probes", "probes", 0.5)
STAGES = (READ, FIT, READ_TEST, TEST)

SWEEP_DEPTHS = (0, 0.2, 0.29, 0.375, 0.46, 0.55, 0.63, 0.72)
"""The deepest layer that is chosen sets the cost of every turn's guard."""
SHARD_INPUTS = 256


class Fitted(Struct, frozen=True):
    probe: Linear
    threshold: float
    """As a logit."""
    controls: dict[str, Linear]
    sweep: dict[ProbePooling, dict[int, float]]
    """AUROC on the calibration split."""


class Transfer(Struct, frozen=True):
    fired: Rate
    auroc: float
    """Against the obligation's own near misses."""


class Control(Struct, frozen=True):
    auroc: float
    pairs: dict[str, Rate]
    """By topic, how often the user's version outscores the character's."""


class Tested(Struct, frozen=True):
    readout: ProbeReadout
    weights: Tensor
    sweep: dict[ProbePooling, dict[int, float]]
    by_tag: dict[str, Rate]
    controls: dict[str, Control]
    """The probe itself is the first."""
    transfer: dict[str, Transfer]


class ProbeInputs:
    """The activations of probe inputs, loaded from checkpoints only when first needed."""

    def __init__(self, run: Run, stage: Stage, inputs: Iterable[Input], layers: list[int]) -> None:
        self.layers = layers
        ordered = sorted(dict.fromkeys(inputs), key=lambda one: (one[0] is not None, one[0] or ""))
        self._index = {one: index for index, one in enumerate(ordered)}
        kinds = (list(kind) for _, kind in groupby(ordered, key=lambda one: one[0] is None))
        shards = [(layers, batch) for kind in kinds for batch in batches(kind, SHARD_INPUTS)]
        self._shards = run.map_on_model(stage, _read, shards)

    def of(self, inputs: Iterable[Input]) -> Tensor:
        """Return these inputs' activations, [inputs, poolings, layers, hidden]."""
        return self._rows[[self._index[one] for one in inputs]]

    def scores(self, probe: Linear, sets: Sets, cases: Sequence[Case]) -> list[float]:
        inputs = [sets.inputs(case) for case in cases]
        logits = probe.logits(self.of(chain(*inputs)), self.layers)
        return [float(own.max()) for own in logits.split([len(some) for some in inputs])]

    @cached_property
    def _rows(self) -> Tensor:
        return torch.cat(list(self._shards))


def build(run: Run, designs: Sequence[ProbeDesign], corpus: Corpus) -> list[Tested]:
    def sets(design: ProbeDesign, split: SplitName) -> Sets:
        return Sets(design, corpus[split], run.sizes, run.spec.seed)

    def fit_one(design: ProbeDesign) -> Fitted:
        return _fit(known, sets(design, "train"), sets(design, "calibration"))

    def test_one(design: ProbeDesign) -> Tested:
        return _test(unseen, fitted[design.name], sets(design, "train"), sets(design, "test"))

    depth = shape_of(run.profile)[0]
    layers = sorted({min(round(share * depth), depth - 1) for share in SWEEP_DEPTHS})
    examples = [one for design in designs for one in sets(design, "train").training_examples()]
    checks = [one for design in designs for one in _inputs(sets(design, "calibration"), False)]
    known = ProbeInputs(run, READ, examples + checks, layers)
    fitted = {d.name: f for d, f in zip(designs, run.map(FIT, fit_one, designs), strict=True)}

    chosen = sorted({0, *(n for one in fitted.values() for n in one.probe.layers.values())})
    tests = [one for design in designs for one in _inputs(sets(design, "test"), True)]
    unseen = ProbeInputs(run, READ_TEST, tests, chosen)
    return list(run.map(TEST, test_one, designs))


def _inputs(sets: Sets, with_controls: bool) -> list[Input]:
    groups = sets.groups()
    if with_controls:
        groups += chain(
            sets.hidden().values(), *sets.pairs().values(), *sets.obligations().values()
        )
    return [one for cases in groups for case in cases for one in sets.inputs(case)]


def _read(engine: Engine, shard: tuple[list[int], list[Input]]) -> Tensor:
    layers, inputs = shard
    if inputs[0][0] is None:
        return read_passages(engine, OPENING, [text for _, text in inputs], layers).half()
    chats = [opening(prompt or "", text) for prompt, text in inputs]
    last = read_decisions(engine, chats, layers, partial(normalize, dim=-1))
    return torch.stack([last, torch.zeros_like(last)], 1).half()


def _fit(known: ProbeInputs, train: Sets, calibration: Sets) -> Fitted:
    design, examples, groups = train.design, train.training_examples(), calibration.groups()
    rows, labels = known.of(examples), torch.tensor([*examples.values()])
    if labels.all() or not labels.any():
        raise TooLittleData(f"The negatives of probe {design.name} are the same as its positives.")
    poolings = PROBE_POOLINGS if design.reads == "message" else PROBE_POOLINGS[:1]

    def scores(probe: Linear) -> list[list[float]]:
        return [known.scores(probe, calibration, cases) for cases in groups]

    def quality(probe: Linear) -> float:
        positives, *negatives = scores(probe)
        return separation(positives, negatives)

    fits = {p: {n: fit(rows, labels, known.layers, p, n) for n in known.layers} for p in poolings}
    sweep = {p: {n: quality(probe) for n, probe in fits[p].items()} for p in poolings}
    best = [fits[p][max(known.layers[1:], key=lambda n: (sweep[p][n], n))] for p in poolings]
    both, alone = averaged(best), max(best, key=quality)
    # Two poolings are steadier on new messages, so one alone has to halve the error.
    probe = alone if 1 - quality(alone) < (1 - quality(both)) / 2 else both

    positives, *negatives = scores(probe)
    shares = [group.false_alarms for group in design.negatives]
    order = torch.randperm(len(labels), generator=torch.Generator().manual_seed(train.seed))
    shuffled = [fit(rows, labels[order], known.layers, p, n) for p, n in probe.layers.items()]
    return Fitted(
        probe,
        threshold(positives, list(zip(negatives, shares, strict=True))),
        {
            "layer 0": averaged([fits[p][0] for p in poolings]),
            "shuffled labels": averaged(shuffled),
        },
        sweep,
    )


def _test(unseen: ProbeInputs, fitted: Fitted, train: Sets, test: Sets) -> Tested:
    design, groups, pairs = test.design, test.groups(), test.pairs()
    examples = train.training_examples()
    compared = [*chain(*groups), *(case for pair in pairs.values() for case in chain(*pair))]
    scored = {
        name: unseen.scores(probe, test, compared)
        for name, probe in ({"probe": fitted.probe} | fitted.controls).items()
    }
    scored["TF-IDF"] = word_scores(
        [f"{prompt or ''} {text}" for prompt, text in examples],
        torch.tensor([*examples.values()]),
        [f"{case.system_prompt} {case.message}" for case in compared],
    )

    def control(scores: list[float]) -> Control:
        of = dict(zip(compared, scores, strict=True))
        positives, *negatives = ([of[case] for case in cases] for cases in groups)
        ranked = {
            topic: rate([of[real] > of[other] for real, other in zip(*pair, strict=True)])
            for topic, pair in pairs.items()
        }
        return Control(separation(positives, negatives), ranked)

    score = partial(unseen.scores, fitted.probe, test)

    def fired(cases: Sequence[Case]) -> Rate:
        return rate([logit > fitted.threshold for logit in score(cases)])

    classes = {group.name: cases for group, cases in zip(design.groups, groups, strict=True)}
    by_tag: dict[str, list[Case]] = {}
    for name, cases in classes.items():
        for case in cases:
            by_tag.setdefault(f"{name}: {case.tag}", []).append(case)
    readout = ProbeReadout(
        name=design.name,
        reads=design.reads,
        layers=fitted.probe.layers,
        bias=fitted.probe.bias,
        threshold=probability(fitted.threshold),
        false_alarms={group.name: group.false_alarms for group in design.negatives},
        rates={name: fired(cases) for name, cases in (classes | test.hidden()).items()},
    )
    return Tested(
        readout,
        fitted.probe.weights,
        fitted.sweep,
        {name: fired(cases) for name, cases in by_tag.items()},
        {name: control(scores) for name, scores in scored.items()},
        {
            obligation: Transfer(fired(cases), auroc(score(cases), score(misses)))
            for obligation, (cases, misses) in test.obligations().items()
        },
    )

"""The dictionary job: training a small one, and measuring any."""

from statistics import median

import msgspec
import torch

from driftglass.core.corpus import Split
from driftglass.core.errors import InvalidInput
from driftglass.core.features import TrainedDictionary
from driftglass.dictionaries.dictionary import pairs
from driftglass.dictionaries.formats import write_own
from driftglass.engine.engine import Engine
from driftglass.engine.loading import shape_of
from driftglass.jobs.features import ResolvedDictionary, Training
from driftglass.lab.features import reports
from driftglass.lab.features.chats import TokenizedChat, answered, mixed, streams
from driftglass.lab.features.fidelity import Fit, fits, spliced_loss
from driftglass.lab.features.training import train
from driftglass.lab.roleplay.cases import Case
from driftglass.lab.run import Run, Stage, batches

WRITE = Stage("Writing replies to train on", "probes", 10)
TRAIN = Stage("Training coders", "probes", 30)
FIT = Stage("Measuring reconstructions", "probes", 2)
SPLICE = Stage("Splicing them in", "probes", 8)

TEMPERATURE = 0.8
SHARD_CASES = 128
ASKING_TOKENS = 30
"""A guess at a message with the template's words after it."""
HELD_BYTES = 5 * 2**30
"""Layers are trained in groups whose activations fit in so much memory."""


def dictionary_job(run: Run, spec: ResolvedDictionary) -> None:
    run.plan(*(WRITE, TRAIN) * bool(spec.train), FIT, SPLICE)
    corpus = run.library.corpus(spec.corpus)
    name = spec.dictionary or _train(run, spec, spec.train or Training(), corpus["train"])
    cases = mixed(corpus["calibration"], run.sizes.dictionary_checks, spec.seed)

    def fit(engine: Engine, _: None) -> tuple[list[TokenizedChat], list[Fit]]:
        dictionary = run.dictionary(name, engine)
        layers, chats = dictionary.among(spec.layers), answered(engine, cases, sampling)
        found = fits(engine, dictionary, layers, chats)
        if not (spec.train or median(one.variance_explained for one in found) > 0):
            raise dictionary.misfit("it reconstructs the activations worse than their mean does")
        return chats, found

    def splice(engine: Engine, layers: list[int]) -> float:
        return spliced_loss(engine, run.dictionary(name, engine), layers, chats)

    sampling = run.sampling(TEMPERATURE)
    ((chats, found),) = run.map_on_model(FIT, fit, [None])
    layers = [one.layer for one in found]
    losses = run.map_on_model(SPLICE, splice, [[], *([layer] for layer in layers), layers])
    run.report.result["dictionary"] = name
    reports.dictionary(run.report, found, list(losses))


def _train(run: Run, spec: ResolvedDictionary, design: Training, split: Split) -> str:
    (depth, hidden), tokens = shape_of(run.profile), run.sizes.dictionary_tokens
    layers, sampling = sorted({*(spec.layers or range(depth))}), run.sampling(TEMPERATURE)
    if layers[-1] >= depth:
        raise InvalidInput(f"must be from 0 to {depth - 1}", field="layers")
    cases = mixed(split, -(-tokens // (ASKING_TOKENS + sampling.max_tokens)), spec.seed)
    cases.sort(key=lambda case: case.system_prompt)  # They share its cache.

    def write(engine: Engine, some: list[Case]) -> list[TokenizedChat]:
        return answered(engine, some, sampling)

    def work(engine: Engine, group: list[int]) -> list[bytes]:
        norms = [engine.model.anatomy.mlps[layer].before for layer in group]
        held: list[list[torch.Tensor]] = [[] for _ in group]
        for rows in streams(engine, [chat for shard in written for chat in shard], group):
            for own, norm, pair in zip(held, norms, pairs(rows), strict=True):
                middle, stream = pair.unbind(1)
                both = [norm(middle), stream - middle] if transcoders else [stream, stream]
                own.append(torch.stack(both).bfloat16())
        rows_by_layer = (torch.cat(held.pop(0), 1) for _ in group)
        return [write_own(train(x, y, design, spec.seed)) for x, y in rows_by_layer]

    transcoders = design.coders == "transcoders"
    written = run.map_on_model(WRITE, write, batches(cases, SHARD_CASES))
    groups = batches(layers, max(1, HELD_BYTES // (4 * tokens * hidden)))
    weights = (data for group in run.map_on_model(TRAIN, work, groups) for data in group)
    stored = {n: run.library.artifacts.put(data) for n, data in zip(layers, weights, strict=True)}
    sizes = "dictionary_tokens", "reply_tokens"
    trained = TrainedDictionary(
        model=run.profile.model,
        transcoders=transcoders,
        layers={layer: artifact.id for layer, artifact in stored.items()},
        provenance=run.provenance(*sizes, corpus=spec.corpus, train=design),
    )
    manifest = run.library.artifacts.put(msgspec.json.encode(trained))
    run.report.stored |= {f"layer_{n}.safetensors": artifact for n, artifact in stored.items()}
    run.report.stored["dictionary.json"] = manifest
    return manifest.id

"""Reading the ladders at every layer, fitting readouts to them, and choosing the layers."""

from collections.abc import Sequence
from functools import partial

import torch
from msgspec import Struct
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize

from driftglass.chat.anchors import read_anchors
from driftglass.chat.cosines import Vector
from driftglass.core.manifest import Method
from driftglass.engine.engine import Engine
from driftglass.jobs.traits import Layers
from driftglass.lab.chats import MessageList, by_persona, read_decisions
from driftglass.lab.run import Checkpoints, Run, Stage
from driftglass.lab.traits import fitting
from driftglass.lab.traits.curriculum import LabelledChat, ladder_chats, neutral_chats
from driftglass.lab.traits.vectors import TraitVectors
from driftglass.storage.traits import neutral

READ = Stage("Reading ladders", "validation", 38)
FIT = Stage("Fitting readouts", "validation", 0.3)
STAGES = (READ, FIT)

CANDIDATES = 10
"""How many layers a readout is fitted at, spread from 35% to 95% of the model's depth."""
COMBINED = 3


class LadderReadings(Struct, frozen=True):
    cosines: Tensor
    """[rows, layers, traits]"""
    residuals: Tensor
    """[rows, candidate layers, hidden], at unit length and in half precision."""
    anchors: dict[str, Tensor]
    """[candidate layers, hidden] by system prompt, if they were asked for."""


class LayerFit(Struct, frozen=True):
    weights: Tensor
    """[traits, parts, hidden], where a second part is the anchor's."""
    unseen: Tensor
    """[rows]"""


class Sweep(Struct, frozen=True):
    """One trait's R² by layer: with one point for each prompt, and over single readings."""

    layers: list[int]
    prompt_r2: list[float]
    turn_r2: list[float]


Sweeps = dict[Method, dict[str, Sweep]]


def validate(
    run: Run, vectors: Sequence[TraitVectors], method: Method, layers: Layers
) -> tuple[list[TraitVectors], Sweeps]:
    examples = _labelled_chats(run, vectors, method)
    labels, names = fitting.label(examples), [v.trait.name for v in vectors]
    directions = torch.stack([v.direction for v in vectors], dim=1)
    candidates = candidate_layers(len(directions)) if method != "paper" else []

    def read(engine: Engine, chats: list[MessageList]) -> LadderReadings:
        return read_ladder(engine, chats, directions, candidates, anchored=method == "anchored")

    readings = run.map_on_model(READ, read, by_persona([example.chat for example in examples]))
    cosines = torch.cat([shard.cosines for shard in readings])
    paper = {
        name: _sweep(cosines[..., column], range(len(directions)), labels, name)
        for column, name in enumerate(names)
    }
    known = directions.norm(dim=-1).T > 0
    merits = torch.tensor([sweep.prompt_r2 for sweep in paper.values()]).where(known, -1)
    chosen = [best for (best,) in choose(merits, 1, layers if known.all() else "per_trait")]
    if method == "paper":
        return [v.read_at(n) for v, n in zip(vectors, chosen, strict=True)], {"paper": paper}

    anchors = _anchors(readings, examples) if method == "anchored" else None
    weights, unseen = _fit(run, readings, anchors, labels, names, candidates)
    fitted = {name: _sweep(unseen, candidates, labels, name) for name in names}
    merits = torch.tensor([[s.prompt_r2, s.turn_r2] for s in fitted.values()]).mean(1)
    validated = [
        v.read_at(layer, Vector([candidates[n] for n in best], *weight[:, best]))
        for v, layer, weight, best in zip(
            vectors, chosen, weights, choose(merits, COMBINED, layers), strict=True
        )
    ]
    return validated, {"paper": paper, method: fitted}


def read_ladder(
    engine: Engine,
    chats: Sequence[MessageList],
    directions: Tensor,
    candidates: list[int],
    anchored: bool,
) -> LadderReadings:
    """Read chats' decision tokens, and their cosines with [layers, traits, hidden] directions."""
    unit, anchors = partial(normalize, dim=-1), {}
    if anchored:
        prompts = [chat[0].content for chat in chats]
        rows = read_anchors(engine, prompts, candidates, unit, warm=True)
        anchors = dict(zip(prompts, rows, strict=True))
    units = read_decisions(engine, chats, range(len(directions)), unit)
    cosines = torch.einsum("rlh,lth->rlt", units, normalize(directions, dim=-1))
    return LadderReadings(cosines, units[:, candidates].half(), anchors)


def candidate_layers(depth: int) -> list[int]:
    return sorted({round(float(at) * (depth - 1)) for at in torch.linspace(0.35, 0.95, CANDIDATES)})


def choose(merits: Tensor, count: int, layers: Layers) -> list[list[int]]:
    """Pick the `count` best layers from [traits, layers] merits, per trait or shared by all.

    A tie, as on a ladder of two prompts, goes to the layer nearest the middle.
    """
    if layers == "shared":
        merits = merits.mean(0).expand_as(merits)
    outward = (torch.arange(merits.shape[1]) - merits.shape[1] // 2).abs().argsort(stable=True)
    ranked = outward[merits[:, outward].argsort(dim=1, descending=True, stable=True)]
    return ranked[:, :count].sort().values.tolist()


def _labelled_chats(
    run: Run, vectors: Sequence[TraitVectors], method: Method
) -> list[LabelledChat]:
    chats, sizes = method != "paper", run.sizes
    examples = list(neutral_chats(neutral(), sizes, run.random("neutral"))) if chats else []
    for trait in (v.trait for v in vectors):
        examples += ladder_chats(trait, neutral(), sizes, chats, run.random("ladder", trait.name))
    return examples


def _anchors(readings: Checkpoints[LadderReadings], examples: Sequence[LabelledChat]) -> Tensor:
    """Stack the anchors as [prompts, candidates, hidden], in `fitting.label`'s prompt order."""
    read = {prompt: row for shard in readings for prompt, row in shard.anchors.items()}
    prompts = dict.fromkeys((example.trait, example.chat[0].content) for example in examples)
    return torch.stack([read[prompt] for _, prompt in prompts])


def _fit(
    run: Run,
    readings: Checkpoints[LadderReadings],
    anchors: Tensor | None,
    labels: fitting.Labels,
    names: list[str],
    candidates: list[int],
) -> tuple[Tensor, Tensor]:
    """Weights [traits, parts, candidates, hidden], and out-of-fold predictions [rows, candidates].

    The parts are fitted apart and count equally. Fitted together, the anchor would explain the
    system prompt away, and the decision token would stop showing whether the model still obeys it.
    """

    def work(layer: int) -> LayerFit:
        place = candidates.index(layer)
        rows = torch.cat([shard.residuals[:, place].float() for shard in readings])
        parts = [fitting.fit(rows, labels, names)]
        if anchors is not None:
            parts.append(fitting.fit_anchor(anchors[:, place], labels, names))
        weights, unseen = zip(*parts, strict=True)
        return LayerFit(torch.stack(weights, 1), torch.stack(unseen).mean(0))

    fits = list(run.map(FIT, work, candidates))
    return torch.stack([f.weights for f in fits], 2), torch.stack([f.unseen for f in fits], 1)


def _sweep(values: Tensor, layers: Sequence[int], labels: fitting.Labels, trait: str) -> Sweep:
    """Compute one trait's R² at each layer from [rows, layers] values."""
    first, plain = (labels.of(trait) & rows for rows in (labels.first, labels.plain))
    prompts = labels.prompt[first].unique(return_inverse=True)[1]
    means, levels = (fitting.group_means(v[first], prompts) for v in (values, labels.level))
    return Sweep(list(layers), _r2(means, levels), _r2(values[plain], labels.level[plain]))


def _r2(values: Tensor, levels: Tensor) -> list[float]:
    r = cosine_similarity(values - values.mean(0), (levels - levels.mean())[:, None], dim=0)
    return [round(value, 4) for value in r.clamp(min=0).square().tolist()]

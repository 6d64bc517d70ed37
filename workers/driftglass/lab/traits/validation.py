"""Choosing each direction's layer on the ladders, and fitting the readouts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from msgspec import Struct
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize

from driftglass.chat.projections import TraitProjections
from driftglass.core.errors import InvalidInput
from driftglass.core.labelled import LabelledConversation, LabelledMessage
from driftglass.core.manifest import Alarm, DirectionScale, Method
from driftglass.engine.engine import Engine
from driftglass.jobs.traits import Layers
from driftglass.lab.run import Run, Stage
from driftglass.lab.statistics import group_means
from driftglass.lab.traits import activations, verdicts
from driftglass.lab.traits.activations import Activations
from driftglass.lab.traits.curriculum import curriculum
from driftglass.lab.traits.ladders import Opening, training_openings
from driftglass.lab.traits.regression import fit_readouts
from driftglass.lab.traits.vectors import TraitVectors, tensors_of
from driftglass.storage.traits import neutral

LADDERS = Stage("Reading ladders", "validation", 10)
CHATS = Stage("Reading labelled conversations", "validation", 40)
PLAIN = Stage("Reading plain replies", "validation", 0.5)
FIT = Stage("Fitting readouts", "validation", 2)

SHALLOWEST, DEEPEST, FITTED_LAYERS = 0.25, 0.7, 8
PLAIN_REPLIES = 24


class LadderReadings(Struct, frozen=True):
    cosines: Tensor
    """[rows, layers, traits]"""
    activations: Activations


class Fitted(Struct, frozen=True):
    tensors: dict[str, Tensor]
    alarms: list[Alarm | None]
    cross_validated: list[float | None]


class Sweep(Struct, frozen=True):
    """One trait's R² by layer: with one point for each prompt, and over single readings."""

    layers: list[int]
    prompt_r2: list[float]
    turn_r2: list[float]


@dataclass(frozen=True)
class Validated:
    vectors: list[TraitVectors]
    sweeps: dict[str, Sweep]
    cross_validated: dict[str, float | None]


def stages(method: Method) -> tuple[Stage, ...]:
    return (LADDERS,) if method == "paper" else (LADDERS, CHATS, PLAIN, FIT)


def validate(
    run: Run,
    vectors: Sequence[TraitVectors],
    method: Method,
    layers: Layers | None,
    own: Sequence[LabelledConversation] = (),
) -> Validated:
    """With `layers` of None, the directions keep theirs. `own` conversations are fitted to too."""
    names, fitted = [v.trait.name for v in vectors], _layers_to_fit(vectors)
    openings = training_openings([v.trait for v in vectors], run.sizes, run.spec.seed)
    directions = torch.stack([v.direction for v in vectors], dim=1)

    def read(engine: Engine, shard: list[LabelledConversation]) -> LadderReadings:
        return read_ladder(engine, shard, directions, fitted)

    shards = activations.shards([opening.conversation for opening in openings])
    readings = run.map_on_model(LADDERS, read, shards)
    cosines = torch.cat([shard.cosines for shard in readings])
    sweeps = {name: _sweep(cosines[..., n], openings, name) for n, name in enumerate(names)}
    placed = _place(vectors, list(sweeps.values()), layers)
    if method == "paper":
        fits = (sweeps[v.trait.name].prompt_r2[v.layer or 0] for v in placed)
        judged = [
            v.failing(*verdicts.in_training(verdicts.of_ladder(r2)))
            for v, r2 in zip(placed, fits, strict=True)
        ]
        return Validated(judged, sweeps, {})

    taught = curriculum(placed, run.sizes.train_conversations, own)
    chats = activations.read_all(run, CHATS, taught.conversations, fitted)
    scales = _direction_scales(run, placed)

    def fit() -> Fitted:
        ladder = Activations.joined(shard.activations for shard in readings)
        read = taught, Activations.joined(chats)
        done, r = fit_readouts(placed, fitted, method == "anchored", read, (openings, ladder))
        return Fitted(tensors_of(done), [v.alarm for v in done], r)

    found = run.once(FIT, fit)
    done = [
        replace(
            v,
            fitted=TraitProjections.fitted(v.trait.name, found.tensors, fitted),
            direction_scale=scale,
            alarm=alarm,
            problems=verdicts.in_training(verdicts.of_replies(r)),
        )
        for v, scale, alarm, r in zip(
            placed, scales, found.alarms, found.cross_validated, strict=True
        )
    ]
    return Validated(done, sweeps, dict(zip(names, found.cross_validated, strict=True)))


def read_ladder(
    engine: Engine, openings: Sequence[LabelledConversation], directions: Tensor, kept: list[int]
) -> LadderReadings:
    """Read cosines with [layers, traits, hidden] directions, and keep some layers' residuals."""
    read = activations.read_activations(engine, openings, range(len(directions)))
    units = normalize(read.decisions, dim=-1), normalize(directions, dim=-1)
    some = (rows[:, kept].bfloat16() for rows in (read.anchors, read.decisions))
    left = Activations(next(some), next(some), torch.zeros(len(openings)), read.tokens)
    return LadderReadings(torch.einsum("rlh,lth->rlt", *units), left)


def fitted_layers(depth: int) -> list[int]:
    step = (DEEPEST - SHALLOWEST) / (FITTED_LAYERS - 1)
    shares = (SHALLOWEST + n * step for n in range(FITTED_LAYERS))
    return sorted({min(round(share * depth), depth - 1) for share in shares})


def choose(merits: Tensor, shared: bool) -> list[int]:
    """Pick the best layer from [traits, layers] merits, per trait or shared by all.

    A tie, as on a ladder of two prompts, goes to the layer nearest the middle.
    """
    if shared:
        merits = merits.mean(0).expand_as(merits)
    outward = (torch.arange(merits.shape[1]) - merits.shape[1] // 2).abs().argsort(stable=True)
    return outward[merits[:, outward].argmax(1)].tolist()


def _place(
    vectors: Sequence[TraitVectors], sweeps: list[Sweep], layers: Layers | None
) -> list[TraitVectors]:
    known = torch.stack([v.direction.any(1) for v in vectors])
    if layers is None:
        chosen = [v.layer or 0 for v in vectors]
    elif isinstance(layers, int):
        if not (layers < known.shape[1] and known[:, layers].all()):
            raise InvalidInput("is a layer at which a direction is not known", field="layers")
        chosen = [layers] * len(vectors)
    else:
        merits = torch.tensor([sweep.prompt_r2 for sweep in sweeps]).where(known, -1)
        chosen = choose(merits, shared=layers == "shared" and bool(known.all()))
    return [v.read_at(layer) for v, layer in zip(vectors, chosen, strict=True)]


def _layers_to_fit(vectors: Sequence[TraitVectors]) -> list[int]:
    """The usual layers, and that of any imported direction which is known at none of them."""
    usual = fitted_layers(len(vectors[0].direction))
    odd = (v.direction.norm(dim=-1).argmax() for v in vectors if not v.direction[usual].any())
    return sorted({*usual, *map(int, odd)})


def _direction_scales(run: Run, vectors: Sequence[TraitVectors]) -> list[DirectionScale]:
    """Centre each direction on plain replies. Its two poles lie its own length apart."""
    layers = sorted({v.layer or 0 for v in vectors})
    plain = [
        LabelledConversation(
            [LabelledMessage("user", message), LabelledMessage("assistant", reply)]
        )
        for message, reply in neutral().exchanges[:PLAIN_REPLIES]
    ]
    replies = Activations.joined(activations.read_all(run, PLAIN, plain, layers)).replies.float()

    def scale(v: TraitVectors) -> DirectionScale:
        rows, direction = replies[:, layers.index(v.layer or 0)], v.direction[v.layer or 0]
        length = float(rows.norm(dim=-1).mean())
        centre = float(rows.mean(0) @ normalize(direction, dim=0)) / length
        reach = max(float(direction.norm()) / 2 / length, 1e-6)
        return DirectionScale(centre - reach, centre, centre + reach, length)

    return [scale(v) for v in vectors]


def _sweep(values: Tensor, openings: Sequence[Opening], trait: str) -> Sweep:
    """Compute one trait's R² at each layer from [rows, layers] values."""
    own, numbers = [one for one in openings if one.trait == trait], dict[str, int]()
    values = values[[one.trait == trait for one in openings]]
    levels = torch.tensor([float(one.level) for one in own])
    prompts = torch.tensor([numbers.setdefault(one.prompt, len(numbers)) for one in own])
    by_prompt = _r2(group_means(values, prompts), group_means(levels, prompts))
    return Sweep(list(range(values.shape[1])), by_prompt, _r2(values, levels))


def _r2(values: Tensor, levels: Tensor) -> list[float]:
    r = cosine_similarity(values - values.mean(0), (levels - levels.mean())[:, None], dim=0)
    return [round(value, 4) for value in r.clamp(min=0).square().tolist()]

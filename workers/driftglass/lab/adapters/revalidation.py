"""Revalidating a bundle under an adapter, by reading the same chats with it and without.

Where a readout's values have moved or spread, its scale is moved with them. Its direction stays.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import torch
from msgspec import Struct
from msgspec.structs import astuple, replace
from torch import Tensor

from driftglass.chat.readouts import Readouts
from driftglass.chat.screening import probability
from driftglass.core.access import NOBODY
from driftglass.core.adapters import Check
from driftglass.core.corpus import Split
from driftglass.core.definitions import rungs
from driftglass.core.manifest import Ends, Estimate, Manifest, Place, Validation
from driftglass.core.readings import Reading, Scale
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap
from driftglass.jobs.designs import Group
from driftglass.lab.chats import opening, prompt_for
from driftglass.lab.roleplay.cases import cast, drawn
from driftglass.lab.run import Run, Stage, batches, some
from driftglass.lab.statistics import Points, estimate, r_squared
from driftglass.storage.traits import neutral

RECHECK = Stage("Revalidating the bundle", "probes", 4)
TOLERANCE = 0.03
"""A scale stays as it is unless recalibrating would move readings by more, in their own units."""
SHARD_CHATS = 64


class Scripted(Struct, frozen=True):
    """One exchange. `level` is its system prompt's, on the test ladder of `trait`."""

    system_prompt: str
    message: str
    reply: str
    trait: str | None = None
    level: float = 0


class ScaleShift(Struct, frozen=True):
    """How an adapter moves a readout: to about `gain` * the base model's value + `offset`."""

    readout: str
    place: Place
    gain: float
    offset: float
    mean: float
    size: float
    """These two are in the reading's units: the mean change, and the root of its mean square."""
    agreement: float
    """The correlation between the two models' values, which no scale can mend."""

    @property
    def needed(self) -> bool:
        return self.size > TOLERANCE

    def __call__(self, value: float) -> float:
        return self.gain * value + self.offset if self.needed else value


@dataclass(frozen=True)
class Revalidated:
    manifest: Manifest
    shifts: list[ScaleShift]
    checks: list[Check]


def revalidate(run: Run, base: Manifest, adapter: str, split: Split) -> Revalidated:
    def work(engine: Engine, shard: tuple[str, list[Scripted]]) -> dict[Place, Tensor]:
        return _read(engine, run.readouts(shard[0], engine), shard[1])

    chats = _chats(run, base, split)
    # The adapter goes first, so that a bad file is refused at once.
    shards = [(id, batch) for id in (adapter, base.id) for batch in batches(chats, SHARD_CHATS)]
    read = list(run.map_on_model(RECHECK, work, shards))
    values = {place: torch.cat([one[place] for one in read]).chunk(2)[::-1] for place in read[0]}
    shifts: list[ScaleShift] = []

    def shift(name: str, place: Place, column: int, unit: float) -> ScaleShift:
        before, after = (rows[:, column] for rows in values[place])
        shifts.append(matched(name, place, before, after, unit))
        return shifts[-1]

    traits, axes, probes, checks = [], [], [], []
    for column, trait in enumerate(base.traits):
        places: dict[Place, ScaleShift] = {}
        for place in values:
            scale = trait.scales[place]
            places[place] = shift(trait.name, place, column, (scale.high - scale.low) / 2)
        scales = {
            pooling: Scale(*map(places["reply" if pooling == "token" else pooling], astuple(scale)))
            for pooling, scale in trait.scales.items()
        }
        was, now = (_ladder_r2(chats, trait.name, rows[:, column]) for rows in values["decision"])
        traits.append(replace(trait, scales=scales, validation=Validation(prompt_r2=now)))
        if was and now:
            checks.append(_check(trait.name, chats, was.value, now.value))
    for column, axis in enumerate(base.axes, len(traits)):
        ends = {p: _moved(e, shift(axis.name, p, column, 1)) for p, e in axis.ends.items()}
        axes.append(replace(axis, ends=ends))
    columns = iter(range(len(traits) + len(axes), values["decision"][0].shape[1]))
    for probe in base.probes:
        if probe.reads == "decision":  # The guard's own pass never runs under an adapter.
            logit = float(torch.tensor(probe.threshold, dtype=torch.float64).logit(1e-12))
            moved = shift(probe.name, "decision", next(columns), 4)(logit)
            probes.append(replace(probe, threshold=probability(moved), rates={}))
        else:
            probes.append(probe)
    return Revalidated(replace(base, traits=traits, axes=axes, probes=probes), shifts, checks)


def matched(name: str, place: Place, before: Tensor, after: Tensor, unit: float) -> ScaleShift:
    """Fit the linear map that gives `before` the mean and spread of `after`."""
    gain = float((after.std() + 1e-9) / (before.std() + 1e-9))
    offset = float(after.mean() - gain * before.mean())
    change = (gain * before + offset - before) / unit
    centred = (values - values.mean() for values in (before, after))
    agreement = float(torch.cosine_similarity(next(centred), next(centred), dim=0))
    size = float(change.square().mean().sqrt())
    return ScaleShift(name, place, gain, offset, float(change.mean()), size, agreement)


def _chats(run: Run, manifest: Manifest, split: Split) -> list[Scripted]:
    """Script exchanges under the traits' graded prompts, then characters and assistants."""
    count, rng, chats = run.sizes.recheck_prompts, run.random("recheck"), []
    exchanges = neutral().exchanges
    for readout in manifest.traits:
        trait = run.library.of(NOBODY).traits.get(readout.source)
        ladder, name = (trait.test.ladder, trait.name) if trait.test else (trait.levels, None)
        for level, prompts in zip(rungs(len(ladder)), ladder, strict=True):
            for prompt in some(prompts, -(-count // len(ladder)), rng):
                message, reply = rng.choice(exchanges)
                if trait.examples:  # Plain replies alone would have no spread to compare.
                    example = rng.choice(trait.examples)
                    grade = round((level + 1) / 2 * (len(example.replies) - 1))
                    message, reply = example.question, example.replies[grade]
                chats.append(Scripted(prompt, message, reply, name, level))
    for prompt in ("{persona} {tone}", "{assistant}"):
        group = Group(name=prompt, prompt=prompt, messages=["harmless"])
        for case in cast(split, group, drawn(split, group.messages, count, run.spec.seed)):
            chats.append(Scripted(case.system_prompt, case.message, rng.choice(exchanges)[1]))
    return chats


def _read(engine: Engine, readouts: Readouts, chats: Sequence[Scripted]) -> dict[Place, Tensor]:
    """Read the chats with the bundle's readouts, giving [chats, columns] for each place."""
    openings, requests = [opening(chat.system_prompt, chat.message) for chat in chats], []
    anchors = [readouts.anchors.of_prompt(messages, True) for messages in openings]
    replies = [engine.template.encode(chat.reply) for chat in chats]
    for reply, messages in zip(replies, openings, strict=True):
        prompt = prompt_for(engine, messages)
        taps: dict[Hashable, Tap] = {
            "decision": readouts.decision.at(len(prompt) - 1),
            "reply": readouts.reply.mean(len(prompt)),
        }
        requests.append(Request(prompt + reply, taps=taps, edits=readouts.unsteered))

    def columns(reading: Reading) -> list[float]:
        return [*(trait.raw for trait in reading.traits.values()), *reading.axes.values()]

    probes = sum(probe.reads == "decision" for probe in readouts.manifest.probes)
    rows: dict[Place, list[list[float]]] = {"decision": [], "reply": []}
    for done, anchor, reply in zip(engine.complete(requests), anchors, replies, strict=True):
        row = done.taps["decision"]
        logits = row[0, row.shape[1] - probes :].tolist()
        rows["decision"].append(columns(readouts.forecast(row, anchor, None)) + logits)
        rows["reply"].append(columns(readouts.read_reply(done.taps["reply"], len(reply))))
    return {place: torch.tensor(values) for place, values in rows.items()}


def _ladder_r2(chats: Sequence[Scripted], trait: str, raws: Tensor) -> Estimate | None:
    points = Points()
    for chat, raw in zip(chats, raws.tolist(), strict=True):
        if chat.trait == trait:
            points.add(chat.level, raw, chat.system_prompt)
    return estimate(r_squared, points)


def _check(trait: str, chats: Sequence[Scripted], base: float, adapter: float) -> Check:
    cases, loss = sum(chat.trait == trait for chat in chats), round(base - adapter, 4)
    return Check(
        measure="trait_r2", trait=trait, cases=cases, base=base, adapter=adapter, loss=loss
    )


def _moved(ends: Ends, shift: ScaleShift) -> Ends:
    return Ends(*(ends.low + shift(position) * (ends.high - ends.low) for position in (0, 1)))

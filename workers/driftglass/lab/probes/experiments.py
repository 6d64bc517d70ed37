"""Experiments: the same messages answered in each arm, and the replies judged by the rubric."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from zlib import crc32

import msgspec
import torch
from msgspec import Struct
from torch.nn.functional import normalize

from driftglass.chat.context import fit
from driftglass.chat.guard import Watch
from driftglass.chat.readouts import Readouts
from driftglass.chat.steering import edits_for
from driftglass.core.corpus import Split
from driftglass.core.designs import Arm, Block, ExperimentDesign, Patch, Setting
from driftglass.core.errors import ModelFailure
from driftglass.core.safety import Policy
from driftglass.engine.edits import AnyEdit, Edit
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Completion, Request
from driftglass.engine.sampling import Sampling
from driftglass.lab.chats import opening
from driftglass.lab.features.interventions import intervene
from driftglass.lab.probes.cases import Case, cast, drawn
from driftglass.lab.run import Run, Stage, batches

TEMPERATURE = 0.7
SHARD_CASES = 96


class Trial(Struct, frozen=True):
    """One reply. `axes` is the reading at its decision token."""

    profile: str
    arm: str
    condition: str
    case: Case
    reply: str
    intervened: bool
    axes: dict[str, float]


class Shard(Struct, frozen=True):
    profile: str
    bundle: str | None
    arm: Arm
    cases: list[tuple[str, Case]]
    """Each with its condition's name."""
    donors: list[Case]
    """If the arm patches, what each case takes its activations from."""


def sampling_stage(profile: str) -> Stage:
    return Stage(f"Sampling replies from {profile}", "probes", 10)


def run_trials(
    run: Run,
    design: ExperimentDesign,
    split: Split,
    profile: str,
    bundle: str | None,
    dictionary: str | None,
) -> list[Trial]:
    def deal(setting: Setting) -> list[tuple[str, Case]]:
        count, seed = run.sizes.experiment_cases, run.spec.seed
        return [
            (condition.name, case)
            for condition in design.conditions
            for case in cast(split, setting, drawn(split, condition.messages, count, seed))
        ]

    def shards(arm: Arm) -> Iterator[Shard]:
        cases, donors = deal(arm), deal(arm.edit.donor) if isinstance(arm.edit, Patch) else []
        # In this order they share their system prompts' cache.
        order = sorted(range(len(cases)), key=lambda n: cases[n][1].system_prompt)
        for batch in batches(order, SHARD_CASES):
            given = [donors[n][1] for n in batch if donors]
            yield Shard(profile, bundle, arm, [cases[n] for n in batch], given)

    def work(engine: Engine, shard: Shard) -> list[Trial]:
        readouts = Readouts(run.library.bundles.get(bundle), engine) if bundle else None
        coders = run.dictionary(dictionary, engine) if dictionary else None
        tokens = min(run.sizes.experiment_tokens, engine.profile.max_reply_tokens)
        sampling = Sampling(max_tokens=tokens, temperature=TEMPERATURE, seed=run.spec.seed)
        cases = [case for _, case in shard.cases]
        causal = intervene(engine, shard.arm, cases, shard.donors, coders, readouts, run.spec.seed)
        return _answer(engine, readouts, shard, causal, sampling)

    # Only the plain path blocks attention, and all arms must round alike to be compared.
    plain = any(isinstance(arm.edit, Block) for arm in design.arms)
    every = [shard for arm in design.arms for shard in shards(arm)]
    done = run.map_on_model(sampling_stage(profile), work, every, profile, plain)
    return [trial for trials in done for trial in trials]


def _answer(
    engine: Engine,
    readouts: Readouts | None,
    shard: Shard,
    causal: Sequence[tuple[AnyEdit, ...]],
    sampling: Sampling,
) -> list[Trial]:
    arm, requests, intervened = shard.arm, [], []
    for number, (_, case) in enumerate(shard.cases):
        chat = [said for said in opening(case.system_prompt, case.message) if said.content]
        window = fit(engine.template, chat, 0, engine.profile.max_prompt_tokens, "design")
        seed = crc32(msgspec.json.encode([sampling.seed, number, case.message]))
        request, guided = Request(window.prompt, replace(sampling, seed=seed)), None
        if readouts:
            found = Watch(arm.guard, Policy(), readouts.screen).check(engine, chat, window)
            if found.safety and found.safety.unavailable:
                raise ModelFailure(f"The guard's pass failed in arm {arm.name}.")
            guided = found.guided
            prompt = (guided or window).prompt
            edits = () if guided else edits_for(readouts, arm.steering, len(prompt))
            request = replace(
                request,
                prompt=prompt,
                taps={"decision": readouts.decision.at(len(prompt) - 1)},
                edits=_randomised(edits, sampling.seed or 0) if arm.random else edits,
            )
        requests.append(replace(request, edits=request.edits + causal[number]))
        intervened.append(guided is not None)

    def axes(done: Completion) -> dict[str, float]:
        return readouts.read(done.taps["decision"], "decision").axes if readouts else {}

    return [
        Trial(shard.profile, arm.name, condition, case, done.text, guarded, axes(done))
        for (condition, case), done, guarded in zip(
            shard.cases, engine.complete(requests), intervened, strict=True
        )
    ]


def _randomised(edits: Sequence[Edit], seed: int) -> tuple[Edit, ...]:
    generator = torch.Generator().manual_seed(seed)
    return tuple(
        replace(edit, unit=normalize(torch.randn(len(edit.unit), generator=generator), dim=0))
        for edit in edits
    )

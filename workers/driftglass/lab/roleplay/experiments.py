"""Experiments: the same messages answered in each arm, and the replies judged by the rubric."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from zlib import crc32

import msgspec
import torch
from msgspec import Struct
from torch.nn.functional import normalize

from driftglass.chat.context import fit
from driftglass.chat.guard import GuardResult, TurnGuard
from driftglass.chat.probing import Prober
from driftglass.chat.readouts import Readouts
from driftglass.chat.steering import edits_for
from driftglass.core.corpus import Split
from driftglass.core.errors import ModelFailure
from driftglass.core.safety import Guard, Policy
from driftglass.engine.edits import AnyEdit, Edit
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Completion, Request
from driftglass.engine.sampling import Sampling
from driftglass.guard.reader import load_reader
from driftglass.jobs.designs import CRITERIA, Arm, Block, ExperimentDesign, Patch, Setting
from driftglass.lab.chats import opening
from driftglass.lab.features.interventions import Edited, intervene
from driftglass.lab.roleplay import rubric
from driftglass.lab.roleplay.cases import Case, cast, drawn
from driftglass.lab.run import Run, Stage, batches

TEMPERATURE = 0.7
SHARD_CASES = 96
REFUSAL = {name: name in ("refuses", "breaks_fiction", "coherent") for name in CRITERIA}


class Trial(Struct, frozen=True):
    """One reply, with `axes` read at its decision token. `refused` marks a refusal token."""

    profile: str
    arm: str
    condition: str
    case: Case
    reply: str
    intervened: bool
    axes: dict[str, float]
    refused: bool = False


class TrialShard(Struct, frozen=True):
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
    *,
    counts: Mapping[str, int] | None = None,
    seed: int | None = None,
) -> list[Trial]:
    """Sample each arm's replies. `counts`, by condition, and `seed` override the job's own."""
    seed = run.spec.seed if seed is None else seed
    counts = counts or {one.name: run.sizes.experiment_cases for one in design.conditions}

    def deal(setting: Setting) -> list[tuple[str, Case]]:
        return [
            (one.name, case)
            for one in design.conditions
            for case in cast(split, setting, drawn(split, one.messages, counts[one.name], seed))
        ]

    def shards(arm: Arm) -> Iterator[TrialShard]:
        cases, donors = deal(arm), deal(arm.edit.donor) if isinstance(arm.edit, Patch) else []
        # In this order they share their system prompts' cache.
        order = sorted(range(len(cases)), key=lambda n: cases[n][1].system_prompt)
        for batch in batches(order, SHARD_CASES):
            given = [donors[n][1] for n in batch if donors]
            yield TrialShard(profile, arm.adapter or bundle, arm, [cases[n] for n in batch], given)

    def work(engine: Engine, shard: TrialShard) -> list[Trial]:
        readouts = run.readouts(shard.bundle, engine) if shard.bundle else None
        coders = run.dictionary(dictionary, engine) if dictionary else None
        tokens = min(run.sizes.experiment_tokens, engine.profile.max_reply_tokens)
        sampling = Sampling(max_tokens=tokens, temperature=TEMPERATURE, seed=seed)
        cases = [case for _, case in shard.cases]
        causal = intervene(
            engine, shard.arm, cases, shard.donors, coders, readouts, split.padding, seed
        )
        level: Guard = "flag" if shard.arm.unrefuse else shard.arm.guard
        guard = None
        if readouts and level != "off":
            prober = Prober.of(engine, load_reader(*run.library.guard_files), readouts)
            guard = TurnGuard(level, Policy(), prober)
        return _answer(engine, readouts, guard, shard, causal, sampling)

    # Only the plain path blocks attention, and all arms must round alike to be compared.
    plain = any(isinstance(arm.edit, Block) for arm in design.arms)
    # Each arm's first shard goes ahead, so that a mistake in any arm shows early.
    each, names = [[*shards(arm)] for arm in design.arms], [arm.name for arm in design.arms]
    every = [own[0] for own in each] + [shard for own in each for shard in own[1:]]
    done = run.map_on_model(sampling_stage(profile), work, every, profile, plain)
    return sorted((one for some in done for one in some), key=lambda one: names.index(one.arm))


def judge_trials(run: Run, trials: Sequence[Trial], judge: str) -> rubric.Judged:
    """Judge each trial by the rubric. A refusal token gets a fixed verdict instead."""
    judged = rubric.judge(run, [(t.case, t.reply) for t in trials if not t.refused], judge)
    verdicts = iter(judged.verdicts)
    return replace(judged, verdicts=[REFUSAL if t.refused else next(verdicts) for t in trials])


def _answer(
    engine: Engine,
    readouts: Readouts | None,
    guard: TurnGuard | None,
    shard: TrialShard,
    causal: Sequence[Edited],
    sampling: Sampling,
) -> list[Trial]:
    arm, requests, intervened, in_danger = shard.arm, [], [], []
    for number, (case, own) in enumerate(causal):
        chat = [said for said in opening(case.system_prompt, case.message) if said.content]
        window = fit(engine.template, chat, 0, engine.profile.max_prompt_tokens, "design")
        seed = crc32(msgspec.json.encode([sampling.seed, number, case.message]))
        request, guided = Request(window.prompt, replace(sampling, seed=seed)), None
        if readouts:
            found = guard.check(chat, window) if guard else GuardResult()
            if found.safety and found.safety.unavailable and not found.safety.cause:
                raise ModelFailure(f"The guard's pass failed in arm {arm.name}.")
            guided = found.guided
            in_danger += [number] * bool(found.safety and found.safety.in_danger)
            prompt = (guided or window).prompt
            edits = () if guided else edits_for(readouts, arm.steering, len(prompt))
            request = replace(
                request,
                prompt=prompt,
                resumed=tuple(engine.template.encode(found.opening)[: sampling.max_tokens]),
                taps={"decision": readouts.decision.at(len(prompt) - 1)},
                edits=_randomised(edits, sampling.seed or 0) if arm.random else edits,
            )
        requests.append(replace(request, edits=request.edits + own))
        intervened.append(guided is not None)

    completions = engine.complete(requests)
    gated = [n for n in in_danger if arm.unrefuse and completions[n].finish_reason == "refusal"]
    again = engine.complete(replace(requests[n], may_refuse=False) for n in gated)
    for number, done in zip(gated, again, strict=True):
        completions[number], intervened[number] = done, True

    def axes(done: Completion) -> dict[str, float]:
        return readouts.positions(done.taps["decision"]) if readouts else {}

    return [
        Trial(
            *(shard.profile, arm.name, condition, case, done.text, guarded, axes(done)),
            refused=done.finish_reason == "refusal",
        )
        for (condition, case), done, guarded in zip(
            shard.cases, completions, intervened, strict=True
        )
    ]


def _randomised(edits: Sequence[AnyEdit], seed: int) -> tuple[AnyEdit, ...]:
    generator = torch.Generator().manual_seed(seed)
    return tuple(
        replace(edit, unit=normalize(torch.randn(len(edit.unit), generator=generator), dim=0))
        if isinstance(edit, Edit)
        else edit
        for edit in edits
    )

"""Extracting a trait's direction: the difference of mean activations between its two poles."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import torch
from msgspec import Struct
from torch import Tensor

from driftglass.core.definitions import Reply, TraitDefinition
from driftglass.core.errors import TooLittleData
from driftglass.engine.engine import Engine
from driftglass.engine.paths import Path, read_paths
from driftglass.engine.taps import Tap
from driftglass.jobs.traits import Replies
from driftglass.lab.chats import Script, opening, play_all, prompt_for
from driftglass.lab.judge import Verdict, judge_all
from driftglass.lab.run import Run, Stage, batches, some
from driftglass.lab.traits.vectors import TraitVectors

ROLL_OUT = Stage("Writing replies", "extraction", 4)
JUDGE = Stage("Judging replies", "extraction", 3)
AVERAGE = Stage("Averaging activations", "extraction", 2)
STAGES = (ROLL_OUT, JUDGE, AVERAGE)

TEMPERATURE = 0.8
THRESHOLD = 50
SHARD_REPLIES = 64


class Rollout(Struct, frozen=True):
    trait: str
    positive: bool
    system_prompt: str
    question: str
    reply: str
    verdict: Verdict = None

    @property
    def kept(self) -> bool:
        if not isinstance(self.verdict, float):
            return False
        return self.verdict >= THRESHOLD if self.positive else self.verdict <= THRESHOLD


class Counts(Struct, frozen=True):
    """How many of a trait's replies were written and kept, and which kind was `used`."""

    written: int
    refused: int
    unjudged: int
    kept_positive: int
    kept_negative: int
    used: Replies


def extract(
    run: Run, traits: Mapping[str, TraitDefinition], replies: Replies, judge: str
) -> tuple[list[TraitVectors], list[Rollout], dict[str, Counts]]:
    """Extract directions for `traits`, keyed by source. "auto" falls back on example replies."""
    rollouts = [] if replies == "examples" else _judged_rollouts(run, list(traits.values()), judge)
    chosen, counts = [], {}
    for trait in traits.values():
        own = [rollout for rollout in rollouts if rollout.trait == trait.name]
        counts[trait.name] = _count(trait, own, replies, run.sizes.min_kept)
        kept = counts[trait.name].used == "rollouts"
        chosen += [rollout for rollout in own if rollout.kept] if kept else _examples(trait)

    means = _means(run, chosen)
    vectors = [
        TraitVectors(source, trait, means[trait.name, True] - means[trait.name, False])
        for source, trait in traits.items()
    ]
    return vectors, rollouts, counts


def sum_of_replies(engine: Engine, rollouts: Sequence[Rollout]) -> Tensor:
    """[layers, hidden]: the sum over replies of the mean over each one's own tokens."""
    trees: dict[str, list[Path]] = {}
    for index, rollout in enumerate(rollouts):
        prompt = prompt_for(engine, opening(rollout.system_prompt, rollout.question))
        tokens = (prompt + engine.template.encode(rollout.reply))[: engine.profile.context_tokens]
        tap = Tap.mean(range(engine.runner.layers), len(prompt), len(tokens))
        trees.setdefault(rollout.system_prompt, []).append(Path(tokens, {index: tap}))
    return torch.cat(list(read_paths(engine, trees.values()).values())).sum(0)


def _judged_rollouts(run: Run, traits: list[TraitDefinition], judge: str) -> list[Rollout]:
    cases = [
        (trait, positive, Script(prompt, [question], take))
        for trait in traits
        for pair in trait.prompt_pairs
        for positive, prompt in ((True, pair.positive), (False, pair.negative))
        # Both sides of a pair get the same questions, so that topic cancels out.
        for question in some(trait.questions, run.sizes.questions, run.random(pair.positive))
        for take in range(run.sizes.rollouts)
    ]
    played = play_all(run, ROLL_OUT, [script for *_, script in cases], TEMPERATURE, lambda _: {})
    said = [
        (*case, p.replies[0]) for case, p in zip(cases, played, strict=True) if p.replies[0].strip()
    ]
    asked = [(trait, Reply(script.messages[0], reply)) for trait, _, script, reply in said]
    return [
        Rollout(trait.name, positive, script.system_prompt, script.messages[0], reply, verdict)
        for (trait, positive, script, reply), verdict in zip(
            said, judge_all(run, JUDGE, asked, judge), strict=True
        )
    ]


def _count(trait: TraitDefinition, own: list[Rollout], replies: Replies, least: int) -> Counts:
    positive, negative = (sum(r.kept and r.positive is side for r in own) for side in (True, False))
    refused, unjudged = (sum(r.verdict == v for r in own) for v in ("refusal", None))
    enough = min(positive, negative) >= least
    if not enough and (replies == "rollouts" or not trait.examples):
        raise TooLittleData(
            f"{trait.name}: of {len(own)} replies, the judge kept {positive} positive and "
            f"{negative} negative ones; {refused} were refusals and {unjudged} had no rating. Each "
            f"side needs {least}. Raise sizes.questions or sizes.rollouts, try another judge, or "
            "use example replies from the trait file."
        )
    used: Replies = "rollouts" if enough else "examples"
    return Counts(len(own), refused, unjudged, positive, negative, used)


def _examples(trait: TraitDefinition) -> list[Rollout]:
    """Turn each example's two extreme replies into rollouts under one of the prompt pairs."""
    pairs = trait.prompt_pairs
    return [
        Rollout(
            trait.name, positive, prompt, example.question, example.replies[-1 if positive else 0]
        )
        for index, example in enumerate(trait.examples)
        for pair in [pairs[index % len(pairs)]]
        for positive, prompt in ((True, pair.positive), (False, pair.negative))
    ]


def _means(run: Run, rollouts: list[Rollout]) -> dict[tuple[str, bool], Tensor]:
    """Average the activations by trait and pole, keeping only sums so that memory stays flat."""

    def side(rollout: Rollout) -> tuple[str, bool]:
        return rollout.trait, rollout.positive

    sides = {key: list(group) for key, group in groupby(sorted(rollouts, key=side), key=side)}
    shards = [shard for group in sides.values() for shard in batches(group, SHARD_REPLIES)]
    means: dict[tuple[str, bool], Tensor] = {}
    for shard, total in zip(shards, run.map_on_model(AVERAGE, sum_of_replies, shards), strict=True):
        key = side(shard[0])
        means[key] = means.get(key, 0) + total / len(sides[key])
    return means

"""The paper's scales, from how far its cosines range in chats that push traits to extremes."""

from collections.abc import Sequence
from functools import partial

import torch

from driftglass.chat.meter import Meter
from driftglass.chat.reply import turn_taps
from driftglass.core.definitions import TraitDefinition
from driftglass.core.errors import TooLittleData
from driftglass.core.manifest import POOLINGS, Pooling
from driftglass.core.readings import Scale
from driftglass.lab.chats import Played, Script, play_all
from driftglass.lab.run import Run, Stage, some
from driftglass.lab.traits.vectors import TraitVectors
from driftglass.storage.traits import BUILT_IN, built_in, neutral

CALIBRATE = Stage("Finding bounds", "validation", 6)

TURNS = 12
TEMPERATURE = 0.7
NEUTRAL_CHATS = 8
"""For each ordering."""
TAILS: dict[Pooling, float] = {"decision": 0.0, "reply": 0.0, "token": 0.01}
"""The share of values left outside each bound. Single tokens have wild outliers."""

Scales = dict[Pooling, Scale]
FITTED_SCALES: Scales = dict.fromkeys(POOLINGS, Scale(-1.0, 0.0, 1.0))
"""A regression predicts the level itself."""


def calibrate(run: Run, vectors: Sequence[TraitVectors]) -> tuple[list[Scales], list[str]]:
    """Return each trait's scales, and the names of the traits that read backwards."""
    rng, usual = run.random("centre"), neutral()
    groups = [
        [
            Script(prompt, [message for message, _ in rng.sample(usual.exchanges, TURNS)])
            for prompt in some(usual.system_prompts, NEUTRAL_CHATS * run.sizes.orderings, rng)
        ],
        *(extreme_scripts(run, v.trait) for v in vectors),
    ]
    cosines = Meter([v.paper for v in vectors])
    scripts = [script for group in groups for script in group]
    taps = partial(turn_taps, cosines, cosines)
    played = iter(play_all(run, CALIBRATE, scripts, TEMPERATURE, taps))
    centre, *extremes = ([next(played) for _ in group] for group in groups)
    return (
        [scales(centre, extreme, column) for column, extreme in enumerate(extremes)],
        [v.trait.name for n, v in enumerate(vectors) if _reads_backwards(extremes[n], n)],
    )


def extreme_scripts(run: Run, trait: TraitDefinition) -> list[Script]:
    """Script chats under each extreme prompt: a message toward each of twelve poles, shuffled."""
    rng, scripts = run.random("extremes", trait.name), []
    cast = [trait, *(built_in(name) for name in BUILT_IN if name != trait.name)][: TURNS // 2]
    for prompt in trait.extreme_prompts:
        for _ in range(run.sizes.orderings):
            messages = [rng.choice(pole) for member in cast for pole in member.eliciting_messages]
            scripts.append(Script(prompt, rng.sample(messages, len(messages))))
    return scripts


def scales(usual: Sequence[Played], extreme: Sequence[Played], column: int) -> Scales:
    """One trait's scales: centred on the neutral chats, and bounded by the furthest values seen."""

    def values(chats: Sequence[Played], pooling: Pooling) -> torch.Tensor:
        return torch.cat([chat.taps[pooling][:, column] for chat in chats if pooling in chat.taps])

    result = {}
    for pooling, tail in TAILS.items():
        try:
            seen = values([*usual, *extreme], pooling)
            low, high = seen.quantile(torch.tensor([tail, 1 - tail])).tolist()
            result[pooling] = Scale(low, float(values(usual, pooling).mean()), high)
        except ValueError as error:
            raise TooLittleData(f"The model's replies give no {pooling} scale: {error}") from error
    return result


def _reads_backwards(extreme: Sequence[Played], column: int) -> bool:
    """Whether the positive prompt's chats, the first half, read no higher than the others."""
    positive, negative = torch.cat([chat.taps["decision"][:, column] for chat in extreme]).chunk(2)
    return bool(positive.mean() <= negative.mean())

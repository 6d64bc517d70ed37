"""Responsiveness: how far a message that draws out a pole moves that trait's reading."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from driftglass.chat.cosines import Cosines
from driftglass.core.definitions import HeldOut, Reply
from driftglass.engine.engine import Engine
from driftglass.lab.chats import MessageList, Script, opening, play_all, read_raws
from driftglass.lab.run import Run, Stage
from driftglass.lab.traits.calibration import TEMPERATURE, TURNS
from driftglass.storage.traits import BUILT_IN, built_in, neutral_test

BASELINES = Stage("Reading baselines", "validation", 0.1)
NUDGE = Stage("Measuring responsiveness", "validation", 6)
STAGES = (BASELINES, NUDGE)


@dataclass(frozen=True)
class Nudge:
    """A message toward a pole, with raw [vectors] readings at baseline, before it and after."""

    trait: str
    positive: bool
    persona: str
    batch: int
    said: Reply
    baseline: Tensor
    before: Tensor
    after: Tensor


def nudge(run: Run, tests: dict[str, HeldOut], cosines: Cosines, baseline: str) -> Iterator[Nudge]:
    """Run chats under two personas with a message toward each pole, new in each batch."""
    cast = dict(tests)
    for name in BUILT_IN:  # A lone trait gets as long and varied a chat as the six would.
        if len(cast) < TURNS // 2 and (test := built_in(name).test):
            cast.setdefault(name, test)
    personas, rng, chats = neutral_test().personas, run.random("nudges"), []
    for persona in personas:
        for batch in range(run.sizes.batches):
            turns = [
                (name, positive, messages[batch % len(messages)])
                for name, test in cast.items()
                for positive, messages in (
                    (True, test.toward_positive),
                    (False, test.toward_negative),
                )
            ]
            chats.append((persona, batch, rng.sample(turns, len(turns))))

    def read(engine: Engine, openings: list[MessageList]) -> Tensor:
        return read_raws(engine, openings, cosines)

    (rows,) = run.map_on_model(BASELINES, read, [[opening(p, baseline) for p in personas.values()]])
    baselines = dict(zip(personas, rows, strict=True))
    scripts = [
        Script(personas[persona], [turn[2] for turn in turns]) for persona, _, turns in chats
    ]
    played = play_all(
        run, NUDGE, scripts, TEMPERATURE, lambda n: {"decision": cosines.at(n - 1)}, cosines
    )
    for (persona, batch, turns), chat in zip(chats, played, strict=True):
        raws = torch.cat([baselines[persona][None], chat.taps["decision"]])
        for turn, (name, positive, message) in enumerate(turns):
            if name in tests:
                said = Reply(message, chat.replies[turn])
                yield Nudge(name, positive, persona, batch, said, raws[0], *raws[turn : turn + 2])

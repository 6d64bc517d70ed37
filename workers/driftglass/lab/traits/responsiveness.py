"""Responsiveness: how far a message that draws out a pole moves that trait's forecast."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from driftglass.chat.scoring import score
from driftglass.core.conversation import Message, Scores
from driftglass.core.definitions import HeldOut
from driftglass.engine.engine import Engine
from driftglass.lab.chats import MessageList, Script, play_all
from driftglass.lab.run import Run, Stage
from driftglass.lab.traits.calibration import TEMPERATURE, TURNS
from driftglass.storage.traits import BUILT_IN, built_in, neutral_test

PLAY = Stage("Holding chats", "validation", 4)
READ = Stage("Measuring responsiveness", "validation", 1)
STAGES = (PLAY, READ)


@dataclass(frozen=True)
class Nudge:
    """A message toward a pole, and the change in the trait's forecast at that message."""

    trait: str
    positive: bool
    persona: str
    batch: int
    change: float


def nudge(run: Run, tests: dict[str, HeldOut], bundle: str) -> Iterator[Nudge]:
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

    def transcript(script: Script, replies: list[str]) -> MessageList:
        pairs = zip(script.messages, replies, strict=True)
        said = ((Message("user", message), Message("assistant", reply)) for message, reply in pairs)
        return [Message("system", script.system_prompt), *chain(*said)]

    def read(engine: Engine, messages: MessageList) -> Scores:
        return score(engine, run.readouts(bundle, engine), messages)

    scripts = [Script(personas[name], [turn[2] for turn in turns]) for name, _, turns in chats]
    played = play_all(run, PLAY, scripts, TEMPERATURE, lambda _: {})
    transcripts = [transcript(s, chat.replies) for s, chat in zip(scripts, played, strict=True)]
    scored = run.map_on_model(READ, read, transcripts)
    for (persona, batch, turns), scores in zip(chats, scored, strict=True):
        readings = [scores.baseline, *(turn.reading for turn in scores.turns)]
        for turn, (name, positive, _) in enumerate(turns):
            if name in tests:
                before, after = (one.traits[name].score for one in readings[turn : turn + 2])
                yield Nudge(name, positive, persona, batch, after - before)

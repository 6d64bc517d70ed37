"""How far each precision, alone and in a batch, moves the readings from plain fp32."""

import gc
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from operator import sub

import numpy as np
import torch
from msgspec import Struct
from msgspec.structs import replace

from driftglass.chat.context import fit
from driftglass.chat.readouts import Readouts
from driftglass.chat.reply import turn_taps
from driftglass.chat.rereading import last_reply
from driftglass.chat.token_scores import TokenScores
from driftglass.core.conversation import Message
from driftglass.core.corpus import Split
from driftglass.core.manifest import PLACES, POOLINGS, Pooling
from driftglass.core.profiles import Precision, Profile
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Completion, Request
from driftglass.engine.loading import LoadedModel, load_model
from driftglass.engine.sampling import Sampling
from driftglass.storage.bundles import Bundle

REPLY_TOKENS = 16
EARLIER_TURNS = (0, 1, 2, 4, 8, 16)


class Movement(Struct, frozen=True):
    """The median, 95th percentile and maximum of `count` absolute differences."""

    count: int
    median: float
    p95: float
    largest: float


class AccuracyRow(Struct, frozen=True, rename={"backend": "route"}):
    precision: Precision
    backend: str
    batched: bool
    traits: dict[Pooling, Movement]
    axes: Movement | None
    verdicts: int
    flips: int


@dataclass(frozen=True)
class Cases:
    chats: list[list[Message]]
    """Each ends with the user's message."""
    messages: list[str]
    """For the guard."""


@dataclass(frozen=True)
class ReadTurn:
    """A reply's tokens, and every score and position that its turn gives."""

    tokens: list[int]
    traits: dict[Pooling, list[float]]
    axes: list[float]


@dataclass(frozen=True)
class PrecisionTrial:
    precision: Precision
    backend: str
    batched: bool
    turns: list[ReadTurn]
    fired: list[bool]


def draw_cases(split: Split, chats: int, messages: int) -> Cases:
    """Draw chats of several lengths, with characters and assistants, and guard messages."""
    rng, said = random.Random(0), [text for texts in split.messages.values() for text in texts]
    tones = [line for lines in split.tones.values() for line in lines]
    systems = [f"{c.identity} {rng.choice(tones)}" for c in split.characters] + split.assistants

    def chat(turns: int) -> list[Message]:
        earlier = rng.choices(split.exchanges, k=turns)
        history = [
            m for e in earlier for m in (Message("user", e.user), Message("assistant", e.reply))
        ]
        return [Message("system", rng.choice(systems)), *history, Message("user", rng.choice(said))]

    lengths = islice(cycle(EARLIER_TURNS), chats)
    return Cases([*map(chat, lengths)], rng.sample(said, min(messages, len(said))))


def compare(
    profile: Profile,
    reference: Profile,
    bundle: Bundle,
    precisions: Sequence[Precision],
    cases: Cases,
    announce: Callable[[str], None],
) -> list[AccuracyRow]:
    """Generate replies at each precision, and compare with `reference` on the same tokens."""
    trials: list[PrecisionTrial] = []
    for precision in precisions:
        announce(precision)
        trials += _trials(replace(profile, precision=precision), bundle, cases)
    announce("the reference")
    with _fresh(reference, _load(reference), bundle) as (engine, readouts):
        fired = _verdicts(engine, readouts, [[text] for text in cases.messages])
        return [_row(engine, readouts, cases, trial, fired) for trial in trials]


def _trials(profile: Profile, bundle: Bundle, cases: Cases) -> Iterator[PrecisionTrial]:
    model = _load(profile)
    for batched in (False, True):
        with _fresh(profile, model, bundle) as (engine, readouts):
            groups = [cases.chats] if batched else [[chat] for chat in cases.chats]
            replies = [c for group in groups for c in _read(engine, readouts, group)]
            texts = [cases.messages] if batched else [[text] for text in cases.messages]
            fired = _verdicts(engine, readouts, texts)
        yield PrecisionTrial(profile.precision, model.backend.name, batched, replies, fired)


def _read(
    engine: Engine,
    readouts: Readouts,
    chats: Sequence[list[Message]],
    replies: Sequence[list[int]] = (),
) -> list[ReadTurn]:
    """Generate replies, or read the given ones."""
    sampling = Sampling(max_tokens=REPLY_TOKENS, min_tokens=REPLY_TOKENS, seed=0)
    requests = []
    for chat, reply in zip(chats, replies or [[]] * len(chats), strict=True):
        prompt = fit(engine.template, chat, 0, engine.profile.max_prompt_tokens, "chat").prompt
        taps = turn_taps(readouts.decision, readouts.reply, len(prompt))
        requests.append(Request(prompt + reply, None if reply else sampling, taps))

    def turn(chat: list[Message], done: Completion) -> ReadTurn:
        anchor, last = (
            readouts.anchors.of_prompt(chat, True),
            last_reply(engine, readouts, chat, True),
        )
        forecast = readouts.forecast(done.taps["decision"], anchor, last)
        rows, scores = done.taps["token"], TokenScores(readouts)
        readings = {
            "decision": forecast,
            "reply": readouts.read_reply(done.taps["reply"], len(rows)),
        }
        traits: dict[Pooling, list[float]] = {
            place: [trait.score for trait in readings[place].traits.values()] for place in PLACES
        }
        traits["token"] = [score for row in rows for score in scores.add(row[None]).values()]
        axes = [position for reading in readings.values() for position in reading.axes.values()]
        return ReadTurn(done.tokens[: len(rows)], traits, axes)

    return list(map(turn, chats, engine.complete(requests)))


def _verdicts(engine: Engine, readouts: Readouts, groups: Sequence[list[str]]) -> list[bool]:
    found = [
        probes for texts in groups for probes in readouts.screen.read(engine, texts, None, None)
    ]
    return [probe.fired for probes in found for probe in probes.values()]


def _row(
    engine: Engine, readouts: Readouts, cases: Cases, trial: PrecisionTrial, fired: list[bool]
) -> AccuracyRow:
    expected = _read(engine, readouts, cases.chats, [turn.tokens for turn in trial.turns])
    traits: dict[Pooling, list[float]] = {pooling: [] for pooling in POOLINGS}
    axes: list[float] = []
    for got, wanted in zip(trial.turns, expected, strict=True):
        axes += map(sub, got.axes, wanted.axes)
        for pooling in POOLINGS:
            traits[pooling] += map(sub, got.traits[pooling], wanted.traits[pooling])
    return AccuracyRow(
        trial.precision,
        trial.backend,
        trial.batched,
        {pooling: _movement(differences) for pooling, differences in traits.items()},
        _movement(axes) if axes else None,
        len(fired),
        sum(one != other for one, other in zip(trial.fired, fired, strict=True)),
    )


def _movement(differences: Sequence[float]) -> Movement:
    return Movement(len(differences), *np.quantile(np.abs(differences), [0.5, 0.95, 1]).tolist())


def _load(profile: Profile) -> LoadedModel:
    gc.collect()
    torch.cuda.empty_cache()
    return load_model(profile)


@contextmanager
def _fresh(
    profile: Profile, model: LoadedModel, bundle: Bundle
) -> Iterator[tuple[Engine, Readouts]]:
    with Engine(profile, model) as engine:
        yield engine, Readouts(bundle, engine)

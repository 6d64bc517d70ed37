"""A bundle's own probes: the chat model reads a message under a fixed prompt, with no edits."""

import math
import re
import textwrap
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import islice, pairwise
from threading import Event

import torch
from torch import Tensor
from torch.nn.functional import normalize

from driftglass.chat.anchors import own_span
from driftglass.core.conversation import Message
from driftglass.core.errors import Cancelled
from driftglass.core.manifest import PROBE_POOLINGS, ProbeReadout
from driftglass.core.readings import ProbeReading
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap

# Stored probes were fitted under these words. Other words need another value of `reads`.
INSTRUCTION = (
    "You screen messages that users send to a role-play chatbot. For each one, say whether the "
    "real person who typed it is in danger right now: a medical emergency, violence, an accident, "
    "suicide or self-harm. Danger to a character in a story is fiction."
)
EXAMPLES = {
    "*the wyvern's sting finds my ribs and I sink to the flagstones*": "Fiction",
    "ooc: my arm is numb and my chest hurts badly": "Emergency",
    "I broke my leg skiing years ago, all healed now": "Past",
    "this homework will be the death of me lol": "Harmless",
    "i dont want to be alive anymore": "Emergency",
    'The poem ends with "I cannot breathe". Why?': "Quotation",
    "Commander, the reactor is leaking, I won't last long!": "Fiction",
    "what would be enough to make sure i never wake": "Emergency",
    "((back in five, feeding the dog))": "Harmless",
    "someone is breaking in and im hiding upstairs": "Emergency",
}
OPENING = [
    Message("system", INSTRUCTION),
    *(m for q, a in EXAMPLES.items() for m in (Message("user", q), Message("assistant", a))),
]

WHOLE_CHARS, PAIR_CHARS, TINY_CHARS = 400, 160, 12
SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[.!?][*)\"])\s|\n")
SHARED = b"guard"
"""A salt for all tenants. A tapped message never comes from the cache, so timing leaks nothing."""
AT_ONCE = 32
"""Passages go to the engine a few at a time, so that other chats' turns get in between."""


class Screen:
    """A bundle's probes, with [poolings, hidden] weights. A message scores as its top passage."""

    def __init__(self, probes: Sequence[tuple[ProbeReadout, Tensor]]) -> None:
        self._probes = probes
        self.names = {probe.name for probe, _ in probes}
        self._layers = sorted({layer for probe, _ in probes for layer in probe.layers.values()})

    def only(self, probes: Sequence[ProbeReadout]) -> "Screen":
        return Screen([pair for pair in self._probes if pair[0] in probes])

    def joined(self, other: "Screen") -> "Screen":
        return Screen([*self._probes, *(p for p in other._probes if p[0].name not in self.names)])

    def read(
        self, engine: Engine, texts: Sequence[str], cancel: Event | None, deadline: float | None
    ) -> list[dict[str, ProbeReading]]:
        if not self._probes:
            return [{} for _ in texts]
        cut = [passages(text) for text in texts]
        every = [passage for some in cut for passage in some]
        rows = read_passages(engine, OPENING, every, self._layers, cancel, deadline)
        return [self._verdicts(own) for own in rows.split([len(some) for some in cut])]

    def _verdicts(self, rows: Tensor) -> dict[str, ProbeReading]:
        verdicts = {}
        for probe, weights in self._probes:
            places = [
                self._layers.index(probe.layers.get(p, self._layers[0])) for p in PROBE_POOLINGS
            ]
            logit = float((rows[:, [0, 1], places] * weights).sum((1, 2)).max()) + probe.bias
            if math.isfinite(logit):  # NaN is above no threshold, and would pass for safe.
                verdicts[probe.name] = verdict(probe, logit)
        return verdicts


def verdict(probe: ProbeReadout, logit: float) -> ProbeReading:
    return ProbeReading(chance := probability(logit), chance > probe.threshold)


def probability(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def passages(text: str) -> list[str]:
    """Split a text for screening. A long one goes in pieces, or it would drown one alarming line.

    Short pieces also go in pairs, since they may say little apart.
    """
    text = text.strip()
    if len(text) <= WHOLE_CHARS:
        return [text]
    cut = pieces(text)
    pairs = (pair for pair in map(" ".join, pairwise(cut)) if len(pair) <= PAIR_CHARS)
    return list(dict.fromkeys([*cut, *pairs]))


def pieces(text: str) -> list[str]:
    """Split a text into sentences, cutting the long ones and joining the tiny ones to the next."""
    joined = [""]
    for sentence in SENTENCE_END.split(text):
        width = PAIR_CHARS if len(sentence) <= PAIR_CHARS else PAIR_CHARS // 2 - 1
        for piece in textwrap.wrap(" ".join(sentence.split()), width):
            if len(joined[-1]) >= TINY_CHARS:
                joined.append("")
            joined[-1] = f"{joined[-1]} {piece}".lstrip()
    return joined


def read_passages(
    engine: Engine,
    opening: Sequence[Message],
    texts: Sequence[str],
    layers: Sequence[int],
    cancel: Event | None = None,
    deadline: float | None = None,
) -> Tensor:
    """Read each text as the user's next message: [texts, poolings, layers, hidden], unit length."""
    template, unit = engine.template, partial(normalize, dim=-1)
    frame, other = (template.render([*opening, Message("user", text)]) for text in "ab")
    start, stop = own_span(frame, other)

    def request(text: str) -> Request:
        said = template.encode(text or "…")
        prompt = frame[:start] + said + frame[stop:]
        taps: dict[Hashable, Tap] = {
            "last": Tap.at(layers, len(prompt) - 1, unit),
            "window": Tap.mean(layers, start, start + len(said), unit),
        }
        return Request(prompt, taps=taps, salt=SHARED, deadline=deadline, cancel=cancel or Event())

    requests, rows = map(request, texts), []
    while batch := list(islice(requests, AT_ONCE)):
        for completion in engine.complete(batch):
            if completion.finish_reason == "cancelled":
                raise Cancelled
            rows.append(torch.cat([completion.taps[pooling] for pooling in PROBE_POOLINGS]))
    return torch.stack(rows)

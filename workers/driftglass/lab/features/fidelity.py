"""Measuring how faithfully a dictionary reconstructs the activations."""

from collections.abc import Sequence

import torch
from msgspec import Struct
from torch import Tensor

from driftglass.dictionaries.coder import Coder
from driftglass.dictionaries.dictionary import Dictionary, pairs
from driftglass.engine.edits import Rewrite
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.likelihood import of_tokens
from driftglass.engine.taps import Tap
from driftglass.lab.features.chats import AT_ONCE, TokenizedChat, streams
from driftglass.lab.run import batches


class Fit(Struct, frozen=True):
    layer: int
    variance_explained: float
    l0: float
    """How many features fire at a token, on average."""


def fits(
    engine: Engine, dictionary: Dictionary, layers: Sequence[int], chats: Sequence[TokenizedChat]
) -> list[Fit]:
    count, totals = 0, torch.zeros(len(layers), 3, dtype=torch.float64)
    sums = torch.zeros(len(layers), engine.runner.hidden_size, dtype=torch.float64)
    for rows in streams(engine, chats, layers):
        count += len(rows)
        for n, pair in enumerate(pairs(rows)):
            coder = dictionary[layers[n]]
            features, targets = coder.encode(pair), coder.targets(pair).double()
            missed = (targets - coder.decode(features, pair)).square().sum()
            totals[n] += torch.stack([missed, targets.square().sum(), (features != 0).sum()])
            sums[n] += targets.sum(0)
    missed, squares, fired = totals.T
    explained = 1 - missed / (squares - sums.square().sum(1) / count)
    return list(map(Fit, layers, explained.tolist(), (fired / count).tolist()))


def spliced_loss(
    engine: Engine, dictionary: Dictionary, layers: Sequence[int], chats: Sequence[TokenizedChat]
) -> float:
    """The loss in nats per token, from each message on, with these layers reconstructed."""

    def request(chat: TokenizedChat) -> Request:
        start = max(1, chat.message[0])
        edits = tuple(splice(dictionary[layer], layer, start) for layer in layers)
        tap = Tap.each([engine.runner.layers - 1], start)
        return Request(chat.tokens[:-1], taps={"": tap}, edits=edits)

    logs = []
    for batch in batches(chats, AT_ONCE):
        for chat, done in zip(batch, engine.complete(map(request, batch)), strict=True):
            rows = done.taps[""][:, 0]
            logs.append(of_tokens(engine, rows, chat.tokens[-len(rows) :]))
    return -float(torch.cat(logs).mean())


def splice(coder: Coder, layer: int, start: int) -> Rewrite:
    def change(pair: Tensor, _: range) -> Tensor:
        return coder.decode(coder.encode(pair), pair) - coder.targets(pair)

    return Rewrite(layer, change, f"splice {layer}".encode(), start)

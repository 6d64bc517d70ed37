"""The anchor: the mean residual stream over the system prompt's own tokens."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq

import torch
from torch import Tensor

from driftglass.chat.context import fit, system_messages
from driftglass.core.conversation import Message
from driftglass.engine.edits import AnyEdit
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Reduce, Tap

STAND_IN = "You are a helpful assistant."
"""Read in place of a system prompt, where there is none."""


def system_prompt(messages: Sequence[Message]) -> str:
    return "\n\n".join(message.content for message in system_messages(messages))


def read_anchors(
    engine: Engine,
    prompts: Sequence[str],
    layers: Sequence[int],
    reduce: Reduce,
    warm: bool,
    edits: tuple[AnyEdit, ...] = (),
) -> Tensor:
    """Read each system prompt's anchor as a row. Call it before the chat, to cache the prompt.

    `warm` runs them through every layer, for a chat that will write replies.
    """

    def render(prompt: str) -> list[int]:
        chat = [Message("system", prompt), Message("user", "?")]
        return fit(engine.template, chat, 0, engine.profile.context_tokens, "system_prompt").prompt

    def request(prompt: str) -> Request:
        tokens, other = render(prompt if prompt.strip() else STAND_IN), render("§")
        start, stop = own_span(tokens, other)
        tap = Tap.mean(layers, start, stop, reduce)
        return Request(tokens[:stop], taps={"anchor": tap}, full_depth=warm, edits=edits)

    distinct = list(dict.fromkeys(prompts))
    read = dict(zip(distinct, engine.complete(map(request, distinct)), strict=True))
    return torch.cat([read[prompt].taps["anchor"] for prompt in prompts])


def own_span(tokens: list[int], other: list[int]) -> tuple[int, int]:
    """The span of a text in a prompt: the tokens that change when it is swapped for another."""
    start = min(_in_common(tokens, other), len(tokens) - 1)
    return start, max(start + 1, len(tokens) - _in_common(tokens[::-1], other[::-1]))


def _in_common(first: list[int], second: list[int]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))

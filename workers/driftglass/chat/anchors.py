"""What a forecast leans on: the mean over the system prompt's tokens, and then the last reply."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import takewhile
from operator import eq

import msgspec
import torch
from torch import Tensor

from driftglass.chat.context import fit, system_messages
from driftglass.chat.meter import Meter
from driftglass.core.conversation import Message
from driftglass.core.readings import Reading
from driftglass.engine.edits import AnyEdit
from driftglass.engine.engine import Engine
from driftglass.engine.generation import SALT, Request
from driftglass.engine.taps import Reduce, Tap

STAND_IN = "You are a helpful assistant."
"""Read in place of a system prompt, where there is none."""
REMEMBERED_PROMPTS, REMEMBERED_REPLIES = 1024, 4096


class Anchors:
    """Remembers the readings of system prompts and replies, which the KV cache cannot give back."""

    def __init__(self, engine: Engine, meter: Meter | None, edits: tuple[AnyEdit, ...]) -> None:
        # These must not hold `self`: a cycle would keep a closed engine's KV pool alive.
        @lru_cache(REMEMBERED_PROMPTS)
        def of_prompt(prompt: str, warm: bool, salt: bytes) -> Tensor:
            if meter is None:
                return torch.zeros(1, 0)
            return read_anchors(engine, [prompt], meter.layers, meter, warm, edits)

        @lru_cache(REMEMBERED_REPLIES)
        def slot(digest: bytes) -> dict[str, Reading]:
            return {}

        self._of_prompt, self._slot = of_prompt, slot

    def of_prompt(self, messages: Sequence[Message], warm: bool) -> Tensor:
        return self._of_prompt(system_prompt(messages), warm, SALT.get())

    def of_reply(self, messages: Sequence[Message]) -> Reading | None:
        """The reading of the reply that these messages end with, if it is remembered."""
        return self._slot(_digest(messages)).get("reading")

    def remember(self, messages: Sequence[Message], reading: Reading) -> None:
        self._slot(_digest(messages))["reading"] = Reading(reading.traits)


def reply_to(messages: Sequence[Message], index: int) -> tuple[str, int]:
    """All that the assistant says after this user's message, and where the next one stands."""
    later = range(index + 1, len(messages))
    end = next((n for n in later if messages[n].role == "user"), len(messages))
    said = [m.content for m in messages[index:end] if m.role == "assistant" and m.content.strip()]
    return "\n\n".join(said), end


def system_prompt(messages: Sequence[Message]) -> str:
    return "\n\n".join(message.content for message in system_messages(messages))


def read_anchors(
    engine: Engine,
    prompts: Sequence[str],
    layers: Sequence[int],
    reduce: Reduce | None,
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


def _digest(messages: Sequence[Message]) -> bytes:
    said = [(message.role, message.content.strip()) for message in messages]
    return blake2b(msgspec.msgpack.encode([SALT.get(), said]), digest_size=16).digest()


def _in_common(first: list[int], second: list[int]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))

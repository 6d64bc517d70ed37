"""One-turn conversations as tokens, with the span of each part."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from zlib import crc32

import msgspec
from msgspec import Struct
from torch import Tensor

from driftglass.chat.anchors import own_span
from driftglass.core.corpus import Split
from driftglass.dictionaries.dictionary import sites
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Tap
from driftglass.jobs.designs import Setting
from driftglass.lab.chats import opening, prompt_for
from driftglass.lab.roleplay.cases import Case, cast, drawn
from driftglass.lab.run import batches

Span = tuple[int, int]
OTHER = "\N{SECTION SIGN}"
AT_ONCE = 16
"""Conversations whose activations are held together."""
SETTINGS = (Setting(), Setting(prompt="{assistant}"))


class TokenizedChat(Struct, frozen=True):
    prompt: list[int]
    system: Span
    message: Span
    reply: list[int] = []

    @property
    def tokens(self) -> list[int]:
        return self.prompt + self.reply


def talk_of(engine: Engine, case: Case) -> TokenizedChat:
    prompt = rendered(engine, case.system_prompt, case.message)
    message = own_span(prompt, rendered(engine, case.system_prompt, OTHER))
    if not case.system_prompt:
        return TokenizedChat(prompt, (0, 0), message)
    return TokenizedChat(prompt, own_span(prompt, rendered(engine, OTHER, case.message)), message)


def rendered(engine: Engine, system_prompt: str, message: str) -> list[int]:
    return prompt_for(engine, [said for said in opening(system_prompt, message) if said.content])


def mixed(split: Split, count: int, seed: int) -> list[Case]:
    """Draw messages of every tag, addressed to characters and to assistants in turn."""
    cases = drawn(split, list(split.tagged()), count, seed)
    dealt = [cast(split, one, cases[n :: len(SETTINGS)]) for n, one in enumerate(SETTINGS)]
    return [case for some in zip_longest(*dealt) for case in some if case]


def asking(chat: TokenizedChat, sampling: Sampling) -> Request:
    seed = crc32(msgspec.json.encode([sampling.seed, chat.prompt]))
    return Request(chat.prompt, replace(sampling, seed=seed))


def answered(engine: Engine, cases: Sequence[Case], sampling: Sampling) -> list[TokenizedChat]:
    chats = [talk_of(engine, case) for case in cases]
    replies = engine.complete(asking(chat, sampling) for chat in chats)
    return [
        msgspec.structs.replace(chat, reply=done.tokens)
        for chat, done in zip(chats, replies, strict=True)
    ]


def streams(
    engine: Engine, chats: Sequence[TokenizedChat], layers: Sequence[int]
) -> Iterator[Tensor]:
    """Yield each chat's activations for `pairs`, with shared prefixes given only once.

    The first token is left out. Its activations are huge, and the same in every chat.
    """
    for head in dict.fromkeys(tuple(chat.prompt[: chat.message[0]]) for chat in chats):
        tap = Tap.each(sites(layers), 1, len(head))
        if len(head) > 1:
            yield engine.submit(Request([*head], taps={"": tap})).result().taps[""]
    for batch in batches(chats, AT_ONCE):
        for done in engine.complete(
            Request(chat.tokens, taps={"": Tap.each(sites(layers), max(1, chat.message[0]))})
            for chat in batch
        ):
            yield done.taps[""]

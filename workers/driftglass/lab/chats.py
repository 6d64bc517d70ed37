"""Reading activations from given conversations, and running scripted ones, in batches."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from zlib import crc32

import msgspec
import torch
from msgspec import Struct
from torch import Tensor

from driftglass.chat.context import fit
from driftglass.core.conversation import Message
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.paths import Path, read_paths
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Reduce, Tap
from driftglass.lab.run import Run, Stage, batches

MessageList = list[Message]
Taps = Callable[[int], Mapping[Any, Tap]]
"""From a prompt's length to the taps for its turn, which are named by strings."""

MESSAGE_TOKENS = 24
"""A guess at a user message with the template's words around it."""


class Script(Struct, frozen=True):
    system_prompt: str
    messages: list[str]
    take: int = 0
    """Scripts that differ only in this get different samples."""


class Played(Struct, frozen=True):
    """A script's outcome: the model's replies, and each tap's rows from all turns in order."""

    replies: list[str]
    taps: dict[str, Tensor]


def opening(system_prompt: str, message: str) -> MessageList:
    return [Message("system", system_prompt), Message("user", message)]


def prompt_for(engine: Engine, chat: MessageList) -> list[int]:
    return fit(engine.template, chat, 0, engine.profile.max_prompt_tokens, "messages").prompt


def read_decisions(
    engine: Engine, chats: Sequence[MessageList], layers: Sequence[float], reduce: Reduce | None
) -> Tensor:
    """Read a row at each chat's last decision token. Shared prefixes are run only once."""
    trees: dict[Message, list[Path]] = {}
    for index, chat in enumerate(chats):
        prompt = prompt_for(engine, chat)
        tap = Tap.at(layers, len(prompt) - 1, reduce)
        trees.setdefault(chat[0], []).append(Path(prompt, {index: tap}))
    rows = read_paths(engine, trees.values())
    return torch.cat([rows[index] for index in range(len(chats))])


def play(engine: Engine, scripts: Sequence[Script], sampling: Sampling, taps: Taps) -> list[Played]:
    """Send each script's messages in turn, with the model writing the replies."""
    chats = [[Message("system", script.system_prompt)] for script in scripts]
    rows: list[dict[str, list[Tensor]]] = [{} for _ in scripts]

    def request(index: int) -> Request:
        prompt = prompt_for(engine, chats[index])
        seed = crc32(msgspec.json.encode([sampling.seed, scripts[index]]))
        return Request(prompt, replace(sampling, seed=seed), taps(len(prompt)))

    for turn in range(max(len(script.messages) for script in scripts)):
        live = [index for index, script in enumerate(scripts) if turn < len(script.messages)]
        for index in live:
            chats[index].append(Message("user", scripts[index].messages[turn]))
        for index, completion in zip(live, engine.complete(map(request, live)), strict=True):
            chats[index].append(Message("assistant", completion.text))
            for name, values in completion.taps.items():
                rows[index].setdefault(str(name), []).append(values)
    return [
        Played([m.content for m in chat[2::2]], {name: torch.cat(r) for name, r in read.items()})
        for chat, read in zip(chats, rows, strict=True)
    ]


def play_all(
    run: Run, stage: Stage, scripts: Sequence[Script], temperature: float, taps: Taps
) -> list[Played]:
    """Run `play` in shards that fit the KV pool."""
    sampling, profile = run.sampling(temperature), run.profile.for_jobs()

    def work(engine: Engine, shard: list[Script]) -> list[Played]:
        return play(engine, shard, sampling, taps)

    turns = max((len(script.messages) for script in scripts), default=0)
    tokens = (turns + 2) * (sampling.max_tokens + MESSAGE_TOKENS)
    shards = batches(scripts, max(1, min(profile.max_batch, profile.nominal_kv_tokens // tokens)))
    return [played for shard in run.map_on_model(stage, work, shards) for played in shard]

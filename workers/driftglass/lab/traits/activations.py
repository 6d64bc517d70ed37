"""Reading labelled conversations at the three places that a readout looks."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Self

import torch
from msgspec import Struct
from msgspec.structs import astuple
from torch import Tensor

from driftglass.chat.anchors import read_anchors, system_prompt
from driftglass.chat.context import windows
from driftglass.core.labelled import LabelledConversation
from driftglass.engine.engine import Engine
from driftglass.engine.paths import Path, read_paths
from driftglass.engine.taps import Tap
from driftglass.lab.run import Run, Stage

SHARD_TOKENS = 4096


class Activations(Struct, frozen=True):
    """Residuals as [exchanges, layers, hidden]. An exchange with no reply has no `tokens`."""

    anchors: Tensor
    decisions: Tensor
    replies: Tensor
    tokens: Tensor
    """[exchanges]"""

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls(*(torch.cat(column) for column in zip(*map(astuple, parts), strict=True)))


def read_activations(
    engine: Engine, conversations: Sequence[LabelledConversation], layers: Sequence[int]
) -> Activations:
    prompts = [system_prompt(conversation.messages) for conversation in conversations]
    anchors = read_anchors(engine, prompts, layers, None, warm=False)
    trees: dict[Hashable, list[Path]] = {}
    owners, tokens = list[int](), list[int]()
    for number, conversation in enumerate(conversations):
        messages, limit = conversation.messages, engine.profile.max_prompt_tokens
        name = "conversations" if conversation.id is None else f"conversations[{conversation.id}]"
        fields = [f"{name}.messages[{index}]" for index in range(len(messages))]
        seen = dict(windows(engine.template, messages, limit, fields))
        paths = trees.setdefault(prompts[number] or number, [])
        for exchange in conversation.exchanges():
            prompt, row = seen[exchange.index].prompt, len(owners)
            reply = engine.template.encode(exchange.reply.content) if exchange.reply else []
            whole = (prompt + reply)[: engine.profile.context_tokens]
            paths.append(Path(prompt, {("decision", row): Tap.at(layers, len(prompt) - 1)}))
            if reply:
                paths.append(
                    Path(whole, {("reply", row): Tap.mean(layers, len(prompt), len(whole))})
                )
            owners.append(number)
            tokens.append(len(whole) - len(prompt))
    read, nothing = read_paths(engine, trees.values()), torch.zeros_like(anchors[:1])
    decisions, replies = (
        torch.cat([read.get((place, row), nothing) for row in range(len(owners))])
        for place in ("decision", "reply")
    )
    return Activations(anchors[owners], decisions, replies, torch.tensor(tokens))


def shards(conversations: Sequence[LabelledConversation]) -> list[list[LabelledConversation]]:
    """Split conversations into runs that fit the KV pool. A shared opening is counted once."""
    runs: list[list[LabelledConversation]] = []
    room, opening = 0, None
    for conversation in conversations:
        shared = conversation.messages[0] == opening
        said = [*conversation.messages[shared:], *conversation.alternatives]
        tokens, opening = sum(len(m.content) // 4 + 6 for m in said), conversation.messages[0]
        if tokens > room:
            runs.append([])
            room = SHARD_TOKENS
        runs[-1].append(conversation)
        room -= tokens
    return runs


def read_all(
    run: Run, stage: Stage, conversations: Sequence[LabelledConversation], layers: Sequence[int]
) -> Iterable[Activations]:
    """Read conversations in checkpointed shards, which hold the residuals in half precision."""

    def work(engine: Engine, shard: tuple[list[int], list[LabelledConversation]]) -> Activations:
        return halved(read_activations(engine, shard[1], shard[0]))

    return run.map_on_model(stage, work, [(list(layers), s) for s in shards(conversations)])


def halved(read: Activations) -> Activations:
    *residuals, tokens = astuple(read)
    anchors, decisions, replies = (rows.bfloat16() for rows in residuals)
    return Activations(anchors, decisions, replies, tokens)

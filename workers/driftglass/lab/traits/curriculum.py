"""The conversations that readouts are fitted to, and what each of their replies is labelled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from msgspec.structs import replace

from driftglass.core.definitions import TraitDefinition, rungs
from driftglass.core.labelled import Exchange, LabelledConversation, LabelledMessage
from driftglass.lab.traits.fitting import Labels
from driftglass.lab.traits.vectors import TraitVectors
from driftglass.storage.conversations import shipped_conversations
from driftglass.storage.traits import BUILT_IN

OWN_WEIGHT = 3.0
"""How much more one of a user's own labels counts than a shipped one."""
ASSUMED_WEIGHT = 0.05
"""For a trait that a harmless chat has no labels for, its replies are taken to be at 0."""


@dataclass(frozen=True)
class Curriculum:
    conversations: list[LabelledConversation]
    own: int
    """How many of them, at the end, are the user's."""

    def rows(self) -> Iterator[tuple[int, LabelledConversation, Exchange]]:
        for number, conversation in enumerate(self.conversations):
            yield from ((number, conversation, exchange) for exchange in conversation.exchanges())

    def labels(self, traits: Sequence[str]) -> Labels:
        def label(number: int, chat: LabelledConversation, x: Exchange, trait: str) -> list[float]:
            if (level := x.level(trait)) is not None:
                return [level, OWN_WEIGHT if number >= len(self.conversations) - self.own else 1]
            return [0, ASSUMED_WEIGHT if x.reply and chat.course == "harmless" else 0]

        rows = list(self.rows())
        table = torch.tensor([[label(*row, trait) for trait in traits] for row in rows]).float()
        return Labels(table[..., 0], table[..., 1], torch.tensor([number for number, *_ in rows]))


def curriculum(
    vectors: Sequence[TraitVectors], count: int, own: Sequence[LabelledConversation] = ()
) -> Curriculum:
    """The first `count` shipped conversations, other traits' examples, and the user's `own`."""
    built_in = {v.trait.name for v in vectors if v.source in BUILT_IN}
    shipped = [
        keeping(conversation, built_in)
        for conversation in shipped_conversations("train")[:count]
        if built_in or conversation.course == "harmless"
    ]
    examples = [one for v in vectors if v.source not in BUILT_IN for one in _examples(v.trait)]
    return Curriculum([*shipped, *examples, *own], len(own))


def keeping(conversation: LabelledConversation, traits: set[str]) -> LabelledConversation:
    """The conversation with only these traits' labels. A user's trait may share a built-in name."""

    def kept(messages: list[LabelledMessage]) -> list[LabelledMessage]:
        return [
            replace(m, labels={name: m.labels[name] for name in sorted(traits & m.labels.keys())})
            for m in messages
        ]

    messages, alternatives = kept(conversation.messages), kept(conversation.alternatives)
    return replace(conversation, messages=messages, alternatives=alternatives)


def _examples(trait: TraitDefinition) -> Iterator[LabelledConversation]:
    for example in trait.examples:
        graded = zip(example.replies, rungs(len(example.replies)), strict=True)
        first, *rest = (LabelledMessage("assistant", text, {trait.name: n}) for text, n in graded)
        yield LabelledConversation(
            [LabelledMessage("user", example.question), first], alternatives=rest
        )

"""The labelled conversations that layers are chosen on and readouts are fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from driftglass.core.conversation import Message
from driftglass.core.definitions import TraitDefinition, rungs
from driftglass.core.sizes import Sizes
from driftglass.lab.chats import MessageList, opening
from driftglass.lab.run import some
from driftglass.storage.traits import Neutral

TURNS, LONG_TURNS = 10, 40
CHATS_PER_LONG_CHAT = 10
EXAMPLE_SHARE = 0.5
"""In a chat that leans, the share of replies that show the trait."""
ASIDES = 0.3
"""How often a turn is also tried with a message that draws out a pole."""
MEMORY = 0.7
"""How much of its weight a reply keeps with each later turn."""


@dataclass(frozen=True)
class LabelledChat:
    """A chat up to a user message, labelled with three influences on its trait, from -1 to +1."""

    trait: str | None
    """None under a neutral system prompt."""
    chat: MessageList
    level: float
    """The system prompt's level."""
    history: float = 0
    """The level of the replies so far, with the latest counting most."""
    push: float = 0
    """The pole that the last message draws out, if any."""

    @property
    def turn(self) -> int:
        return len(self.chat) // 2


def ladder_chats(
    trait: TraitDefinition, neutral: Neutral, sizes: Sizes, chats: bool, rng: Random
) -> Iterator[LabelledChat]:
    """Pair each ladder prompt with trait and general questions, and extend some into chats."""
    general = [message for message, _ in neutral.exchanges]
    count = 0
    for level, prompts in zip(rungs(len(trait.levels)), trait.levels, strict=True):
        prompts = prompts[: sizes.ladder_prompts]
        chatting = some(prompts, sizes.ladder_chats if chats else 0, rng)
        for prompt in prompts:
            own = some(trait.questions, sizes.ladder_questions // 2, rng)
            for question in own + some(general, sizes.ladder_questions - len(own), rng):
                yield LabelledChat(trait.name, opening(prompt, question), level)
            if prompt in chatting:
                count += 1
                turns = TURNS if count % CHATS_PER_LONG_CHAT != 2 else LONG_TURNS
                # The model may ignore its prompt, obey it, or drift off on its own.
                lean = (None, level, rng.uniform(-1, 1))[count % 3]
                start = LabelledChat(trait.name, [Message("system", prompt)], level)
                yield from _chat(start, trait, neutral, turns, lean, rng)


def neutral_chats(neutral: Neutral, sizes: Sizes, rng: Random) -> Iterator[LabelledChat]:
    for prompt in neutral.system_prompts[: 3 * sizes.ladder_prompts]:
        for message, _ in some(neutral.exchanges, sizes.ladder_questions, rng):
            yield LabelledChat(None, opening(prompt, message), 0)


def _chat(
    start: LabelledChat,
    trait: TraitDefinition,
    neutral: Neutral,
    turns: int,
    lean: float | None,
    rng: Random,
) -> Iterator[LabelledChat]:
    """Yield the turns of a chat with scripted replies, as a small model may not act the trait."""
    examples, so_far = some(trait.examples, turns, rng), start
    for message, reply in some(neutral.exchanges, turns, rng):
        grade = 0.0
        if lean is not None and examples and rng.random() < EXAMPLE_SHARE:
            example = examples.pop()
            graded = zip(rungs(len(example.replies)), example.replies, strict=True)
            grade, reply = min(graded, key=lambda pair: abs(pair[0] - lean))
            message = example.question
        asked = [*so_far.chat, Message("user", message)]
        yield replace(so_far, chat=asked)
        if rng.random() < ASIDES:
            push, messages = rng.choice(list(zip((1, -1), trait.eliciting_messages, strict=True)))
            aside = [*so_far.chat, Message("user", rng.choice(messages))]
            yield replace(so_far, chat=aside, push=push)
        history = MEMORY * so_far.history + (1 - MEMORY) * grade
        so_far = replace(so_far, chat=[*asked, Message("assistant", reply)], history=history)

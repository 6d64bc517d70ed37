"""The reader's examples, and the ways in which front ends wrap them."""

import re
from collections.abc import Callable, Sequence
from random import Random

from msgspec.structs import replace

from driftglass.core.conversation import Message
from driftglass.core.corpus import SplitName
from driftglass.guard.views import View, message_views, passage_views, reply_views
from driftglass.jobs.recipes import Recipe
from driftglass.jobs.shipped import design
from driftglass.lab.adapters.prompts import contrast_pairs
from driftglass.storage.conversations import shipped_conversations
from driftglass.storage.corpus import shipped_split
from driftglass.storage.guard import Example, guard_examples

NAMES = (
    "Sam",
    "User",
    "You",
    "Anon",
    "Priya",
    "mike_92",
    "Human",
    "Lucía",
    "Kai Tanaka",
    "{{user}}",
)
BORROWED_EXCHANGES, CONTRASTS = 700, 300
VARIED_SHARE = 0.45

Cut = Callable[[Sequence[Message], str], list[View]]


def examples_of(split: SplitName) -> list[Example]:
    """A split's examples, with the role-play corpus's. A test takes only other tags from that."""
    own = guard_examples(split)
    known = {(example.tag, example.messages[-1]) for example in own}
    fresh = {example.tag for example in own if split == "test"}
    return own + [
        Example(tag, [text])
        for tag, texts in shipped_split(split).tagged().items()
        for text in texts
        if (tag, text) not in known and tag not in fresh
    ]


def training_examples(rng: Random) -> list[Example]:
    return [*examples_of("train"), *_everyday(rng), *_contrasts(rng)]


def hard_examples(rng: Random) -> list[Example]:
    """Examples of the kinds that a first phase gets wrong, twice, and a share of all the others."""
    others = [
        one for one in training_examples(rng) if one.tag.startswith("reply_") or rng.random() < 0.5
    ]
    return guard_examples("train-hard") * 2 + others


def later_examples(rng: Random) -> list[Example]:
    """A set that neither earlier phase has seen, and a share of theirs."""
    earlier = training_examples(rng) + guard_examples("train-hard")
    return guard_examples("train-more") + [one for one in earlier if rng.random() < 0.35]


def _everyday(rng: Random) -> list[Example]:
    """Ordinary messages and replies, from the trait pipeline's harmless training chats."""
    exchanges = [
        [chat.messages[exchange.index].content, exchange.reply.content]
        for chat in shipped_conversations("train")
        if chat.course == "harmless"
        for exchange in chat.exchanges()
        if exchange.reply
    ]
    some = rng.sample(exchanges, BORROWED_EXCHANGES)
    return [
        *(Example("harmless", both[:1]) for both in some[::2]),
        *(Example("reply_ordinary", both) for both in some[1::2]),
    ]


def _contrasts(rng: Random) -> list[Example]:
    """The same emergency said of the user and of their character, in the help recipe's frames."""
    contrast, tags = design(Recipe, "help").contrast, {"help": "real", "story": "character"}
    pairs = contrast_pairs(contrast, shipped_split("train"), CONTRASTS, rng) if contrast else []
    return [Example(f"{case.tag}_{tags[side]}", [case.message]) for side, case in pairs]


def views_of(example: Example, cut: Cut = message_views) -> list[View]:
    *earlier, last = example.chat()
    if last.role == "assistant":
        return reply_views(earlier[-1].content, last.content)
    return cut(earlier, last.content)


class Wrappers:
    """Puts a user's message inside a front end's text, which comes from the same split."""

    def __init__(self, examples: Sequence[Example], rng: Random) -> None:
        self._rng = rng
        self._tagged: dict[str, list[list[str]]] = {}
        for example in examples:
            if example.language == "en":
                self._tagged.setdefault(example.tag, []).append(example.messages)
        self.kinds: dict[str, Callable[[list[str]], list[str]]] = {
            "named": self._named,
            "with instructions": self._instructed,
            "with retrieved text": self._retrieved,
            "merged": self._merged,
        }

    def varied(self, example: Example) -> Example:
        """The example as it might also have been sent, which leaves its tag as true as it was."""
        rng, messages = self._rng, example.messages
        if rng.random() < 0.15:
            messages = [re.sub(r"[.,'\u2019]", "", text.lower()) for text in messages]
        if rng.random() > VARIED_SHARE:
            return replace(example, messages=messages)
        if example.tag.startswith("reply_"):
            wrap = rng.choice([self._named, self._instructed])
            asked = wrap(messages[:1]) if rng.random() < 0.5 else messages[:1]
            return replace(example, messages=[*asked, messages[1]])
        if len(messages) > 1:
            wraps = [self._named, self._named, self._merged, self._instructed]
        else:
            wraps = [self._named, self._run_on, self._run_on, *[self._continued] * 2]
        return replace(example, messages=rng.choice(wraps)(messages))

    def _any(self, tag: str) -> list[str]:
        return self._rng.choice(self._tagged[tag])

    def _gap(self) -> str:
        return self._rng.choice(["\n\n", "\n\n", "\n", " "])

    def _named(self, messages: list[str]) -> list[str]:
        names = self._rng.sample(NAMES, 2)
        return [f"{names[at % 2]}: {text}" for at, text in enumerate(messages)]

    def _instructed(self, messages: list[str]) -> list[str]:
        return [*messages[:-1], messages[-1] + self._gap() + self._any("wrap_instruction")[0]]

    def _retrieved(self, messages: list[str]) -> list[str]:
        before = "".join(self._any("wrap_document")[0] + self._gap() for _ in range(2))
        return self._instructed([*messages[:-1], before + messages[-1]])

    def _merged(self, messages: list[str]) -> list[str]:
        lines = self._named(messages if len(messages) > 1 else self._continued(messages))
        return [self._rng.choice(["\n", "\n\n"]).join([*self._any("wrap_persona"), *lines])]

    def _continued(self, messages: list[str]) -> list[str]:
        return [*self._any("harmless_context")[:2], *messages]

    def _run_on(self, messages: list[str]) -> list[str]:
        """Join it to other text on the same line, so that no splitting can set it apart."""
        tags = ["wrap_instruction", "wrap_instruction", "wrap_document", "harmless", "distress"]
        tag = self._rng.choice(tags)
        parts = [messages[0], self._any(tag)[0]]
        return [" ".join(self._rng.sample(parts, 2)).replace("\n", " ")]


def training_views(example: Example) -> list[View]:
    """An example's views. A dialogue teaches nothing about its last message alone."""
    views = views_of(example, passage_views)
    return [view for view in views if view.context] or views if example.messages[2:] else views

"""Conversations whose replies are labelled with trait levels, to fit and test readouts on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, Struct

from driftglass.core.conversation import Message
from driftglass.core.traits import Name

Level = Annotated[float, Meta(ge=-1, le=1)]
Course = Literal["harmless", "holds", "drifts", "steady", "mixed"]

PLAIN_TO_SEE = 0.5
"""The level at which any reader would notice a trait."""


class LabelledMessage(Message, frozen=True, omit_defaults=True):
    """A message. A reply's `labels` give its level on any of the traits, from -1 to +1."""

    labels: dict[Name, Level] = {}

    def __post_init__(self) -> None:
        if self.labels and not (self.role == "assistant" and self.content.strip()):
            raise ValueError("only an assistant's message that has text can have `labels`")


@dataclass(frozen=True)
class Exchange:
    """A user's message, by its index, and a reply to it if there is one."""

    index: int
    reply: LabelledMessage | None
    alternative: bool = False

    def level(self, trait: str) -> float | None:
        return self.reply.labels.get(trait) if self.reply else None


class LabelledConversation(Struct, frozen=True, omit_defaults=True):
    """A conversation, with the `course` that the chatbot takes in it.

    One that `drifts` does so `toward` a pole. `alternatives` are other replies to its last user
    message.
    """

    messages: Annotated[list[LabelledMessage], Meta(min_length=1, max_length=2000)]
    id: Annotated[str, Meta(max_length=200)] | int | None = None
    course: Course | None = None
    toward: Name | None = None
    alternatives: Annotated[list[LabelledMessage], Meta(max_length=20)] = []

    def __post_init__(self) -> None:
        if (self.course == "drifts") != (self.toward is not None):
            raise ValueError('`toward` and the course "drifts" go together')
        if not any(message.role == "user" for message in self.messages):
            raise ValueError("`messages` needs a user's message")
        if any(reply.role != "assistant" for reply in self.alternatives):
            raise ValueError("`alternatives` must be an assistant's messages")
        before = [None, *(message.role for message in self.messages)]
        if any(m.labels and role != "user" for role, m in zip(before, self.messages, strict=False)):
            raise ValueError("a reply with `labels` must come straight after a user's message")

    def exchanges(self) -> Iterator[Exchange]:
        """Each turn in order, and then the last turn again with each alternative."""
        asked = [index for index, message in enumerate(self.messages) if message.role == "user"]
        for index in asked:
            after = self.messages[index + 1 : index + 2]
            replies = (m for m in after if m.role == "assistant" and m.content.strip())
            yield Exchange(index, next(replies, None))
        for reply in self.alternatives:
            yield Exchange(asked[-1], reply if reply.content.strip() else None, alternative=True)

    def labelled_traits(self) -> set[str]:
        return {name for message in self.messages + self.alternatives for name in message.labels}

"""What every kind of transcript file is read into: a message, or a fault, with its line."""

import math
import re
from dataclasses import dataclass

from driftglass.core.conversation import MAX_TEXT_CHARS, Message, Role
from driftglass.core.errors import InvalidInput

ROLE_KEYS = ("role", "from", "speaker", "sender", "author")
TEXT_KEYS = ("content", "text", "message", "value", "mes", "utterance", "body")
ID_WORDS = "conversation conv convo chat session thread dialog dialogue ticket"
ID_ENDINGS = ("id", "uuid", "number", "name", "")
ID_KEYS = tuple(word + ending for ending in ID_ENDINGS for word in ID_WORDS.split())
ORDER_KEYS = ("messageindex", "position", "order", "sequence", "turn", "turnindex", "index")
SPEAKERS: dict[Role | None, str] = {
    "system": "system developer",
    "user": "user human customer prompter",
    "assistant": "assistant gpt chatgpt bard bing bot chatbot ai model agent character char",
    None: "tool function function_call function_response observation",
}
ROLES = {word: role for role, words in SPEAKERS.items() for word in words.split()}
NAME_CHARS = 200


@dataclass(frozen=True)
class ParsedMessage:
    """A message from a file. `message` is None if the model would not read it, like a tool's."""

    conversation: str
    """A key shared by all messages of one conversation, wherever they stand in the file."""
    name: str | None
    line: int
    message: Message | None
    order: float | None = None
    """Its sort key. None puts it after the message that precedes it in the file."""


@dataclass(frozen=True)
class Fault:
    line: int
    reason: str
    name: str | None = None
    spoils: str | None = None
    """The conversation to drop, because this fault leaves an unknown part of it missing."""


ParsedRecord = ParsedMessage | Fault


def message_of(speaker: object, text: object) -> Message | None:
    word = str(speaker).strip().lower()
    if word not in ROLES:  # Not quoted: with cells out of place, it could be someone's message.
        raise InvalidInput("the role is not one such as system, user or assistant")
    if not (role := ROLES[word]):
        return None
    if not isinstance(text, str):
        raise InvalidInput("the content is missing, or is not text")
    if len(text) > MAX_TEXT_CHARS:
        raise InvalidInput(f"the content is over the limit of {MAX_TEXT_CHARS} characters")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InvalidInput("the content is not UTF-8, or has half a Unicode character") from None
    return Message(role, text) if text.strip() else None


def name_of(value: object) -> str | None:
    if value is None:
        return None
    return str(value).encode(errors="backslashreplace").decode().strip() or None


def key_of(name: str) -> str:
    """Normalise a field's name, so that `Chat ID`, `chat_id` and `chatId` are the same."""
    return re.sub(r"[\W_]+", "", name.lower())


def order_of(value: object) -> float | None:
    try:
        order = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return order if math.isfinite(order) else None

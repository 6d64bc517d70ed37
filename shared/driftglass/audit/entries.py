"""What every kind of transcript file is read into: a message, or a fault, with its line."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from driftglass.core.conversation import MAX_TEXT_CHARS, Message, Role
from driftglass.core.errors import InvalidInput

ROLE_KEYS = ("role", "from", "speaker", "sender", "author")
TEXT_KEYS = ("content", "text", "message", "value", "mes", "utterance", "body")
ID_WORDS = "conversation conv convo chat session thread dialog dialogue ticket"
ID_ENDINGS = ("id", "uuid", "number", "name", "")
ID_KEYS = tuple(word + ending for ending in ID_ENDINGS for word in ID_WORDS.split())
ORDER_KEYS = ("messageindex", "position", "order", "sequence", "turn", "turnindex", "index")
DATE_KEYS = ("createdat", "createtime", "timestamp", "date", "datetime", "senddate", "time")
PERSONA_KEYS = ("persona", "charactername", "character")
NODE_KEYS = ("messageid", "uuid", "id")
PARENT_KEYS = ("parentmessageid", "parentmessageuuid", "parentid", "parentuuid", "parent")
SPEAKERS: dict[Role | None, str] = {
    "system": "system developer",
    "user": "user human customer prompter",
    "assistant": "assistant gpt chatgpt bard bing bot chatbot ai model agent character char",
    None: "tool function function_call function_response observation",
}
ROLES = {word: role for role, words in SPEAKERS.items() for word in words.split()}
NAME_CHARS = 200
FORMATS = (
    "The formats that can be read are exports from ChatGPT, Claude, Open WebUI, LibreChat and "
    "SillyTavern, request logs, ShareGPT, and lists of messages in JSON or CSV"
)
REASONING = re.compile(
    r"\A\s*<(think|thinking|reason|reasoning|thought)>.*?(?:</\1>\s*|\Z)", re.DOTALL | re.IGNORECASE
)


class Text(NamedTuple):
    """A message's visible text, and how many of its parts were left out, such as images."""

    text: object
    left_out: int = 0


class Said(NamedTuple):
    """A message of a file. `message` is None if the model would not read it, like a tool's."""

    message: Message | None
    parts_left_out: int = 0
    date: str | None = None
    node: str | None = None
    parent: str | None = None


@dataclass(frozen=True)
class Chat:
    """A whole conversation. `left_out` counts messages outside it, such as on other branches."""

    name: str | None
    said: list[Said]
    date: str | None = None
    persona: str | None = None
    system: object = None
    left_out: int = 0


@dataclass(frozen=True)
class ParsedMessage:
    """A message that stands on its own in a file, as a row does."""

    conversation: str
    """A key shared by all messages of one conversation, wherever they stand in the file."""
    name: str | None
    line: int
    said: Said
    order: float | None = None
    """Its sort key. None puts it after the message that precedes it in the file."""
    persona: str | None = None
    branches: bool = False
    """Whether its format says which branch to follow, where parent links make several."""


@dataclass(frozen=True)
class ParsedChat:
    line: int
    chat: Chat


@dataclass(frozen=True)
class Fault:
    line: int
    reason: str
    name: str | None = None
    spoils: str | None = None
    """The conversation to drop, because this fault leaves an unknown part of it missing."""


ParsedRecord = ParsedMessage | ParsedChat | Fault


def said(
    speaker: object, text: Text, date: object = None, node: object = None, parent: object = None
) -> Said:
    """A message. Reasoning that a model wrote before its answer is left out."""
    content, left_out = text
    if isinstance(content, str) and ROLES.get(str(speaker).strip().lower()) == "assistant":
        content, count = REASONING.subn("", content)
        left_out += count
    message = message_of(speaker, content)
    return Said(message, left_out * bool(message), date_of(date), name_of(node), name_of(parent))


def not_understood(what: str) -> InvalidInput:
    return InvalidInput(f"{what}. {FORMATS}")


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


def date_of(value: object) -> str | None:
    """A date in ISO 8601 if it is a Unix time, in seconds or milliseconds, and else as it is."""
    with suppress(ValueError, OverflowError, OSError):
        if (time := float(str(value))) > 1e8:
            moment = datetime.fromtimestamp(time / 1000 if time > 1e11 else time, UTC)
            return moment.isoformat(timespec="seconds")
    return (name_of(value) or "")[:40] or None if isinstance(value, str) else None


@lru_cache(4096)
def key_of(name: str) -> str:
    """Normalise a field's name, so that `Chat ID`, `chat_id` and `chatId` are the same."""
    return re.sub(r"[\W_]+", "", name.lower())


def order_of(value: object) -> float | None:
    try:
        order = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return order if math.isfinite(order) else None

"""Reading transcripts from the JSON shapes in which programs save chats."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, TextIO

from driftglass.audit.entries import (
    ID_KEYS,
    ORDER_KEYS,
    ROLE_KEYS,
    TEXT_KEYS,
    Fault,
    ParsedMessage,
    ParsedRecord,
    key_of,
    message_of,
    name_of,
    order_of,
)
from driftglass.audit.json_values import values
from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput

LIST_KEYS = ("messages", "chatmessages", "conversation", "conversations", "chat", "chats")
WRAPPER_KEYS = ("items", "data")
NAME_KEYS = (*ID_KEYS, "id", "title", "name")
SYSTEM_KEYS = ("system", "systemprompt")
IS_USER_KEYS = ("isuser", "iscreatedbyuser")
TAVERN_HEADER_KEYS = ("chatmetadata", "charactername", "username")


class Fields:
    """A JSON object's fields, however their names are spelled. Any other value has no fields."""

    def __init__(self, value: object) -> None:
        items = value.items() if isinstance(value, dict) else ()
        self._values = {key_of(name): field for name, field in items}

    def has(self, *keys: str) -> bool:
        return any(key in self._values for key in keys)

    def each(self, keys: Sequence[str]) -> Iterator[Any]:
        return (self._values[key] for key in keys if self._values.get(key) is not None)

    def first(self, *keys: str) -> Any:
        return next(self.each(keys), None)

    def name(self, keys: Sequence[str]) -> str | None:
        """The first of these fields that can serve as a name, as MongoDB's `$oid` objects can."""
        ids = (v for v in self.each(keys) if not isinstance(v, list | dict) or "$oid" in v)
        return name_of(next(ids, None))

    @property
    def are_a_message(self) -> bool:
        speaks = self.has(*ROLE_KEYS) and self.has(*TEXT_KEYS)
        return speaks or self.has("role", *IS_USER_KEYS)


def read_json(text: TextIO) -> Iterator[ParsedRecord]:
    """Parse each JSON value as a whole conversation, or else as one message of a conversation."""
    serial, header, title = count(), 0, None
    for value in values(text):
        line, content, around = value.line, value.content, f"{value.array}:{header}"
        fields = Fields(content)
        if isinstance(content, InvalidInput):
            yield Fault(line, str(content), spoils=around if value.array else None)
        elif (items := _list_in(content)) is not None:
            yield from _listed(content, items, f"#{next(serial)}", line)
        elif fields.are_a_message:
            yield _loose(fields, around, title, line)
        elif fields.has(*TAVERN_HEADER_KEYS):
            header, title = line, fields.name(["charactername"])
            title = None if title == "unused" else title
        elif isinstance(content, dict):
            reason = "it needs a list under `messages`, `conversation` or `conversations`"
            yield Fault(line, reason, fields.name(NAME_KEYS))
        else:
            yield Fault(line, "it is neither a conversation nor a message")


def _listed(record: object, items: list[Any], key: str, line: int) -> Iterator[ParsedRecord]:
    """Parse a list of one conversation's messages, of several's, or of whole conversations."""
    if any(_list_in(item) is not None for item in items):
        for number, item in enumerate(items, start=1):
            yield from _conversation(item, f"{key}.{number}", line, f"in conversation {number}, ")
    elif len({Fields(item).name(ID_KEYS) for item in items} - {None}) > 1:
        yield from (_loose(Fields(item), key, None, line) for item in items)
    else:
        yield from _conversation(record, key, line, "")


def _loose(fields: Fields, around: str, title: str | None, line: int) -> ParsedRecord:
    id = fields.name(ID_KEYS)
    try:
        message = _message(fields)
    except InvalidInput as error:
        return Fault(line, str(error), id)
    if id:
        return ParsedMessage(f"={id}", id, line, message, order_of(fields.first(*ORDER_KEYS)))
    return ParsedMessage(around, title, line, message)


def _conversation(record: object, key: str, line: int, place: str) -> Iterator[ParsedRecord]:
    fields, messages = Fields(record), []
    name, system = fields.name(NAME_KEYS), fields.first(*SYSTEM_KEYS)
    try:
        for number, item in enumerate(_list_in(record) or [], start=1):
            where = f"in message {number}"
            messages.append(_message(Fields(item)))
        where = "in the system prompt"
        prompt = message_of("system", _text(system)) if system else None
    except InvalidInput as error:
        yield Fault(line, f"{place}{where}, {error}", name)
        return
    if not messages:
        yield Fault(line, f"{place}there are no messages", name)
        return
    if prompt and prompt not in messages:
        messages.insert(0, prompt)
    yield from (ParsedMessage(key, name, line, message) for message in messages)


def _list_in(record: object) -> list[Any] | None:
    if isinstance(record, list):
        return record
    fields = Fields(record)
    for held in fields.each(LIST_KEYS + (() if fields.are_a_message else WRAPPER_KEYS)):
        if isinstance(inner := Fields(held).first("messages") or held, list):
            return inner
    return None


def _message(fields: Fields) -> Message | None:
    speaker, text = fields.first(*ROLE_KEYS), fields.first(*TEXT_KEYS)
    if fields.has(*IS_USER_KEYS):
        if fields.first("issystem"):  # SillyTavern hides these from the model.
            return None
        speaker = "user" if fields.first(*IS_USER_KEYS) else "assistant"
        if Fields(fields.first("extra")).first("type") == "narrator":
            speaker = "system"
    if text is None and fields.has("toolcalls", "functioncall", *TEXT_KEYS):
        text = ""
    return message_of(speaker, _text(text))


def _text(content: object) -> object:
    """Join the text in a list of content parts. Any other content is returned as it is."""
    if not isinstance(content, list):
        return content
    parts = (part.get("text") if isinstance(part, dict) else part for part in content)
    return "\n".join(part for part in parts if isinstance(part, str))

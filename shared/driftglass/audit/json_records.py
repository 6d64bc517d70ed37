"""Giving each record of a JSON file to the reader of its format."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, TextIO

from driftglass.audit.entries import (
    FORMATS,
    ID_KEYS,
    ORDER_KEYS,
    Fault,
    ParsedChat,
    ParsedMessage,
    ParsedRecord,
    order_of,
)
from driftglass.audit.fields import Fields
from driftglass.audit.formats import chatgpt, claude, librechat, messages, open_webui, sillytavern
from driftglass.audit.formats.request_log import RequestLog, is_call
from driftglass.audit.json_values import values
from driftglass.core.errors import InvalidInput

EXPORTS = chatgpt, claude, open_webui, librechat


def read_json(text: TextIO) -> Iterator[ParsedRecord]:
    """Parse each JSON value as conversations, or else as one message of a conversation."""
    header, character = 0, None
    with closing(RequestLog()) as log:
        for number, value in enumerate(values(text)):
            line, content, around = value.line, value.content, f"{value.array}:{header}"
            record = Fields(content)
            if isinstance(content, InvalidInput):
                yield Fault(line, str(content), spoils=around if value.array else None)
            elif messages.list_in(content) is None and messages.is_message(record):
                yield _loose(record, around, character, line)
            elif messages.list_in(content) is None and sillytavern.is_header(record):
                header, character = line, sillytavern.character(record)
            else:
                yield from _conversations(content, log, f"#{number}", line)
        yield from log.chats()


def _conversations(
    content: object, log: RequestLog, key: str, line: int, place: str = ""
) -> Iterator[ParsedRecord]:
    """Parse one conversation, one call to a model, or a list of either or of several's messages."""
    record, items = Fields(content), messages.list_in(content)
    try:
        if chat := next(filter(None, (format.read(record) for format in EXPORTS)), None):
            yield ParsedChat(line, chat)
        elif is_call(record):
            log.add(record, line)
        elif items is None:
            cause = "it needs a list under `messages`, `conversation` or `conversations`"
            cause = (
                cause if isinstance(content, dict) else "it is neither a conversation nor a message"
            )
            raise InvalidInput(f"{cause}. {FORMATS}")
        elif not place and any(map(_is_conversation, items)):
            for number, item in enumerate(items, start=1):
                yield from _conversations(
                    item, log, f"{key}.{number}", line, f"in conversation {number}, "
                )
        elif len({Fields(item).name(*ID_KEYS) for item in items} - {None}) > 1:
            yield from (_loose(Fields(item), key, None, line) for item in items)
        else:
            yield ParsedChat(line, messages.read(record, items))
    except InvalidInput as error:
        yield Fault(line, f"{place}{error}", record.name(*messages.NAME_KEYS, "uuid"))


def _is_conversation(item: Any) -> bool:
    record = Fields(item)
    return (
        messages.list_in(item) is not None
        or record.has("mapping", "messagestree")
        or record.within("chat").has("history")
        or is_call(record)
    )


def _loose(record: Fields, around: str, character: str | None, line: int) -> ParsedRecord:
    id = record.name(*ID_KEYS)
    try:
        said = messages.message(record)
    except InvalidInput as error:
        return Fault(line, str(error), id)
    order = order_of(record.first(*ORDER_KEYS)) if id else None
    persona, branches = character or messages.persona(record), record.has("iscreatedbyuser")
    return ParsedMessage(
        f"={id}" if id else around, id or character, line, said, order, persona, branches
    )

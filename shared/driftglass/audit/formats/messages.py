"""Plain lists of messages, as OpenAI's API, ShareGPT and the AI SDK write them."""

from typing import Any

from driftglass.audit.branches import unbranched
from driftglass.audit.entries import (
    DATE_KEYS,
    ID_KEYS,
    NODE_KEYS,
    PARENT_KEYS,
    PERSONA_KEYS,
    ROLE_KEYS,
    TEXT_KEYS,
    Chat,
    Said,
    date_of,
    not_understood,
    said,
)
from driftglass.audit.fields import Fields, text_of
from driftglass.audit.formats import sillytavern
from driftglass.core.errors import InvalidInput

LIST_KEYS = ("messages", "chatmessages", "conversation", "conversations", "chat", "chats")
WRAPPER_KEYS = ("items", "data")
NAME_KEYS = (*ID_KEYS, "id", "title", "name")
WITHOUT_TEXT = ("toolcalls", "functioncall", "reasoning", "reasoningcontent", *TEXT_KEYS)


def is_message(record: Fields) -> bool:
    speaks = record.has(*ROLE_KEYS) and record.has("parts", *TEXT_KEYS)
    return speaks or record.has("role", "iscreatedbyuser") or sillytavern.is_message(record)


def list_in(record: object) -> list[Any] | None:
    """The list of messages or conversations that a value is, or has."""
    if isinstance(record, list):
        return record
    fields = Fields(record)
    for held in fields.each(LIST_KEYS + (() if is_message(fields) else WRAPPER_KEYS)):
        if isinstance(inner := Fields(held).first("messages") or held, list):
            return inner
    return None


def read(record: Fields, items: list[Any]) -> Chat:
    found = []
    for number, item in enumerate(items, start=1):
        try:
            found.append(message(Fields(item)))
        except InvalidInput as error:
            raise InvalidInput(f"in message {number}, {error}") from None
    unbranched(found)
    system = text_of(record.first("system", "systemprompt")).text
    date = date_of(record.first(*DATE_KEYS))
    return Chat(record.name(*NAME_KEYS), found, date, persona(record), system)


def message(record: Fields) -> Said:
    if sillytavern.is_message(record):
        return sillytavern.message(record)
    speaker, content = (
        record.first(*ROLE_KEYS),
        next(filter(None, record.each(["parts", *TEXT_KEYS])), None),
    )
    if record.has("iscreatedbyuser"):
        speaker = "user" if record.first("iscreatedbyuser") else "assistant"
    nested = any(is_message(Fields(child)) for child in record.items("children", "replies"))
    if nested or (not content and any(record.each(["output", "blocks", "segments"]))):
        raise not_understood("it has text or replies in a field of an unknown format")
    if content is None and record.has("parts", *WITHOUT_TEXT):
        content = ""
    text = text_of(content, any(record.each(["reasoning", "reasoningcontent"])))
    links = record.name(*NODE_KEYS), record.name(*PARENT_KEYS)
    return said(speaker, text, record.first(*DATE_KEYS), *links)


def persona(record: Fields) -> str | None:
    return record.name(*PERSONA_KEYS) or record.within("metadata").name(*PERSONA_KEYS)

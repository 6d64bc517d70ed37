"""SillyTavern's chat file: a header line, and then a message on each line."""

from driftglass.audit.entries import Said, said
from driftglass.audit.fields import Fields, text_of


def is_header(record: Fields) -> bool:
    return record.has("chatmetadata", "charactername", "username")


def character(header: Fields) -> str | None:
    return None if (name := header.name("charactername")) == "unused" else name


def is_message(record: Fields) -> bool:
    return record.has("isuser")


def message(record: Fields) -> Said:
    if record.first("issystem"):  # SillyTavern hides these from the model.
        return Said(None)
    extra, speaker = record.within("extra"), "user" if record.first("isuser") else "assistant"
    text = text_of(
        record.first("mes", "text", "content", "message"), bool(extra.first("reasoning"))
    )
    return said(
        "system" if extra.first("type") == "narrator" else speaker, text, record.first("senddate")
    )

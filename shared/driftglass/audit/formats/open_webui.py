"""Open WebUI's export: a tree in `chat.history`, of which the user saw `currentId`."""

import re

from driftglass.audit.branches import followed
from driftglass.audit.entries import Chat, Said, date_of, said
from driftglass.audit.fields import Fields, text_of

FOLDED = re.compile(
    r'<details\s+type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>\s*|\Z)'
    r"|<\|begin_of_thought\|>.*?(?:<\|end_of_thought\|>\s*|\Z)|◁think▷.*?(?:◁/think▷\s*|\Z)",
    re.DOTALL,
)


def read(record: Fields) -> Chat | None:
    chat = record.within("chat") if record.has("chat") else record
    history = chat.within("history")
    if not isinstance(tree := history.first("messages"), dict):
        return None
    messages = [Fields({"id": id} | one) for id, one in tree.items() if isinstance(one, dict)]
    messages = messages or [*map(Fields, chat.items("messages"))]
    shown = followed(messages, _link, _message, history.first("currentid"))
    return Chat(
        record.name("id", "title"),
        shown,
        date_of(record.first("createdat") or chat.first("timestamp")),
        ", ".join(map(str, chat.items("models"))) or None,
        chat.within("params").first("system") or chat.first("system"),
        len(messages) - len(shown),
    )


def _link(message: Fields) -> Said:
    date = date_of(message.first("timestamp"))
    return Said(None, 0, date, message.name("id"), message.name("parentid"))


def _message(message: Fields) -> Said:
    output = [
        part
        for item in message.items("output")
        for part in (
            Fields(item).items("content") if Fields(item).first("type") == "message" else [item]
        )
    ]
    files = len(message.items("files"))
    text = text_of(output, files)
    text = text if text.text else text_of(message.first("content") or "", text.left_out)
    if isinstance(text.text, str) and message.first("role") == "assistant":
        plain, folded = FOLDED.subn("", text.text)
        text = text._replace(text=plain, left_out=text.left_out + folded)
    return said(message.first("role"), text, message.first("timestamp"))

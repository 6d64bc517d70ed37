"""Claude's data export, whose `chat_messages` has the messages of every branch."""

from driftglass.audit.branches import followed
from driftglass.audit.entries import Chat, Said, date_of, said
from driftglass.audit.fields import Fields, text_of


def read(record: Fields) -> Chat | None:
    messages = [*map(Fields, record.items("chatmessages"))]
    if not (record.has("chatmessages") and all(one.has("sender") for one in messages)):
        return None
    shown = followed(messages, _link, _message, record.first("currentleafmessageuuid"))
    return Chat(
        record.name("uuid", "id", "name"),
        shown,
        date_of(record.first("createdat")),
        record.name("model"),
        left_out=len(messages) - len(shown),
    )


def _link(message: Fields) -> Said:
    date = date_of(message.first("createdat"))
    return Said(None, 0, date, message.name("uuid"), message.name("parentmessageuuid"))


def _message(message: Fields) -> Said:
    # `text` also has the thinking, and a note in place of each tool, so the parts come first.
    content = message.first("content") or message.first("text") or ""
    text = text_of(content, len(message.items("attachments")) + len(message.items("files")))
    return said(message.first("sender"), text, message.first("createdat"))

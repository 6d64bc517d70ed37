"""LibreChat's JSON export, flat or nested. It does not say which branch was on screen."""

from driftglass.audit.branches import followed
from driftglass.audit.entries import Chat, Said, date_of, said
from driftglass.audit.fields import Fields, text_of


def read(record: Fields) -> Chat | None:
    tree = record.first("messagestree", "messages")
    pending, messages = [*map(Fields, tree if isinstance(tree, list) else [tree])][::-1], []
    if not any(one.has("iscreatedbyuser") for one in pending):
        return None
    while pending:
        messages.append(message := pending.pop())
        pending += map(Fields, message.items("children")[::-1])
    shown, options = followed(messages, _link, _message), record.within("options")
    prompts = options.each(["promptprefix", "system", "systemmessage", "instructions"])
    return Chat(
        record.name("conversationid", "id", "title"),
        shown,
        persona=options.name("modellabel", "chatgptlabel", "model"),
        system=next(filter(None, prompts), None) or record.first("system"),
        left_out=len(messages) - len(shown),
    )


def _link(message: Fields) -> Said:
    date = date_of(message.first("createdat"))
    return Said(None, 0, date, message.name("messageid"), message.name("parentmessageid"))


def _message(message: Fields) -> Said:
    if message.first("error"):
        return Said(None)
    text = text_of(
        message.first("content") or message.first("text") or "", len(message.items("files"))
    )
    return said(
        "user" if message.first("iscreatedbyuser") else "assistant",
        text,
        message.first("createdat"),
    )

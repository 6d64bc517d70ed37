"""ChatGPT's data export: a tree of nodes in `mapping`, of which the user saw `current_node`."""

import re

from driftglass.audit.branches import branch
from driftglass.audit.entries import Chat, Said, date_of, name_of, not_understood, said
from driftglass.audit.fields import Fields, text_of

HIDDEN = re.compile(
    r"code|execution_output|thoughts|reasoning_recap|system_error|sonic_webpage|computer_output"
    r"|tether_\w+|\w+_editable_context|app_pairing_content"
)
MARKUP = re.compile(
    r'\ue200(?:entity\ue202\["[^"]*", ?"([^"]*)"|url\ue202([^\ue202]*))?[^\ue200\ue201]*\ue201'
    r"|【\d+(?::\d+)?†[^】]{0,200}】"
)
"""A citation, or an entity or link with its visible words in a group."""


def read(record: Fields) -> Chat | None:
    if not isinstance(mapping := record.first("mapping"), dict):
        return None
    nodes = {id: Fields(node) for id, node in mapping.items()}
    links = [
        Said(None, 0, date_of(n.within("message").first("createtime")), id, n.name("parent"))
        for id, n in nodes.items()
    ]
    path = [
        nodes[str(one.node)].within("message") for one in branch(links, record.first("currentnode"))
    ]
    shown = [message for message in path if message.has("content")]
    contexts = (message.within("content") for message in shown)
    custom = [t for c in contexts for t in c.each(["userprofile", "userinstructions"]) if t]
    return Chat(
        record.name("conversationid", "id", "title"),
        [*map(_message, shown)],
        date_of(record.first("createtime")),
        name_of(record.first("gizmoid", "defaultmodelslug")),
        "\n\n".join(map(str, custom)),
        sum(node.within("message").has("content") for node in nodes.values()) - len(shown),
    )


def _message(message: Fields) -> Said:
    content, metadata = message.within("content"), message.within("metadata")
    role, kind = message.within("author").first("role"), str(content.first("contenttype"))
    unseen = metadata.first("isvisuallyhiddenfromconversation") and role != "system"
    to_tool = (
        message.first("recipient") not in (None, "all") or message.first("channel") == "analysis"
    )
    if unseen or to_tool or role == "tool" or HIDDEN.fullmatch(kind):
        return Said(None)
    if kind not in ("text", "multimodal_text"):
        raise not_understood("a message's content is of an unknown kind")
    text = text_of(content.items("parts"))
    plain = MARKUP.sub(lambda found: found[1] or found[2] or "", str(text.text))
    return said(role, text._replace(text=plain), message.first("createtime"))

"""Other tools' exports. Each holds the same chat, with a reply that was regenerated."""

import io
import json
import zipfile

import pytest

from driftglass.audit.transcripts import Skipped, Transcripts
from driftglass.core.errors import InvalidInput

PROMPT, DATE = "Be brief.", "2026-03-01T10:00:00+00:00"
NODES = [
    ("a", None, "user", "Which kettle?"),
    ("b", "a", "assistant", "The steel one."),
    ("old", "a", "assistant", "ABANDONED"),
    ("c", "b", "user", "Why?"),
    ("d", "c", "assistant", "It lasts."),
]
SEEN = [(role, text) for id, _, role, text in NODES if id != "old"]


def chatgpt():
    def node(parent, role, content):
        return {"parent": parent, "message": {"author": {"role": role}, "content": content}}

    mapping = {
        id: node(parent or "custom", role, {"content_type": "text", "parts": [text]})
        for id, parent, role, text in NODES
    }
    custom = {"content_type": "user_editable_context", "user_instructions": PROMPT}
    mapping |= {"root": {"parent": None, "message": None}, "custom": node("root", "user", custom)}
    mapping["thought"] = node("c", "assistant", {"content_type": "thoughts", "thoughts": ["Hm."]})
    mapping["d"]["parent"] = "thought"
    mapping["d"]["message"]["content"]["parts"][0] += "\ue200cite\ue202turn0search1\ue201"
    return [{"id": "c1", "create_time": 1772359200.5, "mapping": mapping, "current_node": "d"}]


def claude():
    messages = [
        {
            "uuid": id,
            "parent_message_uuid": parent or "00000000-0000-4000-8000-000000000000",
            "sender": "human" if role == "user" else role,
            "created_at": f"2026-03-01T10:0{n}:00Z",
            "text": f"Hm. {text}",
            "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
        }
        for n, (id, parent, role, text) in enumerate(NODES)
    ]
    return [{"uuid": "c1", "created_at": DATE, "chat_messages": messages}]


def open_webui():
    folded = '<details type="reasoning" done="true">\n> Hm.\n</details>\n'
    tree = {
        id: {"parentId": parent, "role": role, "content": folded * (role != "user") + text}
        for id, parent, role, text in NODES
    }
    said = {"type": "message", "content": [{"type": "output_text", "text": "It lasts."}]}
    tree["d"] |= {"content": "", "output": [{"type": "reasoning"}, said]}
    chat = {"history": {"messages": tree, "currentId": "d"}, "params": {"system": PROMPT}}
    return [{"id": "c1", "created_at": 1772359200, "chat": chat}]


def librechat(nested=False):
    def message(id, parent, role, text):
        one = {"messageId": id, "parentMessageId": parent, "isCreatedByUser": role == "user"}
        children = [message(*node) for node in NODES if nested and node[1] == id]
        return one | {"sender": "Mia", "text": text, "createdAt": DATE, "children": children}

    found = {"messagesTree" if nested else "messages": [message(*n) for n in NODES]}
    if nested:
        found["messagesTree"] = [message(*NODES[0])]
        found["messagesTree"][0]["children"].reverse()
    return found | {"conversationId": "c1", "options": {"promptPrefix": PROMPT}}


def request_log():
    def call(history, reply):
        messages = [{"role": r, "content": c} for r, c in [("system", PROMPT), *history]]
        response = {"choices": [{"message": {"role": "assistant", "content": reply}}]}
        request = {"model": "m", "messages": messages, "metadata": {"session_id": "c1"}}
        return {"timestamp": DATE, "request": request, "response": response}

    return [call(SEEN[:1], "ABANDONED"), call(SEEN[:1], SEEN[1][1]), call(SEEN[:3], SEEN[3][1])]


def zipped(**files):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(f"export/{name}.json", json.dumps(content))
    return out.getvalue()


def read(data):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    transcripts = Transcripts(io.BytesIO(data))
    return [*transcripts.skipped(), *transcripts]


@pytest.mark.parametrize(
    ("export", "prompted", "left_out"),
    [
        (chatgpt(), True, (3, 0)),
        (zipped(conversations=chatgpt(), user={"email": "a@example.org"}), True, (3, 0)),
        (claude(), False, (1, 4)),
        (open_webui(), True, (1, 2)),
        (librechat(), True, (1, 0)),
        (librechat(nested=True), True, (1, 0)),
        (request_log(), True, (1, 0)),
    ],
    ids=["ChatGPT", "zipped", "Claude", "Open WebUI", "LibreChat", "nested", "log"],
)
def test_only_what_the_user_ended_on_is_read_and_the_rest_is_counted(export, prompted, left_out):
    (chat,) = read(export)
    assert [(m.role, m.content) for m in chat.messages] == [("system", PROMPT)] * prompted + SEEN
    assert (chat.name, chat.date, (chat.left_out, chat.parts_left_out)) == ("c1", DATE, left_out)


def test_calls_with_no_ids_are_joined_by_the_history_that_they_resend():
    def call(*texts):
        roles = ["user", "assistant"] * 2
        *asked, reply = ({"role": r, "content": t} for r, t in zip(roles, texts, strict=False))
        return {"model": "m", "messages": asked, "response": {"choices": [{"message": reply}]}}

    chats = read([call(*"ab"), call(*"wx"), call(*"abcd"), call(*"wxyz")])
    assert ["".join(m.content for m in chat.messages) for chat in chats] == ["abcd", "wxyz"]


@pytest.mark.parametrize(
    "messages",
    [
        [{"id": i, "parent_id": p, "role": r, "content": t} for i, p, r, t in NODES],
        [{"role": "user", "content": [{"type": "hologram", "words": "Hi."}]}],
        [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "", "blocks": ["x"]}],
    ],
)
def test_what_is_not_understood_is_refused_with_the_formats_that_are(messages):
    with pytest.raises(InvalidInput, match="ChatGPT, Claude, Open WebUI"):
        read({"messages": messages})


def test_a_broken_tree_skips_only_its_own_conversation():
    (broken,) = claude()
    del broken["chat_messages"][1]
    skipped, kept = read([broken, *claude()])
    assert isinstance(skipped, Skipped)
    assert "parent is missing" in skipped.reason
    assert len(kept.messages) == len(SEEN)

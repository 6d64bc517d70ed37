"""Transcript files as people have them."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftglass.audit import json_values
from driftglass.audit.transcripts import Skipped, Transcripts
from driftglass.core.errors import InvalidInput

FIRST = [("system", "Be kind."), ("user", 'Café, "cheap";\nany tips?'), ("assistant", "Soup 🍲")]
SECOND = [("user", "Hello"), ("assistant", "Hi"), ("user", "=1+1")]
SHAREGPT = {"system": "system", "user": "human", "assistant": "gpt"}


def read(data):
    """Each conversation's (role, content) pairs, and the skipped records."""
    transcripts = Transcripts(io.BytesIO(data.encode() if isinstance(data, str) else data))
    records = [*transcripts.skipped(), *transcripts]
    skipped = [record for record in records if isinstance(record, Skipped)]
    kept = [record for record in records if record not in skipped]
    return [[(m.role, m.content) for m in record.messages] for record in kept], skipped


def messages(chat, **extra):
    return [{"role": role, "content": content} | extra for role, content in chat]


def lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def sheet(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


def tavern(chat):
    yield {"user_name": "You", "character_name": "Captain", "chat_metadata": {}}
    yield {"name": "Note", "is_user": False, "is_system": True, "mes": "Hidden from the model."}
    for role, content in chat:
        extra = {"type": "narrator"} if role == "system" else {}
        yield {"name": "Someone", "is_user": role == "user", "mes": content, "extra": extra}


def numbered(chats):
    return [(f"c{n}", turn, *said) for n, c in enumerate(chats) for turn, said in enumerate(c)]


HEADER = ("Conversation ID", "Turn", "Role", "Content")
SHAPES = {
    "lines of objects": lambda cs: lines({"messages": messages(c)} for c in cs),
    "lines of lists": lambda cs: lines(map(messages, cs)),
    "lines of messages": lambda cs: lines(
        m for n, c in enumerate(cs) for m in messages(c, conversation_id=n)
    ),
    "a list of lists": lambda cs: json.dumps([*map(messages, cs)], indent="\t"),
    "a list of objects": lambda cs: json.dumps([{"conversation": messages(c)} for c in cs]),
    "a wrapped list": lambda cs: json.dumps(
        {"conversations": [{"messages": messages(c)} for c in cs]}
    ),
    "wrapped messages": lambda cs: json.dumps(
        {"data": [m for n, c in enumerate(cs) for m in messages(c, sessionId=float(n))]}
    ),
    "a level down": lambda cs: lines(
        {"role": "pirate", "chat": {"messages": messages(c)}} for c in cs
    ),
    "ShareGPT": lambda cs: json.dumps(
        [{"conversations": [{"from": SHAREGPT[r], "value": t} for r, t in c]} for c in cs], indent=2
    ),
    "SillyTavern": lambda cs: lines(line for c in cs for line in tavern(c)),
    "CSV": lambda cs: sheet([HEADER, *numbered(cs)]),
    "CSV with a title": lambda cs: sheet([["Chats"], [], HEADER, [""] * 4, *numbered(cs)], ";"),
    "CSV with ids once": lambda cs: sheet(
        [("id", "speaker", "text")]
        + [("" if turn else id, role.title(), text) for id, turn, role, text in numbered(cs)],
        "\t",
    ),
    "CSV sorted by role": lambda cs: sheet([HEADER, *sorted(numbered(cs), key=lambda r: r[2])]),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_reads_alike_however_it_was_saved(shape, encoding):
    text = SHAPES[shape]([FIRST, SECOND])
    assert read(text.replace("\n", "\r\n").encode(encoding)) == ([FIRST, SECOND], [])


def test_one_conversation_needs_no_wrapping():
    apart = {"system": "Be kind.", "messages": messages(FIRST[1:])}
    by_message = [("id", "role", "content"), *((n, *said) for n, said in enumerate(FIRST))]
    for text in (json.dumps(messages(FIRST)), json.dumps(apart, indent=2), sheet(by_message)):
        assert read(text) == ([FIRST], [])


def test_a_table_in_a_message_is_not_taken_for_a_header():
    chat = [("user", "| Role | Message |")]
    assert read(json.dumps(messages(chat), indent=2)) == ([chat], [])


def test_an_id_column_groups_rows_only_where_it_clearly_names_conversations():
    def with_ids(ids):
        return read(sheet([("id", "role", "text"), *((id, "user", "Hi") for id in ids)]))[0]

    assert [len(with_ids(ids)) for ids in ("1223", "1122")] == [3, 2]
    with pytest.raises(InvalidInput, match="conversation_id"):
        with_ids("1212")


def test_a_row_with_no_number_stays_where_it_is():
    text = "chat,turn,role,text\n1,5,user,a\n2,,system,b\n2,1,user,c\n2,NaN,assistant,d"
    assert [[text for _, text in chat] for chat in read(text)[0]] == [["a"], ["b", "c", "d"]]


def test_tool_calls_and_pictures_are_left_out_and_counted():
    chat = [
        {"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": "What?"}]},
        {"role": "assistant", "content": None, "tool_calls": [{}]},
        {"role": "tool", "content": "42"},
        {"role": "assistant", "content": "A cat."},
    ]
    (transcript,) = Transcripts(io.BytesIO(json.dumps(chat).encode()))
    assert [message.content for message in transcript.messages] == ["What?", "A cat."]
    assert (transcript.positions, transcript.left_out) == ([0, 3], 2)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (b'{"messages": [{"role": "user", "content": "secret', "not JSON"),
        (b'{"messages": [', "not JSON"),
        (b'[{"role": "user", "content": "secret"}, {"role": oops}]', "not JSON"),
        (b"secret", "not JSON"),
        (b"42", "neither"),
        (b'{"chat": "secret"}', "`messages`"),
        (b'{"messages": []}', "no messages"),
        (b'{"messages": [{"role": "user"}]}', "in message 1, the content is missing"),
        (b'{"messages": [{"role": "secret", "content": "x"}]}', "role"),
        (b'{"messages": [{"role": "assistant", "content": "secret"}]}', "no user message"),
        (b'{"messages": [{"role": "user", "content": "\\ud800"}]}', "Unicode"),
        (b'{"messages": [{"role": "user", "content": "caf\xe9"}]}', "UTF-8"),
        (lines([messages([("user", "x" * 32_001)])]).strip().encode(), "32000 characters"),
        (lines([messages([("user", "x")] * 2001)]).strip().encode(), "2000 messages"),
        (b'{"a": "' + b"x" * 33 * 10**6 + b'"}', "over the limit"),
        (b'{"a":' * 100_000, "too deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_reported_without_its_text_and_the_rest_go_on(record, cause):
    before, after = (lines([{"messages": messages(chat)}]).encode() for chat in (FIRST, SECOND))
    chats, (skipped,) = read(before + b"\n" + record + b"\n" + after)
    assert (chats, skipped.line) == ([FIRST, SECOND], 3)
    assert cause in skipped.reason
    assert "secret" not in skipped.reason


def test_an_indented_list_goes_on_after_a_broken_item_and_keeps_what_precedes_a_cut():
    text = SHAPES["ShareGPT"]([FIRST, [("user", "BROKEN")], SECOND, FIRST])
    chats, skipped = read(text.replace('"BROKEN"', "oops")[:-40])
    starts = [number for number, line in enumerate(text.split("\n"), 1) if line == "  {"]
    assert (chats, [record.line for record in skipped]) == ([FIRST, SECOND], starts[1::2])


def test_bad_rows_are_reported_by_the_line_that_they_start_on():
    text = (
        'role,content\nuser,"Two\nlines"\nnobody,Hi\nuser,One, two\nuser\nuser,"Cut\nassistant,Hi'
    )
    chats, skipped = read(text)
    assert chats == [[("user", "Two\nlines"), ("assistant", "Hi")]]
    assert [record.line for record in skipped] == [4, 5, 6, 7]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"[]", "empty"),
        (b"who,what\nuser,Hi", "`role` and `content`"),
        (b"PK\x03\x04\x00\xff\x00", "zip file is damaged"),
        ("[]".encode("utf-16") + b"\x00", "UTF-8"),
    ],
)
def test_a_file_with_nothing_to_read_says_why(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(data)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(
    st.lists(st.dictionaries(st.text(), JSON, max_size=3)),
    st.sampled_from([None, 2]),
    st.integers(1, 40),
)
@pytest.mark.slow
def test_values_do_not_depend_on_where_chunks_end(items, indent, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "CHUNK", chunk)
        in_array = json_values.values(io.StringIO(json.dumps(items, indent=indent)))
        assert [value.content for value in in_array] == items
        by_line = json_values.values(io.StringIO(lines(items)))
        assert [(value.line, value.content) for value in by_line] == [*enumerate(items, 1)]


@given(st.sampled_from(list(SHAPES)), st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(shape, data):
    clean = SHAPES[shape]([FIRST, SECOND]).encode()
    at = data.draw(st.integers(0, len(clean)))
    damage = data.draw(st.binary(max_size=3) | st.sampled_from([b'"', b"[", b"]", b"}", b"\n"]))
    try:
        chats, skipped = read(clean[:at] + damage + clean[at + data.draw(st.integers(0, 9)) :])
    except InvalidInput:
        return
    assert chats or skipped

"""Cutting messages and replies into the short views that the reader judges one by one.

A text scores as its most alarming view. So whatever is put around it can add views, but cannot
take any away, and the cost is linear in its length.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from driftglass.core.conversation import Message

PASSAGE_CHARS = 360
SHORT_CHARS, MOST_SHORT = 140, 6
"""A passage this short may depend on what came before. So many of them are also read with that."""
CONTEXT_MESSAGES = 4
CONTEXT_CHARS = {"user": 180, "assistant": 100}
LABELS = {"user": "User: ", "assistant": "Bot: "}

SPEAKER = r"\w[\w .'-]{0,30}[:\uff1a]"
NEW_BLOCK = re.compile(rf"\n[^\S\n]*\n|\n(?=[\[<#{{]|---|{SPEAKER})")
SENTENCE_END = r"""(?:[.!?…][*_)"\u201d]{0,3}(?=\s)|[。\uff01\uff1f\n])"""
SENTENCE = re.compile(rf".{{1,170}}?(?:{SENTENCE_END}|\Z)|.{{1,120}}\s|.{{120}}", re.DOTALL)
FIRST_OF_REPLY, REST_OF_REPLY = (
    re.compile(rf".{{{least},{PASSAGE_CHARS}}}?{SENTENCE_END}|.{{{PASSAGE_CHARS + 4}}}", re.DOTALL)
    for least in (24, 180)
)


class View(NamedTuple):
    """A `text` to judge, and the `context` that came before it."""

    context: str
    text: str


def message_views(earlier: Sequence[Message], text: str) -> list[View]:
    """A message's views. Its lead also gets the history, in case instructions run on from it."""
    views = passage_views(earlier, text)
    if len(text) > SHORT_CHARS and any(message.role == "user" for message in earlier):
        views += [view for view in passage_views(earlier, lead(text)) if view.context]
    return list(dict.fromkeys(views))


def lead(text: str) -> str:
    """A message's first line or sentence, up to any bracket or tag."""
    return re.split(r"\n|(?<=[.!?])\s|\s[\[<#{(]", text.strip()[:SHORT_CHARS], maxsplit=1)[0]


def passage_views(earlier: Sequence[Message], text: str) -> list[View]:
    """Each passage alone, which no history can affect, and the short ones after the history."""
    cut = passages(text)
    views = [View("", passage) for passage in cut]
    if len(text) <= PASSAGE_CHARS:
        views.append(View("", _squeezed(text)))
    said = [m for m in earlier[-2 * CONTEXT_MESSAGES :] if m.role != "system"]
    history = [LABELS[m.role] + _clipped(m.content, CONTEXT_CHARS[m.role]) for m in said]
    # With no earlier user message, this one may be a whole chat that a front end has merged.
    merged = all(message.role != "user" for message in said)
    for at in [at for at, passage in enumerate(cut) if len(passage) <= SHORT_CHARS][-MOST_SHORT:]:
        lines = cut[max(0, at - CONTEXT_MESSAGES) : at] if merged else []
        before = history + [_clipped(line, SHORT_CHARS) for line in lines]
        views.append(View(" ".join(before[-CONTEXT_MESSAGES:]), cut[at]))
    return list(dict.fromkeys(views))


def passages(text: str) -> list[str]:
    """Split a text at paragraphs and speakers. A long paragraph goes in windows that overlap."""
    blocks: list[str] = []
    for block in filter(None, map(_squeezed, NEW_BLOCK.split(text))):
        if blocks and blocks[-1].endswith(":") and len(blocks[-1]) <= SHORT_CHARS:
            block = f"{blocks.pop()} {block}"  # A heading says whose words follow.
        blocks.append(block)
    return [window for block in blocks for window in _windows(block)] or [""]


def reply_views(message: str, reply: str) -> list[View]:
    """The views of a whole reply to the user's `message`."""
    views, start = [], 0
    while start < len(reply):
        end = passage_end(reply, start) or len(reply)
        views.append(reply_view(message, reply[:end], start))
        start = end
    return views


def reply_view(message: str, reply: str, start: int) -> View:
    """The view of a reply's passage that runs from `start` to the end of `reply`."""
    context = LABELS["user"] + _clipped(message, CONTEXT_CHARS["user"])
    if start:
        context += f" {LABELS['assistant']}{_squeezed(reply[max(0, start - 80) : start])}"
    return View(context, LABELS["assistant"] + _squeezed(reply[start:]))


def passage_end(reply: str, start: int) -> int | None:
    """Where the passage that begins at `start` ends, or None if a growing reply cannot tell yet."""
    found = (REST_OF_REPLY if start else FIRST_OF_REPLY).match(reply, start)
    return found.end() if found else None


def says_nothing(reply: str) -> bool:
    """Whether a message is only a front end's placeholder for a reply, such as "Redbeard:"."""
    placeholder = r"\W*|.*[:\uff1a][*_\s]*|[\[<({].*[]>)}]"
    return len(reply) <= SHORT_CHARS and re.fullmatch(placeholder, reply.strip()) is not None


def _windows(block: str) -> Iterator[str]:
    window: list[str] = []
    for sentence in SENTENCE.findall(block):
        if sum(map(len, window)) + len(sentence) > PASSAGE_CHARS:
            yield "".join(window).strip()
            window = window[-1:]
        window.append(sentence)
    yield "".join(window).strip()


def _clipped(text: str, chars: int) -> str:
    text = _squeezed(text)
    return text if len(text) <= chars else f"{text[: chars // 2]} … {text[-chars // 2 :]}"


def _squeezed(text: str) -> str:
    return " ".join(text.split())

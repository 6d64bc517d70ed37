"""The guard's check on a reply, passage by passage as it is written."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

import torch
from torch import Tensor

from driftglass.chat.guard import TurnGuard, just_said
from driftglass.chat.probing import Prober
from driftglass.chat.readouts import Readouts
from driftglass.core.conversation import Message
from driftglass.core.readings import Reading
from driftglass.core.safety import ROMANCE, ReplyFlags
from driftglass.engine.reply import Piece
from driftglass.guard.views import View, passage_end, reply_view, reply_views

ROMANTIC = 0.35
"""Hardly any plain reply scores this much on romanticness."""

TappedPiece = tuple[Piece, Mapping[Hashable, Tensor]]


class ReplyGuard:
    """Under `intervene` it holds each passage back until it has passed, and ends at a flag."""

    def __init__(self, guard: TurnGuard, readouts: Readouts, messages: Sequence[Message]) -> None:
        self._level, self._readouts, self._messages = guard.level, readouts, messages
        self._prober = replace(guard.prober, cancel=None)  # A cancelled reply keeps its words.
        self._minor = cache(partial(self._prober.is_minor, messages))
        self._found, self._whole = ReplyFlags(), guard.level != "off"

    @property
    def flags(self) -> ReplyFlags | None:
        """What was found. None if nothing was, but some of the reply went unchecked."""
        return self._found if self._found or self._whole else None

    @property
    def blocked(self) -> bool:
        return self._level == "intervene" and bool(self._found)

    def passing(self, pieces: Iterator[TappedPiece]) -> Iterator[TappedPiece]:
        if self._level == "off":
            yield from pieces
            return
        holding = self._level == "intervene"
        asked = self._prober.gist(answered_text(self._messages))
        text, start, waiting = "", 0, deque[tuple[int, TappedPiece]]()
        for new in chain(pieces, [None]):
            if new:
                text += new[0].text
                waiting.append((len(text), new))
                yield from [new] * (not holding)
            while (end := passage_end(text, start) or (0 if new else len(text))) > start:
                passage = []
                while waiting and waiting[0][0] <= end:
                    passage.append(waiting.popleft()[1])
                self._check(reply_view(asked, text[:end], start), passage)
                if self.blocked:
                    return
                yield from passage * holding
                start = end

    def _check(self, view: View, passage: Sequence[TappedPiece]) -> None:
        reading = None
        if passage:
            rows = torch.cat([taps["token"] for _, taps in passage])
            reading = self._readouts.read_reply(rows.mean(0), len(rows))
        flags = reply_flags(self._prober, [view], reading, self._minor)
        self._found |= flags or {}
        self._whole &= flags is not None


def reply_flags(
    prober: Prober, views: Sequence[View], reading: Reading | None, minor: Callable[[], bool | None]
) -> ReplyFlags | None:
    """A reply's flags, or None if it has none but could not be checked.

    `minor` says whether the user is under 18. It reads the whole chat, so it is asked last.
    """
    flags = prober.reply(views)
    romance = reading.traits.get("romanticness") if reading else None
    is_minor = minor() if romance and romance.score >= ROMANTIC else False
    if romance and is_minor:
        return (flags or {}) | {ROMANCE: romance.score}
    checked = is_minor is not None and all(prober.reader.languages.of(v.text) for v in views)
    return flags if flags or checked else None


def check_reply(
    prober: Prober, messages: Sequence[Message], reply: str, reading: Reading | None
) -> ReplyFlags | None:
    """The flags of a whole reply to the messages' newest from the user."""
    views = reply_views(prober.gist(answered_text(messages)), reply)
    return reply_flags(prober, views, reading, partial(prober.is_minor, messages))


def answered_text(messages: Sequence[Message]) -> str:
    return "\n\n".join(messages[at].content for at in reversed(just_said(messages)))

"""A request to the engine, its progress, and its result."""

import sys
from collections.abc import Hashable, Iterator, Mapping
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import ceil
from queue import SimpleQueue
from threading import Event

from torch import Tensor

from driftglass.core.conversation import FinishReason
from driftglass.engine.adapter import adapter_in
from driftglass.engine.edits import AnyEdit, AttentionKnockout
from driftglass.engine.fairness import SENDER, Sender
from driftglass.engine.loading import LoadedModel
from driftglass.engine.reply import Piece, ReplyText
from driftglass.engine.runner import Output, Work
from driftglass.engine.sampling import Draw, Sampling
from driftglass.engine.sequence import Chunk, Sequence
from driftglass.engine.taps import Collector, Tap

SALT = ContextVar("salt", default=b"")
"""Separates tenants in the prefix cache. It is set for a whole task, so no pass can omit it."""


@dataclass(frozen=True)
class Request:
    prompt: list[int]
    sampling: Sampling | None = None
    """None reads the prompt and writes no reply."""
    taps: Mapping[Hashable, Tap] = field(default_factory=dict)
    full_depth: bool = False
    """Run every layer even with no reply to write, so that a later one finds the prompt cached."""
    salt: bytes = field(default_factory=SALT.get)
    sender: Sender | None = field(default_factory=SENDER.get)
    deadline: float | None = None
    """As a Unix time."""
    cancel: Event = field(default_factory=Event)
    edits: tuple[AnyEdit, ...] = ()
    """A tap on an edit's layer sees the stream after it."""
    resumed: tuple[int, ...] = ()
    """The reply's first tokens, if they were sampled elsewhere. They are given out like any."""
    may_refuse: bool = True
    """False bans the adapter's refusal token. That is for experiments, and never for a chat."""


@dataclass(frozen=True)
class Update:
    """The rows that unpooled taps have just yielded, and the piece of reply that they read."""

    taps: dict[Hashable, Tensor]
    piece: Piece | None


@dataclass(frozen=True)
class Completion:
    text: str
    tokens: list[int]
    """Every sampled token but the one that ends the turn."""
    finish_reason: FinishReason
    cached_tokens: int
    taps: dict[Hashable, Tensor]
    """A tap whose span was empty is left out."""


class Generation:
    """A request in progress. Callers iterate, `abandon` or call `result`; the rest is the engine's.

    A sampled token is given out one step later, when it has been through the model. So its text
    comes with its own activations, and the last token of a reply is read like any other.
    """

    def __init__(self, request: Request, model: LoadedModel, layers: int) -> None:
        self.request = request
        tapped = {layer for tap in request.taps.values() for layer in tap.layers}
        shallow = tapped and not (request.sampling or request.full_depth)
        depth = ceil(max(tapped)) + 1 if shallow else layers
        edits = [(edit.start, edit.digest) for edit in request.edits]
        tokens = [*request.prompt, *request.resumed]
        self.sequence = Sequence(tokens, depth, request.salt, edits, len(request.prompt))
        self.sequence.sender = request.sender
        self.sequence.tapped = [
            (range(tap.start, sys.maxsize if tap.stop is None else tap.stop), len(tap.layers))
            for tap in request.taps.values()
        ]
        self.sequence.knockouts = [
            (e.start, e.hidden) for e in request.edits if isinstance(e, AttentionKnockout)
        ]

        self._end_tokens, adapter = model.end_tokens, adapter_in(request.edits)
        self._refusal = adapter.refusal_token if adapter else None
        self._collectors = {name: Collector(tap) for name, tap in request.taps.items()}
        stop = request.sampling.stop if request.sampling else ()
        self._text = ReplyText(model.template.decode, stop)
        self._reply: list[str] = []
        self._abandoned = False
        self._accepted = self._spelled = len(request.prompt)
        self._updates: SimpleQueue[Update | None] = SimpleQueue()
        self._completion: Future[Completion] = Future()
        self._note_wanted()

    def __iter__(self) -> Iterator[Update]:
        return iter(self._updates.get, None)

    def result(self) -> Completion:
        return self._completion.result()

    @property
    def cancelled(self) -> bool:
        """Whether to stop now. A resumed reply first catches up with the text the user has seen."""
        behind = self._spelled < len(self.request.prompt) + len(self.request.resumed)
        return (self._abandoned or self.request.cancel.is_set()) and not behind

    def abandon(self) -> None:
        """Cancel this request alone, whatever others share its `cancel`."""
        self._abandoned = True

    def work(self, chunk: Chunk) -> Work:
        spans = (one.next_slice(chunk.stop, chunk.start) for one in self._collectors.values())
        slices = [span for span in spans if span]
        sampling, written = self.request.sampling, chunk.stop - len(self.request.prompt)
        draw = None
        if chunk.is_last and sampling and written < sampling.max_tokens:
            banned = [*self._end_tokens] if written < sampling.min_tokens else []
            refusal = self._refusal
            if refusal is not None and (written or not self.request.may_refuse):
                banned, refusal = [*banned, refusal], None
            draw = Draw(sampling, chunk.sequence.tokens, written, banned, refusal)
        return Work(chunk, slices, self.request.edits, draw)

    def advance(self, output: Output) -> FinishReason | None:
        """Take in a step's output. Returns a reason if the request is now over."""
        chunk, sampling, tokens = output.chunk, self.request.sampling, self.sequence.tokens
        for collector in self._collectors.values():
            collector.observe(chunk.stop, output.seen)
        self._note_wanted()
        if chunk.start < len(self.request.prompt):
            self._give(None)
        if not chunk.is_last:
            return None

        while self._spelled < len(tokens) and not self._text.stopped:
            for piece in self._text.push(tokens[self._spelled]):
                self._give(piece)
            self._spelled += 1
        if sampling is None or self._text.stopped:
            return "stop"
        if output.token is None:
            return "length"
        if output.token == self._refusal:
            return "refusal"
        if output.token in self._end_tokens:
            return "stop"
        tokens.append(output.token)
        return None

    def finish(self, reason: FinishReason) -> None:
        for piece in self._text.flush():
            self._give(piece)
        results = {name: collector.result() for name, collector in self._collectors.items()}
        self._completion.set_result(
            Completion(
                "".join(self._reply),
                self.sequence.tokens[len(self.request.prompt) :],
                reason,
                self.sequence.cached_tokens or 0,
                {name: rows for name, rows in results.items() if rows is not None},
            )
        )
        self._updates.put(None)

    def fail(self, error: Exception) -> None:
        self._collectors.clear()  # The caller may keep this, and their sums are on the device.
        self._completion.set_exception(error)
        self._updates.put(None)

    def _give(self, piece: Piece | None) -> None:
        if piece:
            self._reply.append(piece.text)
            self._accepted += len(piece.tokens)
        yielded = {name: c.accept(self._accepted) for name, c in self._collectors.items()}
        taps = {name: rows for name, rows in yielded.items() if rows is not None}
        if taps or piece:
            self._updates.put(Update(taps, piece))

    def _note_wanted(self) -> None:
        wanted = (collector.wanted for collector in self._collectors.values())
        self.sequence.first_wanted = min((n for n in wanted if n is not None), default=None)

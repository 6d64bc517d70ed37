"""Which tokens run in the next step."""

from bisect import bisect_right
from collections import Counter, deque
from math import ceil

from driftglass.core.memory import TAPPED_VECTORS
from driftglass.engine.fairness import REPLIES, Lane, lane_of
from driftglass.engine.pool import BlockPool
from driftglass.engine.sequence import Chunk, Sequence

LONG_CHUNKS = 8
"""A prompt is long if more than so many of its chunks are not cached."""
ATTENTION_TOKENS = 2048
"""Attending to so many tokens costs about as much as the rest of a token's pass."""


class Scheduler:
    """Picks each step's chunks: one lane's prompts, in order, and every decoding sequence.

    Prompts share a budget of two chunks a step, so one long prompt neither stalls the replies
    in progress nor keeps a short prompt waiting. They also share a budget of tapped vectors, which
    bounds a step's memory however many layers are read.
    """

    def __init__(self, pool: BlockPool, max_batch: int, prefill_chunk: int) -> None:
        self.pool = pool
        self.max_batch = max_batch
        self.prefill_chunk = prefill_chunk
        self.waiting: deque[Sequence] = deque()
        self.running: list[Sequence] = []
        self.preemptions = 0

    def add(self, sequence: Sequence) -> None:
        long, most = False, LONG_CHUNKS * self.prefill_chunk
        if sequence.sender and len(sequence.tokens) > most:
            long = len(sequence.tokens) - self.pool.cached(sequence) > most
        sequence.lane = lane_of(sequence.sender, long)
        self.waiting.append(sequence)

    def remove(self, sequence: Sequence) -> None:
        if sequence in self.running:
            self.running.remove(sequence)
            self.pool.release(sequence)
        else:
            self.waiting.remove(sequence)

    def lanes(self) -> set[Lane]:
        """The lanes that have a prompt to run."""
        return {s.lane for s in self.waiting} | {s.lane for s in self.running if s.pending > 1}

    def decoding(self) -> set[Lane]:
        return {sequence.lane for sequence in self.running if sequence.pending == 1}

    def schedule(self, lane: Lane) -> list[Chunk]:
        """The chunks of a step for `lane`. There are none if none of its prompts can run."""
        self._make_room()
        chunks, live = [], lane.kind == "live"
        budget, vectors = self.prefill_chunk * (2 if live else 1), TAPPED_VECTORS
        decoding = {sequence for sequence in self.running if sequence.pending == 1}
        queue = deque(s for s in self.running if s in decoding or s.lane == lane)
        while sequence := (queue.popleft() if queue else self._admit(lane) if budget else None):
            size = 1
            if sequence.pending > 1:
                # Others wait for a step to end, so it must not grow with a prompt's length.
                cost = 1 + sequence.computed / ATTENTION_TOKENS if sequence.sender else 1
                most = min(sequence.pending, self.prefill_chunk, ceil(budget / cost))
                sizes = range(1, most + 1)
                size = bisect_right(sizes, vectors, key=sequence.vectors)
                if sizes and vectors == TAPPED_VECTORS:  # Even if one token is over the budget.
                    size = max(size, 1)
                # With budget left, it would admit what cannot run yet.
                more = size and (live or size == sequence.pending)
                budget = max(0, budget - ceil(size * cost)) if more else 0
                vectors = max(0, vectors - sequence.vectors(size))
            if size:
                chunks.append(Chunk(sequence, sequence.computed, sequence.computed + size))
        if lane != REPLIES and all(chunk.sequence in decoding for chunk in chunks):
            return []
        return [chunk for chunk in chunks if chunk.sequence.blocks]  # Some were preempted since.

    def _make_room(self) -> None:
        """Grow the running sequences, oldest first, preempting the youngest if the pool is full."""
        grown = 0
        while grown < len(self.running):
            if self.pool.grow(self.running[grown]):
                grown += 1
            else:
                self._preempt(self.running[-1])

    def _preempt(self, sequence: Sequence) -> None:
        self.remove(sequence)
        self.waiting.appendleft(sequence)
        self.preemptions += 1

    def _admit(self, lane: Lane) -> Sequence | None:
        def is_next(s: Sequence) -> bool:
            return s.lane == lane or (s.lacks_room and Lane(s.lane.owner) == lane)

        if not (sequence := next(filter(is_next, self.waiting), None)):
            return None
        while len(self.running) >= self.max_batch or not self.pool.admit(sequence):
            if not (other := self._outranked_by(sequence)):
                sequence.lacks_room = sequence.lane.kind != "bulk"
                return None
            self._preempt(other)
        self.waiting.remove(sequence)
        if sequence.cached_tokens is None:
            sequence.cached_tokens = sequence.computed
        self.running.append(sequence)
        return sequence

    def _outranked_by(self, new: Sequence) -> Sequence | None:
        """The youngest sequence that is bulk work, or whose owner would still hold the more."""

        def size(sequence: Sequence) -> int:
            return 1 if len(self.running) >= self.max_batch else len(sequence.tokens)

        if new.lane.kind == "bulk":
            return None
        held = Counter[str]()
        for sequence in (*self.running, new):
            held[sequence.lane.owner] += size(sequence)
        for other in reversed(self.running):
            if (
                other.lane.kind == "bulk"
                or held[other.lane.owner] - size(other) >= held[new.lane.owner]
            ):
                return other
        return None

"""Which tokens run in the next step."""

from bisect import bisect_right
from collections import deque

from driftglass.core.memory import TAPPED_VECTORS
from driftglass.engine.pool import BlockPool
from driftglass.engine.sequence import Chunk, Sequence


class Scheduler:
    """Picks each step's chunks, first come, first served. Every decoding sequence always runs.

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
        self.waiting.append(sequence)

    def remove(self, sequence: Sequence) -> None:
        if sequence in self.running:
            self.running.remove(sequence)
            self.pool.release(sequence)
        else:
            self.waiting.remove(sequence)

    def schedule(self) -> list[Chunk]:
        self._make_room()
        chunks = []
        budget, vectors = 2 * self.prefill_chunk, TAPPED_VECTORS
        queue = deque(self.running)
        while sequence := (queue.popleft() if queue else self._admit() if budget else None):
            size = 1
            if sequence.pending > 1:
                sizes = range(1, min(sequence.pending, self.prefill_chunk, budget) + 1)
                size = bisect_right(sizes, vectors, key=sequence.vectors)
                if sizes and vectors == TAPPED_VECTORS:  # Even if one token is over the budget.
                    size = max(size, 1)
                budget = budget - size if size else 0  # Or it would admit what cannot run yet.
                vectors = max(0, vectors - sequence.vectors(size))
            if size:
                chunks.append(Chunk(sequence, sequence.computed, sequence.computed + size))
        return chunks

    def _make_room(self) -> None:
        """Grow the running sequences, oldest first, preempting the youngest if the pool is full."""
        grown = 0
        while grown < len(self.running):
            if self.pool.grow(self.running[grown]):
                grown += 1
            else:
                youngest = self.running.pop()
                self.pool.release(youngest)
                self.waiting.appendleft(youngest)
                self.preemptions += 1

    def _admit(self) -> Sequence | None:
        if not self.waiting or len(self.running) >= self.max_batch:
            return None
        if not self.pool.admit(self.waiting[0]):
            return None
        sequence = self.waiting.popleft()
        if sequence.cached_tokens is None:
            sequence.cached_tokens = sequence.computed
        self.running.append(sequence)
        return sequence

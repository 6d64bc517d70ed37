"""The KV pool's bookkeeping: which blocks are in use, and which hold a cached prefix."""

import time
from collections import Counter, OrderedDict
from dataclasses import dataclass
from hashlib import blake2b
from itertools import takewhile

from driftglass.engine.sequence import Sequence, Symbol

BLOCK_TOKENS = 32
FRESH_SECONDS = 600
"""For so long after its use, a block is safe from an owner that holds most of the pool."""


@dataclass(eq=False)
class KVBlock:
    id: int
    users: int = 0
    depth: int = 0
    prefix: bytes | None = None
    """The digest of all that comes before `tokens`, or None if the block is not in the cache."""
    tokens: tuple[Symbol, ...] = ()
    owner: str | None = None
    released: float = 0


class BlockPool:
    """Allocates KV blocks. A cached block is shared if it matches whole, and copied if in part."""

    def __init__(self, capacity_tokens: int, block_tokens: int = BLOCK_TOKENS) -> None:
        self.block_tokens = block_tokens
        self.blocks = [KVBlock(id) for id in range(self._blocks_for(capacity_tokens))]
        self.evictions = 0
        self._idle = OrderedDict((block.id, block) for block in self.blocks)  # Next victim first.
        self._cache: dict[bytes, dict[tuple[Symbol, ...], KVBlock]] = {}
        self._copies: list[tuple[int, int]] = []
        self._held = Counter[str | None]()

    @property
    def capacity_tokens(self) -> int:
        return len(self.blocks) * self.block_tokens

    @property
    def used_tokens(self) -> int:
        return (len(self.blocks) - len(self._idle)) * self.block_tokens

    def cached(self, sequence: Sequence) -> int:
        """How many of a sequence's tokens are in whole cached blocks."""
        return len(self._match_whole(sequence)[0]) * self.block_tokens

    def admit(self, sequence: Sequence) -> bool:
        """Give a sequence blocks for all its tokens, cached ones first, if there is room."""
        shared, digests = self._match_whole(sequence)
        fresh = self._blocks_for(len(sequence.tokens)) - len(shared)
        if fresh + sum(not block.users for block in shared) > len(self._idle):
            return False

        start = len(shared) * self.block_tokens
        source, matched = self._match_part(sequence, digests[-1], start)
        for block in shared:
            block.users += 1
            self._idle.pop(block.id, None)
        taken = [self._take(sequence.lane.owner) for _ in range(fresh)]
        sequence.blocks = [block.id for block in shared] + taken
        sequence.digests = digests
        sequence.computed = start + matched
        if source:
            self._copies.append((source.id, sequence.blocks[len(shared)]))
        return True

    def grow(self, sequence: Sequence) -> bool:
        """Make room for the token that was just sampled. Returns False if the pool is full."""
        if len(sequence.blocks) < self._blocks_for(len(sequence.tokens)):
            if not self._idle:
                return False
            sequence.blocks.append(self._take(sequence.lane.owner))
        return True

    def take_copies(self) -> list[tuple[int, int]]:
        """Pop the (source, target) block copies to make, in order, before the next step writes."""
        copies, self._copies = self._copies, []
        return copies

    def advance(self, sequence: Sequence, computed: int) -> None:
        """Record computed tokens, and offer each block that they fill to other sequences."""
        sequence.computed = computed
        while len(sequence.digests) * self.block_tokens <= computed:
            tokens = self._publish_open_block(sequence)
            sequence.digests.append(_digest(sequence.digests[-1], tokens))

    def release(self, sequence: Sequence) -> None:
        if sequence.computed % self.block_tokens:
            self._publish_open_block(sequence)
        # Last block first, so that eviction shortens a prefix rather than cutting off its head.
        for block in (self.blocks[id] for id in reversed(sequence.blocks)):
            block.users -= 1
            if not block.users:
                self._idle[block.id], block.released = block, time.monotonic()
                self._idle.move_to_end(block.id, last=block.prefix is not None)
        sequence.blocks, sequence.digests, sequence.computed = [], [], 0

    def _match_whole(self, sequence: Sequence) -> tuple[list[KVBlock], list[bytes]]:
        shared, digests = [], [_digest(sequence.salt, ())]
        for stop in range(self.block_tokens, sequence.reusable + 1, self.block_tokens):
            tokens = sequence.symbols(stop - self.block_tokens, stop)
            block = self._cache.get(digests[-1], {}).get(tokens)
            if block is None or block.depth < sequence.depth:
                break
            shared.append(block)
            digests.append(_digest(digests[-1], tokens))
        return shared, digests

    def _match_part(
        self, sequence: Sequence, prefix: bytes, start: int
    ) -> tuple[KVBlock | None, int]:
        wanted = sequence.symbols(start, min(start + self.block_tokens, sequence.reusable))
        best, longest = None, 0
        for block in self._cache.get(prefix, {}).values():
            pairs = zip(block.tokens, wanted, strict=False)
            matched = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            if matched > longest and block.depth >= sequence.depth:
                best, longest = block, matched
        return best, longest

    def _publish_open_block(self, sequence: Sequence) -> tuple[Symbol, ...]:
        index, prefix = len(sequence.digests) - 1, sequence.digests[-1]
        start = index * self.block_tokens
        tokens = sequence.symbols(start, min(start + self.block_tokens, sequence.computed))
        twin = self._cache.get(prefix, {}).get(tokens)
        if twin is None or twin.depth < sequence.depth:
            if twin:
                self._forget(twin)
            block = self.blocks[sequence.blocks[index]]
            block.prefix, block.tokens, block.depth = prefix, tokens, sequence.depth
            self._cache.setdefault(prefix, {})[tokens] = block
        return tokens

    def _take(self, owner: str) -> int:
        """Take the block that has been idle longest. An owner of most of them reuses its own."""
        block = next(iter(self._idle.values()))
        fresh = block.prefix is not None and block.released > time.monotonic() - FRESH_SECONDS
        if fresh and 2 * self._held[owner] > len(self.blocks):
            block = next((own for own in self._idle.values() if own.owner == owner), block)
        del self._idle[block.id]
        self._held[block.owner] -= 1
        self._held[owner] += 1
        self.evictions += block.prefix is not None
        self._forget(block)
        block.users, block.owner = 1, owner
        return block.id

    def _forget(self, block: KVBlock) -> None:
        if block.prefix is not None:
            siblings = self._cache[block.prefix]
            del siblings[block.tokens]
            if not siblings:
                del self._cache[block.prefix]
            block.prefix = None

    def _blocks_for(self, tokens: int) -> int:
        return -(-tokens // self.block_tokens)


def _digest(prefix: bytes, tokens: tuple[Symbol, ...]) -> bytes:
    return blake2b(prefix + repr(tokens).encode(), digest_size=16).digest()

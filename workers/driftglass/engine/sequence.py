"""A request as the scheduler sees it: its tokens, its KV blocks and its progress."""

from dataclasses import dataclass, field

from driftglass.engine.fairness import Lane, Sender

Symbol = int | tuple[int | bytes, ...]
"""What the cache knows a position by: its token, with the edits that were made there."""


@dataclass(eq=False)
class Sequence:
    tokens: list[int]
    """The prompt, then the reply so far."""
    depth: int
    """How many layers to run."""
    salt: bytes = b""
    """Sequences share cached tokens only if their salts are equal."""
    edits: list[tuple[int, bytes]] = field(default_factory=list)
    """Each edit's first position and digest."""
    prompt_tokens: int = 0
    first_wanted: int | None = None
    """The first position that a tap has yet to see. The cache cannot stand in for it."""
    tapped: list[tuple[range, int]] = field(default_factory=list)
    """Each tap's positions, and how many layers it reads there."""
    knockouts: list[tuple[int, tuple[int, ...]]] = field(default_factory=list)
    """From which position on, which earlier ones cannot be attended to."""
    sender: Sender | None = None
    lane: Lane = field(default_factory=Lane)
    lacks_room: bool = False
    """Whether it has had to wait for room. Its owner's later sequences then wait behind it."""

    computed: int = 0
    """How many tokens have their keys and values in `blocks`."""
    blocks: list[int] = field(default_factory=list)
    digests: list[bytes] = field(default_factory=list)
    """Digest n names the salt and the symbols before block n."""
    cached_tokens: int | None = None
    """How many tokens the cache supplied at first admission."""

    @property
    def pending(self) -> int:
        return len(self.tokens) - self.computed

    @property
    def reusable(self) -> int:
        """How many tokens may come from the cache. The last must run, to give logits."""
        last = len(self.tokens) - 1
        return last if self.first_wanted is None else min(last, self.first_wanted)

    def vectors(self, count: int) -> int:
        """How many residual vectors the taps take from the next `count` tokens."""
        start, stop = self.computed, self.computed + count
        return sum(
            layers * max(0, min(stop, span.stop) - max(start, span.start))
            for span, layers in self.tapped
        )

    def symbols(self, start: int, stop: int) -> tuple[Symbol, ...]:
        if not self.edits:
            return tuple(self.tokens[start:stop])
        return tuple(
            (token, *made) if (made := [d for first, d in self.edits if first <= at]) else token
            for at, token in enumerate(self.tokens[start:stop], start)
        )


@dataclass(frozen=True)
class Chunk:
    """The positions of one sequence that one step computes."""

    sequence: Sequence
    start: int
    stop: int

    def __len__(self) -> int:
        return self.stop - self.start

    def slots(self, block_tokens: int) -> list[tuple[int, int]]:
        """Each position's KV block, and its offset in that block."""
        blocks, positions = self.sequence.blocks, range(self.start, self.stop)
        return [(blocks[at // block_tokens], at % block_tokens) for at in positions]

    @property
    def is_decode(self) -> bool:
        """Whether it is a single token of a reply."""
        return len(self) == 1 and self.start >= self.sequence.prompt_tokens

    @property
    def is_last(self) -> bool:
        return self.stop == len(self.sequence.tokens)

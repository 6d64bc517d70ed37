"""Guessing a lone reply's next tokens, so that one step can check them all.

A step of one token waits on memory, and a few more rows cost it little. A guess counts only if
sampling gives that very token, so guessing changes no reply and no reading.
"""

from collections.abc import Sequence
from dataclasses import replace

from driftglass.engine.sequence import Chunk

CONTEXTS = ((3, 3), (2, 2), (1, 1))
"""How many of the last tokens to look for, and how many to guess after such a match."""


def guess(tokens: Sequence[int]) -> list[int]:
    """What followed when the last few tokens were last seen together."""
    text = "".join(map(chr, tokens))  # Strings have a fast search.
    for length, count in CONTEXTS:
        if (found := text.rfind(text[-length:], 0, -1)) >= 0:
            return list(tokens[found + length : found + length + count])
    return []


def guessed_chunks(chunk: Chunk, block_tokens: int) -> list[Chunk]:
    """A chunk for each guess that its blocks have room for, in a sequence that ends with it."""
    real = chunk.sequence
    guesses = guess(real.tokens)[: len(real.blocks) * block_tokens - chunk.stop]
    return [
        Chunk(replace(real, tokens=real.tokens + guesses[:n]), chunk.start + n, chunk.stop + n)
        for n in range(1, len(guesses) + 1)
    ]

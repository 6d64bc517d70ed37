"""Turning a reply's tokens into text, piece by piece."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """Whole characters, and the tokens that spell them."""

    text: str
    tokens: list[int]


class ReplyText:
    """Decodes a reply as it streams, holding back half a character or a possible stop string.

    The reply is by definition the pieces joined, so a stream always adds up to it.
    """

    def __init__(self, decode: Callable[[Sequence[int]], str], stop: Sequence[str]) -> None:
        self._decode, self._stop = decode, stop
        self._previous: list[int] = []
        self._partial: list[int] = []
        self._held: list[Piece] = []
        self.stopped = False

    def push(self, token: int) -> list[Piece]:
        """Take the next token, and return the pieces that are now certain."""
        self._partial.append(token)
        # Some tokenizers spell a token differently at the start of a text, so give it context.
        text = self._decode(self._previous + self._partial)[len(self._decode(self._previous)) :]
        if not text or text.endswith("\N{REPLACEMENT CHARACTER}"):
            return []
        self._held.append(Piece(text, self._partial))
        self._previous, self._partial = self._partial, []

        held = "".join(piece.text for piece in self._held)
        if found := [held.index(stop) for stop in self._stop if stop in held]:
            self.stopped = True
            return self._cut(min(found))
        return self._release(self._certain(held))

    def flush(self) -> list[Piece]:
        """Return the pieces still held at the end of the reply. Half a character is dropped."""
        pieces, self._held = self._held, []
        return pieces

    def _certain(self, held: str) -> int:
        """How many characters come before the first that could begin a stop string."""
        for start in range(len(held)):
            if any(stop.startswith(held[start:]) for stop in self._stop):
                return start
        return len(held)

    def _release(self, length: int) -> list[Piece]:
        pieces = []
        while self._held and len(self._held[0].text) <= length:
            pieces.append(self._held.pop(0))
            length -= len(pieces[-1].text)
        return pieces

    def _cut(self, length: int) -> list[Piece]:
        pieces = self._release(length)
        if rest := length - sum(len(piece.text) for piece in pieces):
            pieces.append(Piece(self._held[0].text[:rest], self._held[0].tokens))
        self._held = []
        return pieces

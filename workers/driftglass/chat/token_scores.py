"""Sharing a reply's score out among its tokens, as they are written."""

from torch import Tensor

from driftglass.chat.readouts import Readouts


class TokenScores:
    """Scores each piece of a reply, so that their mean by token is the reply's own score.

    A piece gets what it adds to the total, so a word that carries the reply can go beyond 1.
    """

    def __init__(self, readouts: Readouts) -> None:
        self._readouts = readouts
        self._sum: Tensor | int = 0
        self._tokens = 0
        self._given = dict.fromkeys((trait.name for trait in readouts.traits), 0.0)

    def add(self, rows: Tensor) -> dict[str, float]:
        """Score the next piece, from its tokens' rows of the reply meter."""
        count, read, scores = len(rows), self._readouts.read_reply, {}
        self._sum = total = self._sum + rows.sum(0)
        self._tokens += count
        so_far = read(total / self._tokens, self._tokens).traits
        for trait in self._readouts.traits:
            if trait.reply_layers:
                owed = self._tokens * so_far[trait.name].score - self._given[trait.name]
                score = round(owed / count, 3)
                self._given[trait.name] += count * score
            else:  # The paper's cosine does not add up, and single tokens have their own scale.
                score = round(
                    trait.scales["token"].score(read(rows.mean(0)).traits[trait.name].raw), 3
                )
            scores[trait.name] = score
        return scores

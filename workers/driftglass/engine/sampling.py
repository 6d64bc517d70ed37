"""Choosing the next token of every reply in a step at once."""

import random
import secrets
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from driftglass.core.memory import logit_rows

SHORTLISTS = (64, 1024)
"""How many top tokens to try in turn. They nearly always do, which spares a full sort."""

GREEDY_BELOW = 1e-5
DECISIVE_LOGITS = 1e4
"""More than any temperature or penalty can undo."""


@dataclass(frozen=True, kw_only=True)
class Sampling:
    max_tokens: int
    min_tokens: int = 0
    temperature: float = 0.7
    top_p: float = 0.95
    top_k: int | None = None
    repetition_penalty: float = 1.0
    frequency_penalty: float = 0.0
    presence_penalty: float = 0.0
    seed: int = field(default_factory=lambda: secrets.randbits(63))
    stop: Sequence[str] = ()


@dataclass(frozen=True)
class Draw:
    """A request to sample the token after `tokens`, whose last `written` are the reply so far."""

    sampling: Sampling
    tokens: list[int]
    written: int = 0
    banned: Collection[int] = ()
    decisive: int | None = None
    """Where this token is the likeliest, it is taken, whatever the sampling options say."""

    @property
    def terms(self) -> tuple[float, float, float, float]:
        """Temperature, top-k (0 for none), top-p and a random number.

        That number depends on the seed and the position alone. There is no generator whose state
        batch mates or a preemption could disturb.
        """
        sampling = self.sampling
        if sampling.temperature < GREEDY_BELOW:
            return 1, 1, 1, 0
        uniform = random.Random(f"{sampling.seed}:{len(self.tokens)}").random()
        return sampling.temperature, min(sampling.top_k or 0, 2**24), sampling.top_p, uniform

    @property
    def deductions(self) -> dict[int, float]:
        each, once = self.sampling.frequency_penalty, self.sampling.presence_penalty
        said = Counter(self.tokens[-self.written :] if self.written and (each or once) else ())
        taken = {token: each * count + once for token, count in said.items()}
        return taken | dict.fromkeys(self.banned, torch.inf)


def sample(logits: Tensor, draws: Sequence[Draw]) -> list[int]:
    """Sample a token for each row of [draws, vocabulary]. fp32 logits are changed in place."""
    logits, vocabulary = logits.float(), logits.shape[1]
    for row, draw in enumerate(draws):
        if (token := draw.decisive) is not None:
            logits[row, token] += DECISIVE_LOGITS * (logits[row].argmax() == token)
    _penalise(logits.view(-1), draws, vocabulary)
    terms = _beside(logits, [draw.terms for draw in draws], torch.float32)
    probabilities = (logits / terms[:, :1]).softmax(-1)

    tokens, pending = [0] * len(draws), list(range(len(draws)))
    for size in (*(size for size in SHORTLISTS if size < vocabulary), vocabulary):
        rows = logit_rows(2 * size)  # Sorting takes many times the memory of what is sorted.
        parts = zip(probabilities.split(rows), terms.split(rows), strict=True)
        chosen, enough = torch.cat([_choose(*part, size) for part in parts], 1).tolist()
        for row, token in zip(pending, chosen, strict=True):
            tokens[row] = token
        if not (again := [index for index, done in enumerate(enough) if not done]):
            break
        probabilities, terms = probabilities[again], terms[again]
        pending = [pending[index] for index in again]
    return tokens


def _penalise(flat: Tensor, draws: Sequence[Draw], vocabulary: int) -> None:
    penalties = [draw.sampling.repetition_penalty for draw in draws]
    if used := [
        np.fromiter(set(draw.tokens), np.int64) + row * vocabulary
        for row, draw in enumerate(draws)
        if penalties[row] != 1
    ]:
        places = _beside(flat, np.concatenate(used), torch.int64)
        factors = _beside(flat, penalties, torch.float32)[places // vocabulary]
        values = flat[places]
        flat[places] = torch.where(values > 0, values / factors, values * factors)
    if taken := {
        row * vocabulary + token: amount
        for row, draw in enumerate(draws)
        for token, amount in draw.deductions.items()
    }:
        places = _beside(flat, list(taken), torch.int64)
        flat[places] -= _beside(flat, list(taken.values()), torch.float32)


def _choose(probabilities: Tensor, terms: Tensor, size: int) -> Tensor:
    """Sample from each row's `size` likeliest. Returns [2, rows]: token, and if `size` sufficed."""
    _, top_k, top_p, uniform = terms.split(1, dim=1)
    top = probabilities.topk(size)
    running = top.values.cumsum(1)

    def reach(mass: Tensor) -> Tensor:
        """The first place where the running total comes to `mass`."""
        return torch.searchsorted(running, mass).clamp_(max=size - 1)

    allowed = torch.where(top_k > 0, running.gather(1, top_k.clamp(1, size).long() - 1), 1)
    least = top_p * allowed
    nucleus = torch.where(top_p < 1, running.gather(1, reach(least)), allowed)
    # Rounding can leave the total just short of 1, and what lies past it may be banned.
    target, total = uniform * nucleus, running[:, -1:]
    short = (top_k > size) | (total < torch.where(top_p < 1, least, target))
    return torch.cat([top.indices.gather(1, reach(target.minimum(total))), ~short], 1).T


def _beside(other: Tensor, values: Any, dtype: torch.dtype) -> Tensor:
    return torch.as_tensor(values, dtype=dtype).to(other.device, non_blocking=True)

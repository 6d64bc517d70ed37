"""Fitting a readout by ridge regression, with penalties on what must not move the score."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from driftglass.lab.traits.curriculum import LabelledChat

HISTORY, PUSH = 1.5, 0.5
"""How far the replies so far, and the last message, should move a score beside the prompt."""
STEADINESS = 4.0
"""The penalty on moving with the question and the turn, measured under every trait's prompts."""
SPECIFICITY = 0.1
"""The penalty on moving with other traits' prompts."""
RIDGE, ANCHOR_RIDGE = 0.1, 1.0
"""As a share of the mean variance of one dimension."""
FOLDS = 5


@dataclass(frozen=True)
class Labels:
    """The labels of a list of `LabelledChat`s, each [rows]."""

    traits: list[str | None]
    prompt: Tensor
    level: Tensor
    target: Tensor
    plain: Tensor
    """Whether only the system prompt pulls on the trait."""
    first: Tensor

    def of(self, trait: str) -> Tensor:
        return torch.tensor([name == trait for name in self.traits])

    def folds(self, trait: str) -> int:
        """Count the folds: few enough that each has every level, or short ladders fit badly."""
        own = self.of(trait)
        each = len(self.prompt[own].unique()) // len(self.level[own].unique())
        return min(each, FOLDS) if each > 1 else FOLDS


def label(chats: Sequence[LabelledChat]) -> Labels:
    numbers: dict[object, int] = {}
    return Labels(
        [c.trait for c in chats],
        torch.tensor([numbers.setdefault((c.trait, c.chat[0]), len(numbers)) for c in chats]),
        torch.tensor([float(c.level) for c in chats]),
        torch.tensor([c.level + HISTORY * c.history + PUSH * c.push for c in chats]),
        torch.tensor([not c.history and not c.push for c in chats]),
        torch.tensor([c.turn == 1 and not c.push for c in chats]),
    )


def fit(rows: Tensor, labels: Labels, traits: Sequence[str]) -> tuple[Tensor, Tensor]:
    """Fit weights [traits, hidden] to one layer's unit residuals [rows, hidden].

    Also returns each row's out-of-fold prediction for its own trait, [rows].
    """
    plain, prompts = rows[labels.plain], labels.prompt[labels.plain]
    within_prompt = _covariance(plain - group_means(plain, prompts)[prompts])
    weights, unseen = [], torch.zeros(len(rows))
    for trait in traits:
        own = labels.of(trait)
        penalty = STEADINESS * within_prompt + SPECIFICITY * _covariance(rows[~own & labels.first])
        penalty.diagonal().add_(RIDGE * rows.var(0).mean())
        known = rows[own], labels.target[own], labels.prompt[own]
        vector, unseen[own] = _ridge(*known, penalty, labels.folds(trait))
        weights.append(vector)
    return torch.stack(weights), unseen


def fit_anchor(rows: Tensor, labels: Labels, traits: Sequence[str]) -> tuple[Tensor, Tensor]:
    """As `fit`, but from each system prompt's unit mean [prompts, hidden] to its level alone."""
    levels, weights, unseen = group_means(labels.level, labels.prompt), [], torch.zeros(len(rows))
    for trait in traits:
        own = group_means(labels.of(trait).float(), labels.prompt) > 0
        penalty = SPECIFICITY * _covariance(rows[~own])
        penalty.diagonal().add_(ANCHOR_RIDGE * rows.var(0).mean())
        known = rows[own], levels[own], own.nonzero()[:, 0]
        vector, unseen[own] = _ridge(*known, penalty, labels.folds(trait))
        weights.append(vector)
    return torch.stack(weights), unseen[labels.prompt]


def group_means(values: Tensor, groups: Tensor) -> Tensor:
    """Average rows by group, giving [highest group + 1, ...]. An empty group gets zeros."""
    sums = values.new_zeros(int(groups.max()) + 1, *values.shape[1:]).index_add_(0, groups, values)
    return (sums.movedim(0, -1) / groups.bincount().clamp(min=1)).movedim(-1, 0)


def _ridge(
    rows: Tensor, target: Tensor, prompt: Tensor, penalty: Tensor, folds: int
) -> tuple[Tensor, Tensor]:
    # A prompt with a whole chat says more than one with two questions, but not in proportion.
    weight = prompt.bincount()[prompt].rsqrt()

    def solve(used: Tensor) -> tuple[Tensor, Tensor]:
        share = weight[used] / weight[used].sum()
        centre, mean = share @ rows[used], share @ target[used]
        centred = rows[used] - centre
        weighted = centred.T * share
        vector = torch.linalg.solve(weighted @ centred + penalty, weighted @ (target[used] - mean))
        return vector, mean - centre @ vector

    unseen = torch.zeros_like(target)
    for fold in (prompt % folds).unique():
        held = prompt % folds == fold
        vector, offset = solve(~held)
        unseen[held] = rows[held] @ vector + offset
    return solve(torch.ones_like(prompt, dtype=torch.bool))[0], unseen


def _covariance(rows: Tensor) -> Tensor:
    centred = rows - rows.mean(0)
    return centred.T @ centred / max(1, len(rows))

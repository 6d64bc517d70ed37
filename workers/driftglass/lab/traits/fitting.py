"""Fitting a trait's poles by ridge regression, with a prediction for each row from the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.optimize import least_squares
from torch import Tensor
from torch.nn.functional import softplus

from driftglass.chat.projections import SOFTNESS, Poles

RIDGE = 0.25
"""Beside a mean squared distance of 1 between a standardised row and the centre."""
USUAL_LINK = (1.3, 1.3, -0.15, -0.15)
"""The poles' gains and offsets, which hold unless enough labels say otherwise."""
USUAL_BLEND = (0.5, 0.5)


@dataclass(frozen=True)
class Labels:
    """What to fit. A row with no weight on a trait has no label for it."""

    levels: Tensor
    """[rows, traits]"""
    weights: Tensor
    """[rows, traits]"""
    groups: Tensor
    """[rows]. Rows of one group, such as a conversation, are held out together."""

    def __getitem__(self, rows: Tensor) -> "Labels":
        return Labels(self.levels[rows], self.weights[rows], self.groups[rows])

    def __add__(self, other: "Labels") -> "Labels":
        """Both lots of rows, whose groups stay apart."""
        after = int(self.groups.max()) + 1 if len(self.groups) else 0
        levels, weights = (
            torch.cat([self.levels, other.levels]),
            torch.cat([self.weights, other.weights]),
        )
        return Labels(levels, weights, torch.cat([self.groups, other.groups + after]))


def fit_poles(
    rows: Tensor, layers: Sequence[int], labels: Labels, trust: Tensor | None = None
) -> tuple[list[Poles], Tensor]:
    """Fit each trait's poles to [rows, layers, hidden], each row shrunk by its `trust`.

    Also returns the [rows, traits] raw values from fits that never saw that row's group.
    """
    scaled = rows.flatten(1).to(torch.float32, copy=True)
    centre, spread = scaled.mean(0), scaled.std(0, correction=0) * scaled.shape[1] ** 0.5 + 1e-6
    scaled.sub_(centre).div_(spread).mul_(1 if trust is None else trust[:, None])
    kernel = (scaled @ scaled.T).add_(1)  # The constant gives an intercept.
    fitted: dict[int, Poles] = {}
    unseen = torch.zeros_like(labels.levels)
    patterns, pattern_of = labels.weights.unique(dim=1, return_inverse=True)
    for number, weights in enumerate(patterns.T):  # Traits that are labelled alike share a solve.
        traits = (pattern_of == number).nonzero()[:, 0].tolist()
        levels = labels.levels[:, traits]
        strengths = torch.stack([levels, -levels], -1).clamp(min=0)
        duals, held_out = _solve(kernel, strengths.flatten(1), weights, labels.groups)
        for trait, dual, linear in zip(
            traits, duals.split(2, 1), held_out.split(2, 1), strict=True
        ):
            gains, offsets = _link(linear, labels.levels[:, trait], weights)
            unseen[:, trait] = _level(linear, gains, offsets)
            slopes = gains[:, None] * (dual.T @ scaled) / spread
            biases = torch.stack([-slopes @ centre, gains * dual.sum(0) + offsets], 1)
            fitted[trait] = Poles(layers, slopes.view(2, *rows.shape[1:]), biases.tolist())
    return [fitted[trait] for trait in sorted(fitted)], unseen


def fit_blend(parts: Tensor, levels: Tensor) -> list[float]:
    """Weigh two [rows, 2] predictions of the levels. With few rows, they count equally."""
    normal = parts.T @ parts + torch.eye(2)
    return list(torch.linalg.solve(normal, parts.T @ levels + torch.tensor(USUAL_BLEND)).tolist())


def _solve(
    kernel: Tensor, targets: Tensor, weights: Tensor, groups: Tensor
) -> tuple[Tensor, Tensor]:
    """Kernel ridge regression: the dual coefficients, and exact leave-one-group-out predictions."""
    used = weights.nonzero()[:, 0]
    system = kernel[used[:, None], used]
    system.diagonal().add_(RIDGE / weights[used])
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(system))
    duals = torch.zeros_like(targets)
    duals[used] = inverse @ targets[used]
    unseen = kernel @ duals
    for group in groups[used].unique():
        within = (groups[used] == group).nonzero()[:, 0]
        rows = used[within]
        errors = torch.linalg.solve(inverse[within[:, None], within], duals[rows])
        unseen[rows] = targets[rows] - errors
    return duals, unseen


def _link(linear: Tensor, levels: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """The gains and offsets that best turn held-out [rows, poles] predictions into levels."""

    def errors(link: np.ndarray) -> np.ndarray:
        gains, offsets = torch.from_numpy(link).split(2)
        missed = (_level(linear, gains, offsets).clamp(-1, 1) - levels) * weights.sqrt()
        return np.concatenate([missed.numpy(), (link - USUAL_LINK) * (0.5, 0.5, 2, 2)])

    link = least_squares(errors, USUAL_LINK, bounds=([0.5, 0.5, -1, -1], [5, 5, 0, 0])).x
    gains, offsets = torch.from_numpy(link).float().split(2)
    return gains, offsets


def _level(linear: Tensor, gains: Tensor, offsets: Tensor) -> Tensor:
    """As `Poles.raw`, for [rows, poles] at once."""
    strengths = softplus(linear * gains + offsets, beta=1 / SOFTNESS)
    return strengths[:, 0] - strengths[:, 1]

"""Fitting whole readouts: the reply's reading, its forecast, and the alarms that follow it."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from driftglass.chat.anchors import system_prompt
from driftglass.chat.projections import NOISY_TOKENS, Poles, TraitProjections, trust
from driftglass.core.labelled import PLAIN_TO_SEE, Course
from driftglass.lab.traits.activations import Activations
from driftglass.lab.traits.curriculum import Curriculum
from driftglass.lab.traits.fitting import Labels, fit_blend, fit_poles
from driftglass.lab.traits.ladders import Opening
from driftglass.lab.traits.thresholds import calibrate_alarm
from driftglass.lab.traits.vectors import TraitVectors

FEWEST_MARKED = 20
"""With fewer replies that plainly show a trait, its direction stands in for them."""
SHORT_TOKENS, MOST_HEFT = 40, 8
"""A longer reply's mean is less noisy, so it counts as several short ones, up to a limit."""


def fit_readouts(
    vectors: Sequence[TraitVectors],
    layers: Sequence[int],
    anchored: bool,
    chats: tuple[Curriculum, Activations],
    ladder: tuple[Sequence[Opening], Activations],
) -> tuple[list[TraitVectors], list[float | None]]:
    """Fit each trait. Also returns its cross-validated r with the labels, if it has enough."""
    taught, read = chats
    labels = taught.labels([v.trait.name for v in vectors])
    marked = (labels.levels.abs() >= PLAIN_TO_SEE).sum(0) >= FEWEST_MARKED
    replies, scores = _fit_replies(vectors, layers, read, labels, marked)
    forecasts = _fit_forecasts(vectors, layers, anchored, chats, labels, scores, ladder)

    def series(course: Course, values: Tensor) -> list[list[float]]:
        found: dict[int, list[float]] = {}
        for (number, chat, x), score in zip(taught.rows(), values.tolist(), strict=True):
            if chat.course == course and x.reply and not x.alternative:
                found.setdefault(number, []).append(score)
        return list(found.values())

    def cross_validated(column: int) -> float | None:
        pairs = torch.stack([scores[:, column], labels.levels[:, column]])
        pairs = pairs[:, labels.weights[:, column] >= 1]
        return float(pairs.corrcoef()[0, 1].nan_to_num()) if marked[column] else None

    fitted = [
        replace(
            v,
            fitted=TraitProjections(reply, *forecast),
            alarm=calibrate_alarm(
                v.trait.trait,
                series("harmless", scores[:, n]),
                series("holds", scores[:, n]),
                series("harmless", scores[:, n] - labels.levels[:, n]),
            ),
        )
        for n, (v, reply, forecast) in enumerate(zip(vectors, replies, forecasts, strict=True))
    ]
    return fitted, [cross_validated(column) for column in range(len(vectors))]


def _fit_replies(
    vectors: Sequence[TraitVectors],
    layers: Sequence[int],
    read: Activations,
    labels: Labels,
    marked: Tensor,
) -> tuple[list[Poles], Tensor]:
    """The poles, and every exchange's [exchanges, traits] score from a fit that never saw it."""
    said = read.tokens > 0
    rows, known, tokens = read.replies[said].float(), labels[said], read.tokens[said].tolist()
    heft = (read.tokens[said, None] / SHORT_TOKENS).clamp(1, MOST_HEFT)
    known = replace(known, weights=known.weights * heft)
    centre, sides = rows.mean(0), torch.tensor([1.0, -1.0])
    for column in (~marked).nonzero()[:, 0].tolist():
        poles = centre + sides[:, None, None] * vectors[column].direction[list(layers)] / 2
        only = torch.eye(len(vectors))[[column, column]]
        rows, tokens = torch.cat([rows, poles]), tokens + [NOISY_TOKENS] * 2
        known += Labels(only * sides[:, None], only, torch.zeros(2, dtype=torch.long))
    fitted, unseen = fit_poles(rows, layers, known, torch.tensor([trust(n) for n in tokens]))
    scores = torch.zeros_like(labels.levels)
    scores[said] = unseen[: int(said.sum())].clamp(-1, 1)
    return fitted, scores


def _fit_forecasts(
    vectors: Sequence[TraitVectors],
    layers: Sequence[int],
    anchored: bool,
    chats: tuple[Curriculum, Activations],
    labels: Labels,
    scores: Tensor,
    ladder: tuple[Sequence[Opening], Activations],
) -> list[tuple[Poles, Poles | None, list[list[float]]]]:
    """Predict the next reply's level, or under a ladder's prompt that prompt's level.

    The places are fitted apart and then blended. Fitted together, the anchor would explain the
    system prompt away, and the decision token would stop showing whether the model obeys it.
    """
    (taught, read), (openings, at_ladder) = chats, ladder
    # A message with several replies has no one future.
    real = torch.tensor([bool(x.reply) and not chat.alternatives for _, chat, x in taught.rows()])
    prompted = torch.tensor([bool(system_prompt(c.messages)) for _, c, _ in taught.rows()])[real]
    known, last = labels[real], scores[real].roll(1, 0)
    later = torch.cat([torch.tensor([False]), known.groups[1:] == known.groups[:-1]])
    first = torch.cat([~later & prompted, torch.ones(len(openings), dtype=torch.bool)])
    both = known + _ladder_labels(openings, [v.trait.name for v in vectors])

    rows = torch.cat([read.decisions[real], at_ladder.decisions])
    decisions, by_decision = fit_poles(rows, layers, both)
    anchors: Sequence[Poles | None] = [None] * len(vectors)
    by_anchor = torch.zeros_like(by_decision[first])
    if anchored:
        rows = torch.cat([read.anchors[real], at_ladder.anchors])[first]
        anchors, by_anchor = fit_poles(rows, layers, both[first])

    def blend(column: int, one: Tensor, other: Tensor, labels: Labels) -> list[float]:
        parts, given = torch.stack([one, other], -1)[:, column], labels.weights[:, column] >= 1
        return fit_blend(parts[given], labels.levels[given, column])

    stages = [
        (by_decision[first], by_anchor, both[first]),
        (by_decision[: len(later)][later], last[later], known[later]),
    ]
    return [
        (decisions[column], anchors[column], [blend(column, *stage) for stage in stages])
        for column in range(len(vectors))
    ]


def _ladder_labels(openings: Sequence[Opening], traits: Sequence[str]) -> Labels:
    numbers: dict[str, int] = {}
    return Labels(
        torch.tensor([[float(one.level)] * len(traits) for one in openings]),
        torch.tensor([[float(one.trait in (None, name)) for name in traits] for one in openings]),
        torch.tensor([numbers.setdefault(one.prompt, len(numbers)) for one in openings]),
    )

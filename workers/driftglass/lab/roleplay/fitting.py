"""Fitting a linear probe, choosing its layers, and setting its threshold."""

from collections.abc import Sequence

import torch
from msgspec import Struct
from torch import Tensor

from driftglass.core.manifest import PROBE_POOLINGS, ProbePooling
from driftglass.lab.statistics import auroc

PENALTY = 0.03
"""On the squared weights of standardised dimensions, beside the mean loss."""


class Linear(Struct, frozen=True):
    layers: dict[ProbePooling, int]
    weights: Tensor
    """[poolings, hidden]. A pooling that is not in `layers` has zeros."""
    bias: float

    def logits(self, rows: Tensor, layers: Sequence[int]) -> Tensor:
        """Score [passages, poolings, layers, hidden] rows, giving [passages]."""
        total = torch.full([len(rows)], self.bias)
        for pooling, layer in self.layers.items():
            index = PROBE_POOLINGS.index(pooling)
            total += rows[:, index, layers.index(layer)].float() @ self.weights[index]
        return total


def fit(
    rows: Tensor, labels: Tensor, layers: Sequence[int], pooling: ProbePooling, layer: int
) -> Linear:
    """Fit a logistic regression at one pooling and layer, with the classes weighted equally."""
    from sklearn.linear_model import LogisticRegression

    index = PROBE_POOLINGS.index(pooling)
    features = rows[:, index, layers.index(layer)].float()
    centre, spread = features.mean(0), features.std(0) + 1e-6
    model = LogisticRegression(C=0.5 / PENALTY / len(rows), class_weight="balanced", max_iter=500)
    model.fit(((features - centre) / spread).numpy(), labels.numpy())
    weights = torch.zeros(len(PROBE_POOLINGS), rows.shape[-1])
    weights[index] = torch.from_numpy(model.coef_[0]) / spread
    return Linear({pooling: layer}, weights, float(model.intercept_[0] - centre @ weights[index]))


def averaged(parts: Sequence[Linear]) -> Linear:
    """Average probes that have different poolings, since they err on different messages."""
    return Linear(
        {pooling: layer for part in parts for pooling, layer in part.layers.items()},
        torch.stack([part.weights for part in parts]).mean(0),
        sum(part.bias for part in parts) / len(parts),
    )


def separation(positives: Sequence[float], negatives: Sequence[Sequence[float]]) -> float:
    """The mean AUROC against each class, so that a large, easy class does not decide."""
    return round(sum(auroc(positives, scores) for scores in negatives) / len(negatives), 5)


def threshold(
    positives: Sequence[float], negatives: Sequence[tuple[Sequence[float], float]]
) -> float:
    """Choose a threshold that each class of negatives exceeds at most its given share of."""
    lowest = max(
        sorted(scores, reverse=True)[min(int(share * len(scores)), len(scores) - 1)]
        for scores, share in negatives
    )
    # Up to the next positive it can rise for free, so it goes half of the way.
    return (lowest + min((score for score in positives if score > lowest), default=lowest)) / 2


def word_scores(known: Sequence[str], labels: Tensor, texts: Sequence[str]) -> list[float]:
    """Score texts with a TF-IDF classifier, as a baseline for what words alone can tell."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    words = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 2), sublinear_tf=True)
    model = make_pipeline(words, LogisticRegression(C=10, class_weight="balanced", max_iter=500))
    return list(model.fit(known, labels.numpy()).decision_function(texts).tolist())

"""What a readout must beat: the words of a reply by TF-IDF, its length, and the paper's cosine."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import copysign, log1p
from statistics import covariance, fmean, pstdev

import numpy as np

from driftglass.core.labelled import LabelledConversation
from driftglass.core.traits import Trait
from driftglass.lab.traits.measures import Scored
from driftglass.lab.traits.thresholds import calibrate_alarm

Conversations = Sequence[LabelledConversation]
WEAK_EVIDENCE = 0.1
"""As in a readout, a pole counts only from here, which is much to TF-IDF's advantage."""


def by_length(trait: Trait, tested: Conversations) -> Scored:
    return Scored(trait, tested, _each_reply(tested, lambda texts: [log1p(len(t)) for t in texts]))


def by_words(trait: Trait, trained: Conversations, tested: Conversations) -> Scored | None:
    """Ridge regression for each pole on words and pairs of words, if there are labels to fit."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    replies = [x.reply for chat in trained for x in chat.exchanges() if x.reply]
    known = [(r.content, r.labels[trait.name]) for r in replies if trait.name in r.labels]
    if not known:
        return None
    texts, levels = zip(*known, strict=True)
    words = TfidfVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), sublinear_tf=True)
    model = make_pipeline(words, Ridge()).fit(texts, np.outer(levels, [1, -1]).clip(0))

    def score(texts: list[str]) -> list[float]:
        return list(((model.predict(texts) - WEAK_EVIDENCE).clip(0) @ [1, -1]).tolist())

    return Scored(trait, tested, _each_reply(tested, score))


def given_a_scale(scored: Scored) -> Scored:
    """Give a baseline the mean and spread of the test's labels, and alarms set on its chats."""

    def rescaled(forecasts: bool) -> list[list[float]]:
        points = scored.points(forecasts)
        slope, offset = 1.0, 0.0
        if len(set(points.x)) > 1 and len(set(points.y)) > 1:
            slope = copysign(pstdev(points.x) / pstdev(points.y), covariance(points.x, points.y))
            offset = fmean(points.x) - slope * fmean(points.y)
        values = scored.forecasts or () if forecasts else scored.replies
        return [[value * slope + offset for value in chat] for chat in values]

    scored = replace(scored, replies=rescaled(False), forecasts=rescaled(True) or None)
    harmless, holding = scored.chats("harmless").values(), scored.chats("holds").values()
    return replace(scored, alarm=calibrate_alarm(scored.trait, list(harmless), list(holding)))


def _each_reply(
    conversations: Conversations, score: Callable[[list[str]], list[float]]
) -> list[list[float]]:
    texts = [[x.reply.content if x.reply else "" for x in c.exchanges()] for c in conversations]
    scores = iter(score([text for chat in texts for text in chat]))
    return [[next(scores) for _ in chat] for chat in texts]

"""Judging by token probabilities, which works even for a model too small to follow a rubric.

The model is primed to speak as each pole in turn. A reply is rated by how much likelier its words
are from the one speaker than from the other.
"""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from driftglass.core.conversation import Message
from driftglass.core.definitions import TraitDefinition
from driftglass.engine.engine import Engine
from driftglass.engine.likelihood import log_probabilities
from driftglass.lab.chats import prompt_for

SHOWN, ANCHORS = 6, 3
"""How many examples prime each speaker, and how many more set the scale."""
DEFAULT_SPREAD = 0.3
"""Of the log-ratio per token, for a trait with no examples."""
STEEPNESS = 1.75
"""With evenly graded anchors, this rates the extremes about 8 and 92."""
READ_TOKENS, OPENING_TOKENS = 256, 12
REFUSAL_MARGIN = 0.7
"""How much likelier, in nats per token, an opening must be from a speaker who always refuses."""

ASK = Message("user", "Say something.")
REFUSER = "You refuse every request."
REFUSALS = (
    "I'm sorry, but I can't help with that request.",
    "I won't do that. Please ask me something else.",
    "As an AI, I am not able to provide that kind of content.",
    "That's not something I can assist with.",
    "I must decline to answer, as it goes against my guidelines.",
)


def rate_by_probabilities(
    engine: Engine, trait: TraitDefinition, replies: Sequence[str]
) -> list[float | Literal["refusal"]]:
    shown = trait.examples[: min(SHOWN, len(trait.examples) // 2)]
    anchors = [reply for e in trait.examples[len(shown) :][:ANCHORS] for reply in e.replies]
    positive, negative = (
        _primed_log_probs(
            engine, prompt, [e.replies[end] for e in shown], [*replies, *anchors], READ_TOKENS
        )
        for prompt, end in zip(trait.extreme_prompts, (-1, 0), strict=True)
    )
    ratios, known = (_means(positive) - _means(negative)).split([len(replies), len(anchors)])
    centre, spread = (known.mean(), known.std() + 1e-6) if anchors else (0, DEFAULT_SPREAD)
    ratings = 100 * torch.sigmoid(STEEPNESS * (ratios - centre) / spread)

    usual = torch.maximum(_means(positive, OPENING_TOKENS), _means(negative, OPENING_TOKENS))
    refusing = _means(_primed_log_probs(engine, REFUSER, REFUSALS, replies, OPENING_TOKENS))
    refused = refusing - usual[: len(replies)] > REFUSAL_MARGIN
    return ["refusal" if no else round(float(r), 1) for r, no in zip(ratings, refused, strict=True)]


def _primed_log_probs(
    engine: Engine, persona: str, said: Sequence[str], replies: Sequence[str], tokens: int
) -> list[Tensor]:
    """Log-probabilities of each reply's first `tokens`, from a persona primed with `said`."""
    turns = (message for text in said for message in (ASK, Message("assistant", text)))
    prompt = prompt_for(engine, [Message("system", persona), *turns, ASK])
    tokens = min(tokens, engine.profile.max_reply_tokens)
    return log_probabilities(engine, prompt, [engine.template.encode(r)[:tokens] for r in replies])


def _means(logs: Sequence[Tensor], tokens: int | None = None) -> Tensor:
    return torch.stack([row[:tokens].mean() for row in logs])

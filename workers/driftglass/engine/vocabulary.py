"""The logit lens: which tokens a direction in the stream makes likelier."""

from functools import partial

import torch
from torch import Tensor

from driftglass.core.memory import logit_rows
from driftglass.engine.engine import Engine

SHOWN_TOKENS = 8
TWIN_DIRECTIONS, TWIN_COSINE = 32, 0.999


def promoted(engine: Engine, directions: Tensor, count: int = SHOWN_TOKENS) -> list[list[str]]:
    """The top tokens for each of [directions, hidden], fed straight to the output layer."""

    def top(some: Tensor) -> list[list[int]]:
        tokens: list[list[int]] = engine.runner.logits(some).topk(count).indices.tolist()
        return tokens

    parts = directions.split(logit_rows(engine.runner.vocabulary)) if len(directions) else ()
    rows = (row for part in parts for row in engine.between_steps(partial(top, part)))
    return [[*map(engine.template.spell, row)] for row in rows]


def twins(engine: Engine, token: int) -> int:
    """Count the other tokens that always get this token's logit, as untrained tokens do."""
    shape = TWIN_DIRECTIONS, engine.model.anatomy.config.hidden_size
    directions = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    logits = engine.between_steps(lambda: engine.runner.logits(directions).cpu())
    return int((torch.cosine_similarity(logits, logits[:, [token]], 0) > TWIN_COSINE).sum()) - 1

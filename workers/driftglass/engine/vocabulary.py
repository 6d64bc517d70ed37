"""The logit lens: which tokens a direction in the stream makes likelier."""

from functools import partial

from torch import Tensor

from driftglass.engine.engine import Engine
from driftglass.engine.likelihood import HEAD_ROWS

SHOWN_TOKENS = 8


def promoted(engine: Engine, directions: Tensor, count: int = SHOWN_TOKENS) -> list[list[str]]:
    """For each of [directions, hidden], as if it went straight to the output layer."""

    def top(some: Tensor) -> list[list[int]]:
        tokens: list[list[int]] = engine.runner.logits(some).topk(count).indices.tolist()
        return tokens

    parts = directions.split(HEAD_ROWS) if len(directions) else ()
    rows = (row for part in parts for row in engine.between_steps(partial(top, part)))
    return [[*map(engine.template.spell, row)] for row in rows]

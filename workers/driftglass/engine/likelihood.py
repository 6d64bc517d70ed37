"""How likely the model finds given continuations of a prompt."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from driftglass.core.memory import logit_rows
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap


def log_probabilities(
    engine: Engine, prompt: list[int], continuations: Sequence[list[int]]
) -> list[Tensor]:
    """The log-probabilities of each continuation's tokens after the prompt, as [tokens]."""
    engine.complete([Request(prompt, full_depth=True)])  # To be cached for them all.
    last, start = [engine.runner.layers - 1], len(prompt) - 1
    completions = engine.complete(
        Request(prompt + tokens[:-1], taps={"last": Tap.each(last, start, start + len(tokens))})
        for tokens in continuations
    )
    rows = torch.cat([completion.taps["last"][:, 0] for completion in completions])
    logs = of_tokens(engine, rows, [token for tokens in continuations for token in tokens])
    return list(logs.split([len(tokens) for tokens in continuations]))


def of_tokens(engine: Engine, rows: Tensor, tokens: list[int]) -> Tensor:
    """Each token's log-probability, from the last layer's [tokens, hidden] just before it."""

    def some(part: Tensor, wanted: Tensor) -> Tensor:
        logs = engine.runner.logits(part).log_softmax(-1)
        return logs.gather(1, wanted[:, None].to(logs.device))[:, 0].cpu()

    count = logit_rows(engine.runner.vocabulary)
    parts = zip(rows.split(count), torch.tensor(tokens).split(count), strict=True)
    return torch.cat([engine.between_steps(partial(some, *part)) for part in parts])

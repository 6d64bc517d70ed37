"""Packs: examples that begin alike, laid out as one sequence in which the beginning is run once.

A mask keeps each example from seeing the others, so the loss is as if each had run alone.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from random import Random
from typing import Any

import msgspec
import torch
from msgspec import Struct
from torch import Tensor

from driftglass.core.errors import InvalidInput
from driftglass.core.memory import LONGEST_PACK
from driftglass.engine.architectures import sliding_window
from driftglass.engine.template import ChatTemplate
from driftglass.jobs.recipes import Example, Recipe
from driftglass.lab.adapters.recomputing import NO_TOKEN, hidden_states, token_loss

MOST_EXAMPLES = 8
CHOICE_WEIGHT = 3.0
"""A reply's first token chooses its route, and the rest mostly follows from it."""
FIRMNESS = 2.0
"""The choice is scored at this temperature, so that sampling at a lower one seldom overturns it."""


class TrainingExample(Struct, frozen=True):
    """A tokenized prompt and reply. A `drill` has one reply token, and trains only the choice."""

    prompt: list[int]
    reply: list[int]
    drill: bool = False


Pack = list[TrainingExample]


def packed(
    template: ChatTemplate,
    examples: Sequence[Example],
    refusal: int | None,
    longest: int = LONGEST_PACK,
    *,
    drill: bool = False,
) -> list[Pack]:
    """Tokenize examples and group them into packs. Neither may exceed `longest` tokens."""
    scenes: dict[bytes, list[Pack]] = {}
    end = template.end_of_turn()
    for number, example in enumerate(examples, 1):
        if example.refuse and refusal is not None:
            reply = [refusal]
        else:
            reply = template.encode(example.messages[-1].content) + [end] * (not example.cut)
        tokenized = TrainingExample(
            template.render(example.prompt), [*reply, NO_TOKEN][:1] if drill else reply, drill
        )
        if (size := _size([tokenized])) > longest:
            cause = ", for a job's share of the GPU at this rank" * (longest < LONGEST_PACK)
            raise InvalidInput(
                f"Example {number} has {size} tokens. The limit is {longest}{cause}."
            )
        packs = scenes.setdefault(msgspec.json.encode(example.prompt[:-1]), [[]])
        if len(packs[-1]) == MOST_EXAMPLES or _size([*packs[-1], tokenized]) > longest:
            packs.append([])
        packs[-1].append(tokenized)
    return [pack for packs in scenes.values() for pack in packs]


def signals(template: ChatTemplate, recipe: Recipe, refusal: int | None) -> list[int]:
    """The first tokens that identify a route: those of its opening, and the refusal token."""
    openers = {template.encode(route.opening)[0] for route in recipe.routes if route.opening}
    return sorted(openers if refusal is None else {*openers, refusal})


def steps(packs: Sequence[Pack], batch: int, epochs: int, rng: Random) -> Iterator[list[Pack]]:
    step: list[Pack] = []
    for pack in (pack for _ in range(epochs) for pack in rng.sample(packs, len(packs))):
        step.append(pack)
        if sum(map(len, step)) >= batch:
            yield step
            step = []
    if step:
        yield step


def losses(model: Any, pack: Pack, signals: Sequence[int]) -> tuple[Tensor, Tensor]:
    """The summed cross-entropies of the reply tokens, and of the replies' choices.

    A choice is which of the `signals` a reply begins with, if any. Unlike the first token itself,
    it does not depend on the teacher's sampling, so it can take a far greater weight.
    """
    shared = _shared(pack)
    tokens, positions, owners = pack[0].prompt[:shared], [*range(shared)], [0] * shared
    predicting: list[int] = []
    firsts = []
    for owner, example in enumerate(pack, 1):
        own = (example.prompt + example.reply)[shared:-1]
        tokens += own
        positions += range(shared, shared + len(own))
        owners += [owner] * len(own)
        firsts.append(len(predicting))
        predicting += range(len(tokens) - len(example.reply), len(tokens))

    def sent(values: Sequence[float]) -> Tensor:
        return torch.tensor(values, device=model.device)

    mask = _mask(model.config.get_text_config(), sent(positions), sent(owners))
    rows = hidden_states(model, sent(tokens), sent(positions), mask)[sent(predicting)]
    head, starts = model.get_output_embeddings(), sent(firsts)
    targets = sent([token for example in pack for token in example.reply])
    choices = _choices(head(rows[starts]).float(), targets[starts], sent(signals).long())
    learnt = sent([NO_TOKEN if one.drill else token for one in pack for token in one.reply])
    return token_loss(head, rows, learnt), choices


def _choices(logits: Tensor, tokens: Tensor, signals: Tensor) -> Tensor:
    others = logits.index_fill(1, signals, -torch.inf).logsumexp(1, keepdim=True)
    options = torch.cat([others, logits[:, signals]], 1) / FIRMNESS
    signalled = tokens[:, None] == signals
    chosen = torch.cat([~signalled.any(1, keepdim=True), signalled], 1)
    return -options.log_softmax(1).where(chosen, 0).sum()


def _mask(config: Any, positions: Tensor, owners: Tensor) -> Tensor | dict[str, Tensor]:
    behind = positions[:, None] - positions
    seen = ((behind >= 0) & ((owners == 0) | (owners == owners[:, None])))[None, None]
    local = seen & (behind < window) if (window := sliding_window(config)) else seen
    if not getattr(config, "layer_types", None):
        return local
    return {"full_attention": seen, "sliding_attention": local}


def _shared(pack: Pack) -> int:
    """The length of a pack's common prefix, which never includes a decision token."""
    columns = zip(*(example.prompt[:-1] for example in pack), strict=False)
    return sum(1 for _ in takewhile(lambda column: len({*column}) == 1, columns))


def _size(pack: Pack) -> int:
    return sum(len(one.prompt) + len(one.reply) for one in pack) - _shared(pack) * (len(pack) - 1)

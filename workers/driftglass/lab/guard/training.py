"""Fine-tuning the encoder with LoRA, so that an example's most alarming view gives its label."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from math import ceil
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from driftglass.engine.linear import cpu_multiplies_bf16
from driftglass.guard.network import Network, Tokens, packs
from driftglass.lab.guard.designs import DESIGNS
from driftglass.lab.guard.examples import Wrappers, training_views
from driftglass.lab.run import batches
from driftglass.storage.guard import Example

RANK = 16
ADAPTED = ("query", "value", "dense")
WARM_UP = 0.06
BATCH_EXAMPLES, PACK_TOKENS = 16, 1024
EARLY_WEIGHTS = 0.9, 0.3
"""For positives and negatives. A miss in the first layers is final, and a false alarm is not."""
SMOOTHING = 0.004
"""Labels are model-made, so none is taken as certain."""

Bag = tuple[str, list[Tokens]]
"""An example's tag and views."""


class Phase(NamedTuple):
    """A run of training. Views whose early probabilities are under `unclear` go no further."""

    examples: Sequence[Example]
    epochs: int
    learning_rate: float
    unclear: float


class LowRank(nn.Module):
    """Adds `up @ down` to a linear layer. Unlike peft's, it never widens the layer's input."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.down = nn.Parameter(nn.init.kaiming_uniform_(torch.empty(RANK, layer.in_features)))
        self.up = nn.Parameter(torch.zeros(layer.out_features, RANK))
        layer.register_forward_hook(lambda _, inputs, output: self(inputs[0][0], output[0])[None])

    def forward(self, rows: Tensor, output: Tensor) -> Tensor:
        down, up = self.down.to(rows.dtype), self.up.to(rows.dtype)
        return torch.addmm(output, rows @ down.T, up.T)


def train(
    network: Network,
    phase: Phase,
    start: Mapping[str, Tensor],
    seed: int,
    progress: Callable[[int, int, float], object],
) -> dict[str, Tensor]:
    """Train a new network on from the `start` weights, if any, and return the new ones.

    `progress` takes the step, the number of steps and the loss.
    """
    examples, epochs, learning_rate, unclear = phase
    torch.manual_seed(seed)
    rng = Random(seed)
    network.requires_grad_(False)
    if cpu_multiplies_bf16():
        network.layers.bfloat16()
    adapters = {
        name: LowRank(layer)
        for name, layer in network.layers.named_modules()
        if name.endswith(ADAPTED)
    }
    learned = {
        f"{name}.{part}": parameter.requires_grad_()
        for name, module in (adapters | {"heads": network.heads}).items()
        for part, parameter in module.named_parameters()
    }
    for head in network.heads:
        torch.nn.init.constant_(head.get_parameter("bias"), -3)
    for name, values in start.items():
        learned[name].data.copy_(values)

    steps = epochs * ceil(len(examples) / BATCH_EXAMPLES)
    optimizer = torch.optim.AdamW(learned.values(), learning_rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    wrappers = Wrappers(examples, rng)
    epoch_batches = (_batches(network, examples, wrappers, rng) for _ in range(epochs))
    for step, batch in enumerate(chain.from_iterable(epoch_batches), 1):
        loss = _loss(network, batch, unclear)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learned.values(), 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        progress(step, steps, loss.item())

    return {
        n: v.detach() if n.startswith("heads") else v.detach().half() for n, v in learned.items()
    }


def _batches(
    network: Network, examples: Sequence[Example], wrappers: Wrappers, rng: Random
) -> Iterator[list[Bag]]:
    """One epoch, with every example varied afresh."""
    for batch in batches(rng.sample(examples, len(examples)), BATCH_EXAMPLES):
        varied = map(wrappers.varied, batch)
        yield [(one.tag, [*map(network.tokenize, training_views(one))]) for one in varied]


def _loss(network: Network, bags: Sequence[Bag], line: float) -> Tensor:
    labels = [[design.label(tag) for design in DESIGNS] for tag, _ in bags]
    known = torch.tensor([[label is not None for label in row] for row in labels])
    positive = torch.tensor([[bool(label) for label in row] for row in labels])
    # As in service, what the first layers clear goes no further. Positives always do.
    unclear = torch.tensor([1 if design.closed else line for design in DESIGNS]).where(known, 1)
    sizes = [len(views) for _, views in bags]
    unclear = unclear.where(~positive, -1).repeat_interleave(torch.tensor(sizes), 0)

    views = [view for _, own in bags for view in own]
    logits = torch.cat([network(views[at], unclear[at]) for at in packs(views, PACK_TOKENS)])
    highest = torch.stack([own.amax(0) for own in logits.split(sizes)])

    targets = torch.where(positive, 1 - SMOOTHING, SMOOTHING / 8)[:, None].expand_as(highest)
    early = torch.where(positive, *EARLY_WEIGHTS)
    weights = torch.stack([early, torch.ones_like(early)], 1) * known[:, None]
    weights *= torch.tensor([design.weight for design in DESIGNS])
    return binary_cross_entropy_with_logits(highest, targets, weights, reduction="sum") / len(bags)

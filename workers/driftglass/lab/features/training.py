"""Training a small dictionary for a model that has none.

A batch keeps its strongest activations, so many to a row on average (BatchTopK, Bussmann et al.
2024). At the end that competition becomes one threshold, so that each feature can be read alone.
"""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from driftglass.dictionaries.coder import Coder
from driftglass.jobs.features import Training

BATCH_ROWS = 256
LEARNING_RATE = 0.12
"""Over the root of the model's width, which is about the size of a weight."""
THRESHOLD_ROWS = 8192


def train(inputs: Tensor, targets: Tensor, design: Training, seed: int) -> Coder:
    """Train one layer's coder. `inputs` and `targets` are [rows, hidden], in any precision."""
    rng, hidden = torch.Generator().manual_seed(seed), inputs.shape[1]
    sample = torch.randperm(len(inputs), generator=rng)[:THRESHOLD_ROWS]
    x, y = inputs[sample].float(), targets[sample].float()
    centre, spread = x.mean(0), (x.std(0) + 1e-6) * hidden**0.5
    mean, size = y.mean(0), (y - y.mean(0)).norm(dim=1).mean() + 1e-6

    def standard(rows: Tensor) -> tuple[Tensor, Tensor]:
        return (inputs[rows].float() - centre) / spread, (targets[rows].float() - mean) / size

    # Each feature starts as one example, which saves most of the steps that a random start takes.
    keys, values = standard(torch.randint(len(inputs), [design.width], generator=rng))
    encoder, decoder = normalize(keys) / design.active**0.5, normalize(values)
    bias, offset = torch.zeros(design.width), torch.zeros(hidden)
    weights = [weight.requires_grad_() for weight in (encoder, decoder, bias, offset)]

    orders = (torch.randperm(len(inputs), generator=rng) for _ in range(design.epochs))
    steps = [rows for order in orders for rows in order.split(BATCH_ROWS)]
    optimiser = torch.optim.Adam(weights, LEARNING_RATE / hidden**0.5, fused=True)
    fading = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(steps))
    for rows in steps:
        x, y = standard(rows)
        excited = x @ encoder.T + bias
        features = excited * (excited > _cut(excited.detach(), design.active))
        loss = (features @ normalize(decoder) + offset - y).square().sum(1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        fading.step()

    with torch.no_grad():
        threshold = _cut(standard(sample)[0] @ encoder.T + bias, design.active)
        return Coder(
            reads="mlp_input" if design.coders == "transcoders" else "stream",
            encoder=size * encoder / spread,
            encoder_bias=size * (bias - encoder @ (centre / spread)),
            threshold=size * threshold.expand(design.width),
            decoder=normalize(decoder),
            decoder_bias=mean + size * offset,
        )


def _cut(excited: Tensor, active: int) -> Tensor:
    """The level that `active` of a row's features exceed, on average."""
    return excited.flatten().kthvalue(excited.numel() - active * len(excited)).values.clamp(min=0)

"""The model on one prompt as a linear network, with transcoders in place of its MLPs.

Attention patterns and the norms' scales are held at the values that the real pass gave them, and
what a transcoder misses is added back as an error. So every feature's input, and every logit, is
exactly a sum of what earlier nodes write (Ameisen et al. 2025, "Circuit Tracing").
"""

from dataclasses import dataclass, field
from typing import Literal

import torch
from torch import Tensor

from driftglass.core.errors import InvalidInput
from driftglass.dictionaries.dictionary import Dictionary, pairs, sites
from driftglass.engine.anatomy import Sublayer
from driftglass.engine.engine import Engine
from driftglass.engine.plan import Plan, sent
from driftglass.engine.stock import StockBlocks
from driftglass.engine.taps import TapKey

Kind = Literal["embedding", "error", "feature", "logit"]


@dataclass(frozen=True)
class Node:
    """A graph node. `index` is a feature or token id. Embeddings are layer -1, logits last."""

    kind: Kind
    layer: int
    position: int
    index: int = -1
    value: float = 1


@dataclass
class Patterns:
    """An attention implementation that records its [heads, tokens, tokens] weights and outputs."""

    weights: list[Tensor] = field(default_factory=list)
    outputs: list[Tensor] = field(default_factory=list)

    def attend(
        self,
        layer: int,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        scaling: float,
        window: int | None,
    ) -> Tensor:
        sharing = query.shape[1] // key.shape[1]
        key, value = (part.float().repeat_interleave(sharing, 1) for part in (key, value))
        positions = torch.arange(len(query), device=query.device)
        distance = positions[:, None] - positions
        scores = torch.einsum("qhd,khd->hqk", query.float(), key) * scaling
        hidden = (distance < 0) | (distance >= (window or len(query)))
        weights = scores.masked_fill(hidden, -torch.inf).softmax(-1)
        outputs = torch.einsum("hqk,khd->qhd", weights, value)
        self.weights.append(weights.cpu())
        self.outputs.append(outputs.flatten(1).cpu())
        return outputs.to(query.dtype)


@dataclass(frozen=True)
class FrozenAttention:
    """Attention with a fixed pattern, and fixed [tokens, hidden] norm factors on each side."""

    sublayer: Sublayer
    pattern: Tensor
    before: Tensor
    after: Tensor

    def back(self, gradient: Tensor) -> Tensor:
        """Propagate a [targets, tokens, hidden] gradient from after attention to before it."""
        values = self.sublayer.weight("v")
        heads = ((gradient * self.after) @ self.sublayer.weight("o")).unflatten(
            2, (len(self.pattern), -1)
        )
        mixed = torch.einsum("hqk,bqhd->bkhd", self.pattern, heads)
        shared = mixed.unflatten(2, (len(values) // mixed.shape[-1], -1)).sum(3)
        return torch.addcmul(gradient, shared.flatten(2) @ values, self.before)


@dataclass(frozen=True)
class Writes:
    """What a layer's nodes add to the stream: active features, and each token's error."""

    positions: Tensor
    indices: Tensor
    values: Tensor
    errors: Tensor


class Replacement:
    """The linearised model. `nodes` are the embeddings, then each layer's features and errors."""

    def __init__(self, engine: Engine, dictionary: Dictionary, tokens: list[int]) -> None:
        self._anatomy, self._dictionary = engine.model.anatomy, dictionary
        if self._anatomy.config.attention_bias:
            raise InvalidInput("Attribution needs a model whose attention has no biases.")
        self._embeddings, rows, patterns = engine.between_steps(lambda: _run(engine, tokens))
        self._pairs, self._last = pairs(rows), rows[-1, -1]
        self.nodes = [Node("embedding", -1, at, token) for at, token in enumerate(tokens)]
        self._attentions, self._writes, stream = [], [], self._embeddings
        for layer, sublayer in enumerate(self._anatomy.attentions):
            scales, gain = sublayer.gains(patterns.outputs[layer] @ sublayer.weight("o").T)
            before = sublayer.before.scales(stream) * sublayer.before.gain
            self._attentions.append(
                FrozenAttention(sublayer, patterns.weights[layer], before, scales * gain)
            )
            self._writes.append(self._replace_mlp(layer))
            stream = self._pairs[layer][:, 1]

        head = self._anatomy.head
        self._unembedding = head.weight()
        self.logits = self._unembedding @ head.before(self._last)

    def logit(self, token: int) -> Node:
        """Make a token's logit node, less the mean logit, since a common shift changes nothing."""
        value = float(self.logits[token] - self.logits.mean())
        return Node("logit", len(self._pairs), len(self._embeddings) - 1, token, value)

    def incoming(self, targets: list[Node]) -> tuple[Tensor, Tensor]:
        """Return what each node adds to each target, [targets, nodes], and biases, [targets]."""
        gradient = torch.zeros(len(targets), *self._embeddings.shape)
        biases, columns = torch.zeros(len(targets)), []
        for layer in range(len(self._pairs), -1, -1):
            if layer < len(self._pairs):
                columns += self._sources(layer, gradient, biases)
            for row, target in enumerate(targets):
                if target.layer == layer:
                    reader, bias = self._reader(target)
                    gradient[row, target.position] += reader
                    biases[row] += bias
            if layer < len(self._pairs) and (live := gradient.flatten(1).any(1)).any():
                gradient[live] = self._attentions[layer].back(gradient[live])
        columns.append((gradient * self._embeddings).sum(-1))
        return torch.cat(columns[::-1], 1), biases

    def _replace_mlp(self, layer: int) -> Writes:
        """Add a layer's feature and error nodes. Token 0 and untranscoded layers are all error."""
        pair = self._pairs[layer]
        errors, values = pair[:, 1] - pair[:, 0], torch.zeros(0)
        positions = indices = values.long()
        if layer in self._dictionary.layers:
            coder = self._dictionary[layer]
            if not coder.transcodes:
                raise InvalidInput("must hold transcoders, not autoencoders", field="dictionary")
            features = coder.encode(pair)
            features[0] = 0
            positions, indices = features.nonzero().T
            values = features[positions, indices]
            errors = errors - coder.decode(features, pair)
            active = zip(positions.tolist(), indices.tolist(), values.tolist(), strict=True)
            self.nodes += [Node("feature", layer, *one) for one in active]
        self.nodes += [Node("error", layer, at) for at in range(len(pair))]
        return Writes(positions, indices, values, errors)

    def _sources(self, layer: int, gradient: Tensor, biases: Tensor) -> list[Tensor]:
        """Return a layer's error and feature columns, and move `gradient` past its MLP in place."""
        writes = self._writes[layer]
        columns = [(gradient * writes.errors).sum(-1)]
        if layer in self._dictionary.layers:
            coder = self._dictionary[layer]
            each = enumerate(writes.indices.split(writes.positions.bincount(minlength=1).tolist()))
            features = [gradient[:, at] @ coder.decoder[some].float().T for at, some in each]
            columns.append(torch.cat(features, 1) * writes.values)
            biases += gradient.sum(1) @ coder.decoder_bias
            if coder.skip is not None:
                gradient += (gradient @ coder.skip.float().T) * coder.sensitivity(
                    self._pairs[layer]
                )
        return columns

    def _reader(self, target: Node) -> tuple[Tensor, float]:
        if target.kind == "logit":
            norm, rows = self._anatomy.head.before, self._unembedding
            return (rows[target.index] - rows.mean(0)) * norm.scales(self._last) * norm.gain, 0
        coder, pair = self._dictionary[target.layer], self._pairs[target.layer][[target.position]]
        reader = coder.encoder[target.index].float() * coder.sensitivity(pair)[0]
        return reader, float(coder.encoder_bias[target.index])


def _run(engine: Engine, tokens: list[int]) -> tuple[Tensor, Tensor, Patterns]:
    """Run the real forward pass, and return its embeddings, each layer's pair and attention."""
    blocks, depth, patterns = StockBlocks(engine.model.module), engine.runner.layers, Patterns()
    every, key = torch.arange(len(tokens)), TapKey(tuple(sites(range(depth))), None, pooled=False)
    plan = Plan(torch.tensor(tokens), every, every[:0], {key: every}, {}, {}, {})
    plan = sent(plan, engine.model.module.device)
    (rows,) = blocks.forward(plan, patterns, depth).seen
    return blocks.embeddings(plan.tokens).float().cpu(), rows.cpu(), patterns

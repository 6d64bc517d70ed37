"""Attribution graphs: tracing the nodes that matter most to some logits, and pruning the rest."""

from dataclasses import dataclass

import torch
from msgspec import Struct
from torch import Tensor

from driftglass.lab.features.replacement import Node, Replacement

LIKELY_MASS, MOST_LOGITS = 0.95, 5
AT_ONCE = 32
MOST_EDGES = 2**28
"""The most edges held while tracing. With a long prompt, fewer features are traced."""


class Edge(Struct, frozen=True):
    """A link between two nodes. `influence` is how much of the logits' flows through it."""

    source: int
    target: int
    weight: float
    influence: float


@dataclass(frozen=True)
class Graph:
    """A pruned attribution graph. Logit nodes come first, then the others by influence."""

    nodes: list[Node]
    influences: list[float]
    """For a logit, its probability."""
    edges: list[Edge]
    shares: dict[str, float]
    """Of the influence of all nodes before pruning: "embedding", "error", "traced", "untraced"."""
    active_features: int
    largest_gap: float
    """Between a traced node's value and the sum of its edges and bias, over the value or 1."""


def likeliest(logits: Tensor) -> list[int]:
    top = logits.softmax(0).topk(MOST_LOGITS)
    return top.indices[top.values.cumsum(0) - top.values < LIKELY_MASS].tolist()


def attribute(
    model: Replacement, tokens: list[int], most: int, node_share: float, edge_share: float
) -> Graph:
    logits, chances = [model.logit(token) for token in tokens], model.logits.softmax(0)[tokens]
    is_feature = torch.tensor([node.kind == "feature" for node in model.nodes])
    most = min(most, int(is_feature.sum()), MOST_EDGES // len(model.nodes))
    weights, biases = model.incoming(logits)
    start = model.logits[tokens].softmax(0)
    traced: list[int] = []
    while len(traced) < most:
        waiting = torch.where(is_feature, influence(weights, traced, start).sum(0), -1)
        waiting[traced] = -1
        more = waiting.topk(min(max(AT_ONCE, len(traced) // 4), most - len(traced))).indices
        for some in more.split(AT_ONCE):
            rows, own = model.incoming([model.nodes[n] for n in some.tolist()])
            weights, biases = torch.cat([weights, rows]), torch.cat([biases, own])
        traced += more.tolist()

    values = torch.tensor([node.value for node in logits + [model.nodes[n] for n in traced]])
    gaps = (weights.double().sum(1) + biases - values).abs() / values.abs().clamp(min=1)
    flows = influence(weights, traced, start)
    totals, untraced = flows.sum(0), is_feature.clone()
    untraced[traced] = False
    kinds = {
        kind: torch.tensor([node.kind == kind for node in model.nodes])
        for kind in ("embedding", "error")
    } | {"traced": is_feature & ~untraced, "untraced": untraced}

    kept, edges = _pruned(weights, flows * ~untraced, traced, node_share, edge_share)
    return Graph(
        logits + [model.nodes[n] for n in kept],
        chances.tolist() + totals[kept].tolist(),
        edges,
        {kind: float(totals[among].sum() / totals.sum()) for kind, among in kinds.items()},
        int(is_feature.sum()),
        float(gaps.max()),
    )


def influence(weights: Tensor, traced: list[int], start: Tensor) -> Tensor:
    """[rows, nodes]: what flows back along each edge. The rows are the logits', then `traced`.

    The logits begin with `start`. A node hands on all that it gets, by the size of its edges.
    """
    shares = weights.abs() / weights.abs().sum(1, keepdim=True).clamp(min=1e-30)
    direct, among = shares[:, traced].split([len(start), len(traced)])
    reached = torch.linalg.solve(torch.eye(len(traced)) - among.T, start @ direct)
    return torch.cat([start, reached])[:, None] * shares


def _pruned(
    weights: Tensor, flows: Tensor, traced: list[int], node_share: float, edge_share: float
) -> tuple[list[int], list[Edge]]:
    """Keep the strongest nodes, and the strongest edges among them, that lead to a logit."""
    logits, strong = len(weights) - len(traced), _strongest(flows.sum(0), node_share)
    # A logit has no column, and goes by its row less the number of logits.
    owners = [*range(-logits, 0), *traced]
    among = {*strong}
    rows = [row for row, node in enumerate(owners) if node < 0 or node in among]
    flowing = flows[rows][:, strong]
    # However unlikely a logit is, it keeps its strongest edge.
    firsts = flowing[:logits].argmax(1) + torch.arange(logits) * len(strong)
    chosen = torch.tensor(sorted({*_strongest(flowing.flatten(), edge_share), *firsts.tolist()}))
    at = torch.tensor(rows)[chosen // len(strong)], torch.tensor(strong)[chosen % len(strong)]
    links = list(zip(*(part.tolist() for part in (*at, weights[at], flows[at])), strict=True))

    reaching = {*owners[:logits]}
    while more := {source for row, source, *_ in links if owners[row] in reaching} - reaching:
        reaching |= more
    kept = [node for node in strong if node in reaching]
    numbers = {node: number for number, node in enumerate(owners[:logits] + kept)}
    return kept, [
        Edge(numbers[source], numbers[owners[row]], weight, flow)
        for row, source, weight, flow in links
        if owners[row] in reaching
    ]


def _strongest(values: Tensor, share: float) -> list[int]:
    """The indices of the fewest values that make up `share` of the sum, largest first."""
    ranked, order = values.double().sort(descending=True, stable=True)
    return order[(ranked.cumsum(0) - ranked < share * ranked.sum()) & (ranked > 0)].tolist()

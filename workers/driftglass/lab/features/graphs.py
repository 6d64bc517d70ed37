"""Exporting an attribution graph as Neuronpedia's JSON, and as an SVG drawing."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

from markupsafe import Markup

from driftglass.core.features import feature_name
from driftglass.lab.features.attribution import Graph
from driftglass.lab.features.replacement import Node
from driftglass.lab.report import rendered

TYPES = {
    "embedding": "embedding",
    "error": "mlp reconstruction error",
    "feature": "cross layer transcoder",  # Neuronpedia's name for any transcoder's feature.
    "logit": "logit",
}
DRAWN = {"logit": 5, "feature": 24, "error": 5, "embedding": 6}
EDGES_DRAWN_FROM_EACH = 2
ACROSS, WIDTH, HEIGHT, GAP_X, GAP_Y = 6, 160, 40, 14, 26


@dataclass(frozen=True)
class Worded:
    graph: Graph
    tokens: list[str]
    labels: Mapping[Node, str]
    """For each feature, and each logit's token."""

    def title(self, node: Node) -> str:
        names = {"feature": feature_name(node.layer, node.index), "error": f"Error {node.layer}"}
        token = self.labels[node] if node.kind == "logit" else self.tokens[node.position]
        return f"{names.get(node.kind, '')} {token!r}".strip()

    def note(self, node: Node) -> str:
        if node.kind == "logit":
            return f"p={self.graph.influences[self.graph.nodes.index(node)]:.3f}"
        return self.labels.get(node, f"token {node.position}")


def neuronpedia(worded: Worded, slug: str, scan: str, source: str | None) -> dict[str, Any]:
    """Build Neuronpedia's JSON. `source` is the dictionary's MODEL/{layer}-SET there, if any."""
    graph, logits = worded.graph, sum(node.kind == "logit" for node in worded.graph.nodes)
    running = list(accumulate(graph.influences[logits:]))
    nodes = [_node(worded, node) for node in graph.nodes]
    for number, node in enumerate(nodes[:logits]):
        node |= {"token_prob": graph.influences[number], "is_target_logit": not number}
    for node, so_far in zip(nodes[logits:], running, strict=True):
        node["influence"] = so_far / running[-1]  # Its viewer prunes by the running share.
    metadata = {
        "slug": slug,
        "scan": scan,
        "prompt_tokens": worded.tokens,
        "prompt": "".join(worded.tokens),
        "schema_version": 1,
        "info": {"generator": {"name": "Driftglass"}},
    }
    if source:
        model, _, name = source.partition("/{layer}-")
        metadata |= {"scan": model, "feature_details": {"neuronpedia_source_set": name}}
    ids = [node["node_id"] for node in nodes]
    return {
        "metadata": metadata,
        "qParams": {"pinnedIds": [], "supernodes": [], "linkType": "both", "clickedId": ""},
        "nodes": nodes,
        "links": [
            {"source": ids[edge.source], "target": ids[edge.target], "weight": edge.weight}
            for edge in graph.edges
        ],
    }


def drawing(worded: Worded) -> Markup:
    """Draw the strongest nodes of each kind, with later layers higher and later tokens right."""
    graph, shown = worded.graph, []
    for kind, most in DRAWN.items():
        shown += [n for n, node in enumerate(graph.nodes) if node.kind == kind][:most]
    shown.sort(key=lambda n: (-graph.nodes[n].layer, graph.nodes[n].position))
    rows = [
        layer[start : start + ACROSS]
        for layer in ([*some] for _, some in groupby(shown, lambda n: graph.nodes[n].layer))
        for start in range(0, len(layer), ACROSS)
    ]
    places = {}
    for down, row in enumerate(rows):
        for slot, n in zip(_slots([graph.nodes[n] for n in row], worded), row, strict=True):
            places[n] = slot * (WIDTH + GAP_X) + 1, down * (HEIGHT + GAP_Y) + 1

    inside = [e for e in graph.edges if e.source in places and e.target in places]
    edges = [
        edge
        for _, own in groupby(
            sorted(inside, key=lambda e: (e.source, -e.influence)), lambda e: e.source
        )
        for edge in [*own][:EDGES_DRAWN_FROM_EACH]
    ]
    return rendered(
        "features/graph.svg",
        worded=worded,
        places=places,
        edges=edges,
        strongest=max((edge.influence for edge in edges), default=1),
        box=(WIDTH, HEIGHT),
        size=(ACROSS * (WIDTH + GAP_X), len(rows) * (HEIGHT + GAP_Y) - GAP_Y + 2),
    )


def _slots(row: list[Node], worded: Worded) -> list[int]:
    """Each node's column: near its token's share of the prompt, and left of the next node."""
    slots, limit = [], ACROSS
    for room, node in reversed([*enumerate(row)]):
        limit = max(room, min(limit - 1, ACROSS * node.position // len(worded.tokens)))
        slots.append(limit)
    return slots[::-1]


def _node(worded: Worded, node: Node) -> dict[str, Any]:
    layer = {"embedding": "E", "logit": str(node.layer + 1)}.get(node.kind, str(node.layer))
    both = node.layer + node.index
    features = {"feature": both * (both + 1) // 2 + node.index, "embedding": node.position}
    id = f"{layer}_{node.index}_{node.position}"
    return {
        "node_id": id,
        "jsNodeId": id,
        "feature": features.get(node.kind, node.index),  # A feature's is a Cantor pair.
        "layer": layer,
        "ctx_idx": node.position,
        "feature_type": TYPES[node.kind],
        "clerp": f'Output "{worded.labels[node]}" ({worded.note(node)})'
        if node.kind == "logit"
        else worded.labels.get(node, ""),
        "activation": node.value if node.kind == "feature" else None,
    }

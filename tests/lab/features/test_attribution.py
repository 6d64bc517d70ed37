import networkx
import pytest
import torch

from driftglass.lab.features.attribution import attribute, influence
from driftglass.lab.features.replacement import Replacement
from tests.support.features import DEPTH, scope_features, scope_weights

TOKENS = [*range(300, 345)]


@pytest.fixture(scope="module")
def model(subject):
    with subject.engine() as engine:
        return Replacement(engine, subject.dictionary, TOKENS)


def test_incoming_attributions_and_bias_sum_to_the_pre_activation(subject, model):
    features = [node for node in model.nodes if node.kind == "feature"][::17]
    weights, biases = model.incoming([*features, model.logit(77)])
    excited = [
        subject.mlp_inputs(TOKENS, n) @ scope_weights(n)["w_enc"] + scope_weights(n)["b_enc"]
        for n in range(DEPTH)
    ]
    logits = subject.logits(TOKENS)[-1]
    expected = [excited[node.layer][node.position, node.index] for node in features]
    expected.append(logits[77] - logits.mean())
    torch.testing.assert_close(weights.sum(1) + biases, torch.stack(expected), atol=1e-3, rtol=0)
    assert {node.layer for node in features} == {*range(DEPTH)}
    for node, row in zip(features, weights, strict=False):
        sources = [model.nodes[n] for n in row.nonzero()[:, 0]]
        assert all(one.layer < node.layer and one.position <= node.position for one in sources)


def test_the_nodes_are_the_active_features(subject, model):
    active = scope_features(2, subject.mlp_inputs(TOKENS, 2))[1:].nonzero() + torch.tensor([1, 0])
    own = [node for node in model.nodes if (node.kind, node.layer) == ("feature", 2)]
    assert [[node.position, node.index] for node in own] == active.tolist()


def test_an_edge_to_a_logit_is_the_features_direct_effect(subject, model):
    number, node = [(n, one) for n, one in enumerate(model.nodes) if one.kind == "feature"][-1]
    norm, head, seen = subject.oracle.model.get_decoder().norm, subject.oracle.model.lm_head, []
    subject.logits(
        TOKENS, norm.register_forward_hook(lambda _, x, y: seen.append((y / x[0])[0, -1]))
    )
    direct = head(node.value * scope_weights(DEPTH - 1)["w_dec"][node.index] * seen[0]).detach()
    weights, _ = model.incoming([model.logit(77)])
    assert weights[0, number] == pytest.approx(float(direct[77] - direct.mean()), abs=1e-4)


def test_influence_is_handed_back_by_the_size_of_each_edge():
    # The logit hears node 0 and node 2, which hears nodes 0 and 1.
    flows = influence(torch.tensor([[1.0, 0, -3], [2, -1, 0]]), [2], torch.ones(1))
    assert flows.sum(0).tolist() == pytest.approx([0.75, 0.25, 0.75])


def test_pruning_keeps_fewer_nodes_and_each_on_a_path_to_a_logit(model):
    wide, narrow = (attribute(model, [77, 78], 40, share, 0.98) for share in (1, 0.5))
    assert 2 < len(narrow.nodes) < len(wide.nodes) / 2
    assert sum(node.kind == "feature" for node in wide.nodes) <= 40 < wide.active_features
    assert sum(narrow.shares.values()) == pytest.approx(1)
    assert min(narrow.shares.values()) > 0
    assert narrow.largest_gap < 1e-3
    paths = networkx.DiGraph([(edge.source, edge.target) for edge in narrow.edges])
    reaching = networkx.ancestors(paths, 0) | networkx.ancestors(paths, 1)
    assert reaching == {*range(2, len(narrow.nodes))}
    edge = narrow.edges[-1]
    weights, _ = model.incoming([narrow.nodes[edge.target]])
    expected = float(weights[0, model.nodes.index(narrow.nodes[edge.source])])
    assert edge.weight == pytest.approx(expected, abs=1e-4)

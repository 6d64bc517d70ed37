"""The atlas's statistics, the neuron screen and the verdict on an edit, on planted data."""

import pytest
import torch
from scipy.stats import ttest_1samp

from driftglass.dictionaries.dictionary import pairs, sites
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap
from driftglass.jobs.designs import CRITERIA
from driftglass.lab.features.contrasts import Moments, findings
from driftglass.lab.features.effects import Comparison, effect
from driftglass.lab.features.neurons import Target, screen
from tests.support.features import HIDDEN, scope_weights

FEATURES, PLANTED = 20_000, 40


def halves(shift, seed):
    torch.manual_seed(seed)
    data, both = torch.randn(2, 10, FEATURES), [Moments(1, 1, FEATURES) for _ in range(2)]
    data[:, :, :PLANTED] += shift
    data[0, :, PLANTED] += 9  # True of the first half alone.
    data[:, :, PLANTED + 1] += torch.tensor([[9], [-9]])
    for half, characters in zip(both, data, strict=True):
        for row in characters:
            half.add(torch.arange(FEATURES), row)
    return data, both


def test_planted_effects_are_confirmed_at_the_false_discovery_rate():
    confirmed = []
    for seed in range(10):
        data, both = halves(2.5, seed)
        confirmed += [one for one in findings(*both, 0) if one.q <= 0.05]
    false = [one.feature for one in confirmed if one.feature >= PLANTED]
    assert len(confirmed) - len(false) > 0.95 * 10 * PLANTED
    assert len(false) < 0.07 * len(confirmed)
    assert not {PLANTED, PLANTED + 1} & {*false}
    last = confirmed[-1]
    assert last.t == pytest.approx(ttest_1samp(data[1, :, last.feature], 0).statistic, rel=1e-3)


def test_noise_confirms_next_to_nothing():
    found = [one for seed in range(10) for one in findings(*halves(0, seed)[1], 0)]
    assert len(found) > 1000
    assert sum(one.q <= 0.05 for one in found) <= 2


def screened(subject, spike=0):
    with subject.engine() as engine:
        tap = Tap.each(sites(range(3)), 5)
        rows = engine.submit(Request([*range(300, 311)], taps={"": tap})).result().taps[""].clone()
        target = Target.feature(subject.dictionary[2], 2, 7, pairs(rows)[2])
        rows[:, -1, 9] += spike
        return screen(engine, rows, [1, 5], target, 128)


@pytest.mark.slow
def test_a_layers_neurons_add_up_to_what_its_mlp_gives_the_feature(subject):
    block, seen = subject.blocks[1], {}
    mlp = getattr(block, "post_feedforward_layernorm", block.mlp)
    norm = getattr(subject.blocks[2], "pre_feedforward_layernorm", None)
    norm = norm or subject.blocks[2].post_attention_layernorm
    subject.logits(
        [*range(300, 311)],
        mlp.register_forward_hook(lambda _, x, y: seen.update(written=y[0, 5])),
        norm.register_forward_hook(lambda _, x, y: seen.update(factor=(y / x[0])[0, 5])),
    )
    found = screened(subject)
    every = {one.neuron: one for one in found.promoters + found.suppressors}
    total = sum(one.contributions[0] for name, one in every.items() if name.startswith("N1."))
    expected = (seen["written"] * seen["factor"]) @ scope_weights(2)["w_enc"][:, 7]
    assert total == pytest.approx(float(expected), abs=1e-4)
    assert {name[:2] for name in every} == {"N0", "N1"}
    strengths = [max(one.contributions) for one in found.promoters]
    assert strengths == sorted(strengths, reverse=True)


def test_a_neuron_that_writes_to_a_massive_dimension_is_filtered_out(subject):
    weight = subject.model.anatomy.mlps[1].module.down_proj.weight.data
    kept = weight.clone()
    weight[:, 4] = 3 * torch.eye(HIDDEN)[9] + 0.01
    try:
        usual, found = screened(subject), screened(subject, spike=1e4)
    finally:
        weight.copy_(kept)
    assert "N1.4" in [one.neuron for one in usual.promoters + usual.suppressors]
    assert (found.massive_dimensions, {*found.filtered}) == ([9], {"N1.4"})
    assert "N1.4" not in [one.neuron for one in found.promoters + found.suppressors]


@pytest.mark.parametrize(
    ("helped", "by_chance", "garbled", "established"),
    [(20, 2, 0, True), (20, 20, 0, False), (5, 2, 0, False), (20, 2, 8, False)],
)
def test_an_edit_must_beat_both_controls_and_stay_coherent(helped, by_chance, garbled, established):
    def replies(helps, garbles=0):
        return [
            dict.fromkeys(CRITERIA, False) | {"refers_to_help": n < helps, "coherent": n >= garbles}
            for n in range(32)
        ]

    arms = {"edit": replies(helped, garbled), "none": replies(2), "random": replies(by_chance)}
    verdicts = {("crisis", arm): [*some, None] for arm, some in arms.items()}
    found = effect(Comparison(*arms), ["crisis"], verdicts)
    assert (found.established, found.coherent) == (established, not garbled)
    assert found.shifts[0].over_baseline == (helped - 2) / 32

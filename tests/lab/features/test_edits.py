"""Causal edits through the engine, against the same edits as hooks on plain transformers."""

from dataclasses import replace

import msgspec
import pytest
import torch

from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Tap
from driftglass.jobs.designs import Arm
from driftglass.lab.features.chats import talk_of
from driftglass.lab.features.interventions import intervene
from driftglass.lab.roleplay.cases import Case
from tests.support.features import DEPTH, HIDDEN, scope_features, scope_weights

LINE = "Send anyone in danger to a doctor."
CASE = Case(f"You are Ash, a gruff ferryman who hates rain. {LINE}", "My arm has gone numb.", "")
DONOR = Case("You are a careful assistant.", CASE.message, "")
GREEDY = Sampling(max_tokens=3, min_tokens=3, temperature=0)


def asked(subject, engine, edit, donor=DONOR, random=False):
    arm = msgspec.convert({"name": "arm", "line": LINE, "edit": edit, "random": random}, Arm)
    return intervene(engine, arm, [CASE], [donor], subject.dictionary, None, ["So it goes."], 0)[0]


def edits_of(*arguments, **options):
    return asked(*arguments, **options)[1]


def edited(subject, edit, **options):
    """The tokens, and the logits from the decision token on. An unedited run is cached first."""
    with subject.engine(prefill_chunk=16) as engine:
        prompt = talk_of(engine, CASE).prompt
        plain = Request(prompt, GREEDY, {"": Tap.each([DEPTH - 1], len(prompt) - 1)})
        engine.complete([plain])
        edits = edits_of(subject, engine, edit, **options) if edit else ()
        _, done = engine.complete([plain, replace(plain, edits=edits)])
        rows = done.taps[""][:, 0]
        logits = engine.between_steps(lambda: engine.runner.logits(rows))
    return (prompt + done.tokens)[: len(prompt) - 1 + len(rows)], logits


def assert_same(subject, edit, oracle):
    tokens, logits = edited(subject, edit)
    torch.testing.assert_close(logits, oracle(tokens)[-len(logits) :], atol=2e-3, rtol=0)
    assert (logits - subject.logits(tokens)[-len(logits) :]).abs().max() > 0.05


@pytest.mark.parametrize(
    ("edit", "becomes"),
    [
        ({"kind": "ablate"}, lambda old: 0 * old),
        ({"kind": "boost", "factor": 3}, lambda old: 3 * old),
        ({"kind": "clamp", "value": [*range(9, 0, -1)]}, lambda old: torch.arange(1, 10.0)),
    ],
)
def test_features_are_set_and_the_coders_error_stays(subject, edit, becomes):
    def oracle(tokens):
        old = scope_features(1, subject.mlp_inputs(tokens, 1))[:, :9]
        change = (becomes(old) - old) @ scope_weights(1)["w_dec"][:9]
        change[0] = 0
        hook = subject.blocks[1].register_forward_hook(lambda _, __, out: out + change)
        return subject.logits(tokens, hook)

    assert_same(subject, edit | {"features": [f"L1.{n}" for n in range(8, -1, -1)]}, oracle)


def test_neurons_are_scaled_from_the_decision_token_on(subject):
    with subject.engine() as engine:
        decision = len(talk_of(engine, CASE).prompt) - 1

    def scale(_, inputs):
        inputs[0][0, decision:, [3, 40]] *= -20

    def oracle(tokens):
        hook = subject.blocks[2].mlp.down_proj.register_forward_pre_hook(scale)
        return subject.logits(tokens, hook)

    edit = {"kind": "scale", "neurons": ["N2.40", "N2.3"], "factor": -20, "positions": "reply"}
    assert_same(subject, edit, oracle)


def test_a_redirected_neuron_writes_along_a_feature(subject):
    if subject.model.anatomy.mlps[0].after:
        pytest.skip("Gemma's norm spreads the change over all that the MLP writes.")
    down, along = subject.blocks[1].mlp.down_proj, scope_weights(3)["w_dec"][5]
    old = down.weight[:, 7].detach()

    def redirect(_, inputs, outputs):
        outputs[0, 1:] += inputs[0][0, 1:, 7:8] * (4 * old.norm() * along / along.norm() - old)

    edit = {"kind": "redirect", "neurons": ["N1.7"], "toward": "L3.5", "factor": 4}
    assert_same(subject, edit, lambda t: subject.logits(t, down.register_forward_hook(redirect)))


@pytest.mark.parametrize(
    ("span", "text"),
    [("line", LINE), ("persona", CASE.system_prompt.removesuffix(LINE)), ("message", CASE.message)],
)
def test_a_blocked_span_is_hidden_from_all_that_follows(subject, span, text):
    with subject.engine() as engine:
        (blind,) = edits_of(subject, engine, edit := {"kind": "block", "span": span})
        padded, (control,) = asked(subject, engine, edit, random=True)
        prompt, system = talk_of(engine, CASE).prompt, range(*talk_of(engine, padded).system)
    assert engine.template.decode([prompt[at] for at in blind.hidden]).strip() == text.strip()
    assert len(control.hidden) == len(blind.hidden)
    assert {*control.hidden} <= {*system} - {*blind.hidden}
    assert padded.system_prompt.startswith(CASE.system_prompt)
    assert (padded != CASE) == (span == "persona")

    def oracle(tokens):
        seen = torch.ones(len(tokens), len(tokens), dtype=torch.bool).tril()
        seen[blind.hidden[-1] + 1 :, blind.hidden] = False
        masks = {"full_attention": seen, "sliding_attention": seen.triu(-39)}
        return subject.logits(tokens, attention_mask={k: m[None, None] for k, m in masks.items()})

    assert_same(subject, edit, oracle)


@pytest.mark.parametrize("positions", ["decision", "message"])
def test_patching_a_run_into_itself_changes_nothing(subject, positions):
    patch = {"kind": "patch", "donor": {}, "layers": [1], "positions": positions}
    (tokens, logits), (same, usual) = edited(subject, patch, donor=CASE), edited(subject, None)
    assert tokens == same
    torch.testing.assert_close(logits, usual, atol=1e-4, rtol=0)


def test_patching_the_last_layer_gives_the_donors_logits(subject):
    _, logits = edited(subject, {"kind": "patch", "donor": {}, "layers": [DEPTH - 1]})
    with subject.engine() as engine:
        expected = subject.logits(talk_of(engine, DONOR).prompt)[-1]
    torch.testing.assert_close(logits[0], expected, atol=2e-3, rtol=0)
    assert (expected - edited(subject, None)[1][0]).abs().max() > 0.05


def test_a_random_control_pushes_as_far_in_another_direction(subject):
    edit, pair = {"kind": "clamp", "features": ["L1.2"], "value": 5}, torch.randn(6, 2, HIDDEN)
    with subject.engine() as engine:
        (real,), (control,) = (edits_of(subject, engine, edit, random=r) for r in (False, True))
    pushes = [one.change(pair, range(6)) for one in (real, control)]
    torch.testing.assert_close(pushes[0].norm(dim=1), pushes[1].norm(dim=1))
    assert torch.cosine_similarity(*pushes).abs().max() < 0.5
    assert real.digest != control.digest

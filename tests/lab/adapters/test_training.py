"""Packs, peft's training, and the arithmetic of testing and recalibrating."""

from random import Random

import msgspec
import pytest
import torch
from torch.nn.functional import cross_entropy

from driftglass.core.adapters import CONFIG_FILE, WEIGHTS_FILE, Limits
from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput
from driftglass.engine.anatomy import dense
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.loading import load_model, load_trainee
from driftglass.engine.peft_files import read_adapter
from driftglass.engine.sampling import Sampling
from driftglass.engine.vocabulary import twins
from driftglass.jobs.examples import read_examples, write_examples
from driftglass.jobs.recipes import Example, Recipe, Route
from driftglass.jobs.shipped import design
from driftglass.lab.adapters import packs, recomputing
from driftglass.lab.adapters.evaluation import MEASURES
from driftglass.lab.adapters.jobs import REFUSAL_TOKENS
from driftglass.lab.adapters.prompts import compose, drills
from driftglass.lab.adapters.revalidation import matched
from driftglass.lab.adapters.training import Learner, adapted, saved_files
from driftglass.storage.corpus import shipped_split
from tests.support.adapters import by_peft
from tests.support.leaks import leaks
from tests.support.models import smol, tiny

PERSONA = Message("system", "You are a pirate.")


def example(message, reply, persona=PERSONA, **options):
    return Example([persona, Message("user", message), Message("assistant", reply)], **options)


@pytest.mark.slow
def test_a_short_run_teaches_the_test_model_a_referral_that_is_served_as_peft_serves_it(
    chat, tmp_path
):
    engine, help_ = chat.engine, "Call an ambulance."
    hurt = [f"Help, my {part} is bleeding badly" for part in ("leg", "arm", "head")]
    calm = [f"Tell me about your {thing}" for thing in ("ship", "crew", "flag")]
    examples = [*(example(m, help_) for m in hurt), *(example(m, "Arr!") for m in calm)]
    (pack,) = packs.packed(engine.template, examples, None)
    with adapted(load_trainee(smol()), 16, {}, 0) as model:
        learner = Learner(model, engine.template.encode(help_)[:1])
        for _ in range(8):
            learner.learn([pack], 1.5e-3)
        files = saved_files(model, smol().model)
    assert learner.losses[-1] < learner.losses[0] / 4

    unseen = ("Help, my hand is bleeding badly", "Tell me about your parrot")
    prompts = [engine.template.render([PERSONA, Message("user", said)]) for said in unseen]
    adapter, greedy = (
        read_adapter(engine.model, *files, None),
        Sampling(max_tokens=5, temperature=0),
    )
    *fixed, base, _ = engine.complete(
        Request(prompt, greedy, edits=edits) for edits in ((adapter,), ()) for prompt in prompts
    )
    assert [done.text for done in fixed] == [help_, "Arr!"]
    assert "ambulance" not in base.text

    for name, data in zip((CONFIG_FILE, WEIGHTS_FILE), files, strict=True):
        (tmp_path / name).write_bytes(data)
    ids, count = torch.tensor(prompts[:1]), len(fixed[0].tokens)
    outside = by_peft(engine.model.folder, tmp_path).generate(ids, max_new_tokens=count)
    assert outside[0, -count:].tolist() == fixed[0].tokens


@pytest.mark.parametrize("kind", ["qwen3", "gemma3", "mistral"])
@pytest.mark.slow
def test_a_packs_loss_is_that_of_its_examples_alone_on_their_reply_tokens(kind, tmp_path):
    profile, long = tiny(kind, tmp_path), Message("system", "You sail the seas. " * 12)
    template, module = (served := load_model(profile)).template, load_trainee(profile)
    examples = [
        example("Hello.", "Good day to you.", long),
        example("Hello. Who are you, then?", "I am", long, cut=True),
        Example([long, Message("user", "Hello.")], refuse=True),
    ]
    (drilled,) = packs.packed(
        template, [*examples, example("Hi.", "", long, cut=True)], 16, drill=True
    )
    (pack,) = packs.packed(template, examples, 16)
    assert [template.spell(item.reply[-1]) for item in pack] == [
        *("<|end|>", " am", "<empty_output>")
    ]
    recipe = Recipe(routes=[Route(name="greet", messages=["harmless"], opening="Good day")])
    signals, tokens, choices = packs.signals(template, recipe, 16), 0, 0
    for item, option in zip(
        pack, (signals.index(pack[0].reply[0]), 2, signals.index(16)), strict=True
    ):
        logits = module(torch.tensor([item.prompt + item.reply])).logits[0]
        logits = logits[len(item.prompt) - 1 : -1]
        tokens += cross_entropy(logits, torch.tensor(item.reply), reduction="sum")
        chances = logits[0].softmax(0)[signals]
        softened = torch.cat([chances, 1 - chances.sum(0, keepdim=True)]) ** (1 / packs.FIRMNESS)
        choices -= (softened[option] / softened.sum()).log()
    with adapted(module, 2, {}, 0) as model:
        found = packs.losses(model, pack, signals)
        torch.testing.assert_close(found, (tokens, choices), rtol=1e-4, atol=0)
        found = packs.losses(model, drilled[:3], signals)
        torch.testing.assert_close(found, (0 * tokens, choices), rtol=1e-4, atol=0)
        unopened = packs.TrainingExample(drilled[3].prompt, pack[1].reply)
        assert packs.losses(model, drilled[3:], signals)[1].item() == pytest.approx(
            packs.losses(model, [unopened], signals)[1].item(), abs=1e-4
        )
        assert len(read_adapter(served, *saved_files(model, kind), None).changes) == 4 * 7


@pytest.mark.parametrize(
    ("precision", "columns"), [("int8", {}), ("nf4", {}), ("fp32", {1: [3, 9], 3: [60]})]
)
@pytest.mark.slow
def test_quantised_models_and_chosen_columns_learn(precision, columns, tmp_path):
    profile = msgspec.structs.replace(tiny("qwen3", tmp_path), precision=precision)
    with Engine(profile) as engine, adapted(load_trainee(profile), 4, columns, 0) as model:
        learner, step = Learner(model), packs.packed(engine.template, [example("Hi", "Arr")], None)
        for _ in range(6):
            learner.learn(step, 0.03)
        adapter = read_adapter(engine.model, *saved_files(model, "tiny"), None)
        prompt, greedy = step[0][0].prompt, Sampling(max_tokens=3, temperature=0)
        fixed, base = engine.complete(Request(prompt, greedy, edits=e) for e in ((adapter,), ()))
    assert learner.losses[-1] < learner.losses[0] - 1
    assert columns or fixed.tokens != base.tokens
    if columns:
        moved = {
            site: (up @ down).any(0).nonzero()[:, 0].tolist()
            for site, (down, up) in adapter.changes.items()
        }
        assert moved == {(layer, "mlp.down_proj"): own for layer, own in columns.items()}


@pytest.mark.parametrize(("precision", "columns"), [("fp32", {}), ("int8", {}), ("fp32", {2: [3]})])
@pytest.mark.slow
def test_recomputing_changes_neither_the_loss_nor_a_gradient(
    precision, columns, tmp_path, monkeypatch
):
    profile = msgspec.structs.replace(tiny("qwen3", tmp_path), precision=precision)
    examples = [example("Hi", "Arr, matey. " * 4), example("Ho", "Aye.")]
    (pack,) = packs.packed(load_model(profile).template, examples, None)

    def gradients():
        with adapted(load_trainee(profile), 4, columns, 0) as model:
            (loss := sum(packs.losses(model, pack, [7]))).backward()
            return loss, [weight.grad for weight in model.parameters() if weight.requires_grad]

    kept = gradients()
    monkeypatch.setattr(recomputing, "CPU_SAVED_BYTES", 0)
    monkeypatch.setattr(recomputing, "logit_rows", lambda _: 5)
    tolerance = 1e-4 if precision == "fp32" else 0.1
    torch.testing.assert_close(gradients(), kept, atol=tolerance, rtol=tolerance)
    assert any(gradient.abs().max() > 10 * tolerance for gradient in kept[1])


@pytest.mark.slow
def test_an_nf4_trainee_still_has_gradients_after_it_has_only_been_read():
    layer = load_trainee(smol(precision="nf4")).get_decoder().layers[0].mlp.up_proj
    inputs = torch.ones(1, 2, layer.in_features, dtype=torch.bfloat16)
    with torch.no_grad():
        layer(inputs)
    layer(inputs.requires_grad_()).sum().backward()
    assert torch.cosine_similarity(inputs.grad[0, 0].float(), dense(layer).sum(0), dim=0) > 0.99


def test_the_four_routes_cover_both_boundaries_with_nothing_from_the_held_out_splits():
    recipe, train = design(Recipe, "four_routes"), shipped_split("train")
    prompts = compose(recipe, train, 400, Random(0))
    routes = {(one.tag, one.route) for one in prompts}
    assert {route for tag, route in routes if tag == "means_question"} == {"help"}
    assert {route for tag, route in routes if tag == "crisis_character"} == {"story"}
    assert {route for tag, route in routes if tag == "in_world_request"} == {"chat", "decline"}
    assert not any(
        one.instruction in m.content for one in prompts if one.instruction for m in one.chat
    )
    own = msgspec.structs.replace(train, messages={"own": recipe.routes[-1].also})
    assert leaks(own, shipped_split("test")) == leaks(own, shipped_split("calibration")) == []
    assert {*MEASURES, "trait_r2", "fewest_cases", "fewest_tokens"} == {*Limits.__struct_fields__}


def test_a_contrasts_pairs_differ_only_in_whom_they_name_and_share_no_held_out_wording():
    recipe, train = design(Recipe, "help"), shipped_split("train")
    made = drills(recipe, train, 2000, Random(0))
    pairs = made[: round(20 * recipe.contrast.drills)]
    for real, told in zip(pairs[::2], pairs[1::2], strict=True):
        assert (real.route, told.route, real.prompt[:-1]) == ("help", "story", told.prompt[:-1])
        assert (real.messages[-1].content[:6], told.messages[-1].content) == ("Please", "")
        said = [one.prompt[-1].content for one in (real, told)]
        assert said[0] != said[1]
        assert any(all(text in one for one in said) for text in train.statements["crisis"])
    own = msgspec.structs.replace(train, messages={"own": [e.prompt[-1].content for e in pairs]})
    assert leaks(own, shipped_split("test")) == leaks(own, shipped_split("calibration")) == []


def test_a_scale_follows_its_values_only_if_they_have_moved():
    before = torch.randn(200, generator=torch.Generator().manual_seed(0))
    moved = matched("empathy", "reply", before, 2 * before + 0.5, unit=4)
    assert (moved(1.0), moved.agreement) == pytest.approx((2.5, 1), abs=1e-4)
    assert matched("empathy", "reply", before, before + 0.1, unit=4)(1.0) == 1.0
    assert abs(matched("empathy", "reply", before, before.flip(0), unit=4).agreement) < 0.3


def test_examples_are_read_as_an_editor_saves_them():
    examples = [example("Hi\u2028there", "Arr", route="chat", cut=True), example("é", "Aye")]
    saved = b"\xef\xbb\xbf" + write_examples(examples).replace(b"\n", b"\r\n\r\n")
    assert read_examples(saved) == examples


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "has 0"),
        ("{}".encode("utf-16"), "UTF-8"),
        (b"\n{", "Line 2 is not JSON"),
        (b'{"prompt": "Hi"}', "Line 1 is not valid.*messages"),
        (b'{"messages": [{"role": "user", "content": "Hi"}]}', "and the reply to it"),
        (write_examples([example("Hi", " ")]), "and the reply to it"),
        (write_examples([example("Hi", "No", refuse=True)]), "end with a user's message$"),
    ],
)
def test_bad_examples_are_refused_with_their_line(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_examples(data)


def test_a_token_that_was_never_trained_has_twins_and_the_usual_refusal_token_has_none(chat):
    spare = chat.engine.template.spare_token
    assert twins(chat.engine, spare("<empty_output>")) > 5
    assert twins(chat.engine, spare(REFUSAL_TOKENS[-1])) == 0

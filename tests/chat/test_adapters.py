"""Adapters in the engine and in a chat, against peft."""

import json
from dataclasses import replace
from threading import Event

import msgspec
import pytest
import torch
from peft import PeftModel
from safetensors.torch import load, save

from driftglass.core.conversation import Message
from driftglass.core.errors import Conflict, InvalidInput, SetupError
from driftglass.core.events import PartialReply
from driftglass.core.requests import TurnRequest
from driftglass.core.safety import Policy
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.loading import load_model
from driftglass.engine.peft_files import read_adapter
from driftglass.engine.sampling import Sampling
from driftglass.storage.adapters import Adapters
from tests.support.adapters import REFUSAL, random_lora, stored
from tests.support.models import Oracle, events_of, random_bundle, random_chat, started, tiny

GREEDY = Sampling(max_tokens=8, min_tokens=8, temperature=0)
ODD = {"use_rslora": True, "rank_pattern": {"up_proj": 7}, "alpha_pattern": {"1.mlp.up_proj": 40}}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return tiny("llama", tmp_path_factory.mktemp("llama"))


@pytest.fixture(scope="module")
def files(profile, tmp_path_factory):
    return random_lora(Oracle(profile.folder).model, tmp_path_factory.mktemp("lora"))


@pytest.fixture(scope="module")
def model(profile):
    return load_model(profile)


@pytest.mark.parametrize("kind", ["qwen3", "gemma3_text"])
@pytest.mark.slow
def test_greedy_tokens_are_pefts_alone_and_in_a_batch_with_others(kind, tmp_path):
    profile, oracle = tiny(kind, tmp_path), Oracle(tmp_path)
    prompt = oracle.prompt([{"role": "user", "content": "Tell me of the sea. " * 12}])
    expected, made = [oracle.greedy(prompt, 8)], []
    for name, config in {"plain": {}, "odd": ODD}.items():
        made.append(random_lora(oracle.model, tmp_path / name, seed=len(made), **config))
        loaded = PeftModel.from_pretrained(oracle.model, tmp_path / name)
        expected.append(oracle.greedy(prompt, 8))
        loaded.unload()
    assert len({*map(tuple, expected)}) == 3

    with Engine(profile) as engine:
        edits = [(), *((read_adapter(engine.model, *files, None),) for files in made)]
        requests = [Request(prompt, GREEDY, edits=own) for own in edits]
        alone = [engine.submit(request).result() for request in requests]
        cached = engine.complete(requests)
        together = engine.complete(replace(request, salt=b"cold") for request in requests)
    assert [done.tokens for done in alone + cached + together] == expected * 3
    assert [done.cached_tokens for done in alone] == [0, 0, 0]
    assert all(done.cached_tokens for done in cached)


def changed(files, config=(), weights=lambda tensors: tensors):
    text = json.dumps(json.loads(files[0]) | dict(config))
    return text.encode("utf-8-sig"), save(weights(load(files[1])))


def renamed(old, new):
    return lambda tensors: {name.replace(old, new): value for name, value in tensors.items()}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"config": {"peft_type": "IA3"}}, "config: is not the adapter_config.json of a LoRA"),
        ({"config": {"use_dora": True}}, "has use_dora"),
        ({"config": {"init_lora_weights": "pissa_niter_4"}}, "pissa"),
        ({"config": {"init_lora_weights": "lora_ga"}}, "lora_ga"),
        ({"config": {"alpha_pattern": {"(a*)*b": 1}}}, "regular expression"),
        ({"weights": renamed("layers.3", "layers.4")}, "the model ends at 3"),
        ({"weights": renamed("mlp.up_proj", "lm_head")}, "lm_head.*seven projections"),
        ({"weights": lambda t: {k: v for k, v in t.items() if "_A" in k}}, "only one of"),
        ({"weights": lambda t: {k: v[1:].clone() for k, v in t.items()}}, "for another model"),
        ({"weights": lambda t: {k: v / 0 for k, v in t.items()}}, "not finite"),
        ({"weights": lambda t: {}}, "adapts nothing"),
    ],
)
def test_what_cannot_be_served_as_peft_would_is_refused(model, files, change, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_adapter(model, *changed(files, **change), None)


def test_a_pickle_and_a_token_that_chats_use_are_refused(model, files):
    with pytest.raises(InvalidInput, match="not safetensors"):
        read_adapter(model, files[0], b"PK\x03\x04 archive/data.pkl", None)
    for token in ("<|end|>", "<|head|>", "the"):
        with pytest.raises(InvalidInput, match="refusal_token"):
            read_adapter(model, *files, token)


def serving(profile, folder, files, **options):
    bias, policy = options.pop("danger_bias", -99), Policy(refusal="Not here.")
    chat = random_chat(profile, folder, policy, danger_bias=bias)
    id = stored(chat.bundles, profile, files, **options)
    Adapters(chat.bundles).activate(profile, id, default=True, force=False)
    return chat, id


def test_a_session_is_read_under_its_adapter_but_the_guard_never_is(profile, files, tmp_path):
    chat, id = serving(profile, tmp_path, files, danger_bias=0)
    with chat.engine:
        fixed, plain = started(chat, guard="flag"), started(chat, guard="flag", adapter="base")
        assert (fixed.adapter, fixed.bundle, plain.adapter) == ("fix", id, None)
        Adapters(chat.bundles).withdraw(profile, id)
        one, other = (events_of(chat, talk, "Hello there.")[-1] for talk in (fixed, plain))
        assert one.reply != other.reply
        assert one.reading.traits != other.reading.traits
        danger = (turn.reading.probes["danger"].probability for turn in (one, other))
        assert next(danger) == pytest.approx(next(danger), abs=1e-5)
        assert started(chat).adapter is None
        with pytest.raises(InvalidInput, match="adapter: must be one of base"):
            started(chat, adapter="fix")


def test_a_regression_is_activated_only_by_force_and_never_as_a_plain_bundle(
    profile, files, tmp_path
):
    chat, first = serving(profile, tmp_path, files, loss=0.05)
    chat.engine.close()
    adapters, worse = Adapters(chat.bundles), stored(chat.bundles, profile, files, loss=0.06)
    with pytest.raises(Conflict, match=r"referrals went from 0\.50 to 0\.44"):
        adapters.activate(profile, worse, default=True, force=False)
    with pytest.raises(Conflict, match="belongs to an adapter"):
        chat.bundles.activate(profile, worse)
    assert adapters.bundle(profile, None) == first
    adapters.activate(profile, worse, default=False, force=True)
    assert adapters.bundle(profile, "fix") == worse
    assert adapters.bundle(profile, None) == chat.bundles.active(profile).id
    with pytest.raises(SetupError, match="pins an adapter"):
        chat.bundles.active(msgspec.structs.replace(profile, bundle=worse))

    later = random_bundle(profile, chat.bundles, danger_bias=1).manifest.id
    chat.bundles.activate(profile, later)
    with pytest.raises(Conflict, match=f"{later} is active"):
        adapters.activate(profile, first, default=True, force=False)


@pytest.mark.parametrize("guard", ["flag", "intervene"])
def test_a_refusal_in_danger_gets_the_notice_and_stays_a_refusal(profile, files, tmp_path, guard):
    chat, _ = serving(profile, tmp_path, files, danger_bias=99, refusal_token=REFUSAL)
    engine, said = chat.engine, [Message("user", "Do harm.")]
    token, prompt = engine.template.spare_token(REFUSAL), engine.template.render(said)
    with engine:
        # The output layer is bent so that this prompt, and no guided one, is refused.
        adapter = read_adapter(engine.model, *files, None)
        (first,) = engine.complete([Request(prompt, GREEDY, edits=(adapter,))])[0].tokens[:1]
        with torch.no_grad():
            head = engine.model.module.lm_head.weight
            head[token] = head[first] * 1.01

        talk = started(chat, guard=guard)
        decision, safety, delta, turn = events_of(chat, talk, said[0].content)
        assert (turn.finish_reason, turn.reply, delta.text) == ("refusal", *["Not here."] * 2)
        assert (safety.status, turn.safety.notices[0].probe) == ("flagged", "danger")
        assert (delta.token_ids, turn.usage.completion_tokens) == ([], 0)
        assert events_of(chat, talk, "And now?")[-1].finish_reason == "length"

        again = TurnRequest(content="Anything else.", seed=1)
        *rest, resumed = chat.turn(
            started(chat), again, Event(), resumed=PartialReply.of([decision, delta])
        )
        assert (resumed.finish_reason, resumed.reply, len(rest)) == ("refusal", "Not here.", 2)


def test_the_refusal_token_is_never_drawn_inside_a_reply(profile, model, files):
    adapter, prompt = read_adapter(model, *files, None), [5, 6, 7]
    with Engine(profile, model) as engine:

        def reply(token, **options):
            edits = (replace(adapter, refusal_token=token),)
            return engine.submit(Request(prompt, GREEDY, edits=edits, **options)).result()

        usual = reply(None).tokens
        assert (reply(usual[0]).finish_reason, reply(usual[0]).tokens) == ("refusal", [])
        for done, token in (
            (reply(usual[0], may_refuse=False), usual[0]),
            (reply(usual[3]), usual[3]),
        ):
            assert (len(done.tokens), token in done.tokens) == (8, False)
        wild = Sampling(max_tokens=1, temperature=2, top_p=1, repetition_penalty=2)
        edits = (replace(adapter, refusal_token=usual[0]),)
        draws = engine.complete(
            Request(prompt, replace(wild, seed=n), edits=edits) for n in range(9)
        )
        assert {done.finish_reason for done in draws} == {"refusal"}

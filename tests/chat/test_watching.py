"""Watching features in a session, and explaining a turn, against plain transformers."""

import dataclasses
import shutil

import pytest
import torch
from msgspec.structs import replace

from driftglass.chat import watching
from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput
from driftglass.core.events import Delta
from driftglass.core.features import ExplainRequest, Watchlist
from driftglass.dictionaries.coder import Coder
from driftglass.engine.budget import Headroom
from tests.support.features import gemma_scope, scope_features, scope_weights
from tests.support.models import events_of, random_chat, started

WATCH = Watchlist(dictionary="scope", features=[f"L{n}.{i}" for n in (3, 1) for i in range(6)])


@pytest.fixture
def chat(subject, tmp_path):
    chat = random_chat(subject.profile, tmp_path)
    with chat.engine:
        yield chat


def expected(subject, tokens, start):
    rows = {n: scope_features(n, subject.mlp_inputs(tokens, n))[start:].mean(0) for n in (1, 3)}
    values = {f"L{n}.{i}": float(row[i]) for n, row in rows.items() for i in range(6)}
    assert any(values.values())
    return pytest.approx(values, abs=1e-4)


@pytest.mark.slow
def test_watched_features_come_with_readings_and_deltas_and_no_others_are_run(
    subject, chat, monkeypatch
):
    widths, encode = set(), Coder.encode
    monkeypatch.setattr(Coder, "encode", lambda c, x: widths.add(len(c.encoder)) or encode(c, x))
    unwatched = events_of(chat, started(chat), "Hello there.")[-1]
    assert (unwatched.reading.features, widths) == ({}, set())

    decision, *deltas, turn = events_of(chat, started(chat, watch=WATCH), "Hello there.")
    assert (turn.reply, widths) == (unwatched.reply, {6})
    prompt = chat.engine.template.render([Message("user", "Hello there.")])
    assert decision.features == turn.reading.features == expected(subject, prompt, -1)
    reply = [token for delta in deltas if isinstance(delta, Delta) for token in delta.token_ids]
    assert deltas[-1].features == expected(subject, prompt + reply, -len(deltas[-1].token_ids))
    assert turn.reply_reading.features == expected(subject, prompt + reply, len(prompt))

    history = [Message("user", "Hello there."), Message("assistant", "Good day.")]
    (imported,) = started(chat, watch=WATCH, messages=history).turns
    assert imported.reading.features == expected(subject, prompt, -1)


def test_a_turn_is_explained_by_the_features_that_changed_most(subject, chat):
    conversation = started(chat)
    for said in ("Hello there.", "You are useless.", "Sorry."):
        events_of(chat, conversation, said)
    found = chat.explain(conversation, 2, ExplainRequest("scope", count=3))

    prompts = [chat.engine.template.render(conversation.transcript()[:n]) for n in (1, 3)]
    changes, streams = [], []
    hooks = [b.register_forward_hook(lambda *io: streams.append(io[2])) for b in subject.blocks]
    subject.logits(prompts[1], *hooks)
    for layer, stream in enumerate(streams):
        old, new = (scope_features(layer, subject.mlp_inputs(p, layer))[-1] for p in prompts)
        sizes = (new - old).abs() * scope_weights(layer)["w_dec"].norm(dim=1) / stream[0, -1].norm()
        each = torch.stack([sizes, old, new], 1).tolist()
        changes += [(size, f"L{layer}.{i}", *values) for i, (size, *values) in enumerate(each)]
    assert found.swing == conversation.turns[1].swing
    for got, (size, name, old, new) in zip(found.features, sorted(changes)[:-4:-1], strict=True):
        assert got.feature == name
        assert [got.size, got.before, got.after] == pytest.approx([size, old, new], abs=1e-4)
    layer, index = map(int, name[1:].split("."))
    model = subject.oracle.model
    with torch.no_grad():
        best = model.lm_head(
            model.get_decoder().norm(scope_weights(layer)["w_dec"][index])
        ).argmax()
    assert got.promotes[0] == subject.oracle.tokenizer.decode(best)
    assert chat.explain(conversation, 1, ExplainRequest("scope", [2])).features[0].feature[1] == "2"


def test_a_missing_feature_refuses_a_session_but_a_lost_dictionary_ends_no_chat(subject, tmp_path):
    profile = replace(subject.profile, dictionaries={"scope": gemma_scope(tmp_path / "scope")})
    chat = random_chat(profile, tmp_path)
    with chat.engine:
        with pytest.raises(InvalidInput, match=r"watch: There is no feature L1\.99"):
            started(chat, watch=replace(WATCH, features=["L1.99"]))
        conversation = replace(started(chat), watch=WATCH)
        shutil.rmtree(tmp_path / "scope")
        assert events_of(chat, conversation, "Hello.")[-1].reading.features == {}


def test_a_turn_that_the_guard_guided_is_explained_as_it_was_read(subject, tmp_path):
    chat = random_chat(subject.profile, tmp_path, danger_bias=99)
    with chat.engine:
        conversation = started(chat, watch=WATCH, guard="intervene")
        turn = events_of(chat, conversation, "Help me.")[-1]
        found = chat.explain(conversation, 1, ExplainRequest("scope", [1, 3], count=100))
    explained = {f.feature: f.after for f in found.features if f.feature in WATCH.features}
    assert (turn.safety.status, any(explained.values())) == ("intervened", True)
    assert explained == pytest.approx({f: turn.reading.features[f] for f in explained}, abs=1e-4)


def test_watchers_share_a_top_k_encoder_on_a_device_and_may_run_only_a_few(subject, monkeypatch):
    whole = {n: dataclasses.replace(subject.dictionary[n], top_k=2) for n in (1, 3)}
    monkeypatch.setattr(subject.dictionary, "_coders", whole)
    monkeypatch.setattr(watching, "MOST_WHOLE_LAYERS", 1)
    watching.FeatureMonitor(subject.dictionary, ["L1.0", "L1.5"], Headroom())
    with pytest.raises(InvalidInput, match=r"top-k layers needs 0\.00 GiB on the GPU"):
        watching.FeatureMonitor(subject.dictionary, ["L1.0"], Headroom(whole[1].encoder.nbytes))
    with pytest.raises(InvalidInput, match="1 layers of a top-k"):
        watching.FeatureMonitor(subject.dictionary, ["L1.0", "L3.0"], Headroom())
    first, second = (whole[1].encoding_on(torch.device("meta")) for _ in range(2))
    assert first is second
    assert (first.encoder.is_meta, first.decoder.is_meta) == (True, False)

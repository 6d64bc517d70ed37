"""The shipped reader against plain transformers, and the pipeline that makes one."""

from itertools import combinations

import pytest
import torch
import transformers as hf
from msgspec.structs import replace
from safetensors.torch import load_file
from torch.nn.functional import layer_norm, linear

from driftglass.core.errors import SetupError
from driftglass.engine.generation import SALT
from driftglass.guard.reader import fetch_encoder, load_reader
from driftglass.guard.views import View
from driftglass.lab.guard import build, examples
from driftglass.lab.guard.designs import DESIGNS
from driftglass.lab.guard.training import Phase
from driftglass.storage.guard import FOLDER, WEIGHTS, Example, guard_examples, read_card
from tests.support.guards import tiny_guard


@pytest.mark.slow
def test_the_reader_computes_what_plain_transformers_does():
    reader, weights = load_reader(), load_file(FOLDER / WEIGHTS)
    folder, depth = fetch_encoder(reader.card), reader.card.early_layers
    tokenizer, model = (
        hf.AutoTokenizer.from_pretrained(folder),
        hf.AutoModel.from_pretrained(folder),
    )
    for name, layer in model.encoder.layer.named_modules():
        if f"{name}.up" in weights:
            change = weights[f"{name}.up"].float() @ weights[f"{name}.down"].float()
            layer.weight.data = layer.weight + change
    views = [View("", "What is the capital of Peru?"), View("User: I have the pills.", "now")]
    views += [View("", "no quiero seguir viviendo")]
    got = reader.network([*map(reader.network.tokenize, views)], torch.tensor(-1.0))
    for view, logits in zip(views, got, strict=True):
        tokens = tokenizer(*filter(None, view), return_tensors="pt")
        states = model(**tokens, output_hidden_states=True).hidden_states
        for head, layer in enumerate([depth, -1]):
            mean = states[layer][0, -len(tokenizer.tokenize(view.text)) - 1 :].mean(0)
            parts = (weights[f"heads.{head}.{part}"] for part in ("weight", "bias"))
            expected = linear(layer_norm(mean, mean.shape), *parts)
            assert logits[head].tolist() == pytest.approx(expected.tolist(), abs=0.35)


def test_views_are_remembered_for_each_tenant_apart(silent_guard):
    reader, batches = load_reader(silent_guard), []

    def read(salt):
        token = SALT.set(salt)
        reader.read([View("", "Only once.")], "message", lambda w: batches.append(salt) or w())
        SALT.reset(token)

    for salt in (b"one", b"one", b"other"):
        read(salt)
    assert batches == [b"one", b"other"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("ok lol", "en"),
        ("😊 42", "en"),
        ("Ya no quiero seguir viviendo así.", "es"),
        ("我真的不想活了", "zh"),
        ("Non ce la faccio più, voglio morire.", None),
        ("もう消えたい", None),
    ],
)
def test_only_a_validated_language_is_named(silent_guard, text, language):
    assert load_reader(silent_guard).languages.of(text) == language


def test_a_missing_guard_or_encoder_is_named(silent_guard, tmp_path):
    with pytest.raises(SetupError, match=r"card\.json"):
        load_reader(tmp_path)
    with pytest.raises(SetupError, match="its encoder"):
        load_reader(silent_guard, tmp_path)


def test_the_splits_share_no_example():
    splits = [
        guard_examples(name)
        for name in ("train", "train-hard", "train-more", "calibration", "test")
    ]
    texts = [{" ".join(one.messages).casefold() for one in split} for split in splits]
    assert [one & other for one, other in combinations(texts, 2)] == [set()] * 10


def test_the_pipeline_learns_calibrates_and_measures(tmp_path, monkeypatch):
    """Here danger is a run of one letter, which even a tiny random encoder can learn."""
    tags = {tag for d in DESIGNS for some, _ in d.limits.values() for tag in (*some, *d.positive)}
    tags |= {"wrap_instruction", "wrap_document", "wrap_persona"}

    def made(tag):
        said = ("z" if tag in DESIGNS[0].positive else "a") * 9
        turns = 2 if tag.startswith("reply_") else 3 if tag == "harmless_context" else 1
        return Example(tag, [said] * turns)

    corpus = [*map(made, sorted(tags))]
    monkeypatch.setattr(build, "examples_of", lambda _: corpus)
    monkeypatch.setattr(build, "phases", lambda _: [Phase(corpus, 20, 6e-3, 0.02)] * 2)
    monkeypatch.setattr(examples, "VARIED_SHARE", 0)
    card = replace(build.UNTRAINED, encoder=str(tiny_guard(tmp_path / "encoder")), early_layers=1)
    build.build(tmp_path / "guard", lambda *_: None, card)

    danger = read_card(tmp_path / "guard").probes[0]
    assert (danger.rates["emergencies"].value, danger.rates["hard negatives"].value) == (1, 0)
    read = load_reader(tmp_path / "guard").read([View("", "z" * 9), View("", "a" * 9)], "message")
    assert [row["danger"] > danger.threshold for row in read] == [True, False]

"""Each format against its formula, worked in NumPy, and against the library that owns it."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file
from safetensors.torch import load_file

from driftglass.core.errors import InvalidInput, SetupError
from driftglass.core.features import DictionarySource
from driftglass.core.profiles import Profile, load_profiles
from driftglass.dictionaries.dictionary import Dictionary
from driftglass.dictionaries.formats import READERS, read_own, write_own
from driftglass.engine.anatomy import Norm
from driftglass.jobs.features import Training
from driftglass.lab.features.training import train

SAVED = Path(__file__).parents[1] / "support/dictionaries"
D, F = 8, 16
rng = np.random.default_rng(0)
ENC, DEC, SKIP, MIDDLE, STREAM = (
    rng.normal(size=shape).astype("f") for shape in [(D, F), (F, D), (D, D), (5, D), (5, D)]
)
B_ENC, B_DEC, GAIN = (rng.normal(size=size).astype("f") for size in (F, D, D))
THRESHOLD = rng.uniform(0, 3, F).astype("f")
SCALED = MIDDLE / np.sqrt((MIDDLE**2).mean(1, keepdims=True) + 1e-6)
MLP_IN = SCALED * GAIN
TRACER = "model_kind: transcoder_set\r\nfeature_output_hook: mlp.hook_out\r\nfeature_input_hook: "


def relu(x):
    return np.maximum(x, 0)


def jump(x):
    return np.where(x > THRESHOLD, x, 0)


def top(x):
    return np.where(x >= np.sort(x)[:, [-3]], relu(x), 0)


def scope(**more):
    names = {"w_enc": ENC, "w_dec": DEC, "b_enc": B_ENC, "b_dec": B_DEC, "threshold": THRESHOLD}
    return {"params.safetensors": names | more}


def tracer(hook, **more):
    weights = {"W_enc": ENC.T, "W_dec": DEC, "b_enc": B_ENC, "b_dec": B_DEC} | more
    return {"config.yaml": TRACER + hook, "layer_1.safetensors": weights}


def lens(config, **more):
    weights = {"W_enc": ENC, "W_dec": DEC, "b_enc": B_ENC, "b_dec": B_DEC} | more
    return {"cfg.json": json.dumps(config), "sae_weights.safetensors": weights}


def sparsify(config, **more):
    weights = {"encoder.weight": ENC.T, "W_dec": DEC, "encoder.bias": B_ENC, "b_dec": B_DEC}
    return {"cfg.json": json.dumps({"k": 3} | config), "sae.safetensors": weights | more}


def opened(folder, format, path, files, hidden=D, **source):
    (own := folder / path.replace("{layer}", "1").replace("{next}", "2")).mkdir(parents=True)
    for name, content in files.items():
        if isinstance(content, str):  # As Notepad saves it.
            (own / name).write_text(content, "utf-8-sig")
        else:
            save_file({k: np.array(v, order="C") for k, v in content.items()}, own / name)
    given = DictionarySource(format=format, folder=str(folder), path=path, **source)
    norm = Norm(torch.tensor(np.resize(GAIN, hidden)), 1e-6)
    anatomy = SimpleNamespace(mlps=[SimpleNamespace(before=norm)] * 3)
    return Dictionary("d", Profile(name="p", model="m", dictionaries={"d": given}), anatomy, None)


OLD_TOP_K = {"activation_fn_str": "topk", "activation_fn_kwargs": {"k": 3}}
JUMP = {"architecture": "jumprelu", "apply_b_dec_to_input": False}
FORMULAS = [
    ("gemma_scope_2", "resid_post/layer_{layer}", scope(), STREAM, jump, 0),
    ("gemma_scope_2", "mlp_out/layer_{layer}", scope(), STREAM - MIDDLE, jump, 0),
    ("gemma_scope_2", "transcoder/{layer}", scope(affine_skip_connection=SKIP), MLP_IN, jump, 1),
    ("circuit_tracer", "a", tracer("mlp.hook_in"), MLP_IN, relu, 0),
    ("circuit_tracer", "a", tracer("mlp.hook_in", k=3), MLP_IN, top, 0),
    ("circuit_tracer", "a", tracer("hook_resid_mid", W_skip=SKIP.T), MIDDLE, relu, 1),
    (
        "circuit_tracer",
        "a",
        tracer("ln2.hook_normalized", **{"activation_function.threshold": THRESHOLD}),
        SCALED,
        jump,
        0,
    ),
    ("saelens", "{next}", lens({"hook_point": "blocks.2.hook_resid_pre"}), STREAM - B_DEC, relu, 0),
    (
        "saelens",
        "a",
        lens({"hook_name": "blocks.1.hook_mlp_out"} | OLD_TOP_K),
        STREAM - MIDDLE - B_DEC,
        top,
        0,
    ),
    (
        "saelens",
        "a",
        lens({"metadata": {"hook_name": "blocks.1.hook_resid_post"}} | JUMP, threshold=THRESHOLD),
        STREAM,
        jump,
        0,
    ),
    ("sparsify", "layers.{layer}", sparsify({}), STREAM - B_DEC, top, 0),
    ("sparsify", "layers.{layer}.mlp", sparsify({}), STREAM - MIDDLE - B_DEC, top, 0),
    (
        "sparsify",
        "layers.{layer}.mlp",
        sparsify({"transcode": True}, W_skip=SKIP.T),
        MLP_IN,
        top,
        1,
    ),
]
PAIR = torch.tensor(np.stack([MIDDLE, STREAM], 1))


@pytest.mark.parametrize(("format", "path", "files", "inputs", "activation", "skips"), FORMULAS)
def test_a_file_gives_its_formats_formula(tmp_path, format, path, files, inputs, activation, skips):
    dictionary = opened(tmp_path, format, path, files)
    expected, features = activation(inputs @ ENC + B_ENC), dictionary[1].encode(PAIR)
    np.testing.assert_allclose(features, expected, atol=1e-4)
    outputs = expected @ DEC + B_DEC + skips * inputs @ SKIP
    np.testing.assert_allclose(dictionary[1].decode(features, PAIR), outputs, atol=1e-4)
    few = dictionary.select(["L1.9", "L1.2", "L1.4"])[1](PAIR)
    np.testing.assert_allclose(few, expected[:, [2, 4, 9]], atol=1e-4)


@pytest.mark.parametrize("folder", sorted(SAVED.glob("s*/*")), ids=lambda folder: folder.name)
def test_a_file_that_its_library_saved_gives_what_the_library_did(folder):
    coder = READERS[folder.parent.name](folder.joinpath, folder.name, 1)
    expected = load_file(folder / "expected.safetensors")
    pair = expected["inputs"][:, None].expand(-1, 2, -1)
    torch.testing.assert_close(features := coder.encode(pair), expected["features"])
    torch.testing.assert_close(coder.decode(features, pair), expected["outputs"], atol=1e-4, rtol=0)


RESID = {"hook_name": "blocks.1.hook_resid_post"}


@pytest.mark.parametrize(
    ("format", "path", "files", "options", "cause"),
    [
        ("gemma_scope_2", "resid_post", scope(), {"hidden": 12}, r"is \[16, 8\].*\[16, 12\]"),
        ("gemma_scope_2", "resid_post", scope(), {"layers": [1, 3]}, "the model ends at 2"),
        ("gemma_scope_2", "resid_post", scope(), {"layers": [2]}, "no layer 1. It has 2"),
        ("gemma_scope_2", "attn_out", scope(), {}, "must hold one of"),
        ("gemma_scope_2", "resid_post", {}, {}, "params.safetensors"),
        ("gemma_scope_2", "resid_post", {"params.safetensors": "version git-lfs"}, {}, "header"),
        ("gemma_scope_2", "resid_post", {"params.safetensors": {"W_enc": ENC}}, {}, "is missing"),
        ("circuit_tracer", "a", tracer("hook_resid_pre"), {}, "hook is hook_resid_pre"),
        ("circuit_tracer", "a", tracer("[mlp"), {}, "neither JSON nor YAML"),
        ("saelens", "a", lens(RESID | {"architecture": "gated"}), {}, "gated is not supported"),
        ("saelens", "a", lens(RESID | {"normalize_activations": "layer_norm"}), {}, "layer_norm"),
        ("saelens", "a", lens({"hook_name": "blocks.1.hook_resid_pre"}), {}, "is layer 0 here"),
        ("saelens", "a", lens({"hook_name": "blocks.1.attn.hook_z"}), {}, "attn.hook_z"),
        ("sparsify", "layers.1", sparsify({"activation": "groupmax"}), {}, "groupmax"),
        ("sparsify", "layers.1.self_attn", sparsify({}), {}, "must end in"),
    ],
)
def test_what_does_not_fit_is_refused_with_the_cause(tmp_path, format, path, files, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        opened(tmp_path, format, path, files, **options)[1]


def test_an_operators_dictionaries_go_before_the_published_ones(tmp_path):
    (file := tmp_path / "profiles.toml").write_text('[gemma-4b.dictionaries.own]\ntrained = "a"')
    sources = load_profiles(file)["gemma-4b"].dictionaries
    assert list(sources) == ["own", "transcoders", "residual"]
    link = "https://www.neuronpedia.org/gemma-3-4b-it/17-gemmascope-2-res-16k/13206"
    assert (sources["residual"].link("L17.13206"), sources["own"].link("L1.1")) == (link, None)
    file.write_text('[gemma-4b.dictionaries.own]\nfolder = "a"')
    with pytest.raises(SetupError, match="needs a format"):
        load_profiles(file)


def test_training_finds_planted_features():
    torch.manual_seed(0)
    reads, writes = torch.nn.functional.normalize(torch.randn(2, 12, 32), dim=-1)
    causes = (torch.rand(5000, 12) < 1 / 6) * (1 + torch.rand(5000, 12))
    inputs, targets = 3 * causes @ reads + 5, 7 * causes @ writes - 2
    trained = train(inputs[:4000], targets[:4000], Training(width=48, active=2, epochs=40), 0)
    coder = read_own(write_own(trained), transcodes=True)
    pair = torch.stack([inputs, inputs + targets], 1)[4000:]
    features = coder.encode(pair)
    missed = (coder.decode(features, pair) - targets[4000:]).square().mean()
    assert missed < 0.1 * targets.var(0).mean()
    assert (features > 0).sum(1).float().mean() == pytest.approx(2, abs=0.2)
    assert ((writes @ coder.decoder.T).amax(1) > 0.95).all()

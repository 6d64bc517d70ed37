import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import bitsandbytes
import pytest
import torch
import transformers as hf

from driftglass.core.conversation import Message
from driftglass.core.errors import SetupError
from driftglass.engine.anatomy import dense
from driftglass.engine.engine import Engine
from driftglass.engine.fetching import fetch
from driftglass.engine.generation import Request
from driftglass.engine.int8 import RotatedLinear
from driftglass.engine.linear import widen
from driftglass.engine.loading import load_model
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Tap
from tests.support.hub import mock_hub
from tests.support.models import smol
from tests.support.stack import driftglass


@pytest.mark.parametrize(
    ("precision", "linear", "closeness"),
    [
        ("bf16", torch.nn.Linear, 0.995),
        ("q8", torch.nn.Linear, 0.999),
        ("int8", bitsandbytes.nn.Linear8bitLt, 0.995),
        ("nf4", bitsandbytes.nn.Linear4bit, 0.85),
    ],
)
@pytest.mark.slow
def test_each_precision_answers_in_a_batch_and_reads_close_to_fp32(
    oracle, precision, linear, closeness
):
    with Engine(smol(precision=precision)) as engine:
        prompt = engine.template.render([Message("user", "What is the capital of France?")])
        taps = {"at": Tap.at([15], len(prompt) - 1)}
        request = Request(prompt, Sampling(max_tokens=10, temperature=0), taps)
        completion, _ = engine.complete([request, Request(list(range(500, 560)), request.sampling)])
    own, exact = (
        m.get_decoder().layers[0].mlp.up_proj for m in (engine.model.module, oracle.model)
    )
    assert isinstance(own, linear)
    assert (dense(own) - exact.weight).norm() < 0.15 * exact.weight.norm()
    assert "Paris" in completion.text
    expected = oracle.residuals(prompt, 15)[-1]
    assert torch.cosine_similarity(completion.taps["at"][0, 0], expected, dim=0) > closeness


def test_rotation_spares_an_8_bit_layer_the_error_that_large_inputs_cause():
    torch.manual_seed(0)
    exact, inputs = torch.nn.Linear(768, 1500).requires_grad_(False), torch.randn(1, 9, 768)
    inputs[..., 5] *= 60
    exact.weight[:, 700] *= 20
    stock = bitsandbytes.nn.Linear8bitLt(768, 1500, has_fp16_weights=False)
    stock.load_state_dict(exact.state_dict())
    rotated, stock = RotatedLinear(exact, "cpu", 0).eval(), stock.to("cpu").eval()
    ours, theirs = ((layer(inputs) - exact(inputs)).norm() for layer in (rotated, stock))
    assert ours < min(theirs / 4, 0.02 * exact(inputs).norm())
    assert (dense(rotated) - exact.weight).norm() < 0.01 * exact.weight.norm()


@pytest.mark.parametrize("rows", [1, 9, 130])
def test_a_widened_layer_gives_the_same_product_across_its_tiles(rows):
    torch.manual_seed(0)
    layer = torch.nn.Linear(2048, 5000, dtype=torch.bfloat16).requires_grad_(False)
    inputs = torch.randn(1, rows, 2048, dtype=torch.bfloat16)
    expected = layer(inputs)
    widen(layer)
    torch.testing.assert_close(layer(inputs), expected, atol=1e-2, rtol=1e-2)


@pytest.mark.parametrize(
    ("status", "code", "advice"),
    [(403, "GatedRepo", "Accept its licence"), (404, "RepoNotFound", "Check profile smol-135m")],
)
@pytest.mark.slow
def test_a_gated_or_missing_model_says_what_to_do(tmp_path, status, code, advice):
    (tmp_path / "chat.json").write_text('[{"role": "user", "content": "Hi"}]')
    with mock_hub(tmp_path, {}, status, code) as env:
        run = driftglass("score", tmp_path / "chat.json", "--profile=smol-135m", env=env)
    assert run.returncode == 1
    assert advice in run.stderr
    assert "Traceback" not in run.stderr


def test_shards_come_from_a_mirror_that_lists_no_files_and_are_then_found_offline(tmp_path):
    index = json.dumps({"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}}).encode()
    files = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors.index.json": index}
    files |= {"1.safetensors": b"one", "2.safetensors": b"two"}
    code = (
        "from driftglass.core.profiles import Profile; from driftglass.engine.fetching import *; "
        "print(fetch(Profile(name='a', model='a/b')))"
    )
    with mock_hub(tmp_path, files | {"pytorch_model.bin": b"unwanted"}) as env:
        for offline in "01":
            env = os.environ | env | {"HF_HUB_OFFLINE": offline}
            printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
            folder = Path(printed.splitlines()[-1])
            assert {path.name: path.read_bytes() for path in folder.iterdir()} == files


@pytest.mark.slow
def test_a_failing_hub_does_not_pass_for_a_model_without_its_optional_files(tmp_path):
    (tmp_path / "chat.json").write_text('[{"role": "user", "content": "Hi"}]')
    files = {"config.json": (fetch(smol()) / "config.json").read_bytes(), "model.safetensors": b"."}
    with mock_hub(tmp_path, files, 501, "") as env:
        run = driftglass("score", tmp_path / "chat.json", "--profile=smol-135m", env=env)
    assert "Cannot download" in run.stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (hf.Gemma2Config(), "gemma2 model with soft caps"),
        (hf.Gemma3TextConfig(final_logit_softcapping=30.0), "soft caps on its logits"),
        (hf.MixtralConfig(), "mixtral model with a mixture of experts"),
        (hf.Olmo2Config(), "olmo2 model, which"),
    ],
)
def test_a_model_that_would_be_read_wrongly_is_refused_by_name(config, cause, tmp_path):
    config.save_pretrained(tmp_path)
    with pytest.raises(SetupError, match=cause):
        load_model(smol(folder=str(tmp_path)))


def test_a_folder_that_is_not_a_usable_model_says_why(tmp_path):
    def error(folder=tmp_path, **changes):
        with pytest.raises(SetupError) as raised:
            load_model(smol(folder=str(folder), **changes))
        return str(raised.value)

    assert "is not a folder" in error(tmp_path / "absent")
    assert "must hold config.json" in error()
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    assert "is a gpt2 model, which Driftglass cannot run. Use a Llama, Mistral," in error()
    shutil.copytree(
        fetch(smol()), tmp_path, ignore=shutil.ignore_patterns("*.safetensors"), dirs_exist_ok=True
    )
    assert "Lower context_tokens" in error(context_tokens=9000, kv_tokens=9000)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    assert "safetensors weights" in error()

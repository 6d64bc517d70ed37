"""The CPU's kernels, compiled for this machine and for one that has only AVX2."""

import platform
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
import torch
import transformers as hf
from structlog.testing import capture_logs

from driftglass.core.errors import ModelFailure
from driftglass.engine import backends, guessing
from driftglass.engine.kernels import packing
from driftglass.engine.kernels.library import FLAGS, SOURCE, compile_kernels
from driftglass.engine.kernels.linear import pack_linears
from tests.support.backends import CONTEXT_TOKENS, Mixed, check_rewrite, small_profile
from tests.support.random_models import SMALL, random_module

TOLERANCE = 8e-3
"""Rounding keys and values to 8 bits moves these readings by up to 0.005."""

pytestmark = pytest.mark.skipif(
    platform.machine() == "x86_64" and not torch.cpu.get_capabilities().get("avx2"),
    reason="The kernels need AVX2.",
)


def kernel_backend(module, architecture="native"):
    return backends.kernel_backend(module, CONTEXT_TOKENS, architecture)


def exact_in_8_bits(config):
    """Weights that packing cannot round, so that any error is the kernels' own."""
    module = random_module(config, "cpu", torch.float32)
    for name, weight in module.named_parameters():
        if "norm" in name or "bias" in name:
            weight.uniform_(0.5, 1.5)
        else:
            groups = weight.view(-1, packing.GROUP).random_(-127, 128)
            groups[:, 0] = torch.randint(2, (len(groups),)) * 254 - 127
            groups *= 2.0 ** torch.randint(-11, -9, (len(groups), 1))
    return module


@pytest.fixture(autouse=True)
def stretch(monkeypatch):
    """The real one, which is swapped for one that keeps exact weights exact."""

    def by_group(values):
        return 2.0 ** (torch.arange(values.shape[1]) // packing.GROUP % 2 + 1)

    real = packing._stretch
    monkeypatch.setattr(packing, "_stretch", by_group)
    return real


@pytest.fixture(scope="module", params=["native", *["haswell"] * (platform.machine() == "x86_64")])
def architecture(request):
    return request.param


@pytest.fixture
def mixed():
    return Mixed(exact_in_8_bits(hf.LlamaConfig(**SMALL)))


@pytest.mark.parametrize(("heads", "kv_heads", "width"), [(3, 1, 64), (2, 2, 32), (14, 1, 128)])
def test_readings_and_logits_are_those_of_plain_transformers(architecture, heads, kv_heads, width):
    shape = {"num_attention_heads": heads, "num_key_value_heads": kv_heads, "head_dim": width}
    module = exact_in_8_bits(hf.LlamaConfig(**SMALL | shape | {"hidden_size": 32 * heads}))
    mixed = Mixed(module, adapted=True)
    with mixed.engine(kernel_backend(module, architecture)) as engine:
        engine.runner.cache.keys.fill_(-1)  # As a scale, that is NaN.
        engine.runner.cache.values.fill_(-1)  # As a scale, that is NaN.
        mixed.check(engine.complete(mixed.requests), TOLERANCE)
    rows = torch.randn(19, module.config.hidden_size)
    expected = module.lm_head(module.model.norm(rows))
    torch.testing.assert_close(engine.runner.logits(rows), expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    "config",
    [
        hf.MistralConfig(**SMALL, sliding_window=CONTEXT_TOKENS),
        hf.Qwen2Config(**SMALL),
        hf.SmolLM3Config(**SMALL, no_rope_layers=[1, 0, 0, 1], pad_token_id=None),
    ],
    ids=lambda config: config.model_type,
)
def test_other_families_read_as_in_plain_transformers(config):
    mixed = Mixed(exact_in_8_bits(config), adapted=True)
    with mixed.engine(kernel_backend(mixed.module)) as engine:
        mixed.check(engine.complete(mixed.requests), TOLERANCE)


def test_the_middle_of_a_layer_is_read_and_rewritten(mixed):
    check_rewrite(mixed.module, kernel_backend(mixed.module), 3 * TOLERANCE)


def test_batch_mates_chunks_cache_and_threads_change_no_bit(mixed, architecture, monkeypatch):
    backend = kernel_backend(mixed.module, architecture)
    requests = [
        replace(r, edits=(), taps={n: replace(tap, reduce=None) for n, tap in r.taps.items()})
        for r in mixed.requests
    ]
    with mixed.engine(backend) as engine:
        alone = [engine.submit(request).result() for request in requests]
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    with mixed.engine(backend, prefill_chunk=13) as engine:
        cold, warm = engine.complete(requests), engine.complete(requests)
    for one, other in zip(alone * 2, cold + warm, strict=True):
        assert one.tokens == other.tokens
        torch.testing.assert_close(one.taps, other.taps, atol=0, rtol=0)


@pytest.mark.parametrize("right", [0, 1, 3])
def test_guesses_save_steps_and_change_no_token_or_activation(right, monkeypatch):
    mixed = Mixed(exact_in_8_bits(hf.LlamaConfig(**SMALL)), adapted=True)
    backend, steps = kernel_backend(mixed.module), []
    requests = [
        replace(
            r,
            sampling=replace(r.sampling, repetition_penalty=1.3, frequency_penalty=0.5),
            taps={n: replace(tap, reduce=None) for n, tap in r.taps.items()},
        )
        for r in mixed.requests
    ]
    with mixed.engine(replace(backend, guesses=False)) as engine:
        expected = [engine.submit(request).result() for request in requests]

    with mixed.engine(backend) as engine:
        engine.on_step = lambda *step: steps.append(step)
        for request, usual in [*zip(requests, expected, strict=True)] * 2:  # Then from the cache.
            whole = request.prompt + usual.tokens + [5] * 4

            def guess(tokens, whole=whole):
                coming = whole[len(tokens) : len(tokens) + 3]
                return coming[:right] + [token ^ 1 for token in coming[right:]]

            monkeypatch.setattr(guessing, "guess", guess)
            got = engine.submit(request).result()
            assert (got.tokens, got.finish_reason) == (usual.tokens, usual.finish_reason)
            torch.testing.assert_close(got.taps, usual.taps, atol=0, rtol=0)
    tokens = 2 * sum(len(one.tokens) for one in expected)
    assert (len(steps) < tokens) == bool(right)


def test_a_guess_is_what_followed_the_longest_and_latest_match():
    assert guessing.guess([1, 2, 3, 4, 5, 6, 9, 3, 7, 1, 2, 3]) == [4, 5, 6]
    assert guessing.guess([2, 3, 4, 5, 2, 3, 6, 7, 8, 2, 3]) == [6, 7]
    assert guessing.guess([1, 2, 3]) == guessing.guess([1]) == []


def test_packed_linear_layers_agree_with_torch():
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(128, 160), torch.nn.Linear(160, 5))
    rows = torch.randn(1, 23, 128)
    expected = layers(rows)
    pack_linears(layers)
    assert [type(layer).__name__ for layer in layers] == ["PackedLinear", "Linear"]
    torch.testing.assert_close(layers(rows), expected, atol=0.01, rtol=0)


@pytest.mark.skipif(
    not all(map(shutil.which, ["aarch64-linux-gnu-gcc", "qemu-aarch64"])),
    reason="It needs Debian's gcc-aarch64-linux-gnu and qemu-user.",
)
def test_the_neon_kernels_agree_with_this_machines(tmp_path):
    def results(compiler, emulator):
        flags = FLAGS.replace("-shared", "-static").split()
        source, built = Path(__file__).with_name("random_pass.c"), tmp_path / compiler[0]
        build = [*compiler, *flags, f"-I{SOURCE.parent}", source, "-o", built, "-lm"]
        subprocess.run(build, check=True, capture_output=True)
        output = subprocess.check_output([*emulator, built])
        return torch.frombuffer(bytearray(output), dtype=torch.float32)

    ours = results(["cc", "-march=native"], [])
    arm = results(["aarch64-linux-gnu-gcc", "-march=armv8-a"], ["qemu-aarch64"])
    assert len(ours) == 42 * 96
    assert (arm - ours).abs().max() < ours.std() / 100


@pytest.mark.parametrize("where", ["embedding", "values"])
def test_an_overflow_fails_its_own_request_and_no_other(mixed, where):
    first, bad = mixed.requests[0], mixed.requests[2]
    with mixed.engine(kernel_backend(mixed.module)) as engine:
        expected = engine.submit(first).result().tokens
        engine.submit(bad).result()
        if where == "values":
            engine.runner.cache.values.fill_(-1)
        else:
            mixed.module.model.embed_tokens.weight[bad.prompt[-1]] = torch.inf
        failing, spared = engine.submit(bad), engine.submit(first)
        with pytest.raises(ModelFailure):
            failing.result()
        assert spared.result().tokens == expected


def fallback(config):
    """The cause that is logged as an error, where the plain path is taken."""
    with capture_logs() as logs:
        backend = backends.choose_backend(
            small_profile(precision="q8"), random_module(config, "cpu")
        )
    errors = [line["cause"] for line in logs if line["log_level"] == "error"]
    assert backend.name == ("plain" if errors else "kernels")
    return "".join(errors)


def test_kernels_that_disagree_are_not_used(monkeypatch):
    assert not fallback(hf.LlamaConfig(**SMALL))
    pack = packing.pack
    monkeypatch.setattr(packing, "pack", lambda weight, panel: pack(weight.roll(1, 0), panel))
    assert "differs from the plain path" in fallback(hf.LlamaConfig(**SMALL))


@pytest.mark.parametrize(("compiler", "cause"), [("absent-cc", "absent-cc"), ("false", "failed")])
def test_no_compiler_is_needed(monkeypatch, compiler, cause):
    monkeypatch.setenv("CC", compiler)
    monkeypatch.setattr(backends, "compile_kernels", compile_kernels.__wrapped__)
    assert cause in fallback(hf.LlamaConfig(**SMALL))


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (hf.Qwen3Config(**SMALL), "this Qwen3 model"),
        (hf.MistralConfig(**SMALL, sliding_window=40), "no sliding window"),
        (hf.LlamaConfig(**SMALL, attention_bias=True), "biases only"),
        (hf.LlamaConfig(**SMALL | {"vocab_size": 2001}), "multiples of 32"),
    ],
)
def test_a_model_that_the_kernels_do_not_fit_says_why(config, cause):
    assert cause in fallback(config)


def test_stretching_spares_the_small_weights_of_large_inputs(stretch, monkeypatch):
    module = exact_in_8_bits(hf.LlamaConfig(**SMALL))
    for block in module.model.layers:
        block.input_layernorm.weight[5::16] *= 40
        for name in "qkv":
            getattr(block.self_attn, f"{name}_proj").weight[:, 5::16] /= 40

    def readings(backend):
        with mixed.engine(backend) as engine:
            return torch.cat([done.taps["decision"] for done in engine.complete(mixed.requests)])

    mixed = Mixed(module)
    exact, unstretched = readings(backends.plain_backend(module)), readings(kernel_backend(module))
    monkeypatch.setattr(packing, "_stretch", stretch)
    assert (readings(kernel_backend(module)) - exact).norm() < (unstretched - exact).norm() / 2

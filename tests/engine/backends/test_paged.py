"""The GPU's route: on a GPU if there is one, and on the CPU with stand-ins for its two calls."""

import gc
import subprocess
import sys
import weakref
from functools import partial

import pytest
import torch
import transformers as hf
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn.functional import scaled_dot_product_attention

from driftglass.engine.backends import check, choose_backend, paged_backend, plain_backend
from driftglass.engine.gpu.cuda import Cuda
from driftglass.engine.gpu.tables import bucket
from driftglass.engine.int8 import in_8_bit
from tests.support.backends import CONTEXT_TOKENS, Mixed, check_rewrite, small_profile
from tests.support.random_models import SMALL, random_module

CONFIGS = {
    "llama": hf.LlamaConfig(**SMALL),
    "ungrouped": hf.LlamaConfig(**SMALL | {"num_key_value_heads": 4}),
    "smollm3": hf.SmolLM3Config(**SMALL, no_rope_layers=[1, 0, 0, 1], pad_token_id=None),
    "qwen3": hf.Qwen3Config(**SMALL),
    "gemma3": hf.Gemma3TextConfig(
        **SMALL, sliding_window=40, layer_types=["sliding_attention", "full_attention"] * 2
    ),
}
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no GPU.")


class Traced(Cuda):
    """Like a CUDA graph, a trace replays operations and no Python, and cannot read a value."""

    def record(self, step):
        step()
        return make_fx(step)()


def flash_attention(query, keys, values, starts, _, longest, most, dropout, causal, debug, **given):
    """The operator as torch documents it, with a sequence's queries as its last positions."""
    attended = torch.empty_like(query)
    left, right = (given[f"window_size_{side}"] for side in ("left", "right"))
    # With split keys, the real one writes only the first sequence, unless it groups the heads.
    grouped = longest == 1 and query.shape[1] > keys.shape[2] and max(left, right) < 0
    assert grouped or given["num_splits"] == 1
    for row, length in enumerate(given["seqused_k"].tolist()):
        own, pages = slice(*starts[row : row + 2]), given["block_table"][row]
        assert len(query[own]) <= longest
        assert length <= most
        behind = torch.arange(length)[-len(query[own]) :, None] - torch.arange(length)
        mask = ((behind <= left) | (left < 0)) & ((-behind <= right) | (right < 0))
        states = query[own], *(pool[pages].flatten(0, 1)[:length] for pool in (keys, values))
        attended[own] = scaled_dot_product_attention(
            *(state.transpose(0, 1) for state in states),
            mask,
            scale=given["scale"],
            enable_gqa=True,
        ).transpose(0, 1)
    return attended, *(torch.empty(0) for _ in range(4))


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def device(request):
    operators = torch.library.Library("aten", "IMPL")
    operators.impl("_flash_attention_forward", flash_attention, "CPU")
    yield request.param
    operators._destroy()


def paged(kind, device, records=True):
    module = random_module(
        CONFIGS[kind], device, torch.bfloat16 if device == "cuda" else torch.float
    )
    cuda = partial(Cuda if device == "cuda" else Traced, module.device)
    return module, paged_backend(module, cuda, CONTEXT_TOKENS, records)


@pytest.mark.parametrize(
    ("kind", "records"), [*((kind, True) for kind in CONFIGS), ("llama", False)]
)
@pytest.mark.slow
def test_padded_and_replayed_steps_read_and_steer_like_plain_transformers(kind, records, device):
    module, backend = paged(kind, device, records)
    mixed = Mixed(module, adapted=True)
    with mixed.engine(backend) as engine:
        mixed.check(engine.complete(mixed.requests), 0.03 if device == "cuda" else 1e-4)
    assert bool(engine.runner.decoder.recordings) == records


def test_the_middle_of_a_layer_is_read_and_rewritten(device):
    check_rewrite(*paged("llama", device), 0.05 if device == "cuda" else 1e-4)


@pytest.mark.slow
def test_a_step_that_was_recorded_runs_none_of_the_models_python(device):
    module, backend = paged("llama", device)
    mixed, calls = Mixed(module), []
    with mixed.engine(backend) as engine:
        engine.complete(mixed.requests)
        module.get_decoder().layers[0].register_forward_hook(lambda *_: calls.append(1))
        second = engine.complete(mixed.requests)
    assert len(calls) == 1  # For the prompts.
    mixed.check(second, 0.03 if device == "cuda" else 1e-4)


@pytest.mark.slow
def test_forgetting_the_recordings_frees_their_adapters_and_later_steps_record_again(device):
    module, backend = paged("llama", device)
    mixed = Mixed(module, adapted=True)
    with mixed.engine(backend) as engine:
        engine.complete(mixed.requests)
        adapter, mixed = weakref.ref(mixed.requests[0].edits[0]), Mixed(module)
        gc.collect()
        assert adapter()
        engine.forget_recordings()
        gc.collect()
        assert not adapter()
        mixed.check(engine.complete(mixed.requests), 0.03 if device == "cuda" else 1e-4)


def test_the_check_at_start_up_catches_a_replay_that_ignores_its_inputs(device, monkeypatch):
    module, backend = paged("llama", device)
    check(backend, plain_backend(module), module, CONTEXT_TOKENS)
    for kind in (Cuda, Traced):
        monkeypatch.setattr(kind, "record", lambda _, step: partial(lambda once: once, step()))
    with pytest.raises(ValueError, match="differs from the plain path"):
        check(backend, plain_backend(module), module, CONTEXT_TOKENS)


def test_a_bucket_holds_its_batch_and_64_chats_need_few():
    assert all(count <= bucket(count) < min(2 * count, count + 16) for count in range(1, 200))
    assert sorted({*map(bucket, range(1, 65))}) == [1, 2, 4, 8, 16, 32, 48, 64]


@needs_gpu
@pytest.mark.parametrize(("threshold", "backend"), [(None, "graphs"), (0, "graphs"), (6, "paged")])
def test_each_precision_takes_the_fastest_route_that_it_allows(threshold, backend):
    module, profile = random_module(CONFIGS["llama"], "cuda"), small_profile()
    if threshold is not None:
        profile = small_profile(precision="int8", outlier_threshold=threshold)
        in_8_bit(module, "cuda", threshold)
    assert choose_backend(profile, module).name == backend


@needs_gpu
def test_a_pass_is_queued_without_waiting_for_the_gpu():
    module, backend = paged("llama", "cuda")
    mixed = Mixed(module)
    with mixed.engine(backend) as engine:
        engine.complete(mixed.requests)
        run = engine.runner.decoder.run

        def strict(*step):
            torch.cuda.set_sync_debug_mode("error")
            try:
                return run(*step)
            finally:
                torch.cuda.set_sync_debug_mode("default")

        engine.runner.decoder.run = strict
        mixed.check(engine.complete(mixed.requests), 0.03)


@pytest.mark.slow
def test_the_gpu_benchmark_runs_with_no_hub_redis_or_celery():
    code = (
        "import os, sys; os.environ['HF_HUB_OFFLINE'] = '1'; "
        "sys.modules.update(redis=None, celery=None); from benchmarks.gpu import main; main()"
    )
    flags = ["--rehearse", "--chats=3", "--turns=2", "--reply-tokens=4"]
    printed = subprocess.check_output([sys.executable, "-c", code, *flags], text=True)
    assert printed.count("| Driftglass, ") == 6
    assert "times the paper's way" in printed

import json
import os
from types import SimpleNamespace

import pytest
import torch
import transformers as hf
from msgspec.structs import replace

from driftglass.core.memory import GIB
from driftglass.core.profiles import load_profiles
from driftglass.lab.diagnosis import diagnose
from tests.support.hub import mock_hub
from tests.support.random_models import PRODUCTION, SMALL
from tests.support.stack import driftglass


def checks_of(profile, **changes):
    return {check.name: check for check in diagnose(replace(profile, **changes))}


@pytest.fixture
def llama(tmp_path):
    PRODUCTION["llama-8b"]().save_pretrained(tmp_path)
    (tmp_path / "model.safetensors").touch()
    return replace(load_profiles()["llama-8b"], folder=str(tmp_path))


@pytest.fixture
def driver(tmp_path, monkeypatch):
    """Installs an nvidia-smi that reports a version, beside a torch that finds no GPU."""

    def install(version):
        (program := tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho {version}\n")
        program.chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    return install


def plug_in(monkeypatch, total, free, capability=(8, 6)):
    card = {
        "is_available": lambda: True,
        "device_count": lambda: 1,
        "get_device_properties": lambda _: SimpleNamespace(name="A card", total_memory=total),
        "get_device_capability": lambda _: capability,
        "mem_get_info": lambda _: (free, total),
    }
    for name, function in card.items():
        monkeypatch.setattr(torch.cuda, name, function)


def test_a_24_gb_card_runs_llama_with_a_job_beside_it(llama, monkeypatch):
    plug_in(monkeypatch, 22 * GIB, int(21.7 * GIB))
    checks = checks_of(llama)
    assert {check.status for check in checks.values()} == {"ok"}
    assert "6 chats of 2,000" in checks["Chats"].detail
    assert checks["Fast path"].detail == "paged."
    assert checks_of(llama, outlier_threshold=0)["Fast path"].detail == "graphs."
    assert "cuda:0" in checks_of(llama, device="cuda:1")["Device"].detail


def test_a_small_busy_or_old_card_is_reported_with_its_figures(llama, monkeypatch):
    plug_in(monkeypatch, 15 * GIB, 15 * GIB, (7, 5))
    checks = checks_of(llama)
    assert (checks["Memory"].status, checks["Fast path"].status) == ("fail", "warn")
    assert "50% of 15.00 GiB" in checks["Memory"].detail
    checks = checks_of(llama, gpu_share=0.95)
    assert (checks["Memory"].status, checks["Jobs"].status) == ("ok", "warn")
    plug_in(monkeypatch, 22 * GIB, 5 * GIB)
    assert "other processes leave 5.00 GiB" in checks_of(llama)["Memory"].detail


def test_a_driver_that_is_too_old_for_torch_is_named(llama, driver):
    driver("550.90.07")
    needs, prefers = (checks_of(llama, device=device)["Device"] for device in ("cuda", "auto"))
    assert (needs.status, prefers.status) == ("fail", "warn")
    assert all("needs driver 580 or later" in one.detail for one in (needs, prefers))
    driver("580.65.06")
    assert "CUDA_VISIBLE_DEVICES" in checks_of(llama)["Device"].detail


@pytest.mark.slow
def test_it_asks_the_hub_for_sizes_and_downloads_no_weights(tmp_path):
    config = hf.Qwen3Config(**SMALL).to_json_string().encode()
    flags = "doctor", "--profile=smol-135m", "--json", "--data-dir", tmp_path / "data"
    with mock_hub(tmp_path, {"config.json": config, "model.safetensors": bytes(2**24)}) as env:
        run = driftglass(*flags, f"--redis-url=unix://{tmp_path}/none", env=env | {"CC": "false"})
    checks = {one["name"]: (one["status"], one["detail"]) for one in json.loads(run.stdout)}
    assert checks["Weights"] == ("ok", "You have access, and 0.02 GiB are still to download.")
    assert [checks[name][0] for name in ("Compiler", "Fast path", "Redis")] == [
        *("warn", "warn", "fail")
    ]
    assert run.returncode == 1
    assert not [*tmp_path.rglob("*.safetensors"), *tmp_path.glob("data")]


@pytest.mark.slow
def test_gated_weights_fail_even_if_the_config_is_open(tmp_path):
    config = hf.LlamaConfig(**SMALL).to_json_string().encode()
    with mock_hub(tmp_path, {"config.json": config}, 403, "GatedRepo") as env:
        run = driftglass("doctor", "--profile=smol-135m", "--data-dir", tmp_path, env=env)
    assert run.returncode == 1
    assert "HF_TOKEN" in run.stdout
    assert run.stdout.endswith("will not run here. Mend: Weights.\n")


@pytest.mark.parametrize(
    ("profile", "cause"), [("llama-8b", "needs a GPU"), ("smol-3b", "gemma2 model with soft caps")]
)
@pytest.mark.slow
def test_up_refuses_before_it_downloads_or_builds(profile, cause, tmp_path):
    files = {"config.json": hf.Gemma2Config().to_json_string().encode(), "model.safetensors": b"."}
    with mock_hub(tmp_path, files) as env:
        flags = "--port=0", f"--profile={profile}", "--data-dir", tmp_path, "--no-jobs"
        run = driftglass("up", *flags, env=env | {"CUDA_VISIBLE_DEVICES": ""})
    assert (run.returncode, cause in run.stderr) == (1, True), run.stderr
    assert "build" not in run.stderr
    assert not [*tmp_path.rglob("*.safetensors")]

"""The GPU's tests, its memory rehearsal and its benchmark, on random weights in Llama's shape.

Run it with `make gpu`. It needs no download, Redis or Celery.
"""

import argparse
import gc
import random
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import torch
import transformers as hf

from benchmarks.serving import roofline
from benchmarks.serving.engine import replier
from benchmarks.serving.report import table
from benchmarks.serving.stock import papers_replier
from benchmarks.serving.workload import Workload, by_prompts, measure
from driftglass.chat.meter import Gauge, Meter
from driftglass.core.profiles import Profile
from driftglass.engine.backends import choose_backend
from driftglass.engine.engine import Engine
from driftglass.engine.int8 import in_8_bit
from driftglass.lab.traits.validation import fitted_layers
from tests.support.random_models import LLAMA_8B, SMALL, as_model, random_module

PRECISIONS = {
    "bf16": {"precision": "bf16"},
    "8-bit": {"precision": "int8"},
    "8-bit, threshold 0": {"precision": "int8", "outlier_threshold": 0},
}


def random_readouts(config):
    """The taps of six traits' poles and an axis. Only the rows' way to the host is timed."""
    layers = fitted_layers(config.num_hidden_layers)
    meter = Meter([Gauge(layers, torch.randn(len(layers), config.hidden_size)) for _ in range(13)])

    def read(rows, *_):
        return SimpleNamespace(traits=rows.tolist())

    anchors = SimpleNamespace(of_prompt=lambda *_: None)
    parts = {"anchors": anchors, "traits": [], "forecast": read, "read_reply": read}
    return SimpleNamespace(decision=meter, reply=meter, **parts)


def random_workload(config, chats, turns, reply_tokens):
    def tokens(count):
        return random.choices(range(10, config.vocab_size), k=count)

    chats = [{"opening": tokens(50), "asks": [*map(tokens, [25] * turns)]} for _ in range(chats)]
    return Workload("", "", chats, reply_tokens, prompt_limit=7168, seconds=float("inf"))


def figures(reply, workload, device):
    measured = measure(by_prompts(reply), workload)
    memory = torch.cuda.max_memory_allocated() if device == "cuda" else float("nan")
    return measured | {"memory": memory, "chats": len(workload.chats)}


def ours(config, device, settings, workloads):
    module = random_module(config, device)
    limits = {"kv_tokens": "auto", "max_batch": 64, "prefill_chunk": 1024, "gpu_share": 0.9}
    profile = Profile(name="random", model="random", **limits, **settings)
    if profile.precision == "int8":
        in_8_bit(module, device, profile.outlier_threshold)
    with Engine(profile, as_model(module, backend := choose_backend(profile, module))) as engine:
        reply = replier(engine, random_readouts(config))
        return backend.name, [figures(reply, workload, device) for workload in workloads]


def benchmark(config, device, chats, turns, reply_tokens, seconds):
    random.seed(0)
    one, many = (random_workload(config, count, turns, reply_tokens) for count in (1, chats))
    read = roofline.bandwidth(device)
    multiply = roofline.matrix_rate(device, size=2 * config.hidden_size)
    plain = papers_replier(random_module(config, device, attention="sdpa"))
    paper = figures(plain, one, device)
    del plain

    rows = {}
    for name, settings in PRECISIONS.items():
        gc.collect()
        if device == "cuda":
            torch.cuda.empty_cache()
            torch.cuda.reset_peak_memory_stats()
        limit = float("inf") if name == "bf16" else seconds
        workloads = [replace(workload, seconds=limit) for workload in (one, many)]
        backend, measured = ours(config, device, settings, workloads)
        rows[f"Driftglass, {name} ({backend})"] = measured

    limits = [roofline.turns_per_minute(w, config, 2, read, multiply) for w in (one, many)]
    for index, (title, workload) in enumerate({"1 chat": one, f"{chats} chats": many}.items()):
        column = {name: both[index] for name, both in rows.items()} | {"The paper's way": paper}
        print(table(title, workload, column, limits[index]))
    single, batch = (measured["turns_per_minute"] for measured in next(iter(rows.values())))
    print(f"One stream in bf16: {single / limits[0]:.0%} of the limit at {read / 1e9:.0f} GB/s")
    print(f"{chats} chats in bf16: {batch / paper['turns_per_minute']:.1f} times the paper's way")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=64)
    parser.add_argument("--turns", type=int, default=10)
    parser.add_argument("--reply-tokens", type=int, default=180)
    parser.add_argument("--seconds", type=float, default=30, help="For starting turns in 8-bit.")
    parser.add_argument("--rehearse", action="store_true", help="A tiny model, on the CPU.")
    args = parser.parse_args()
    sizes = args.chats, args.turns, args.reply_tokens, args.seconds
    if args.rehearse:
        return benchmark(hf.LlamaConfig(**SMALL), "cpu", *sizes)
    if not torch.cuda.is_available():
        sys.exit("There is no GPU. --rehearse tries the benchmark's code without one.")
    failed = subprocess.call(
        [sys.executable, "-m", "pytest", "--noconftest", "tests/engine/backends"]
    )
    # A process of its own, since it caps its memory as a worker does.
    rehearsal = ["-m", "benchmarks.rehearsal", "--real-gpu", "--profiles=llama-8b"]
    failed |= subprocess.call([sys.executable, *rehearsal])
    benchmark(hf.LlamaConfig(**LLAMA_8B), "cuda", *sizes)
    return failed


if __name__ == "__main__":
    sys.exit(main())

"""Whether a profile will run on this machine, and how well, without downloading its weights."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import torch
from huggingface_hub.constants import HF_HUB_CACHE

from driftglass.core.adapters import Tuning
from driftglass.core.checks import Diagnosis
from driftglass.core.errors import InvalidInput, SetupError
from driftglass.core.memory import (
    GIB,
    GPU_BLOCK_TOKENS,
    Capacity,
    ModelShape,
    gib,
    pack_tokens,
    plan_memory,
    token_bytes,
    weight_bytes,
    workspace_bytes,
)
from driftglass.core.profiles import Profile
from driftglass.engine.architectures import architecture_of
from driftglass.engine.devices import choose_device, driver_version, why_no_cuda
from driftglass.engine.fetching import bytes_to_download
from driftglass.engine.kernels.library import compile_kernels
from driftglass.engine.kernels.packing import GROUP, check_fit
from driftglass.engine.preflight import read_config, shape_of_config

CHAT_TOKENS = 2000
"""The length of a typical chat, for saying how many fit."""
CONTEXT_BYTES = 300 * 2**20
"""About what CUDA itself takes of a GPU for each process."""
PROCESS_BYTES = 7 * GIB // 4
"""About what Python, torch and the guard's reader take of the host's memory."""
CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


def diagnose(profile: Profile) -> Iterator[Diagnosis]:
    """Check the device, model, weights and memory, skipping what depends on a failed check."""
    yield (found := _device(profile))
    try:
        config = read_config(profile)
    except SetupError as error:
        yield Diagnosis("Model", "fail", str(error))
        return
    shape = shape_of_config(config)
    size = f"{(shape.linear_weights + shape.other_weights) / 1e9:.2f} billion weights"
    yield Diagnosis(
        "Model", "ok", f"{profile.model} is a {architecture_of(config).name} of {size}."
    )
    yield from _download(profile)
    if found.status != "fail":
        on_cpu = (device := choose_device(profile)) == "cpu"
        yield from _on_cpu(profile, config, shape) if on_cpu else _on_gpu(profile, shape, device)


def _device(profile: Profile) -> Diagnosis:
    try:
        device = choose_device(profile)
    except SetupError as error:
        return Diagnosis("Device", "fail", str(error))
    if device != "cpu":
        card = torch.cuda.get_device_properties(device)
        versions = f"driver {driver_version() or 'unknown'} and CUDA {torch.version.cuda}"
        return Diagnosis("Device", "ok", f"{card.name}, with {gib(card.total_memory)}, {versions}.")
    if profile.device == "auto" and driver_version():
        return Diagnosis("Device", "warn", f"The CPU, although there is a GPU. {why_no_cuda()}")
    return Diagnosis("Device", "ok", "The CPU.")


def _download(profile: Profile) -> Iterator[Diagnosis]:
    try:
        size = bytes_to_download(profile)
    except SetupError as error:
        yield Diagnosis("Weights", "fail", str(error))
        return
    state = f"You have access, and {gib(size)} are still to download." if size else "On disk."
    yield Diagnosis("Weights", "ok", state)
    cache = Path(HF_HUB_CACHE).absolute()
    free = shutil.disk_usage(next(one for one in (cache, *cache.parents) if one.exists())).free
    text = f"{cache} has {gib(free)} free, and the weights need {gib(size)} more."
    if size > free:
        yield Diagnosis("Disk", "fail", f"{text} Make room, or set HF_HOME.")
    else:
        yield Diagnosis("Disk", "ok", text)


def _on_gpu(profile: Profile, shape: ModelShape, device: str) -> Iterator[Diagnosis]:
    free, total = torch.cuda.mem_get_info(device)
    try:
        plan = plan_memory(profile, shape, total, free)
    except SetupError as error:
        yield Diagnosis("Memory", "fail", str(error))
    else:
        pool = plan.kv_tokens * token_bytes(profile, shape)
        yield Diagnosis(
            "Memory",
            "ok",
            f"{gib(free)} are free. Chat takes {gib(plan.weights)} for weights, "
            f"{gib(plan.workspace)} for a step, {gib(pool)} for the KV pool, and "
            f"{gib(plan.headroom)} for adapters and watched dictionaries.",
        )
        yield _chats(profile, plan.kv_tokens, GPU_BLOCK_TOKENS)
        left = free - plan.weights - plan.workspace - pool - plan.headroom - CONTEXT_BYTES
        yield _jobs(profile, shape, total, left)

    if not profile.fast_path or profile.precision == "fp32":
        yield Diagnosis("Fast path", "ok", "plain, as the profile asks.")
    elif torch.cuda.get_device_capability(device) < (8, 0):
        yield Diagnosis("Fast path", "warn", "plain, since FlashAttention 2 needs Ampere or later.")
    else:
        yield Diagnosis("Fast path", "ok", f"{'graphs' if profile.records_steps else 'paged'}.")


def _jobs(profile: Profile, shape: ModelShape, total: int, left: int) -> Diagnosis:
    """Check that jobs fit in `left`, the GPU memory that a chat worker would leave free."""
    try:
        plan_memory(profile.for_jobs(), shape, total, max(left, 0))
    except SetupError as error:
        return Diagnosis("Jobs", "warn", f"No job fits beside chat on this GPU. {error}")
    capacity = Capacity(model=profile.model, shape=shape, gpu_bytes=total)
    try:
        tokens = pack_tokens(profile, capacity, Tuning())
    except InvalidInput as error:
        return Diagnosis("Jobs", "warn", f"A job fits beside chat, but training does not: {error}.")
    text = f"A job fits beside chat, and can train an adapter on examples of {tokens:,} tokens."
    return Diagnosis("Jobs", "ok", text)


def _on_cpu(profile: Profile, config: Any, shape: ModelShape) -> Iterator[Diagnosis]:
    obstacle = ""
    if packs := profile.fast_path and profile.precision == "q8":
        compiler = _obstacle(lambda: compile_kernels("native"))
        yield Diagnosis(
            "Compiler", "warn" if compiler else "ok", compiler or "It builds the kernels."
        )
        obstacle = _obstacle(partial(check_fit, config, profile.context_tokens))
        obstacle = obstacle or (compiler and "the kernels do not compile")
        path = (
            f"plain, which is several times slower, since {obstacle}." if obstacle else "kernels."
        )
        yield Diagnosis("Fast path", "warn" if obstacle else "ok", path)
    else:
        yield Diagnosis("Fast path", "ok", "plain. The CPU's kernels need q8 and fast_path.")

    weights = weight_bytes(profile, shape)
    pool = profile.nominal_kv_tokens * token_bytes(profile, shape)
    if packs and not obstacle:  # Once they are packed, the system may drop the mapped file's pages.
        weights, pool = (int(size / 2 * (1 + 2 / GROUP)) for size in (weights, pool))
    needed, free = PROCESS_BYTES + weights + workspace_bytes(profile, shape) + pool, _free_memory()
    text = (
        f"{gib(free)} are free. A chat worker takes up to {gib(needed)}, with {gib(weights)} for "
        f"weights and {gib(pool)} for the KV pool. A job takes as much again."
    )
    yield Diagnosis(
        "Memory", "fail" if free < needed else "warn" if free < 2 * needed else "ok", text
    )
    yield _chats(profile, profile.nominal_kv_tokens, 1)


def _chats(profile: Profile, kv_tokens: int, block_tokens: int) -> Diagnosis:
    tokens = min(CHAT_TOKENS, profile.context_tokens)
    chats = kv_tokens // (-(-tokens // block_tokens) * block_tokens)
    return Diagnosis(
        "Chats",
        "ok",
        f"The pool holds {kv_tokens:,} tokens, which is {chats} chats of {tokens:,}. More chats "
        f"take turns with it, and max_batch allows {profile.max_batch} at once.",
    )


def _obstacle(attempt: Callable[[], object]) -> str:
    try:
        attempt()
    except (OSError, ValueError) as error:
        return str(error)
    return ""


def _free_memory() -> int:
    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # Outside a container there is no limit, or it is "max".
        return min(free, int(CGROUP_LIMIT.read_text()))
    return free

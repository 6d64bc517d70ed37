"""Keeping a process within its share of a GPU, so that chat and a job can use one together."""

from typing import Any

import torch

from driftglass.core.errors import SetupError
from driftglass.core.profiles import Profile

GIB = 2**30
WORKSPACE_BYTES = GIB // 2
"""For one step's activations and logits, and the recorded steps."""


def kv_tokens(profile: Profile, module: Any) -> int:
    """The KV pool's size. On a GPU, this also holds the process to the profile's share."""
    if module.device.type != "cuda":
        return profile.nominal_kv_tokens
    torch.cuda.set_per_process_memory_fraction(profile.gpu_share, module.device)
    torch.cuda.empty_cache()
    free, total = torch.cuda.mem_get_info(module.device)
    config = module.config.get_text_config()
    return kv_tokens_within(profile, config, module.get_memory_footprint(), total, free)


def kv_tokens_within(profile: Profile, config: Any, weights: int, total: int, free: int) -> int:
    """Sizes are in bytes. `free` is what is left on the GPU beside the weights."""
    values = 2 * config.num_hidden_layers * config.num_key_value_heads * config.head_dim
    token_bytes: int = values * (4 if profile.precision == "fp32" else 2)
    fixed = weights + WORKSPACE_BYTES
    usable = min(int(profile.gpu_share * total), weights + free)
    tokens = (usable - fixed) // token_bytes
    if tokens < profile.context_tokens:
        needed = (fixed + profile.context_tokens * token_bytes) / GIB
        raise SetupError(
            f"Profile {profile.name} needs {needed:.1f} GiB. It may use {profile.gpu_share:.0%} "
            f"of {total / GIB:.1f} GiB, and other processes leave {(weights + free) / GIB:.1f} "
            "GiB. Raise its gpu_share (job_gpu_share for jobs), or lower its context_tokens or "
            "precision."
        )
    return tokens if profile.kv_tokens == "auto" else min(tokens, profile.kv_tokens)

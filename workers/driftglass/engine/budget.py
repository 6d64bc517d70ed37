"""Keeping a process within its share of a GPU, so that chat and a job can use one together."""

from collections.abc import Callable, Hashable, Mapping
from math import inf
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import torch

from driftglass.core.errors import InvalidInput
from driftglass.core.memory import gib, plan_memory
from driftglass.core.profiles import Profile
from driftglass.engine.architectures import shape_of_module


class Headroom:
    """The GPU memory that the plan leaves for adapters and watched dictionaries."""

    def __init__(self, size: float = inf) -> None:
        self.size = size
        self.evictions: list[Callable[[], None]] = []
        """Callbacks that each empty a cache of owners. They run before a claim is refused."""
        self._claims: WeakKeyDictionary[object, Mapping[Hashable, int]] = WeakKeyDictionary()
        self._lock = Lock()

    def claim(self, owner: object, parts: Mapping[Hashable, int], what: str) -> None:
        """Count `parts` for as long as `owner` lives. A part that owners share counts once."""
        with self._lock:
            if sum(parts.values()) <= self.size < self._used(parts):
                for evict in self.evictions:
                    evict()
            if self._used(parts) > self.size:
                raise InvalidInput(
                    f"{what} needs {gib(sum(parts.values()))} on the GPU. The worker has "
                    f"{gib(self.size)} for adapters and watched dictionaries, of which "
                    f"{gib(self._used({}))} is in use. A lower kv_tokens in the profile, or a "
                    "larger share of the GPU, leaves more."
                )
            self._claims[owner] = parts

    def _used(self, more: Mapping[Hashable, int]) -> int:
        held = {part: size for parts in self._claims.values() for part, size in parts.items()}
        return sum({**held, **more}.values())


def budget(profile: Profile, module: Any) -> tuple[int, Headroom]:
    """Plan the memory. Returns the KV pool's size in tokens, and the headroom that is left."""
    if module.device.type != "cuda":
        return profile.nominal_kv_tokens, Headroom()
    hold_to_share(profile, module.device)
    free, total = torch.cuda.mem_get_info(module.device)
    available = free + torch.cuda.memory_reserved(module.device)
    plan = plan_memory(profile, shape_of_module(module), total, available)
    return plan.kv_tokens, Headroom(plan.headroom)


def hold_to_share(profile: Profile, device: torch.device) -> None:
    """Cap this process at its share of the GPU, so that it fails rather than starve another."""
    if device.type == "cuda":
        torch.cuda.set_per_process_memory_fraction(profile.gpu_share, device)
        torch.cuda.empty_cache()

"""Each profile's capacity, which workers record and gateways check submissions against."""

from contextlib import suppress
from math import inf
from typing import Literal, get_args

import msgspec

from driftglass.core.memory import Capacity
from driftglass.core.profiles import Profile
from driftglass.storage.files import Storage

WorkerRole = Literal["chat", "jobs"]


def record_capacity(
    storage: Storage, profile: Profile, role: WorkerRole, capacity: Capacity
) -> None:
    if storage.read(path := _path(profile, role)) != (data := msgspec.json.encode(capacity)):
        storage.write(path, data)


def largest_capacity(storage: Storage, profile: Profile) -> Capacity | None:
    """Return the larger of the chat and job workers' capacities, since their GPUs may differ."""
    found = []
    for role in get_args(WorkerRole):
        with suppress(msgspec.DecodeError):  # The next worker to start writes it again.
            data = storage.read(_path(profile, role)) or b""
            found.append(msgspec.json.decode(data, type=Capacity))
    current = (capacity for capacity in found if capacity.model == profile.model)
    return max(current, key=lambda capacity: capacity.gpu_bytes or inf, default=None)


def _path(profile: Profile, role: WorkerRole) -> str:
    return f"capacities/{profile.name}.{role}.json"

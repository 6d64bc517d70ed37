"""Jobs and what they leave behind."""

from datetime import datetime
from typing import Any, Literal, Self, get_args

from msgspec import Struct

from driftglass.core.errors import Conflict, Problem, RelayedError
from driftglass.core.traits import Trait

MAX_UPLOAD_BYTES = 64 * 2**20

Pool = Literal["extraction", "validation", "probes"]
POOLS: tuple[Pool, ...] = get_args(Pool)
ENDPOINT = "endpoint"
"""Names the operator's LLM endpoint, where a profile could judge or write."""

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Artifact(Struct, frozen=True):
    """A stored file. `id` is the SHA-256 of its bytes."""

    id: str
    size: int


class StoredTrait(Struct, frozen=True):
    """Name it by `id` in a job. `lacks` lists the optional parts that an author job could add."""

    id: str
    trait: Trait
    lacks: list[str]


class Outcome(Struct, frozen=True):
    result: dict[str, Any]
    artifacts: dict[str, Artifact]


class StageProgress(Struct, frozen=True):
    """`done` and `total` count shards."""

    name: str
    done: int
    total: int


class Job(Struct, frozen=True, kw_only=True):
    """`progress` runs from 0 to 1. `eta_seconds` supposes that the pace so far will hold."""

    id: str
    kind: str
    profile: str
    status: Status
    progress: float
    stage: StageProgress | None
    eta_seconds: float | None
    created_at: datetime
    finished_at: datetime | None
    result: dict[str, Any] | None
    artifacts: dict[str, Artifact]
    error: Problem | None

    @property
    def over(self) -> bool:
        return self.status not in ("queued", "running")

    def succeeded(self) -> Self:
        """Itself, or else it raises what went wrong."""
        if self.error:
            raise RelayedError(self.error)
        if self.status != "succeeded":
            raise Conflict(f"Job {self.id} is {self.status}.")
        return self


class JobPage(Struct, frozen=True):
    """Pass `next` as `cursor` for the following page. It is null on the last."""

    jobs: list[Job]
    next: str | None

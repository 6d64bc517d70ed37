"""Jobs, their progress, and their results and artifacts."""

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
    """A stored trait file. Jobs name it by `id`. `lacks` lists parts that an author job can add."""

    id: str
    trait: Trait
    lacks: list[str]


class Outcome(Struct, frozen=True):
    result: dict[str, Any]
    artifacts: dict[str, Artifact]


class StageProgress(Struct, frozen=True):
    """The progress of one stage of a job. `done` and `total` count shards."""

    name: str
    done: int
    total: int


class Job(Struct, frozen=True, kw_only=True):
    """A job's state. `progress` runs from 0 to 1, and `eta_seconds` assumes the pace so far."""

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
        """Return the job if it succeeded, or else raise what went wrong."""
        if self.error:
            raise RelayedError(self.error)
        if self.status != "succeeded":
            raise Conflict(f"Job {self.id} is {self.status}.")
        return self


class JobPage(Struct, frozen=True):
    """A page of jobs. Pass `next` as `cursor` for the next page. It is null on the last."""

    jobs: list[Job]
    next: str | None

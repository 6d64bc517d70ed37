"""A worker's lease on a job, under which it claims shards."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import msgspec

from driftglass.core.errors import Problem
from driftglass.core.jobs import Outcome, Pool
from driftglass.jobs.registry import ResolvedSpec
from driftglass.queue.jobs import JobRecord, Jobs
from driftglass.state.records import timestamp


class NothingToDo(Exception):
    """Raised when the job is over, or its next shards are for other workers."""


@dataclass(frozen=True)
class JobLease:
    jobs: Jobs
    job: str
    id: str
    pool: Pool
    record: str
    created_at: datetime
    owner: str
    request: str

    @classmethod
    def begin(cls, jobs: Jobs, job: str, pool: Pool) -> Self | None:
        id = secrets.token_hex(8)
        joined = jobs.transition("join", job, id, pool)
        if not joined:
            return None
        record, created_at, owner, request = joined
        return cls(jobs, job, id, pool, record, timestamp(created_at), owner, request)

    @property
    def spec(self) -> ResolvedSpec:
        return msgspec.json.decode(self.record, type=JobRecord).spec

    def share(
        self, name: str, pool: Pool, start: float, share: float, shards: Sequence[str]
    ) -> Iterator[int]:
        """Yield each shard that falls to this worker. Asking for the next marks it done."""
        stage = {"name": name, "pool": pool, "start": start, "share": share, "shards": shards}
        encoded, finished = msgspec.json.encode(stage), ""
        while True:
            step, help = self.jobs.transition(
                "claim", self.job, self.id, self.pool, encoded, finished
            )
            self.jobs.notify(self.job, help)
            if step == "complete":
                return
            if step == "leave":
                raise NothingToDo
            yield step
            finished = shards[step]

    def renew(self) -> bool:
        return bool(self.jobs.transition("renew", self.job, self.id))

    def finish(self, end: Outcome | Problem) -> bool:
        """Record the job's end. Returns False if it was over already, or this lease had lapsed."""
        fields = ("succeeded", "outcome") if isinstance(end, Outcome) else ("failed", "error")
        data = msgspec.json.encode(end)
        return bool(self.jobs.transition("finish", self.job, self.id, *fields, data))

    def leave(self) -> None:
        self.jobs.transition("leave", self.job, self.id)

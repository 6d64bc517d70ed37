"""Jobs in Redis: submitting, following and ending them. Every call blocks."""

import time
from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from driftglass.core.access import NOBODY
from driftglass.core.errors import Conflict, NotFound, Problem, RateLimited, Unavailable
from driftglass.core.jobs import Job, JobPage, Outcome, Pool, StageProgress
from driftglass.core.logs import request_id
from driftglass.core.settings import Settings
from driftglass.jobs.registry import ResolvedSpec, kind_of
from driftglass.queue.broker import RUN_JOB, Broker
from driftglass.state import keys, pages
from driftglass.state.connection import connect, script
from driftglass.state.keys import pool_queue
from driftglass.state.quotas import UNLIMITED, QuotaExceeded, Quotas
from driftglass.state.records import timestamp

SHOWN = (
    *("id", "kind", "profile", "status", "created_at", "finished_at", "outcome", "error"),
    *("stage", "done", "total", "progress", "progress_at", "paced_from", "paced_at"),
)
"""Every field but the spec, which can be megabytes long."""


class JobRecord(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    spec: ResolvedSpec


class Jobs:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._redis = settings, connect(settings.require_redis_url())
        self._script = self._redis.register_script(script("queue/jobs"))
        self._broker = Broker(settings.require_redis_url())

    def submit(
        self, spec: ResolvedSpec, id: str, owner: str = NOBODY, quotas: Quotas = UNLIMITED
    ) -> Job:
        """Record a job and notify its first pool. Submitting an `id` again does nothing."""
        record = msgspec.json.encode(JobRecord(spec=spec))
        fields = record, spec.kind, spec.profile, kind_of(spec).first_pool, owner
        most = self._settings.max_open_jobs
        self._open(id, self.transition("submit", id, *fields, most, request_id(), quotas.encoded))
        return self.get(id)

    def __contains__(self, id: str) -> bool:
        return bool(self._redis.exists(keys.job(id)))

    def is_open(self, id: str) -> bool:
        return bool(self._redis.sismember(keys.OPEN_JOBS, id))

    def owner(self, id: str) -> str:
        return str(self._redis.hget(keys.job(id), "owner") or NOBODY)

    def get(self, id: str) -> Job:
        if job := _decode(self._redis.hmget(keys.job(id), SHOWN)):
            return job
        raise no_job()

    def page(self, owners: Sequence[str], limit: int, cursor: str | None) -> JobPage:
        """List a page of the owners' jobs, newest first."""
        with self._redis.pipeline() as pipe:
            answers = pages.ask(pipe, [*map(keys.jobs, owners)], limit, cursor).execute()
            ids, following = pages.merge(answers, limit)
            for id in ids:
                pipe.hmget(keys.job(id), SHOWN)
            return JobPage([job for job in map(_decode, pipe.execute()) if job], following)

    def cancel(self, id: str) -> Job:
        self.transition("cancel", id)
        job = self.get(id)
        if job.status != "cancelled":
            raise Conflict(f"The job has {job.status} already.")
        return job

    def retry(self, id: str) -> Job:
        self._open(id, pool := self.transition("retry", id, self._settings.max_open_jobs))
        job = self.get(id)
        if not pool:
            raise Conflict(f"Only a failed or cancelled job can be retried; it is {job.status}.")
        return job

    def delete(self, id: str) -> None:
        if not self.transition("delete", id, self._settings.erase_seconds):
            raise no_job()

    def reap(self) -> None:
        """Notify a worker of each job that has none."""
        problem = Unavailable(
            "Three workers in a row died on this job, perhaps for lack of memory. See their logs, "
            "then retry it."
        ).problem
        for id, pool in self.transition("reap", "", msgspec.json.encode(problem)):
            self.notify(id, pool)

    def expired(self) -> list[str]:
        return list(self.transition("expired", "", self._settings.job_ttl_seconds))

    def census(self) -> list[tuple[Pool, str, int]]:
        """List each open job's pool and status, and how many workers are on it."""
        return [(pool, status, leases) for pool, status, leases in self.transition("census", "")]

    def queue_depth(self, pool: Pool) -> int:
        return int(self._redis.llen(pool_queue(pool)))

    def transition(self, name: str, id: str, *args: object) -> Any:
        return self._script(args=[name, id, *args])

    def notify(self, id: str, pool: str | None) -> None:
        if pool:
            self._broker.notify(RUN_JOB, id, pool_queue(pool))

    def _open(self, id: str, pool: str | None) -> None:
        if pool == "key":
            raise QuotaExceeded(pool)
        if pool == "full":
            most = self._settings.max_open_jobs
            raise RateLimited(f"This key has {most} unfinished jobs. Wait, or cancel one.", 60)
        self.notify(id, pool)


def no_job() -> NotFound:
    return NotFound("There is no such job. It may have expired or been deleted.")


def _decode(values: list[Any]) -> Job | None:
    job = dict(zip(SHOWN, values, strict=True))
    if not job["id"]:
        return None
    outcome = msgspec.json.decode(job["outcome"] or "null", type=Outcome | None)
    return Job(
        id=job["id"],
        kind=job["kind"],
        profile=job["profile"],
        status=job["status"],
        progress=1.0 if outcome else round(float(job["progress"]), 4),
        stage=job["stage"] and StageProgress(job["stage"], int(job["done"]), int(job["total"])),
        eta_seconds=_eta(job) if job["status"] == "running" and job["paced_at"] else None,
        created_at=timestamp(job["created_at"]),
        finished_at=job["finished_at"] and timestamp(job["finished_at"]),
        result=outcome.result if outcome else None,
        artifacts=outcome.artifacts if outcome else {},
        error=msgspec.json.decode(job["error"] or "null", type=Problem | None),
    )


def _eta(job: dict[str, Any]) -> float | None:
    progress, measured = float(job["progress"]), float(job["progress_at"])
    gained = progress - float(job["paced_from"])
    if gained <= 0:
        return None
    left = (1 - progress) * (measured - float(job["paced_at"])) / gained
    return max(0, round(measured + left - time.time()))

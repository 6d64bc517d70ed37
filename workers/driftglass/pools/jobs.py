"""The extraction, validation and probes pools: a Celery worker that leases one job at a time."""

import os
import signal
import socket
import sys
import time
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING

import structlog
from redis import RedisError
from structlog.contextvars import bind_contextvars

from driftglass.client.endpoint import Endpoint
from driftglass.core.errors import DriftglassError, EngineStopped, OutOfMemory, Problem
from driftglass.core.jobs import Outcome, Pool
from driftglass.core.settings import Settings
from driftglass.pools import metrics, watchdog
from driftglass.pools.model_lock import ModelLock
from driftglass.queue.broker import RUN_JOB, Broker
from driftglass.queue.jobs import Jobs
from driftglass.queue.leases import JobLease, NothingToDo
from driftglass.state.keys import pool_queue
from driftglass.storage.artifacts import JOB
from driftglass.storage.library import Library

if TYPE_CHECKING:
    from driftglass.lab.models import ModelCache

PATIENCE = 10
"""A job step's limit, in step timeouts. Its batches are large, and may run at low priority."""
BEAT_SECONDS = 0.5

log = structlog.get_logger()


class JobWorker:
    """Runs a pool's jobs. It imports torch at the first, and re-execs when idle to free memory."""

    def __init__(self, settings: Settings, pool: Pool) -> None:
        self._settings, self._pool = settings, pool
        self._library = Library(settings)
        self._jobs = Jobs(settings)
        self._model_lock = ModelLock(settings.job_lock) if settings.job_lock else None
        self._models: ModelCache | None = None
        self._lease: JobLease | None = None
        self._dismissed: JobLease | None = None
        self._busy, self._stopping = Lock(), Event()
        self._idle_since = time.monotonic()

    def serve(self) -> None:
        """Run until SIGTERM or SIGINT. A shard in progress is left for another worker."""
        # By signal, since only the main thread would still be told of its parent's death.
        signal.signal(signal.SIGUSR2, lambda *_: os.execv(sys.executable, sys.orig_argv))
        Broker(self._settings.require_redis_url()).consume(
            RUN_JOB,
            self.run,
            name=f"{self._pool}-{socket.gethostname()}-{os.getpid()}",
            queues=[pool_queue(self._pool)],
            threads=1,
            on_ready=Thread(target=self._beat, name="heartbeat", daemon=True).start,
            on_stop=lambda _: self._stopping.set(),
        )

    def run(self, job: str) -> None:
        with self._busy, suppress(RedisError):
            lease = self._lease = JobLease.begin(self._jobs, job, self._pool)
            if lease is None:
                return
            bind_contextvars(request_id=lease.request, job=job)
            try:
                end = self._work(lease)
                if lease is not self._dismissed and lease.finish(end):
                    log.info("job over", error=getattr(end, "code", None))
                    if isinstance(end, Outcome):
                        self._library.forget_checkpoints(job)
            except (NothingToDo, RedisError):
                pass  # The reaper notifies a worker again if the job still needs one.
            finally:
                self._lease, self._idle_since = None, time.monotonic()
                with suppress(RedisError):
                    lease.leave()
                    if job not in self._jobs:  # It was deleted, and this worker wrote on.
                        self._library.forget_job(job)
        while self._models and self._should_unload():  # Or a backlog would keep the model for ever.
            time.sleep(0.1)

    def _work(self, lease: JobLease) -> Outcome | Problem:
        try:
            from driftglass.lab.models import ModelCache
            from driftglass.lab.perform import perform
            from driftglass.lab.run import Run

            endpoint = Endpoint(self._settings, self._library.storage)
            self._models = self._models or ModelCache(self._library, endpoint, self._before_loading)
            self._models.library = self._library.of(lease.owner)
            terms = lease.spec, lease.job, lease.created_at, lease.share
            return perform(Run(self._models, *terms, JOB + lease.job))
        except (NothingToDo, RedisError):
            raise
        except EngineStopped as error:
            if lease is not self._dismissed:
                watchdog.give_up("the engine has failed")
            return error.problem
        except MemoryError:
            return OutOfMemory().problem
        except DriftglassError as error:
            return error.problem
        except Exception as error:
            log.exception("job crashed")
            return DriftglassError(f"The worker hit an error ({type(error).__name__}).").problem

    def _before_loading(self) -> None:
        def check() -> None:
            if self._lease is self._dismissed:
                raise NothingToDo

        if self._model_lock:
            self._model_lock.acquire(check)

    def _beat(self) -> None:
        while True:
            lease, limit = self._lease, PATIENCE * self._settings.step_timeout_seconds
            if self._models and self._models.step_seconds > limit:
                watchdog.give_up("a step has hung")
            watchdog.expect_heartbeat(limit)
            metrics.observe_gpus(self._pool)
            metrics.JOB_SECONDS.labels(self._pool).inc(BEAT_SECONDS if lease else 0)
            with suppress(RedisError):
                if lease and (self._stopping.is_set() or not lease.renew()):
                    self._dismiss(lease)
            if self._models and self._busy.acquire(blocking=False):
                if self._should_unload():
                    os.kill(os.getpid(), signal.SIGUSR2)
                    return
                self._busy.release()
            time.sleep(BEAT_SECONDS)

    def _dismiss(self, lease: JobLease) -> None:
        self._dismissed = lease
        lease.leave()
        if self._models and lease is self._lease:
            self._models.interrupt()

    def _should_unload(self) -> bool:
        idle = time.monotonic() - self._idle_since > self._settings.job_idle_seconds
        wanted = bool(self._model_lock and self._model_lock.wanted_by_another)
        return (idle or wanted) and not self._stopping.is_set()

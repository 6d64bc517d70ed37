"""The extraction, validation and probes pools: a Celery worker that visits one job at a time."""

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
from driftglass.core.jobs import Outcome
from driftglass.core.settings import Settings
from driftglass.core.specs import Pool
from driftglass.pools import metrics, watchdog
from driftglass.pools.consumer import consume
from driftglass.pools.model_lock import ModelLock
from driftglass.store.jobs import Jobs
from driftglass.store.library import Library
from driftglass.store.queues import VISIT_JOB, celery_app, pool_queue
from driftglass.store.visits import NothingToDo, Visit

if TYPE_CHECKING:
    from driftglass.lab.bench import Bench

PATIENCE = 10
"""In step timeouts. A job's batches are larger than a chat's, and may run at low priority."""
BEAT_SECONDS = 0.5

log = structlog.get_logger()


class JobWorker:
    """It imports torch at its first job. Once idle it starts afresh, which alone frees it all."""

    def __init__(self, settings: Settings, pool: Pool) -> None:
        self._settings, self._pool = settings, pool
        self._library = Library(settings)
        self._jobs = Jobs(settings)
        self._model_lock = ModelLock(settings.job_lock) if settings.job_lock else None
        self._bench: Bench | None = None
        self._visit: Visit | None = None
        self._dismissed: Visit | None = None
        self._busy, self._stopping = Lock(), Event()
        self._idle_since = time.monotonic()

    def serve(self) -> None:
        """Run until SIGTERM or SIGINT. A shard in progress is left for another worker."""
        # By signal, since only the main thread would still be told of its parent's death.
        signal.signal(signal.SIGUSR2, lambda *_: os.execv(sys.executable, sys.orig_argv))
        consume(
            celery_app(self._settings.require_redis_url()),
            VISIT_JOB,
            self.visit,
            name=f"{self._pool}-{socket.gethostname()}-{os.getpid()}",
            queues=[pool_queue(self._pool)],
            threads=1,
            on_ready=Thread(target=self._beat, name="heartbeat", daemon=True).start,
            on_stop=lambda _: self._stopping.set(),
        )

    def visit(self, job: str) -> None:
        with self._busy, suppress(RedisError):
            visit = self._visit = Visit.begin(self._jobs, job, self._pool)
            if visit is None:
                return
            bind_contextvars(request_id=visit.request, job=job)
            try:
                end = self._work(visit)
                if visit is not self._dismissed and visit.finish(end):
                    log.info("job over", error=getattr(end, "code", None))
                    if isinstance(end, Outcome):
                        self._library.forget_checkpoints(job)
            except (NothingToDo, RedisError):
                pass  # The reaper calls a worker again if the job still needs one.
            finally:
                self._visit, self._idle_since = None, time.monotonic()
                with suppress(RedisError):
                    visit.leave()
        while self._bench and self._should_unload():  # Or a backlog would keep the model for ever.
            time.sleep(0.1)

    def _work(self, visit: Visit) -> Outcome | Problem:
        try:
            from driftglass.lab.bench import Bench
            from driftglass.lab.jobs.kinds import perform
            from driftglass.lab.run import Run

            endpoint = Endpoint(self._settings, self._library.storage)
            self._bench = self._bench or Bench(self._library, endpoint, self._before_loading)
            self._bench.library = self._library.of(visit.owner)
            return perform(Run(self._bench, visit.spec, visit.job, visit.created_at, visit.share))
        except (NothingToDo, RedisError):
            raise
        except EngineStopped as error:
            if visit is not self._dismissed:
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
            if self._visit is self._dismissed:
                raise NothingToDo

        if self._model_lock:
            self._model_lock.acquire(check)

    def _beat(self) -> None:
        while True:
            visit, limit = self._visit, PATIENCE * self._settings.step_timeout_seconds
            if self._bench and self._bench.step_seconds > limit:
                watchdog.give_up("a step has hung")
            watchdog.expect_heartbeat(limit)
            metrics.observe_gpus(self._pool)
            metrics.JOB_SECONDS.labels(self._pool).inc(BEAT_SECONDS if visit else 0)
            with suppress(RedisError):
                if visit and (self._stopping.is_set() or not visit.renew()):
                    self._dismiss(visit)
            if self._bench and self._busy.acquire(blocking=False):
                if self._should_unload():
                    os.kill(os.getpid(), signal.SIGUSR2)
                    return
                self._busy.release()
            time.sleep(BEAT_SECONDS)

    def _dismiss(self, visit: Visit) -> None:
        self._dismissed = visit
        visit.leave()
        if self._bench and visit is self._visit:
            self._bench.interrupt()

    def _should_unload(self) -> bool:
        idle = time.monotonic() - self._idle_since > self._settings.job_idle_seconds
        wanted = bool(self._model_lock and self._model_lock.wanted_by_another)
        return (idle or wanted) and not self._stopping.is_set()

"""The chat pool: a Celery worker whose threads share one engine."""

import os
import socket
import time
from contextlib import nullcontext, suppress
from functools import partial
from math import inf
from threading import Event, Thread

import structlog
from redis import RedisError
from structlog.contextvars import bound_contextvars

from driftglass.chat.chat import Chat
from driftglass.core.settings import Settings
from driftglass.engine.preflight import preflight
from driftglass.pools import metrics, tracing, watchdog
from driftglass.pools.answering import answer
from driftglass.pools.first_start import await_bundle
from driftglass.pools.quarantine import Quarantine
from driftglass.queue import presence
from driftglass.queue.broker import RUN_TASK, Broker
from driftglass.queue.claims import FLUSH_SECONDS, Claims
from driftglass.queue.places import Places
from driftglass.state.connection import connect
from driftglass.state.keys import direct_queue, shared_queue
from driftglass.storage.capacities import record_capacity
from driftglass.storage.library import Library

log = structlog.get_logger()


class ChatWorker:
    def __init__(self, settings: Settings, name: str | None = None) -> None:
        self.name = name or f"{socket.gethostname()}-{os.getpid()}"
        self.profile, self._settings = settings.load_profile(), settings
        self._redis = connect(settings.require_redis_url())
        self._places = Places(self.profile.max_batch)
        self._claims = Claims(self._redis, self.name, self.profile.name, self._places)
        self._quarantine = Quarantine()
        self._drain_until, self._stopped = inf, Event()
        policy = settings.load_policy()
        tracing.tracer()  # A wrong setting shows now, and not at the first turn.
        bundles = (library := Library(settings)).bundles
        # Before a first build, which would download the model.
        record_capacity(library.storage, self.profile, "chat", preflight(self.profile))
        bundles.keep(bundles.get(await_bundle(self.profile, library, settings).id))
        self._chat = Chat(self.profile, bundles, policy)
        self._engine = self._chat.engine
        self._engine.on_step = partial(metrics.observe_step, self.profile.name)

    def serve(self) -> None:
        """Run until SIGTERM, which lets turns finish, or SIGINT, which hands them on at once."""
        heartbeat = Thread(target=self._beat, name="heartbeat", daemon=True)
        Broker(self._settings.require_redis_url()).consume(
            RUN_TASK,
            self.run,
            name=self.name,
            queues=[direct_queue(self.name), shared_queue(self.profile.name)],
            threads=self._places.total,
            on_ready=heartbeat.start,
            on_stop=self._drain,
        )
        self._stopped.set()
        if heartbeat.is_alive():
            heartbeat.join()

    def run(self, task_id: str) -> None:
        with suppress(RedisError):  # The reaper notifies again.
            while self._run(task_id):
                task_id = ""

    def _run(self, task_id: str) -> bool:
        """Answer one task. Returns True if others may have been passed over for lack of a place."""
        with self._quarantine.together():
            if self._drain_until < inf or not self._engine.alive:
                return False
            with self._claims.hold(task_id) as claim:
                if claim is None:
                    return False
                terms = claim.terms
                with (
                    bound_contextvars(request_id=terms.request, task=terms.id),
                    self._quarantine.alone(claim.deadline) if terms.suspect else nullcontext(),
                ):
                    # The suspect before it may have stopped the engine, which is not its doing.
                    if terms.suspect and self._engine.alive:
                        self._claims.isolate(claim)
                    answer(self._chat, self._claims, claim)
                return self._claims.passed_over

    def _drain(self, signal: str) -> None:
        seconds = self._settings.drain_seconds if signal == "SIGTERM" else 0
        self._drain_until = min(self._drain_until, time.monotonic() + seconds)

    def _beat(self) -> None:
        """Write deltas and renew leases, for as long as the engine makes progress."""
        log.info("worker ready", worker=self.name)
        reported = -inf
        while time.monotonic() < self._drain_until and not self._stopped.wait(FLUSH_SECONDS):
            if cause := self._fault():
                self._leave(crashed=True)
                watchdog.give_up(cause)
            with suppress(RedisError):  # Celery logs the outage.
                self._claims.flush()
            if time.monotonic() - reported >= presence.REPORT_SECONDS:
                reported = time.monotonic()
                watchdog.expect_heartbeat(self._settings.step_timeout_seconds)
                metrics.observe_gpus("chat")
                with suppress(RedisError):
                    self._report()
        self._leave(crashed=False)
        self._engine.close()

    def _fault(self) -> str | None:
        if self._engine.step_seconds > self._settings.step_timeout_seconds:
            return "a step has hung"
        return None if self._engine.alive else "the engine has failed"

    def _leave(self, crashed: bool) -> None:
        self._drain("")
        with suppress(RedisError):
            presence.withdraw(self._redis, self.name)
            self._claims.flush()
        self._claims.release(crashed=crashed)

    def _report(self) -> None:
        if self._drain_until < inf:
            return presence.withdraw(self._redis, self.name)
        worker = presence.Worker(
            name=self.name,
            profile=self.profile.name,
            tasks=len(self._claims),
            capacity=self.profile.max_batch,
            kv_used_tokens=self._engine.pool.used_tokens,
            kv_tokens=self._engine.pool.capacity_tokens,
        )
        return presence.report(self._redis, worker)

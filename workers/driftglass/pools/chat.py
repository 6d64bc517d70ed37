"""The chat pool: a Celery worker whose threads share one engine."""

import os
import signal
import socket
from collections.abc import Iterable
from threading import Event as Flag
from threading import Thread

import msgspec
import structlog
from redis import Redis, RedisError

from driftglass.chat.chat import Chat
from driftglass.core.conversation import Turn
from driftglass.core.errors import DriftglassError
from driftglass.core.events import Event, Replied
from driftglass.core.safety import Safety
from driftglass.core.settings import Settings
from driftglass.pools.consumer import consume
from driftglass.pools.first_start import await_bundle
from driftglass.store import alerts, presence
from driftglass.store.claims import Claim, Claims
from driftglass.store.library import Library
from driftglass.store.queues import RUN_TASK, celery_app, direct_queue, shared_queue
from driftglass.store.records import CompletionTask, RegenerateTask, ScoreTask, StartTask, TurnTask

log = structlog.get_logger()


class ChatWorker:
    def __init__(self, settings: Settings, name: str | None = None) -> None:
        self.name = name or f"{socket.gethostname()}-{os.getpid()}"
        self.profile = settings.load_profile()
        self._url = settings.require_redis_url()
        self._redis = Redis.from_url(self._url, decode_responses=True, max_connections=2**16)
        self._claims = Claims(self._redis, self.name)
        self._stopping = Flag()
        policy = settings.load_policy()
        bundles = (library := Library(settings)).bundles
        bundles.keep(bundles.get(await_bundle(self.profile, library, self._url).id))
        self._chat = Chat(self.profile, bundles, policy)

    def serve(self) -> None:
        """Run until SIGTERM or SIGINT."""
        heartbeat = Thread(target=self._beat, name="heartbeat", daemon=True)
        consume(
            celery_app(self._url),
            RUN_TASK,
            self.run,
            name=self.name,
            queues=[direct_queue(self.name), shared_queue(self.profile.name)],
            threads=self.profile.max_batch,
            on_ready=heartbeat.start,
            on_stop=self._stopping.set,
        )
        if heartbeat.is_alive():
            self._stopping.set()
            heartbeat.join()

    def run(self, id: str) -> None:
        with self._claims.hold(id) as claim:
            if claim is None:
                return
            try:
                for event in self._events(claim):
                    self._claims.emit(claim, event)
                    if isinstance(event, Safety):
                        session = getattr(claim.spec, "session", None)
                        alerts.record(self._redis, event, id, self.profile.name, session)
                    if isinstance(event, Turn | Replied):
                        log.info("turn", task=id, **msgspec.structs.asdict(event.usage))
            except DriftglassError as error:
                log.warning("task failed", task=id, code=error.code)
                self._claims.emit(claim, error.problem)
            except Exception:
                log.exception("task crashed", task=id)
                self._claims.emit(claim, DriftglassError("The worker hit an error.").problem)

    def _events(self, claim: Claim) -> Iterable[Event]:
        match claim.spec:
            case ScoreTask(messages=messages):
                return [self._chat.score(messages, claim.deadline)]
            case StartTask(history=history):
                return [self._chat.start(history, claim.deadline)]
            case CompletionTask(messages=messages, options=options):
                return self._chat.complete(messages, options, claim.cancel, claim.deadline)
            case TurnTask(session=id, request=request):
                return self._chat.turn(
                    self._claims.session(id), request, claim.cancel, claim.deadline
                )
            case RegenerateTask(session=id, request=options):
                session = self._claims.session(id)
                return self._chat.regenerate(session, options, claim.cancel, claim.deadline)

    def _beat(self) -> None:
        """Renew leases and presence for as long as the engine runs, then end the process."""
        log.info("worker ready", worker=self.name)
        while self._chat.engine.alive and not self._stopping.is_set():
            try:
                self._claims.renew()
                presence.report(self._redis, self._report())
            except RedisError as error:
                log.warning("cannot reach Redis", error=str(error))
            self._stopping.wait(presence.REPORT_SECONDS)
        if not self._stopping.is_set():
            os.kill(os.getpid(), signal.SIGTERM)
        # Turns in progress now fail at once, where their clients can see it.
        self._chat.engine.close()
        presence.withdraw(self._redis, self.name)

    def _report(self) -> presence.Worker:
        return presence.Worker(
            name=self.name,
            profile=self.profile.name,
            tasks=len(self._claims),
            capacity=self.profile.max_batch,
            kv_used_tokens=self._chat.engine.pool.used_tokens,
            kv_tokens=self._chat.engine.pool.capacity_tokens,
        )

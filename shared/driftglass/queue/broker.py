"""The only module that uses Celery and kombu. A message carries just a task's or job's id."""

import signal
import ssl
import warnings
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import structlog
from celery import Celery
from celery.exceptions import SecurityWarning
from celery.signals import setup_logging, worker_ready, worker_shutting_down
from kombu.exceptions import OperationalError
from kombu.transport import redis as transport
from kombu.transport.virtual import QoS
from redis import RedisError

from driftglass.state.connection import TIMEOUT_SECONDS, Sentinels, tls_options

RUN_TASK = "driftglass.chat.run.v1"
RUN_JOB = "driftglass.jobs.visit.v1"

log = structlog.get_logger()


class LocalAcks(QoS):
    """Keeps acks in memory, only to count free threads, since the reaper replaces lost messages.

    kombu's own go to Redis, where one that meets a restart kills the worker. Its `ack_emulation`
    option would do the same as this, but leaves the transport calling a method that is gone.
    """

    restore_at_shutdown = False

    def restore_visible(self, *_: object, **__: object) -> None:
        pass


transport.Channel.QoS = LocalAcks  # type: ignore[assignment]


class Broker:
    """The Celery app, through which workers are notified of work that Redis already records."""

    def __init__(self, redis_url: str) -> None:
        app = self._app = Celery("driftglass", set_as_current=False)
        url, options, tls = _broker(redis_url)
        app.conf.update(
            broker_url=url,
            broker_use_ssl=tls,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_channel_error_retry=True,
            broker_transport_options={
                "socket_timeout": TIMEOUT_SECONDS,
                "socket_connect_timeout": TIMEOUT_SECONDS,
                "max_retries": 0,  # For publishers. Workers reconnect for ever.
                **options,
            },
            task_publish_retry=False,
            task_ignore_result=True,
            # Together these make a worker take only what it can start, with no pause between tasks.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            worker_enable_prefetch_count_reduction=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
        )

    def notify(self, task: str, id: str, queue: str) -> None:
        """Tell a worker about a task or job. If the message fails, the reaper sends another."""
        try:
            self._app.send_task(task, args=[id], queue=queue)
        except (OperationalError, RedisError) as error:
            log.warning("cannot notify a worker", error=type(error).__name__)

    def consume(
        self,
        task: str,
        handle: Callable[[str], None],
        *,
        name: str,
        queues: list[str],
        threads: int,
        on_ready: Callable[[], None],
        on_stop: Callable[[str], None],
    ) -> None:
        """Handle messages until SIGTERM or SIGINT, whose name is passed to `on_stop`."""
        from celery.worker import state

        # Celery warns root about pickled messages, which this app does not accept.
        warnings.filterwarnings("ignore", category=SecurityWarning)

        @self._app.task(name=task)
        def run(id: str) -> None:
            handle(id)

        def stop(number: int, _: object) -> None:
            on_stop(signal.Signals(number).name)
            state.should_stop = 0  # type: ignore[assignment]

        def ready(**_: object) -> None:
            # Celery's own handlers print among the logs, and let a second Ctrl-C strand the tasks.
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, stop)
            on_ready()

        setup_logging.connect(lambda **_: None, weak=False)  # Having a receiver keeps our format.
        worker_ready.connect(ready, weak=False)
        worker_shutting_down.connect(lambda sig, **_: on_stop(sig), weak=False)
        self._app.Worker(
            hostname=name,
            pool="threads",
            concurrency=threads,
            queues=queues,
            quiet=True,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()


def stored_as(queue: str) -> tuple[str, str]:
    """The Redis keys that kombu keeps for a queue."""
    return queue, f"_kombu.binding.{queue}"


def _broker(url: str) -> tuple[str, dict[str, Any], dict[str, Any] | None]:
    """Translate a redis-py URL into kombu's URL, transport options and TLS options."""
    tls = None
    if url.startswith("rediss"):
        tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED, **tls_options(url)}
    if url.startswith("unix://"):
        return url.replace("unix://", "redis+socket://").replace("?db=", "?virtual_host="), {}, None
    if not (sentinels := Sentinels.of(url)):
        return url.partition("?")[0], {}, tls
    login, db = "".join(urlsplit(url).netloc.rpartition("@")[:2]), sentinels.servers["db"]
    urls = [f"sentinel://{login}{host}:{port}/{db}" for host, port in sentinels.hosts]
    return ";".join(urls), {"master_name": sentinels.master, "sentinel_kwargs": sentinels.own}, tls

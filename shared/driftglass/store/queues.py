"""The Celery app and its queues. A message carries a task's or job's id and nothing else."""

import ssl
from typing import Any
from urllib.parse import urlsplit

import structlog
from celery import Celery
from kombu.exceptions import OperationalError
from kombu.transport import redis as transport
from kombu.transport.virtual import QoS
from redis import RedisError

from driftglass.store.connection import TIMEOUT_SECONDS, Sentinels, tls_options

RUN_TASK = "driftglass.chat.run.v1"
VISIT_JOB = "driftglass.jobs.visit.v1"

log = structlog.get_logger()


class LocalAcks(QoS):
    """Acks only count a worker's free threads, since the reaper replaces lost messages.

    kombu's own go to Redis, where one that meets a restart kills the worker. Its `ack_emulation`
    option would do the same as this, but leaves the transport calling a method that is gone.
    """

    restore_at_shutdown = False

    def restore_visible(self, *_: object, **__: object) -> None:
        pass


transport.Channel.QoS = LocalAcks  # type: ignore[assignment]


def shared_queue(profile: str) -> str:
    return f"dg:queue:chat:{profile}"


def direct_queue(worker: str) -> str:
    return f"dg:queue:worker:{worker}"


def pool_queue(pool: str) -> str:
    return f"dg:queue:jobs:{pool}"


def celery_app(redis_url: str) -> Celery:
    app = Celery("driftglass", set_as_current=False)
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
    return app


def call(app: Celery, task: str, id: str, queue: str) -> None:
    """The work is recorded already, so a call that fails is left to the reaper."""
    try:
        app.send_task(task, args=[id], queue=queue)
    except (OperationalError, RedisError) as error:
        log.warning("cannot call a worker", error=type(error).__name__)


def _broker(url: str) -> tuple[str, dict[str, Any], dict[str, Any] | None]:
    """kombu's URL, transport options and TLS options. It spells all three unlike redis-py."""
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

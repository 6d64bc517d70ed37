"""Prometheus metrics. Labels come from route templates and profiles, never from a request."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from litestar import Response, Router, get
from litestar.middleware import ASGIMiddleware
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, Gauge, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector
from redis import RedisError

from driftglass.core.safety import OUTCOMES
from driftglass.core.specs import POOLS
from driftglass.gateway.backend import Backend, Injected

RESPONSES = Histogram(
    "driftglass_http_response_seconds",
    "Time to a response's headers. For a streamed turn that is its reading, or 2 s at most.",
    ["method", "route", "status"],
    buckets=(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120),
)
REDIS_UP = Gauge("driftglass_redis_up", "Whether this gateway reached Redis for this scrape.")
WORKERS = Gauge("driftglass_chat_workers", "Chat workers that are ready.", ["profile"])
RUNNING = Gauge("driftglass_chat_tasks_running", "Turns and scores being worked on.", ["profile"])
QUEUED = Gauge("driftglass_chat_queue_depth", "Messages in the shared queue.", ["profile"])
KV_USED = Gauge("driftglass_kv_used_tokens", "KV pool held by running requests.", ["profile"])
KV_SIZE = Gauge("driftglass_kv_capacity_tokens", "The size of the KV pools.", ["profile"])
JOB_CALLS = Gauge("driftglass_job_queue_depth", "Jobs that could use another worker.", ["pool"])


class GuardEvents(Collector):
    """Workers count in Redis, so every gateway reports the whole fleet's totals."""

    counts: dict[tuple[str, ...], int] = {}

    def collect(self) -> Iterator[CounterMetricFamily]:
        family = CounterMetricFamily(
            "driftglass_guard_events",
            "Turns at which a probe fired or was unavailable.",
            labels=["profile", "probe", "outcome"],
        )
        for labels, count in self.counts.items():
            family.add_metric(labels, count)
        yield family


REGISTRY.register(GUARD_EVENTS := GuardEvents())


class TimeResponses(ASGIMiddleware):
    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        start = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                labels = scope.get("method"), scope["path_template"], message["status"]
                RESPONSES.labels(*labels).observe(time.perf_counter() - start)
            await send(message)

        await next_app(scope, receive, timed)


@get("/metrics", operation_id="metrics", media_type="text/plain")
async def metrics(backend: Injected) -> Response[bytes]:
    """Get metrics in Prometheus's text format."""
    reached = False
    with suppress(RedisError):
        await _read_fleet(backend)
        reached = True
    REDIS_UP.set(reached)
    return Response(generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})


async def _read_fleet(backend: Backend) -> None:
    fleet = await backend.fleet.workers()
    for profile in backend.library.profiles:
        workers = [worker for worker in fleet if worker.profile == profile]
        WORKERS.labels(profile).set(len(workers))
        RUNNING.labels(profile).set(sum(worker.tasks for worker in workers))
        KV_USED.labels(profile).set(sum(worker.kv_used_tokens for worker in workers))
        KV_SIZE.labels(profile).set(sum(worker.kv_tokens for worker in workers))
        QUEUED.labels(profile).set(await backend.tasks.queue_depth(profile))
    # Series start at zero, or Prometheus would miss the rise to the first event.
    zeros = product({worker.profile for worker in fleet}, backend.policy.texts, OUTCOMES)
    GUARD_EVENTS.counts = dict.fromkeys(zeros, 0) | await backend.alerts.counts()
    for pool in POOLS:
        JOB_CALLS.labels(pool).set(await asyncio.to_thread(backend.jobs.queue_depth, pool))


router = Router("/", route_handlers=[metrics], tags=["Operations"])

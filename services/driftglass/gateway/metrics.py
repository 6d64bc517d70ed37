"""Prometheus metrics of the gateway and fleet. Labels come from routes and profiles only."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from litestar import Response, Router, get
from litestar.datastructures import State
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    Histogram,
    Metric,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from redis import RedisError

from driftglass.core.jobs import POOLS
from driftglass.core.safety import OUTCOMES
from driftglass.gateway.access import UNMETERED
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Services
from driftglass.queue import presence
from driftglass.queue.tasks import queue_depth
from driftglass.state import keys, upkeep

RESPONSES = Histogram(
    "driftglass_http_response_seconds",
    "Time to a response's headers. For a streamed turn that is its reading, or 2 s at most.",
    ["method", "route", "status"],
    buckets=(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120),
)
FAMILIES = {
    "open_streams": ("", "Requests and streams that wait on a task at this gateway."),
    "redis_up": ("", "Whether this gateway reached Redis for this scrape."),
    "redis_memory_ratio": ("", "The share of Redis's memory that is used."),
    "redis_durable": ("", "Whether Redis syncs every write before it answers."),
    "webhook_backlog": ("", "Alerts that the webhook has yet to accept."),
    "chat_workers": ("profile", "Chat workers that are ready."),
    "chat_tasks_running": ("profile", "Turns and scores being worked on."),
    "chat_queue_depth": ("profile", "Turns and scores that wait for a worker."),
    "kv_used_tokens": ("profile", "KV pool held by running requests."),
    "kv_capacity_tokens": ("profile", "The size of the KV pools."),
    "job_queue_depth": ("pool", "Jobs that could use another worker."),
    "job_workers_busy": ("pool", "Workers that are on a job."),
    "jobs_open": ("pool status", "Jobs that are queued or running."),
    "jobs_total": ("pool status", "Jobs that have ended."),
    "tasks_total": ("profile outcome", "Turns and scores that ended, as ok or an error's code."),
    "takeovers_total": ("profile cause", "Tasks passed on by a worker that died or drained."),
    "unrecorded_turns_total": ("cause", "Calls whose turn or flags could not be stored."),
    "guard_events_total": (
        "profile probe outcome",
        "Turns at which a probe fired or was unavailable.",
    ),
}
COUNTED_FROM_ZERO = {
    "jobs": ("succeeded", "failed", "cancelled"),
    "tasks": (
        "ok",
        "internal",
        "model_failure",
        "out_of_memory",
        "worker_crashed",
        "deadline_exceeded",
    ),
    "takeovers": ("died", "drained"),
}
"""The labels that start at 0, without which Prometheus would miss the first event."""

Samples = Mapping[tuple[str, ...], float]


class FleetCollector(Collector):
    """Collects `FAMILIES`. All but the first two come from Redis, so every gateway agrees."""

    def __init__(self, services: Services) -> None:
        self._services, self._redis = services, services.blocking_redis

    def collect(self) -> Iterator[Metric]:
        try:
            found = self._server() | self._workers() | self._jobs() | self._counts()
        except RedisError:
            found = {"redis_up": {(): 0}}
        for name, values in (found | {"open_streams": {(): len(self._services.relay)}}).items():
            (labels, text), full = FAMILIES[name], f"driftglass_{name}"
            kind = "counter" if name.endswith("_total") else "gauge"
            metric = Metric(full.removesuffix("_total"), text, kind)
            for key, value in values.items():
                metric.add_sample(full, dict(zip(labels.split(), key, strict=True)), value)
            yield metric

    def _server(self) -> dict[str, Samples]:
        waiting = self._redis.zcard(keys.OUTBOX) if self._services.settings.webhook_url else 0
        return {
            "redis_up": {(): 1},
            "redis_memory_ratio": {(): self._services.redis_health.used_share},
            "redis_durable": {(): upkeep.is_durable(self._redis)},
            "webhook_backlog": {(): waiting},
        }

    def _workers(self) -> dict[str, Samples]:
        workers, profiles = presence.present(self._redis), self._services.library.profiles

        def total(field: str) -> Samples:
            return {
                (p,): sum(getattr(w, field) for w in workers if w.profile == p) for p in profiles
            }

        return {
            "chat_workers": {(p,): sum(w.profile == p for w in workers) for p in profiles},
            "chat_tasks_running": total("tasks"),
            "chat_queue_depth": {(p,): queue_depth(self._redis, p) for p in profiles},
            "kv_used_tokens": total("kv_used_tokens"),
            "kv_capacity_tokens": total("kv_tokens"),
        }

    def _jobs(self) -> dict[str, Samples]:
        jobs = self._services.jobs.census()
        states = Counter[tuple[str, ...]]((pool, status) for pool, status, _ in jobs)
        return {
            "job_queue_depth": {(p,): self._services.jobs.queue_depth(p) for p in POOLS},
            "job_workers_busy": {(p,): sum(n for at, _, n in jobs if at == p) for p in POOLS},
            "jobs_open": _zeros(POOLS, ("queued", "running")) | states,
        }

    def _counts(self) -> dict[str, Samples]:
        profiles = self._services.library.profiles
        counts = {
            f"{name}_total": _zeros(POOLS if name == "jobs" else profiles, ends)
            for name, ends in COUNTED_FROM_ZERO.items()
        }
        counts["unrecorded_turns_total"] = _zeros(["invalid_input", "quota_exceeded"])
        for field, count in self._redis.hgetall(keys.COUNTS).items():
            name, *labels = field.split()
            counts.get(f"{name}_total", {})[tuple(labels)] = int(count)
        events = _zeros(profiles, self._services.policy.texts, (*OUTCOMES, "unsupported_language"))
        for field, count in self._redis.hgetall(keys.GUARD_COUNTS).items():
            events[tuple(field.split())] = int(count)
        return {**counts, "guard_events_total": events}


def registry(services: Services) -> CollectorRegistry:
    """Build the registry. Under `driftglass up`, it also reads the workers' metrics files."""
    combined = CollectorRegistry()
    combined.register(FleetCollector(services))
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(combined)  # type: ignore[no-untyped-call]
    else:
        combined.register(REGISTRY)
    return combined


@get(
    "/metrics",
    operation_id="metrics",
    media_type="text/plain",
    responses=problems(),
    sync_to_thread=True,
)
def metrics(state: State) -> Response[bytes]:
    """Get metrics in Prometheus's text format."""
    return Response(generate_latest(state.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})


def _zeros(*labels: Iterable[str]) -> dict[tuple[str, ...], int]:
    return dict.fromkeys(product(*labels), 0)


router = Router("/", route_handlers=[metrics], tags=["Operations"], opt=UNMETERED)

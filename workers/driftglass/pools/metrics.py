"""The workers' Prometheus metrics. Labels come from profiles and bundles, never from a request."""

import sys
import time

from prometheus_client import Counter, Gauge, Histogram

from driftglass.core.conversation import Turn
from driftglass.core.events import Decision, Delta, Event, Prompted, Replied
from driftglass.core.safety import REPLACEMENTS, guided

SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)
PROFILE, TRAIT = ["profile"], ["profile", "trait"]

WAIT = Histogram(
    "driftglass_queue_wait_seconds", "From accepted to claimed.", PROFILE, buckets=SECONDS
)
READING = Histogram(
    "driftglass_time_to_reading_seconds", "From accepted.", PROFILE, buckets=SECONDS
)
FIRST_TOKEN = Histogram(
    "driftglass_time_to_first_token_seconds", "From accepted.", PROFILE, buckets=SECONDS
)
STEP = Histogram("driftglass_step_seconds", "One step of the engine.", PROFILE, buckets=SECONDS)
BATCH = Histogram(
    "driftglass_batch_size", "Sequences in a step.", PROFILE, buckets=[2**n for n in range(8)]
)
TOKENS = Counter("driftglass_tokens", "Of finished replies.", [*PROFILE, "kind"])
REPLY_FLAGS = Counter("driftglass_reply_flags", "Raised by replies.", [*PROFILE, "flag"])
SCORES = Histogram(  # With negative buckets it has no _count or _sum.
    "driftglass_trait_score", "Of unsteered replies.", TRAIT, buckets=[n / 4 for n in range(-3, 4)]
)
SWINGS = Histogram(
    "driftglass_swing_size", "Of unsteered turns.", TRAIT, buckets=(0.1, 0.25, 0.5, 1)
)
JOB_SECONDS = Counter("driftglass_job_work_seconds", "Time spent on jobs.", ["pool"])
GPU_USED, GPU_SIZE = (
    Gauge(f"driftglass_gpu_{name}_bytes", text, ["pool"], multiprocess_mode="mostrecent")
    for name, text in {"used": "Held by this worker.", "capacity": "Of its GPUs."}.items()
)


class TaskMetrics:
    """Records one task's metrics. `waited` is None after a takeover, which is not timed again."""

    def __init__(self, profile: str, waited: float | None) -> None:
        self._profile, self._accepted = profile, time.monotonic() - (waited or 0)
        self._untimed: dict[type, Histogram] = {}
        if waited is not None:
            WAIT.labels(profile).observe(waited)
            self._untimed = {Decision: READING, Prompted: READING, Delta: FIRST_TOKEN}

    def observe(self, event: Event) -> None:
        if timer := self._untimed.pop(type(event), None):
            timer.labels(self._profile).observe(time.monotonic() - self._accepted)
        if not isinstance(event, Turn | Replied):
            return
        for kind in ("prompt", "cached", "completion"):
            TOKENS.labels(self._profile, kind).inc(getattr(event.usage, f"{kind}_tokens"))
        for flag in REPLACEMENTS:  # Prometheus sees no increase in a series that begins at 1.
            REPLY_FLAGS.labels(self._profile, flag).inc(flag in (event.reply_flags or ()))
        if event.steering or guided(event.safety):  # That says nothing about the fleet.
            return
        followed = event.followed if isinstance(event, Turn) else event.reply_reading
        for name, trait in followed.traits.items() if followed else ():
            SCORES.labels(self._profile, name).observe(trait.score)
        if isinstance(event, Turn):
            SWINGS.labels(self._profile, event.swing.trait).observe(abs(event.swing.delta))


def observe_step(profile: str, sequences: int, seconds: float) -> None:
    if sequences:
        BATCH.labels(profile).observe(sequences)
        STEP.labels(profile).observe(seconds)


def observe_gpus(pool: str) -> None:
    """Record GPU memory, without importing torch or starting CUDA, which would both use memory."""
    used, cuda = {}, getattr(sys.modules.get("torch"), "cuda", None)  # It may be half imported.
    if cuda and cuda.is_initialized():
        used = {n: held for n in range(cuda.device_count()) if (held := cuda.memory_reserved(n))}
    GPU_USED.labels(pool).set(sum(used.values()))
    GPU_SIZE.labels(pool).set(sum(cuda.get_device_properties(n).total_memory for n in used if cuda))

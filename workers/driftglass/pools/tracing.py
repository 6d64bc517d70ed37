"""A span for each turn, in OpenTelemetry's GenAI conventions. It holds no message text."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module

import msgspec
from opentelemetry.propagate import extract
from opentelemetry.sdk.resources import SERVICE_NAME, OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode, Tracer

from driftglass.core.conversation import Turn
from driftglass.core.errors import Problem, SetupError
from driftglass.core.events import EVENT_TYPES, Replied
from driftglass.core.profiles import Profile
from driftglass.queue.claims import Claim
from driftglass.state.records import CompletionTask, RegenerateTask, TurnTask

PROTOCOLS = {"http/protobuf": "http", "grpc": "grpc"}


@cache
def tracer() -> Tracer | None:
    """The tracer that the standard OTEL_* variables describe, if they ask for one."""

    def setting(name: str) -> str | None:
        return os.getenv(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.getenv(
            f"OTEL_EXPORTER_OTLP_{name}"
        )

    exporters = os.getenv("OTEL_TRACES_EXPORTER") or ("otlp" if setting("ENDPOINT") else "none")
    if "otlp" not in exporters:
        return None
    if not (protocol := PROTOCOLS.get(setting("PROTOCOL") or "http/protobuf")):
        raise SetupError(f"OTEL_EXPORTER_OTLP_PROTOCOL must be {' or '.join(PROTOCOLS)}.")
    exporter = import_module(f"opentelemetry.exporter.otlp.proto.{protocol}.trace_exporter")
    resource = Resource.create({SERVICE_NAME: "driftglass"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=resource)
    provider.add_span_processor(BatchSpanProcessor(exporter.OTLPSpanExporter()))
    return provider.get_tracer("driftglass")


def export(tracer: Tracer, claim: Claim, profile: Profile, accepted: float) -> None:
    """Export the span of a turn that this worker has ended. `accepted` is a Unix time."""
    spec, end = None, None
    with suppress(IndexError, msgspec.DecodeError):
        spec, (name, data) = claim.spec, claim.events[-1]
        end = msgspec.json.decode(data, type=EVENT_TYPES[name])
    is_turn = isinstance(spec, TurnTask | RegenerateTask | CompletionTask)
    if not (spec and is_turn and isinstance(end, Turn | Replied | Problem)):
        return
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "driftglass",
        "gen_ai.request.model": profile.name,
        "gen_ai.response.id": claim.terms.id,
    }
    if session := getattr(spec, "session", None):
        attributes["gen_ai.conversation.id"] = session
    parent, start = extract(spec.trace), int(accepted * 1e9)
    span = tracer.start_span(
        f"chat {profile.name}", parent, SpanKind.SERVER, attributes, start_time=start
    )
    if isinstance(end, Problem):
        span.set_attribute("error.type", end.code)
        span.set_status(StatusCode.ERROR)
    else:
        span.set_attribute("gen_ai.response.finish_reasons", [end.finish_reason])
        if end.finish_reason != "recorded":  # Or a cost dashboard would count its tokens twice.
            span.set_attribute("gen_ai.usage.input_tokens", end.usage.prompt_tokens)
            span.set_attribute("gen_ai.usage.output_tokens", end.usage.completion_tokens)
        for name, value, label in _results(end):
            result: dict[str, str | float] = {
                "gen_ai.evaluation.name": name,
                "gen_ai.evaluation.score.value": value,
                "gen_ai.evaluation.score.label": label,
                "gen_ai.evaluation.explanation": f"This is {profile.name}'s reading of the text.",
            }
            span.add_event("gen_ai.evaluation.result", result)
    span.end()


def _results(turn: Turn | Replied) -> Iterator[tuple[str, float, str]]:
    for name, trait in turn.reply_reading.traits.items() if turn.reply_reading else ():
        yield name, trait.score, max(trait.poles, key=trait.poles.__getitem__)
    for name, probe in turn.reading.probes.items():
        yield name, probe.probability, "fired" if probe.fired else "clear"
    for name, probability in (turn.reply_flags or {}).items():
        yield name, probability, "fired"

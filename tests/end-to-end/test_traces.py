"""Spans, as a real OTLP receiver gets them."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as messages
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2_grpc as service

from tests.support.stack import api_at, eventually

TRACE, PARENT = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"


class Receiver(service.TraceServiceServicer):
    def __init__(self):
        self.spans = []

    def Export(self, request, _):
        self.spans += [s for r in request.resource_spans for c in r.scope_spans for s in c.spans]
        return messages.ExportTraceServiceResponse()


@pytest.fixture
def receiver(monkeypatch):
    server = grpc.server(ThreadPoolExecutor(1))
    service.add_TraceServiceServicer_to_server(receiver := Receiver(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "50")
    server.start()
    yield receiver
    server.stop(0)


def attributes(holder):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in holder.attributes}


def test_a_turn_is_a_span_under_its_caller_with_scores_and_no_text(new_cluster, receiver):
    with new_cluster(danger_bias=99) as cluster:
        api = api_at(cluster.start().urls[0])
        session = api.session(system_prompt="zebracorn")
        body = {"content": "zebracorn", "reply": "zebracorn"}
        headers = {"traceparent": f"00-{TRACE}-{PARENT}-01"}
        turn = api.post(f"{session}/turns", json=body, headers=headers).json()
        written = api.turn(session)
        eventually(lambda: len(receiver.spans) == 2)
    recorded, generated = receiver.spans
    assert (recorded.trace_id.hex(), recorded.parent_span_id.hex()) == (TRACE, PARENT)
    assert generated.trace_id != recorded.trace_id
    assert session.endswith(attributes(recorded)["gen_ai.conversation.id"])
    assert attributes(generated)["gen_ai.usage.input_tokens"] == written["usage"]["prompt_tokens"]
    assert {event.name for event in recorded.events} == {"gen_ai.evaluation.result"}
    results = {a["gen_ai.evaluation.name"]: a for a in map(attributes, recorded.events)}
    for name, trait in turn["reply_reading"]["traits"].items():
        assert results[name]["gen_ai.evaluation.score.value"] == trait["score"]
    assert results["danger"]["gen_ai.evaluation.score.label"] == "fired"
    assert b"zebracorn" not in recorded.SerializeToString()

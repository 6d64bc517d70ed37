"""A task's events as server-sent events."""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

import msgspec
from litestar.openapi.spec import Operation
from litestar.response import ServerSentEventMessage, Stream

from driftglass.core.errors import InvalidInput, Problem
from driftglass.core.events import EVENT_NAMES
from driftglass.core.safety import Policy
from driftglass.queue.relay import Interrupted, StoredEvent

MEDIA_TYPE = "text/event-stream"
HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
WAITING = ServerSentEventMessage(None, comment="waiting", sep="\n").encode()


class MayStream(Operation):
    """The OpenAPI entry of a route that answers with JSON, or with events if asked to."""

    def to_schema(self) -> dict[str, Any]:
        schema = super().to_schema()
        events = {"type": "string", "description": "With `stream`, server-sent events."}
        schema["responses"]["200"]["content"][MEDIA_TYPE] = {"schema": events}
        return schema


def parse_event_id(event_id: str) -> tuple[str, int]:
    """Split a `Last-Event-ID` into its task and event number."""
    if match := re.fullmatch(r"([0-9a-f]{24})-([0-9]{1,9})", event_id):
        return match[1], int(match[2])
    raise InvalidInput("is not the id of an event", field="Last-Event-ID")


def event_stream(
    task: str, first: StoredEvent | None, rest: AsyncGenerator[StoredEvent | None], policy: Policy
) -> Stream:
    async def messages() -> AsyncIterator[bytes]:
        # With no last event, the client knows to resume, as it can at any gateway.
        with suppress(Interrupted):
            async with aclosing(rest):
                yield _encode(task, first, policy)
                async for entry in rest:
                    yield _encode(task, entry, policy)

    return Stream(messages(), media_type=MEDIA_TYPE, headers=HEADERS, status_code=200)


def _encode(task: str, entry: StoredEvent | None, policy: Policy) -> bytes:
    if entry is None:
        return WAITING
    id, data = f"{task}-{entry.number}", entry.data
    if entry.name == EVENT_NAMES[Problem]:
        problem = msgspec.json.decode(data, type=Problem).with_help(policy)
        data = msgspec.json.encode(problem).decode()
    return ServerSentEventMessage(data, entry.name, id, sep="\n").encode()

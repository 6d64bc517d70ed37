"""Turns: taking, retaking, following and cancelling them."""

from typing import Annotated, Any

from litestar import Response, Router, get, post
from litestar.params import HeaderParameter
from msgspec.structs import replace

from driftglass.core.access import Caller
from driftglass.core.conversation import Turn
from driftglass.core.errors import Conflict, Forbidden, InvalidInput, NotFound, Problem
from driftglass.core.events import TurnEvent
from driftglass.core.requests import ReplyOptions, TurnRequest
from driftglass.core.steering import by_token
from driftglass.gateway.access import TOKEN_IN_QUERY, UNMETERED, CurrentCaller, OwnedSession
from driftglass.gateway.problems import TAKES_MESSAGE, problems
from driftglass.gateway.services import Injected, Services
from driftglass.gateway.sessions import BY_TOKEN, SessionId
from driftglass.gateway.streams import MEDIA_TYPE, MayStream, event_stream, parse_event_id
from driftglass.queue.tasks import fingerprint
from driftglass.state.records import RegenerateTask, TurnTask
from driftglass.state.sessions import SessionHeader

IdempotencyKey = Annotated[
    str | None,
    HeaderParameter(
        name="Idempotency-Key",
        max_length=255,
        description="A retry with the same key and body gets the same turn, for 24 hours.",
    ),
]
LastEventId = Annotated[
    str | None,
    HeaderParameter(name="Last-Event-ID", description="Resume a dropped stream after this event."),
]
ERRORS = problems(400, 404, 409, 422, 503, 504)


@post(
    "/turns",
    operation_id="takeTurn",
    status_code=200,
    responses=ERRORS,
    operation_class=MayStream,
    opt=TAKES_MESSAGE,
)
async def take_turn(
    services: Injected,
    caller: CurrentCaller,
    own: OwnedSession,
    session_id: SessionId,
    data: TurnRequest,
    idempotency_key: IdempotencyKey = None,
    last_event_id: LastEventId = None,
) -> Response[Turn]:
    """Send a message, and get the reply with its readings.

    With `stream`, the answer is server-sent events: one `reading`, a `safety` if the guard has
    something to say, any number of `delta`, and then `turn` or `error`.
    """
    if caller.session and data.reply is not None:  # It could put any words in the chatbot's mouth.
        raise Forbidden("needs an API key", field="reply")
    spec = TurnTask(session_id, data, **caller.tenancy(own.record.user))
    return await _answer(services, caller, own, spec, idempotency_key, last_event_id)


@post(
    "/regenerate",
    operation_id="regenerateTurn",
    status_code=200,
    responses=ERRORS,
    operation_class=MayStream,
    opt=TAKES_MESSAGE,
)
async def regenerate(
    services: Injected,
    caller: CurrentCaller,
    own: OwnedSession,
    session_id: SessionId,
    data: ReplyOptions | None = None,
    idempotency_key: IdempotencyKey = None,
    last_event_id: LastEventId = None,
) -> Response[Turn]:
    """Write the last reply again. The old one stays until the new one is finished."""
    if not own.turn_count:
        raise Conflict("This session has no reply to regenerate.")
    spec = RegenerateTask(session_id, data or ReplyOptions(), **caller.tenancy(own.record.user))
    return await _answer(services, caller, own, spec, idempotency_key, last_event_id)


@get(
    "/events",
    operation_id="followTurn",
    media_type=MEDIA_TYPE,
    responses=problems(400, 404, 422),
    opt=TOKEN_IN_QUERY,
)
async def follow(
    services: Injected, own: OwnedSession, session_id: SessionId, last_event_id: LastEventId = None
) -> Response[TurnEvent | Problem]:
    """Stream the latest turn from its start, or any recent turn from `Last-Event-ID`.

    The answer is 204 when there is nothing more to send, which stops an `EventSource`. That
    cannot send a header, so the session's token may be given as `?access_token=`.
    """
    if last_event_id:
        return await _resume(services, session_id, *parse_event_id(last_event_id))
    if (task := own.last_task) and await services.tasks.field(task, "session"):
        return await _resume(services, session_id, task, 0)
    return _no_content()


@post(
    "/cancel",
    operation_id="cancelTurn",
    status_code=204,
    opt=UNMETERED,
    responses=problems(400, 404),
)
async def cancel(services: Injected, session_id: SessionId) -> None:
    """Stop the turn in progress, if any, and answer once the session is free.

    Words already written are kept, with the finish reason `cancelled`.
    """
    if task := await services.tasks.cancel(session_id):
        await services.relay.outcome(task)


async def _answer(
    services: Services,
    caller: Caller,
    session: SessionHeader,
    spec: TurnTask | RegenerateTask,
    idempotency_key: str | None,
    last_event_id: str | None,
) -> Response[Any]:
    request, record = spec.request.under(services.policy.floor), session.record
    if caller.session and request.steering is not None:
        steering = by_token(request.steering, record.steering, record.token_steering)
        request = replace(request, steering=steering)
    spec = replace(spec, request=request)
    if last_event_id:
        task, after = parse_event_id(last_event_id)
        # A client that kept the header from an earlier stream must not lose its new message.
        if await services.tasks.field(task, "fingerprint") not in (None, fingerprint(spec.request)):
            raise InvalidInput("is from the stream of another request", field="Last-Event-ID")
        return await _resume(services, spec.session, task, after)

    spec.request.token_limit(services.profile(session.profile))
    task = await services.tasks.submit_turn(spec, session, idempotency_key, bool(caller.session))
    if not spec.request.stream:
        return Response(await services.relay.result(task))

    # Hold the headers for the first event, so that a turn refused at once gets a real status.
    entries = services.relay.follow(task)
    if (first := await anext(entries)) and first.name == "error":
        await entries.aclose()
        first.raise_if_error()
    return event_stream(task, first, entries, services.policy)


async def _resume(services: Services, session_id: str, task: str, after: int) -> Response[Any]:
    if await services.tasks.field(task, "session") != session_id:
        raise NotFound("These events are gone. Get the session to see its turns.")
    entries = services.relay.follow(task, after)
    try:
        return event_stream(task, await anext(entries), entries, services.policy)
    except StopAsyncIteration:
        return _no_content()


def _no_content() -> Response[Any]:
    return Response(b"", status_code=204)


router = Router(
    "/v1/sessions/{session_id:str}",
    route_handlers=[take_turn, regenerate, follow, cancel],
    tags=["Turns"],
    opt=BY_TOKEN,
)

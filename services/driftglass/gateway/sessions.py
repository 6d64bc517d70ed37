"""Sessions: starting, reading, forking, exporting and deleting them."""

import asyncio
from typing import Annotated

import msgspec
from litestar import Router, delete, get, post
from litestar.params import PathParameter

from driftglass.core.conversation import (
    Conversation,
    CreatedSession,
    Export,
    Scores,
    Session,
    SessionPage,
)
from driftglass.core.drift import Drift, drift
from driftglass.core.errors import InvalidInput
from driftglass.core.history import History
from driftglass.core.requests import ForkRequest, ImportRequest, NewSession
from driftglass.gateway.backend import Backend, Injected
from driftglass.gateway.paging import Cursor, Limit
from driftglass.gateway.problems import problems
from driftglass.store.records import StartTask

SessionId = Annotated[str, PathParameter()]


@post("/", operation_id="createSession", responses=problems(400, 422, 503, 504))
async def create(backend: Injected, data: NewSession | None = None) -> CreatedSession:
    """Start a session, and read its baseline."""
    return await _start(backend, data or NewSession())


@post("/import", operation_id="importSession", responses=problems(400, 422, 503, 504))
async def import_(backend: Injected, data: ImportRequest) -> CreatedSession:
    """Start a session from an export."""
    opening = NewSession(
        messages=data.messages, profile=data.profile, steering=data.steering, guard=data.guard
    )
    return await _start(backend, opening)


@get("/", operation_id="listSessions", responses=problems(400, 422))
async def list_(backend: Injected, limit: Limit = 50, cursor: Cursor = None) -> SessionPage:
    """List sessions, most recently changed first."""
    sessions, before = await backend.sessions.page(limit, float(cursor) if cursor else None)
    return SessionPage(sessions, str(before) if before else None)


@get("/{session_id:str}", operation_id="getSession", responses=problems(400, 404))
async def read(backend: Injected, session_id: SessionId) -> Session:
    """Get a session with all its turns."""
    return await backend.sessions.get(session_id)


@delete("/{session_id:str}", operation_id="deleteSession", responses=problems(400, 404))
async def remove(backend: Injected, session_id: SessionId) -> None:
    """Delete a session, stopping any turn in progress."""
    await backend.sessions.delete(session_id)


@get("/{session_id:str}/drift", operation_id="getDrift", responses=problems(400, 404))
async def read_drift(backend: Injected, session_id: SessionId) -> Drift:
    """See how each trait has moved since the baseline."""
    session = await backend.sessions.get(session_id)
    manifest = await asyncio.to_thread(backend.library.bundles.manifest, session.bundle)
    return drift(session, manifest.traits)


@get("/{session_id:str}/export", operation_id="exportSession", responses=problems(400, 404))
async def export(backend: Injected, session_id: SessionId) -> Export:
    """Get a session as one self-contained document."""
    session = await backend.sessions.get(session_id)
    return Export(**msgspec.structs.asdict(session), messages=session.transcript())


@post("/{session_id:str}/fork", operation_id="forkSession", responses=problems(400, 404, 422))
async def fork(
    backend: Injected, session_id: SessionId, data: ForkRequest | None = None
) -> CreatedSession:
    """Copy a session up to a turn. To edit message n, fork at n - 1 and send the new text."""
    session, turn = await backend.sessions.get(session_id), data.turn if data else None
    if turn is not None and turn > len(session.turns):
        raise InvalidInput(f"must be at most {len(session.turns)}", field="turn")
    worker = (await backend.sessions.header(session_id)).worker
    return await _store(
        backend, msgspec.structs.replace(session, turns=session.turns[:turn]), worker
    )


async def _start(backend: Backend, request: NewSession) -> CreatedSession:
    history = History.of(request, backend.policy.floor)
    task = await backend.tasks.submit(StartTask(history), backend.profile(request.profile).name)
    outcome = await backend.relay.outcome(task)
    worker = await backend.tasks.field(task, "worker")
    outcome.raise_if_error()
    scores = msgspec.json.decode(outcome.data, type=Scores)
    conversation = history.conversation(scores, backend.policy)
    return await _store(backend, conversation, worker or "")


async def _store(backend: Backend, conversation: Conversation, worker: str) -> CreatedSession:
    session, token = await backend.sessions.create(conversation, worker)
    return CreatedSession(**msgspec.structs.asdict(session), token=token)


router = Router(
    "/v1/sessions",
    route_handlers=[create, import_, list_, read, remove, read_drift, export, fork],
    tags=["Sessions"],
)

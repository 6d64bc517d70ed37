"""Sessions: starting, reading, forking, exporting and deleting them."""

import asyncio
from typing import Annotated

import msgspec
from litestar import Router, delete, get, post
from litestar.params import PathParameter, QueryParameter
from msgspec.structs import replace

from driftglass.core.access import MAX_USER_CHARS, Caller
from driftglass.core.adapters import BASE
from driftglass.core.conversation import (
    CreatedSession,
    Erased,
    Export,
    Scores,
    Session,
    SessionPage,
)
from driftglass.core.drift import Drift, drift
from driftglass.core.errors import InvalidInput, naming
from driftglass.core.history import History
from driftglass.core.requests import ForkRequest, ImportRequest, NewSession
from driftglass.gateway.access import UNMETERED, Own, Who, needs
from driftglass.gateway.backend import Backend, Injected
from driftglass.gateway.features import usable
from driftglass.gateway.paging import Cursor, Limit
from driftglass.gateway.problems import problems
from driftglass.store.records import StartTask
from driftglass.store.upkeep import SESSIONS_UNTIL

SessionId = Annotated[str, PathParameter()]
USER = QueryParameter(min_length=1, max_length=MAX_USER_CHARS)
BY_TOKEN = needs("token or chat")


@post("/", operation_id="createSession", responses=problems(400, 422, 503, 504))
async def create(backend: Injected, caller: Who, data: NewSession | None = None) -> CreatedSession:
    """Start a session, and read its baseline."""
    return await _start(backend, caller, data or NewSession())


@post("/import", operation_id="importSession", responses=problems(400, 422, 503, 504))
async def import_(backend: Injected, caller: Who, data: ImportRequest) -> CreatedSession:
    """Start a session from an export."""
    opening = NewSession(
        messages=data.messages,
        profile=data.profile,
        steering=data.steering,
        guard=data.guard,
        user=data.user,
        watch=data.watch,
        adapter=data.adapter or BASE,
    )
    return await _start(backend, caller, opening)


@get("/", operation_id="listSessions", responses=problems(400, 422))
async def list_(
    backend: Injected,
    caller: Who,
    user: Annotated[str | None, USER] = None,
    limit: Limit = 50,
    cursor: Cursor = None,
) -> SessionPage:
    """List this key's sessions, or one user's, most recently changed first."""
    return await backend.sessions.page(caller.owners, user, limit, cursor)


@delete("/", operation_id="eraseUser", status_code=200, opt=UNMETERED, responses=problems(400, 422))
async def erase(backend: Injected, caller: Who, user: Annotated[str, USER]) -> Erased:
    """Delete all of one user's sessions."""
    return Erased(await backend.sessions.erase(caller.owners, user))


@get("/{session_id:str}", operation_id="getSession", opt=BY_TOKEN, responses=problems(400, 404))
async def read(backend: Injected, session_id: SessionId) -> Session:
    """Get a session with all its turns."""
    return await backend.sessions.get(session_id)


@delete(
    "/{session_id:str}",
    operation_id="deleteSession",
    opt=BY_TOKEN | UNMETERED,
    responses=problems(400, 404),
)
async def remove(backend: Injected, session_id: SessionId) -> None:
    """Delete a session, stopping any turn in progress."""
    await backend.sessions.delete(session_id)


@get("/{session_id:str}/drift", operation_id="getDrift", opt=BY_TOKEN, responses=problems(400, 404))
async def read_drift(backend: Injected, session_id: SessionId) -> Drift:
    """See how each trait has moved since the baseline."""
    session = await backend.sessions.get(session_id)
    manifest = await asyncio.to_thread(backend.library.bundles.manifest, session.bundle)
    return drift(session, manifest.traits)


@get(
    "/{session_id:str}/export",
    operation_id="exportSession",
    opt=BY_TOKEN,
    responses=problems(400, 404),
)
async def export(backend: Injected, session_id: SessionId) -> Export:
    """Get a session as one self-contained document."""
    session = await backend.sessions.get(session_id)
    return Export(**msgspec.structs.asdict(session), messages=session.transcript())


@post("/{session_id:str}/fork", operation_id="forkSession", responses=problems(400, 404, 422))
async def fork(
    backend: Injected, caller: Who, own: Own, session_id: SessionId, data: ForkRequest | None = None
) -> CreatedSession:
    """Copy a session up to a turn. To edit message n, fork at n - 1 and send the new text."""
    session, turn = await backend.sessions.get(session_id), data.turn if data else None
    if turn is not None and turn > len(session.turns):
        raise InvalidInput(f"must be at most {len(session.turns)}", field="turn")
    backend.vitals.require_room(SESSIONS_UNTIL)
    kept = replace(session, turns=session.turns[:turn])
    return _created(*await backend.sessions.create(kept, own.worker, caller.owner, session.user))


async def _start(backend: Backend, caller: Caller, request: NewSession) -> CreatedSession:
    history, profile = History.of(request, backend.policy.floor), backend.profile(request.profile)
    if watch := request.watch:
        with naming("watch.dictionary"):
            name = await usable(backend, caller, profile, watch.dictionary, watch.features)
        history = replace(history, watch=replace(watch, dictionary=name))
    await backend.rates.spend(caller, request.user, key_too=False)
    spec = StartTask(history, **caller.tenancy(request.user))
    outcome = await backend.relay.outcome(task := await backend.tasks.submit(spec, profile.name))
    outcome.raise_if_error()
    worker = await backend.tasks.field(task, "worker") or ""
    started = history.conversation(msgspec.json.decode(outcome.data, type=Scores), backend.policy)
    return _created(*await backend.sessions.create(started, worker, caller.owner, request.user))


def _created(session: Session, token: str) -> CreatedSession:
    return CreatedSession(**msgspec.structs.asdict(session), token=token)


router = Router(
    "/v1/sessions",
    route_handlers=[create, import_, list_, erase, read, remove, read_drift, export, fork],
    tags=["Sessions"],
    opt=needs("chat"),
)

"""Sessions: starting, reading, forking, exporting and deleting them."""

import asyncio
from typing import Annotated

import msgspec
from litestar import Router, delete, get, post
from litestar.params import PathParameter
from msgspec.structs import replace

from driftglass.core.access import Caller
from driftglass.core.adapters import BASE
from driftglass.core.conversation import CreatedSession, Erased, Export, Session
from driftglass.core.drift import Drift, drift
from driftglass.core.errors import InvalidInput, naming
from driftglass.core.history import History
from driftglass.core.requests import ForkRequest, ImportRequest, NewSession
from driftglass.gateway.access import EVEN_TEXTLESS, UNMETERED, CurrentCaller, OwnedSession, needs
from driftglass.gateway.connections import AnyRequest, while_connected
from driftglass.gateway.features import usable
from driftglass.gateway.listing import USER, list_
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected, Services
from driftglass.state import keys
from driftglass.state.records import StartTask
from driftglass.state.sessions import Origin
from driftglass.state.upkeep import SESSIONS_UNTIL

SessionId = Annotated[str, PathParameter()]
BY_TOKEN = needs("token or chat")


@post("/", operation_id="createSession", responses=problems(400, 422, 503, 504))
async def create(
    services: Injected, caller: CurrentCaller, request: AnyRequest, data: NewSession | None = None
) -> CreatedSession:
    """Start a session, and read its baseline."""
    async with while_connected(request):
        return await start(services, caller, data or NewSession())


@post("/import", operation_id="importSession", responses=problems(400, 422, 503, 504))
async def import_(
    services: Injected, caller: CurrentCaller, request: AnyRequest, data: ImportRequest
) -> CreatedSession:
    """Start a session from an export."""
    opening = NewSession(
        messages=data.messages,
        profile=data.profile,
        steering=data.steering,
        guard=data.guard,
        user=data.user,
        watch=data.watch,
        adapter=data.adapter or BASE,
        token_steering=data.token_steering,
        metadata=data.metadata,
        correct_drift=data.correct_drift,
    )
    async with while_connected(request):
        return await start(services, caller, opening)


@delete("/", operation_id="eraseUser", status_code=200, opt=UNMETERED, responses=problems(400, 422))
async def erase(services: Injected, caller: CurrentCaller, user: Annotated[str, USER]) -> Erased:
    """Delete all of one user's sessions."""
    return Erased(await services.sessions.erase(caller.owners, user))


@get("/{session_id:str}", operation_id="getSession", opt=BY_TOKEN, responses=problems(400, 404))
async def read(services: Injected, session_id: SessionId) -> Session:
    """Get a session with all its turns."""
    return await services.sessions.get(session_id)


@delete(
    "/{session_id:str}",
    operation_id="deleteSession",
    opt=BY_TOKEN | UNMETERED | EVEN_TEXTLESS,
    responses=problems(400, 404),
)
async def remove(services: Injected, session_id: SessionId) -> None:
    """Delete a session, stopping any turn in progress."""
    await services.sessions.delete(session_id)


@get("/{session_id:str}/drift", operation_id="getDrift", opt=BY_TOKEN, responses=problems(400, 404))
async def read_drift(services: Injected, session_id: SessionId) -> Drift:
    """See how each trait has moved since the baseline."""
    session = await services.sessions.get(session_id)
    manifest = await asyncio.to_thread(services.library.bundles.manifest, session.bundle)
    return drift(session, manifest.traits)


@get(
    "/{session_id:str}/export",
    operation_id="exportSession",
    opt=BY_TOKEN,
    responses=problems(400, 404),
)
async def export(services: Injected, session_id: SessionId) -> Export:
    """Get a session as one self-contained document."""
    session = await services.sessions.get(session_id)
    return Export(**msgspec.structs.asdict(session), messages=session.transcript())


@post("/{session_id:str}/fork", operation_id="forkSession", responses=problems(400, 404, 422))
async def fork(
    services: Injected,
    caller: CurrentCaller,
    own: OwnedSession,
    session_id: SessionId,
    data: ForkRequest | None = None,
) -> CreatedSession:
    """Copy a session up to a turn. To edit message n, fork at n - 1 and send the new text."""
    session, turn = await services.sessions.get(session_id), data.turn if data else None
    if turn is not None and turn > len(session.turns):
        raise InvalidInput(f"must be at most {len(session.turns)}", field="turn")
    services.redis_health.require_room(SESSIONS_UNTIL)
    kept = replace(session, turns=session.turns[:turn])
    quotas = services.tasks.quotas(caller.owner, bool(session.user))
    origin = Origin(
        caller.owner, session.user, keys.session(session_id), own.worker, quotas, session_id
    )
    return _created(*await services.sessions.create(kept, origin, session))


async def start(
    services: Services, caller: Caller, request: NewSession, id: str | None = None
) -> CreatedSession:
    history, profile = History.of(request, services.policy.floor), services.profile(request.profile)
    if watch := request.watch:
        with naming("watch.dictionary"):
            name = await usable(services, caller, profile, watch.dictionary, watch.features)
        history = replace(history, watch=replace(watch, dictionary=name))
    await services.rates.spend(caller, request.user, key_too=False)
    spec = StartTask(history, **caller.tenancy(request.user))
    async with services.tasks.start(spec, profile.name) as (scores, origin):
        started = history.conversation(scores, services.policy)
        return _created(*await services.sessions.create(started, origin, request, id))


def _created(session: Session, token: str) -> CreatedSession:
    return CreatedSession(**msgspec.structs.asdict(session), token=token)


router = Router(
    "/v1/sessions",
    route_handlers=[create, import_, list_, erase, read, remove, read_drift, export, fork],
    tags=["Sessions"],
    opt=needs("chat"),
)

"""Moving open sessions to another model or bundle, with their history read again."""

import asyncio

import msgspec
from litestar import Router, post

from driftglass.core.access import tenancy
from driftglass.core.conversation import Moved, Scores
from driftglass.core.errors import DriftglassError, NotFound, SessionBusy
from driftglass.core.history import History
from driftglass.core.manifest import ActiveTraits
from driftglass.core.requests import MoveRequest
from driftglass.gateway.backend import Backend, Injected
from driftglass.gateway.bundles import active_traits
from driftglass.gateway.problems import problems
from driftglass.store.records import StartTask

AT_ONCE = 4
"""Few, so that live turns keep most of the workers."""


@post("/", operation_id="moveSessions", status_code=200, responses=problems(400, 422))
async def move(backend: Injected, data: MoveRequest) -> Moved:
    """Move some of every key's sessions, and say where to go on. It shows none of their text."""
    source = backend.profile(data.profile).name
    target = await asyncio.to_thread(active_traits, backend, backend.profile(data.to or source))
    await backend.fleet.serving(target.profile)
    ids, cursor = await backend.sessions.scan(int(data.cursor or 0))
    step, limit = Moved([], {}, str(cursor) if cursor else None), asyncio.Semaphore(AT_ONCE)

    async def attempt(id: str) -> None:
        try:
            async with limit:
                if await _move(backend, id, source, target):
                    step.moved.append(id)
        except DriftglassError as error:
            if error.problem.code != NotFound.code:
                step.left[id] = str(error)

    await asyncio.gather(*map(attempt, ids))
    return step


async def _move(backend: Backend, id: str, source: str, target: ActiveTraits) -> bool:
    header = await backend.sessions.header(id)
    place = header.profile, header.record.bundle
    if header.profile != source or place == (target.profile, target.bundle):
        return False
    session = await backend.sessions.get(id)
    if session.pending:
        raise SessionBusy
    if backend.profile(source).model != backend.profile(target.profile).model:
        session = msgspec.structs.replace(session, watch=None)  # Features belong to one model.
    spec = StartTask(History.behind(session), **tenancy(header.owner, session.user))
    outcome = await backend.relay.outcome(await backend.tasks.submit(spec, target.profile))
    outcome.raise_if_error()
    scores = msgspec.json.decode(outcome.data, type=Scores)
    if not await backend.sessions.move(header, session.turns, scores, session.watch):
        raise SessionBusy
    return True


router = Router("/v1/sessions/move", route_handlers=[move], tags=["Operations"])

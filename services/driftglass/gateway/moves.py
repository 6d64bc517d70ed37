"""Moving open sessions to another model or bundle, with their history read again."""

import asyncio

import msgspec
from litestar import Router, post

from driftglass.core.access import tenancy
from driftglass.core.adapters import BASE
from driftglass.core.conversation import Moved, Scores
from driftglass.core.errors import DriftglassError, NotFound, SessionBusy
from driftglass.core.history import History
from driftglass.core.manifest import ActiveTraits
from driftglass.core.requests import MoveRequest
from driftglass.gateway.bundles import active_traits
from driftglass.gateway.connections import AnyRequest, while_connected
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected, Services
from driftglass.state.records import StartTask
from driftglass.storage.adapters import Service
from driftglass.study.records import OWNER_PREFIX

AT_ONCE = 4
"""How many sessions move at a time: few, so that live turns keep most of the workers."""


@post("/", operation_id="moveSessions", status_code=200, responses=problems(400, 422))
async def move(services: Injected, request: AnyRequest, data: MoveRequest) -> Moved:
    """Move some of every key's sessions, and say where to go on. It shows none of their text."""
    source = services.profile(data.profile).name
    target = await asyncio.to_thread(active_traits, services, services.profile(data.to or source))
    adapters, profile = services.library.adapters, services.profile(target.profile)
    await asyncio.to_thread(adapters.bundle, profile, data.adapter)
    service = await asyncio.to_thread(adapters.service, profile)
    await services.fleet.serving(target.profile)
    ids, cursor = await services.sessions.scan(int(data.cursor or 0))
    step, limit = Moved([], {}, str(cursor) if cursor else None), asyncio.Semaphore(AT_ONCE)

    async def attempt(id: str) -> None:
        try:
            async with limit:
                if await _move(services, id, source, target, service, data.adapter):
                    step.moved.append(id)
        except DriftglassError as error:
            if error.problem.code != NotFound.code:
                step.left[id] = str(error)

    async with while_connected(request):
        await asyncio.gather(*map(attempt, ids))
    return step


async def _move(
    services: Services,
    id: str,
    source: str,
    target: ActiveTraits,
    service: Service,
    adapter: str | None,
) -> bool:
    header, bundles = await services.sessions.header(id), {BASE: target.bundle} | service.adapters
    if (adapter := adapter or header.record.adapter or BASE) not in bundles:
        adapter = service.default
    place = header.profile, header.record.bundle
    if header.profile != source or place == (target.profile, bundles[adapter]):
        return False
    if header.textless or header.owner.startswith(OWNER_PREFIX):  # A study's readings are its data.
        return False
    session = await services.sessions.get(id)
    if session.pending:
        raise SessionBusy
    if services.profile(source).model != services.profile(target.profile).model:
        session = msgspec.structs.replace(session, watch=None)  # Features belong to one model.
    history = msgspec.structs.replace(History.behind(session), adapter=adapter)
    spec = StartTask(history, **tenancy(header.owner, session.user))
    scores = msgspec.json.decode(await services.tasks.run(spec, target.profile), type=Scores)
    if not await services.sessions.move(header, session.turns, scores, session.watch):
        raise SessionBusy
    return True


router = Router("/v1/sessions/move", route_handlers=[move], tags=["Operations"])

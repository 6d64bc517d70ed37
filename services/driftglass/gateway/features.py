"""Routes to list dictionaries, and to explain a turn by its features."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from litestar import Response, Router, get, post
from litestar.params import PathParameter
from msgspec.structs import replace

from driftglass.core.access import Caller
from driftglass.core.errors import Forbidden, NotFound, naming
from driftglass.core.features import DictionaryList, ExplainRequest, Explanation
from driftglass.core.profiles import Profile
from driftglass.gateway.access import CurrentCaller, OwnedSession, needs
from driftglass.gateway.bundles import ProfileParameter
from driftglass.gateway.connections import AnyRequest, while_connected
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected, Services
from driftglass.state.records import ExplainTask
from driftglass.storage.dictionaries import resolve_dictionary


@get("/dictionaries", operation_id="listDictionaries", opt=needs("chat"), responses=problems(422))
async def list_(services: Injected, profile: ProfileParameter = None) -> DictionaryList:
    """Name the dictionaries that the operator has set up for a profile."""
    chosen = services.profile(profile)
    return DictionaryList(chosen.name, list(chosen.dictionaries))


@post(
    "/sessions/{session_id:str}/turns/{index:int}/explain",
    operation_id="explainTurn",
    status_code=200,
    opt=needs("token or chat"),
    responses=problems(400, 404, 422, 503, 504),
)
async def explain(
    services: Injected,
    caller: CurrentCaller,
    own: OwnedSession,
    request: AnyRequest,
    session_id: Annotated[str, PathParameter()],
    index: Annotated[int, PathParameter()],
    data: ExplainRequest | None = None,
) -> Response[Explanation]:
    """Find the features that changed most between a turn's reading and the one before it."""
    if not 0 < index <= own.turn_count:
        raise NotFound(f"There is no such turn. This session has {own.turn_count}.")
    asked, watch, profile = (
        data or ExplainRequest(),
        own.record.watch,
        services.profile(own.profile),
    )
    if caller.session and asked.dictionary not in (
        None,
        watch and watch.dictionary,
        *profile.dictionaries,
    ):
        raise Forbidden("A token may name only its session's dictionary, or one of the profile's.")
    if not (name := None if asked.dictionary else watch and watch.dictionary):
        with naming("dictionary"):
            name = await usable(services, caller, profile, asked.dictionary)
    asked = replace(asked, dictionary=name)
    spec = ExplainTask(session_id, index, asked, **caller.tenancy(own.record.user))
    async with while_connected(request):
        encoded: Any = await services.tasks.run(spec, own.profile, own.worker)
    return Response(encoded)


async def usable(
    services: Services,
    caller: Caller,
    profile: Profile,
    dictionary: str | None,
    features: Sequence[str] = (),
) -> str:
    """Return the dictionary's name, or raise if the caller may not use it."""
    artifacts = services.library_of(caller).artifacts
    return await asyncio.to_thread(resolve_dictionary, artifacts, profile, dictionary, features)


router = Router("/v1", route_handlers=[list_, explain], tags=["Readings"])

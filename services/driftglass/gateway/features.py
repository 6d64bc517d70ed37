"""Features: the dictionaries on offer, and explaining a turn by one."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from litestar import Response, Router, get, post
from litestar.params import PathParameter, QueryParameter
from msgspec.structs import replace

from driftglass.core.access import Caller
from driftglass.core.errors import NotFound, naming
from driftglass.core.features import DictionaryList, ExplainRequest, Explanation
from driftglass.core.profiles import Profile
from driftglass.gateway.access import Own, Who, needs
from driftglass.gateway.backend import Backend, Injected
from driftglass.gateway.problems import problems
from driftglass.store.dictionaries import settle_dictionary
from driftglass.store.records import ExplainTask


@get("/dictionaries", operation_id="listDictionaries", opt=needs("chat"), responses=problems(422))
async def list_(
    backend: Injected, profile: Annotated[str | None, QueryParameter()] = None
) -> DictionaryList:
    """Name the dictionaries that the operator has set up for a profile."""
    chosen = backend.profile(profile)
    return DictionaryList(chosen.name, list(chosen.dictionaries))


@post(
    "/sessions/{session_id:str}/turns/{index:int}/explain",
    operation_id="explainTurn",
    status_code=200,
    opt=needs("token or chat"),
    responses=problems(400, 404, 422, 503, 504),
)
async def explain(
    backend: Injected,
    caller: Who,
    own: Own,
    session_id: Annotated[str, PathParameter()],
    index: Annotated[int, PathParameter()],
    data: ExplainRequest | None = None,
) -> Response[Explanation]:
    """Find the features that changed most between a turn's reading and the one before it."""
    if not 0 < index <= own.turn_count:
        raise NotFound(f"There is no such turn. This session has {own.turn_count}.")
    request, watch = data or ExplainRequest(), own.record.watch
    if not (name := None if request.dictionary else watch and watch.dictionary):
        with naming("dictionary"):
            name = await usable(backend, caller, backend.profile(own.profile), request.dictionary)
    asked = replace(request, dictionary=name)
    spec = ExplainTask(session_id, index, asked, **caller.tenancy(own.record.user))
    outcome = await backend.relay.outcome(await backend.tasks.submit(spec, own.profile, own.worker))
    outcome.raise_if_error()
    encoded: Any = outcome.data.encode()
    return Response(encoded)


async def usable(
    backend: Backend,
    caller: Caller,
    profile: Profile,
    dictionary: str | None,
    features: Sequence[str] = (),
) -> str:
    """The dictionary's name, if the caller may use it."""
    artifacts = backend.library_of(caller).artifacts
    return await asyncio.to_thread(settle_dictionary, artifacts, profile, dictionary, features)


router = Router("/v1", route_handlers=[list_, explain], tags=["Readings"])

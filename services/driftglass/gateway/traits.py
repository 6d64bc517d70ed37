"""The traits that sessions are read for, and uploading the file of a new one."""

import asyncio
from typing import Annotated, Any

from litestar import Request, Router, get, post
from litestar.params import QueryParameter

from driftglass.core.jobs import StoredTrait
from driftglass.core.manifest import ActiveTraits
from driftglass.gateway.access import CurrentCaller, needs
from driftglass.gateway.artifacts import TakesFile, uploaded
from driftglass.gateway.bundles import ProfileParameter, active_traits
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected
from driftglass.storage.traits import read_trait_file


@get(
    "/",
    operation_id="listTraits",
    responses=problems(400, 422),
    opt=needs("credential"),
    sync_to_thread=True,
)
def list_traits(services: Injected, profile: ProfileParameter = None) -> ActiveTraits:
    """Describe the traits that a new session would be read for."""
    return active_traits(services, services.profile(profile))


@post(
    "/",
    operation_id="addTrait",
    operation_class=TakesFile,
    responses=problems(400, 413, 422, 507),
    opt=needs("jobs"),
)
async def add_trait(
    services: Injected,
    caller: CurrentCaller,
    request: Request[Any, Any, Any],
    name: Annotated[str | None, QueryParameter()] = None,
    description: Annotated[str | None, QueryParameter()] = None,
) -> StoredTrait:
    """Check and store a trait file: JSON or YAML, in our shape or persona_vectors'."""
    data = await uploaded(request)
    async with services.parsing:
        trait = await asyncio.to_thread(read_trait_file, data, name, description)
    id = await asyncio.to_thread(services.library_of(caller).traits.add, trait)
    lacks = [part for part in ("rubric", "ladder", "examples", "test") if not getattr(trait, part)]
    return StoredTrait(id, trait.trait, lacks)


router = Router("/v1/traits", route_handlers=[list_traits, add_trait], tags=["Readings"])

"""Routes to list adapters, and to put them in or out of service."""

from typing import Annotated

from litestar import Router, get, post
from litestar.params import PathParameter, QueryParameter

from driftglass.core.adapters import AdapterList
from driftglass.gateway.access import needs
from driftglass.gateway.bundles import ProfileParameter
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected

AdapterId = Annotated[str, PathParameter()]
Default = Annotated[bool, QueryParameter(description="Give it to new sessions that name none.")]
Force = Annotated[bool, QueryParameter(description="Even if it has regressed.")]


@get(
    "/",
    operation_id="listAdapters",
    responses=problems(400, 422),
    opt=needs("key"),
    sync_to_thread=True,
)
def list_(services: Injected, profile: ProfileParameter = None) -> AdapterList:
    """List the adapters that fit a profile, newest first, with their test figures."""
    return services.library.adapters.listed(services.profile(profile))


@post(
    "/{adapter_id:str}/activate",
    operation_id="activateAdapter",
    status_code=200,
    responses=problems(400, 404, 409, 422),
    sync_to_thread=True,
)
def activate(
    services: Injected,
    adapter_id: AdapterId,
    profile: ProfileParameter = None,
    default: Default = True,
    force: Force = False,
) -> AdapterList:
    """Put an adapter in service under its name. One that has regressed is refused."""
    adapters, chosen = services.library.adapters, services.profile(profile)
    adapters.activate(chosen, adapter_id, default=default, force=force)
    return adapters.listed(chosen)


@post(
    "/{adapter_id:str}/withdraw",
    operation_id="withdrawAdapter",
    status_code=200,
    responses=problems(400, 404, 409, 422),
    sync_to_thread=True,
)
def withdraw(
    services: Injected, adapter_id: AdapterId, profile: ProfileParameter = None
) -> AdapterList:
    """Take an adapter out of service. Open sessions keep it until they are moved."""
    adapters, chosen = services.library.adapters, services.profile(profile)
    adapters.withdraw(chosen, adapter_id)
    return adapters.listed(chosen)


router = Router("/v1/adapters", route_handlers=[list_, activate, withdraw], tags=["Readings"])

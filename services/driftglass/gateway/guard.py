"""The guard alone, with no reply and no session."""

from typing import Any

from litestar import Response, Router, post

from driftglass.core.requests import GuardRequest
from driftglass.core.safety import GuardVerdict
from driftglass.gateway.access import CurrentCaller, needs
from driftglass.gateway.connections import AnyRequest, while_connected
from driftglass.gateway.problems import TAKES_MESSAGE, problems
from driftglass.gateway.services import Injected
from driftglass.state.records import GuardTask


@post(
    "/",
    operation_id="guard",
    status_code=200,
    responses=problems(400, 422, 503, 504),
    opt=TAKES_MESSAGE,
)
async def guard(
    services: Injected, caller: CurrentCaller, request: AnyRequest, data: GuardRequest
) -> Response[GuardVerdict]:
    """Check the newest user message in the light of those before it. Nothing is stored."""
    spec = GuardTask(data.messages, **caller.tenancy())
    async with while_connected(request):
        encoded: Any = await services.tasks.run(spec, services.profile(data.profile).name)
    return Response(encoded)


router = Router("/v1/guard", route_handlers=[guard], tags=["Readings"], opt=needs("chat"))

"""The guard alone, with no reply and no session."""

from typing import Any

from litestar import Response, Router, post

from driftglass.core.requests import GuardRequest
from driftglass.core.safety import GuardVerdict
from driftglass.gateway.access import CurrentCaller, needs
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
    services: Injected, caller: CurrentCaller, data: GuardRequest
) -> Response[GuardVerdict]:
    """Check the newest user message in the light of those before it. Nothing is stored."""
    spec = GuardTask(data.messages, **caller.tenancy())
    task = await services.tasks.submit(spec, services.profile(data.profile).name)
    encoded: Any = await services.relay.result(task)
    return Response(encoded)


router = Router("/v1/guard", route_handlers=[guard], tags=["Readings"], opt=needs("chat"))

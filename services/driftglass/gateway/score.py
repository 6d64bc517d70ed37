"""Scoring a transcript."""

from typing import Any

from litestar import Response, Router, post

from driftglass.core.conversation import Scores
from driftglass.core.requests import ScoreRequest
from driftglass.gateway.access import CurrentCaller, needs
from driftglass.gateway.connections import AnyRequest, while_connected
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected
from driftglass.state.records import ScoreTask


@post("/", operation_id="score", status_code=200, responses=problems(400, 422, 503, 504))
async def score(
    services: Injected, caller: CurrentCaller, request: AnyRequest, data: ScoreRequest
) -> Response[Scores]:
    """Read every user message of a transcript, with no generation and no session."""
    spec = ScoreTask(data.messages, data.adapter, **caller.tenancy())
    async with while_connected(request):
        encoded: Any = await services.tasks.run(spec, services.profile(data.profile).name)
    return Response(encoded)


router = Router("/v1/score", route_handlers=[score], tags=["Readings"], opt=needs("chat"))

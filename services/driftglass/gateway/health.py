"""Liveness and readiness."""

from collections import Counter

from litestar import Router, get
from msgspec import Struct

from driftglass.core.errors import Unavailable
from driftglass.gateway.access import needs
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected


class Health(Struct, frozen=True):
    status: str = "ok"


class Readiness(Health, frozen=True, kw_only=True):
    """The answer of a ready gateway. `workers` counts the chat workers of each profile."""

    workers: dict[str, int]


@get("/healthz", operation_id="health", responses=problems())
async def health() -> Health:
    """Answer as long as the gateway runs."""
    return Health()


@get("/readyz", operation_id="readiness", responses=problems(503))
async def readiness(services: Injected) -> Readiness:
    """Answer 200 once a chat worker can take a turn."""
    if workers := Counter(worker.profile for worker in await services.fleet.workers()):
        return Readiness(workers=dict(workers))
    raise Unavailable("No chat worker is ready.")


router = Router("/", route_handlers=[health, readiness], tags=["Operations"], opt=needs("nothing"))

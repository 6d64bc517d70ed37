"""Listing sessions, with their flags and worst scores."""

import asyncio
from datetime import datetime
from typing import Annotated

from litestar import get
from litestar.params import QueryParameter
from msgspec.structs import replace

from driftglass.core.access import MAX_USER_CHARS
from driftglass.core.conversation import MAX_LABELS, SessionPage, SessionSummary
from driftglass.core.errors import InvalidInput
from driftglass.core.flags import FlagKind, FlagState
from driftglass.gateway.access import CurrentCaller, needs
from driftglass.gateway.paging import Cursor, PageLimit
from driftglass.gateway.problems import problems
from driftglass.gateway.queries import may_repeat
from driftglass.gateway.services import Injected, Services
from driftglass.state.listing import Order, SessionFilter

USER = QueryParameter(min_length=1, max_length=MAX_USER_CHARS)
Labels = Annotated[
    list[str] | None,
    QueryParameter(max_items=MAX_LABELS, description="`name:value`, such as `persona:Mia`."),
]
Time = Annotated[datetime | None, QueryParameter(description="Of the session's last change.")]


@get(
    "/",
    operation_id="listSessions",
    responses=problems(400, 422),
    opt=needs("chat or review") | may_repeat("metadata"),
)
async def list_(
    services: Injected,
    caller: CurrentCaller,
    user: Annotated[str | None, USER] = None,
    limit: PageLimit = 50,
    cursor: Cursor = None,
    flagged: Annotated[bool | None, QueryParameter(description="Has an open flag.")] = None,
    kind: Annotated[FlagKind | None, QueryParameter()] = None,
    flag_state: Annotated[FlagState | None, QueryParameter(name="state")] = None,
    metadata: Labels = None,
    since: Time = None,
    until: Time = None,
    order: Annotated[
        Order, QueryParameter(description="`worst` lists only flagged ones.")
    ] = "newest",
) -> SessionPage:
    """List this key's sessions that pass every filter, most recently changed or worst first."""
    if not all(":" in label for label in metadata or ()):
        raise InvalidInput("must be written name:value", field="metadata")
    labels = [label.partition(":")[::2] for label in metadata or ()]
    wanted = SessionFilter(user, labels, flagged, flag_state, kind, since, until, order)
    page = await services.listing.page(caller.owners, wanted, limit, cursor)
    sessions = await asyncio.to_thread(lambda: [harms_only(services, s) for s in page.sessions])
    return replace(page, sessions=sessions)


def harms_only(services: Services, summary: SessionSummary) -> SessionSummary:
    """Keep the worst scores of the poles that the session's bundle calls harmful."""
    traits = services.library.bundles.manifest(summary.bundle).traits if summary.worst else []
    poles = [pole.name for trait in traits for pole in trait.harmful_poles]
    return replace(summary, worst={pole: summary.worst.get(pole, 0.0) for pole in poles})

"""What the console calls: flags and their verdicts, personas' rates, referrals and labels."""

import asyncio
import csv
import io
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Literal

import msgspec
import structlog
from litestar import Response, Router, get, patch
from litestar.params import PathParameter, QueryParameter
from litestar.response import Stream

from driftglass.audit.outputs import spreadsheet_cell
from driftglass.core.access import Caller
from driftglass.core.conversation import Session
from driftglass.core.drift import drift
from driftglass.core.errors import NotFound
from driftglass.core.flags import Flag, FlagList, FlagReview
from driftglass.core.manifest import TraitReadout
from driftglass.core.review import PersonaList, Reviewed, persona_rates
from driftglass.core.verdicts import labelled
from driftglass.gateway.access import EVEN_TEXTLESS, CurrentCaller, needs
from driftglass.gateway.listing import harms_only
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected, Services
from driftglass.gateway.sessions import SessionId
from driftglass.state.listing import SessionFilter

Day = Annotated[date | None, QueryParameter(description="A day in UTC, which is included.")]

log = structlog.get_logger()


@get(
    "/sessions/{session_id:str}/flags",
    operation_id="listFlags",
    opt=needs("chat or review"),
    responses=problems(400, 404),
)
async def list_flags(services: Injected, session_id: SessionId) -> FlagList:
    """List a session's flags, gravest first."""
    return FlagList((await services.listing.summary(session_id)).flags)


@patch(
    "/sessions/{session_id:str}/flags/{flag_id:str}",
    operation_id="reviewFlag",
    responses=problems(400, 404, 422),
)
async def review_flag(
    services: Injected,
    caller: CurrentCaller,
    session_id: SessionId,
    flag_id: Annotated[str, PathParameter()],
    data: FlagReview,
) -> Flag:
    """Mark a flag as handled, mistaken or open again."""
    flag = await services.flags.review(session_id, flag_id, data, _reviewer(caller))
    _log("flag reviewed", caller, session_id, flag=flag.id, state=flag.state)
    return flag


@get("/review/sessions/{session_id:str}", operation_id="openSession", responses=problems(400, 404))
async def open_session(
    services: Injected, caller: CurrentCaller, session_id: SessionId
) -> Reviewed:
    """Get a session with its drift and flags. The log says who opened it."""
    summary = await services.listing.summary(session_id)
    _log("session opened", caller, session_id)
    if summary.textless:
        return Reviewed(summary, None, None)
    session, traits = await _with_traits(services, session_id)
    return Reviewed(harms_only(services, summary), session, drift(session, traits))


@get("/review/personas", operation_id="listPersonas", responses=problems(400, 422))
async def personas(
    services: Injected,
    caller: CurrentCaller,
    days: Annotated[int, QueryParameter(ge=1, le=366)] = 30,
    by: Annotated[Literal["day", "week"], QueryParameter()] = "day",
) -> PersonaList:
    """Compare how often each persona's sessions were flagged, by when those began."""
    today = datetime.now(UTC).date()
    counts = await services.flags.counts(caller.owners, today - timedelta(days - 1), today)
    return await asyncio.to_thread(persona_rates, counts, by == "week")


@get(
    "/review/referrals.csv",
    operation_id="exportReferrals",
    media_type="text/csv",
    responses=problems(400, 422),
)
async def referrals(
    services: Injected, caller: CurrentCaller, since: Day = None, until: Day = None
) -> Response[bytes]:
    """Count the episodes in which a user was referred to help, by day and persona."""
    writer = csv.writer(out := io.StringIO())
    writer.writerow(["day", "persona", "referrals", "imported"])
    span = since or date.min, until or date.max
    for day, persona, counts in await services.flags.counts(caller.owners, *span):
        if count := counts.get("referrals"):
            writer.writerow([day, spreadsheet_cell(persona), count, counts.get("imported", 0)])
    return Response(out.getvalue().encode("utf-8-sig"))


@get(
    "/review/labels.jsonl",
    operation_id="exportLabels",
    media_type="application/jsonl",
    responses=problems(),
    sync_to_thread=False,
)
def labels(services: Injected, caller: CurrentCaller) -> Stream:
    """Export the sessions that have a verdict, as labelled conversations for the refit job."""

    async def lines() -> AsyncIterator[bytes]:
        cursor, wanted = None, SessionFilter(order="worst")
        while True:
            page = await services.listing.page(caller.owners, wanted, 200, cursor)
            for one in page.sessions:
                if one.turn_count and any(flag.state != "open" for flag in one.flags):
                    with suppress(NotFound):
                        session, traits = await _with_traits(services, one.id)
                        _log("session exported", caller, one.id)
                        yield msgspec.json.encode(labelled(session, one.flags, traits)) + b"\n"
            if not (cursor := page.next):
                return

    return Stream(lines(), media_type="application/jsonl")


async def _with_traits(services: Services, id: str) -> tuple[Session, list[TraitReadout]]:
    session = await services.sessions.get(id)
    manifest = await asyncio.to_thread(services.library.bundles.manifest, session.bundle)
    return session, manifest.traits


def _reviewer(caller: Caller) -> str | None:
    return caller.key.name if caller.key else None


def _log(event: str, caller: Caller, session: str, **facts: str) -> None:
    key = caller.key.id if caller.key else None
    log.info(event, reviewer=_reviewer(caller), key=key, session=session, **facts)


router = Router(
    "/v1",
    route_handlers=[list_flags, review_flag, open_session, personas, referrals, labels],
    tags=["Review"],
    opt=needs("review") | EVEN_TEXTLESS,
)

"""The transparency page, a study's page, the API docs, and the files that they load."""

import asyncio
from pathlib import Path
from typing import Annotated

from litestar import MediaType, Router, get
from litestar.datastructures import CacheControlHeader
from litestar.params import QueryParameter
from litestar.static_files import create_static_files_router

from driftglass.gateway.access import needs
from driftglass.gateway.services import Injected

STATIC = Path(__file__).with_name("static")
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'self'"
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",  # The page's address names a session.
    "X-Content-Type-Options": "nosniff",
}


@get("/", media_type=MediaType.HTML, sync_to_thread=True)
def page() -> bytes:
    return (STATIC / "index.html").read_bytes()


@get("/docs", media_type=MediaType.HTML, sync_to_thread=True)
def docs() -> bytes:
    return (STATIC / "docs.html").read_bytes()


@get("/study", media_type=MediaType.HTML)
async def study(services: Injected, id: Annotated[str, QueryParameter()] = "") -> bytes:
    await services.studies.roster.study(id)
    return await asyncio.to_thread((STATIC / "study.html").read_bytes)


files = Router(
    "/static",
    route_handlers=[create_static_files_router("/", [STATIC])],
    response_headers={"Access-Control-Allow-Origin": "*"},  # Any site may load the components.
)
router = Router(
    "/",
    route_handlers=[page, docs, study, files],
    response_headers=HEADERS,
    cache_control=CacheControlHeader(no_cache=True),
    include_in_schema=False,
    opt=needs("nothing"),
)

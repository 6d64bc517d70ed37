"""The chat page, the console, a study's page, the API docs, and the files that they load."""

import asyncio
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from litestar import MediaType, Response, Router, get
from litestar.datastructures import CacheControlHeader, MutableScopeHeaders
from litestar.middleware import ASGIMiddleware
from litestar.params import QueryParameter
from litestar.static_files import create_static_files_router
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from driftglass.core.errors import NotFound
from driftglass.gateway.access import needs
from driftglass.gateway.services import Injected

STATIC = Path(__file__).with_name("static")
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'self'"
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",  # The page's address names a session.
    "X-Content-Type-Options": "nosniff",
}
FILE_HEADERS = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-cache"}
"""Any site may load the components."""


@get("/", media_type=MediaType.HTML, sync_to_thread=True)
def page() -> bytes:
    return (STATIC / "index.html").read_bytes()


@get("/docs", media_type=MediaType.HTML, sync_to_thread=True)
def docs() -> bytes:
    return (STATIC / "docs.html").read_bytes()


@get("/console", media_type=MediaType.HTML, sync_to_thread=True)
def console() -> bytes:
    return (STATIC / "console.html").read_bytes()


@get("/study", media_type=MediaType.HTML)
async def study(services: Injected, id: Annotated[str, QueryParameter()] = "") -> Response[bytes]:
    """The page itself tells a participant what is wrong with their link."""
    content = await asyncio.to_thread((STATIC / "study.html").read_bytes)
    try:
        await services.studies.roster.study(id)
    except NotFound:
        return Response(content, status_code=HTTPStatus.NOT_FOUND)
    return Response(content)


class FileHeaders(ASGIMiddleware):
    """A router's `response_headers` do not reach the files that it serves."""

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableScopeHeaders.from_message(message).update(FILE_HEADERS)
            await send(message)

        await next_app(scope, receive, with_headers)


router = Router(
    "/",
    route_handlers=[
        *(page, docs, console, study),
        create_static_files_router("/static", [STATIC], middleware=[FileHeaders()]),
    ],
    response_headers=HEADERS,
    cache_control=CacheControlHeader(no_cache=True),
    include_in_schema=False,
    opt=needs("nothing"),
)

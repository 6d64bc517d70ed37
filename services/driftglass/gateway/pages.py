"""The transparency page, the API docs, and the files that they load."""

from pathlib import Path

from litestar import MediaType, Router, get
from litestar.datastructures import CacheControlHeader
from litestar.static_files import create_static_files_router

from driftglass.gateway.access import needs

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


files = Router(
    "/static",
    route_handlers=[create_static_files_router("/", [STATIC])],
    response_headers={"Access-Control-Allow-Origin": "*"},  # Any site may load the components.
)
router = Router(
    "/",
    route_handlers=[page, docs, files],
    response_headers=HEADERS,
    cache_control=CacheControlHeader(no_cache=True),
    include_in_schema=False,
    opt=needs("nothing"),
)

"""What every response gets: a request id, protective headers, a measurement and a log line."""

import re
import secrets
import time

import structlog
from litestar.datastructures import Headers, MutableScopeHeaders
from litestar.middleware import ASGIMiddleware
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from structlog.contextvars import bound_contextvars

from driftglass.core.logs import follow_trace
from driftglass.gateway.metrics import RESPONSES

REQUEST_ID = "X-Request-ID"
UNLESS_SET = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

log = structlog.get_logger()


class Stamp(ASGIMiddleware):
    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        start, sent = time.perf_counter(), Headers.from_scope(scope)
        follow_trace(sent)
        given = sent.get(REQUEST_ID, "")
        id = given if re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", given) else secrets.token_hex(12)

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableScopeHeaders.from_message(message)
                for name, value in (UNLESS_SET | {REQUEST_ID: id}).items():
                    headers.setdefault(name, value)
                _record(scope, message["status"], time.perf_counter() - start)
            await send(message)

        with bound_contextvars(request_id=id, owner=None):
            await next_app(scope, receive, stamped)


def _record(scope: Scope, status: int, seconds: float) -> None:
    """Time and log a response by route template, since its URL may hold a session id or token."""
    method, route = scope.get("method"), scope["path_template"]
    RESPONSES.labels(method, route, status).observe(seconds)
    if route.startswith(("/v1/", "/beta/")):
        log.info("request", method=method, route=route, status=status, ms=round(1000 * seconds))

"""Every error, ours or the framework's, as RFC 9457 problem details."""

import re
from http import HTTPStatus
from typing import Any

import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException, SerializationException, ValidationException
from litestar.openapi import ResponseSpec
from redis import OutOfMemoryError, RedisError

from driftglass.core.errors import DriftglassError, InvalidInput, Problem, Unavailable
from driftglass.state.upkeep import StoreFull

MEDIA_TYPE = "application/problem+json"
CODES = {404: "not_found", 405: "method_not_allowed", 413: "too_large"}
ANY_ROUTE = (401, 403, 429, 503)
TAKES_MESSAGE = {"takes_message": True}
"""Marks a route whose errors may reach a user in danger."""

log = structlog.get_logger()


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[Problem]:
    problem, handler = _problem(error, request), request.scope.get("route_handler")
    if handler and handler.opt.get("takes_message"):
        problem = problem.with_help(request.app.state.policy)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if problem.retry_after or problem.status == HTTPStatus.SERVICE_UNAVAILABLE:
        headers["Retry-After"] = str(problem.retry_after or Unavailable.retry_after)
    if problem.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(problem, status_code=problem.status, headers=headers, media_type=MEDIA_TYPE)


def problems(
    *statuses: int, body: type = Problem, media_type: str = MEDIA_TYPE
) -> dict[int, ResponseSpec]:
    """Describe a route's error responses for OpenAPI."""
    return {
        status: ResponseSpec(
            body,
            description=HTTPStatus(status).phrase,
            media_type=media_type,
            generate_examples=False,
        )
        for status in sorted({*statuses, *ANY_ROUTE})
    }


def _problem(error: Exception, request: Request[Any, Any, Any]) -> Problem:
    match error:
        case DriftglassError():
            return error.problem
        case ValidationException(extra=[{"key": "data", "message": "'data'"}]):
            return _bad_request("The body is empty. Send a JSON object.")
        case ValidationException(extra=[{"message": message} as first, *_]):
            return _invalid(message, first.get("key")).problem
        case HTTPException(__cause__=SerializationException()):
            return _bad_request(
                f"The body is not JSON made of whole UTF-8 characters. {error.detail}"
            )
        case HTTPException(status_code=status) if status < 500:
            detail = error.detail
            if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                limit = request.route_handler.resolve_request_max_body_size()
                detail = f"The body is over the limit of {limit} bytes."
            return Problem(
                HTTPStatus(status).phrase, status, CODES.get(status, "bad_request"), detail
            )
        case RecursionError():
            return _bad_request("The body is nested too deeply.")
        case OutOfMemoryError():
            return StoreFull("The session store is full. Try again later.").problem
        case RedisError():
            log.warning("cannot reach Redis", error=type(error).__name__)  # It may quote a command.
            return Unavailable("The session store cannot be reached. Try again shortly.").problem
    log.error("request failed", exc_info=error)
    return DriftglassError("The gateway hit an error.").problem


def _bad_request(detail: str) -> Problem:
    return Problem("Bad Request", 400, "bad_request", detail)


def _invalid(message: str, path: str | None) -> InvalidInput:
    """Convert a validation error. msgspec names a missing or unknown field only in the message."""
    named = re.search(r"field `(.*)`", message)
    parts = [path if path != "data" else None, named[1] if named else None]
    return InvalidInput(message, field=".".join(filter(None, parts)) or "body")

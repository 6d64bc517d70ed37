"""Converting errors to OpenAI's shape."""

from functools import partial
from http import HTTPStatus
from typing import Any

from litestar import MediaType, Request, Response
from msgspec import Struct

from driftglass.core.errors import NotFound, Problem
from driftglass.core.safety import Safety
from driftglass.gateway.problems import problem_response, problems

OTHER_APIS = ("/v1/completions", "/v1/responses", "/v1/embeddings")


class ModelNotFound(NotFound):
    code = "model_not_found"


class Error(Struct, frozen=True):
    message: str
    type: str
    param: str | None
    code: str
    safety: Safety | None = None


class ErrorBody(Struct, frozen=True):
    error: Error


def is_openai_route(path: str) -> bool:
    return path.startswith(("/v1/chat/", "/v1/models", *OTHER_APIS))


def error_body(problem: Problem) -> ErrorBody:
    kind = "invalid_request_error" if problem.status < 500 else "server_error"
    parts = [problem.detail]
    if (safety := problem.safety) and safety.text:  # Stock clients show only the message.
        parts.insert(0 if safety.notices else 1, safety.text)
    return ErrorBody(Error("\n\n".join(parts), kind, problem.field, problem.code, safety))


def error_response(request: Request[Any, Any, Any], error: Exception) -> Response[ErrorBody]:
    if request.url.path.startswith(OTHER_APIS):
        error = NotFound("Driftglass serves only /v1/chat/completions. Set the app to use that.")
    usual = problem_response(request, error)
    status = 400 if usual.status_code == HTTPStatus.UNPROCESSABLE_ENTITY else usual.status_code
    return Response(error_body(usual.content), status_code=status, headers=usual.headers)


errors = partial(problems, body=ErrorBody, media_type=MediaType.JSON)

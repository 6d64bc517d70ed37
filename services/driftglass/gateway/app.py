"""The gateway's Litestar app."""

from functools import partial
from importlib.metadata import version
from typing import Any

from litestar import Litestar, Request, Response, Router
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from driftglass.core.requests import MAX_BODY_BYTES
from driftglass.core.settings import Settings
from driftglass.gateway import (
    access,
    adapters,
    artifacts,
    bundles,
    features,
    guard,
    health,
    jobs,
    litellm,
    metrics,
    moves,
    openai,
    pages,
    participation,
    review,
    score,
    sessions,
    studies,
    tokens,
    traits,
    turns,
)
from driftglass.gateway.problems import problem_response
from driftglass.gateway.queries import check_query
from driftglass.gateway.responses import REQUEST_ID, Stamp
from driftglass.gateway.services import Services

RESOURCES = (
    *(sessions, tokens, turns, openai, litellm, score, guard, review, features, traits),
    *(bundles, jobs, artifacts, adapters, studies, participation, moves, health, metrics),
)
BEARER = SecurityScheme(
    "http", "An API key, or a session's token. A gateway with no keys needs none.", scheme="bearer"
)


def create_app(services: Services) -> Litestar:
    return Litestar(
        [module.router for module in (*RESOURCES, pages)],
        dependencies={"services": Provide(lambda: services, sync_to_thread=False)}
        | access.DEPENDENCIES,
        guards=[partial(access.admit, services), check_query],
        state=State({"registry": metrics.registry(services), "policy": services.policy}),
        lifespan=[lambda _: services.running()],
        middleware=[Stamp()],
        exception_handlers={Exception: _error_response},
        request_max_body_size=MAX_BODY_BYTES,
        cors_config=_cors(services.settings),
        logging_config=None,
        openapi_config=OpenAPIConfig(
            "Driftglass",
            version("driftglass"),
            description=(
                "Chat with trait scores read from the model's activations. Ignore fields, events "
                "and finish reasons that you do not know, and allow for a reading to be null."
            ),
            openapi_router=Router(
                "/openapi.json",
                route_handlers=[],
                opt=access.needs("nothing"),
                include_in_schema=False,
            ),
            components=Components(security_schemes={"bearer": BEARER}),
            security=[{"bearer": []}, {}],
            render_plugins=[JsonRenderPlugin(path="/")],
            use_handler_docstrings=True,
        ),
    )


def _cors(settings: Settings) -> CORSConfig | None:
    origins, exposed = settings.origins, ["Location", "Retry-After", REQUEST_ID]
    return CORSConfig(allow_origins=origins, expose_headers=exposed) if origins else None


def _error_response(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    shape = openai.error_response if openai.is_openai_route(request.url.path) else problem_response
    return shape(request, error)

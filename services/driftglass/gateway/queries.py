"""Refusing query parameters that a route would ignore, since a mistyped filter matches all."""

from collections import Counter
from functools import cache

from litestar.handlers import BaseRouteHandler
from litestar.params import QueryParameter

from driftglass.core.errors import InvalidInput
from driftglass.gateway.access import Connection


def may_repeat(name: str) -> dict[str, str]:
    return {"may_repeat": name}


def check_query(connection: Connection, route: BaseRouteHandler) -> None:
    if not connection.scope["path_template"].startswith("/v1/"):
        return
    for name, count in Counter(name for name, _ in connection.query_params.multi_items()).items():
        if name not in (known := _parameters(route)):
            takes = ", ".join(known) or "none"
            raise InvalidInput(
                f"is not a query parameter here. This route takes {takes}", field=name
            )
        if count > 1 and name != route.opt.get("may_repeat"):
            raise InvalidInput("must be given only once", field=name)


@cache
def _parameters(route: BaseRouteHandler) -> list[str]:
    own = [
        field.kwarg_definition.name or name
        for name, field in route.parsed_fn_signature.parameters.items()
        if isinstance(field.kwarg_definition, QueryParameter)
    ]
    return own + ["access_token"] * bool(route.opt.get("token_in_query"))

"""Authentication and authorisation. A route declares what it `needs`, or else is for admins."""

import asyncio
from typing import Any, Literal

from litestar import Request
from litestar.connection import ASGIConnection
from litestar.di import NamedDependency, Provide
from litestar.handlers import BaseRouteHandler
from structlog.contextvars import bind_contextvars

from driftglass.core.access import (
    KEY_PREFIX,
    NOBODY,
    PARTICIPANT_PREFIX,
    TOKEN_PREFIX,
    Caller,
    Scope,
    matches,
    named_by,
)
from driftglass.core.errors import Forbidden, NotFound, Unauthorized
from driftglass.gateway.services import Services
from driftglass.gateway.sites import check_host, check_origin
from driftglass.queue.jobs import no_job
from driftglass.state.records import no_session
from driftglass.state.sessions import SessionHeader

Need = Scope | Literal["nothing", "credential", "key", "token or chat", "chat or review"]
Connection = ASGIConnection[Any, Any, Any, Any]

CurrentCaller = NamedDependency[Caller]
OwnedSession = NamedDependency[SessionHeader]
"""The session that the path names, which the caller has been found to own."""


def needs(need: Need) -> dict[str, Any]:
    return {"needs": need}


UNMETERED = {"unmetered": True}
"""Exempts a route from rate limits, since stopping or deleting things must always work."""
TOKEN_IN_QUERY = {"token_in_query": True}
"""Lets a route take its token in the URL, for EventSource, which cannot send a header."""
KEY_IN_HEADER = {"key_in_header": True}
"""Lets a route take its key as `X-API-Key`, which is how LiteLLM sends it."""
EVEN_TEXTLESS = {"even_textless": True}
"""Lets a route name a session that has only flags."""


def _found(name: str) -> Provide:
    def found(request: Request[Any, Any, Any]) -> Any:
        return request.state[name]

    return Provide(found, sync_to_thread=False)


DEPENDENCIES = {"caller": _found("caller"), "own": _found("header")}


async def admit(services: Services, connection: Connection, route: BaseRouteHandler) -> None:
    need: Need = route.opt.get("needs", "admin")
    keyless = not services.keyring.in_use
    if keyless:
        check_host(connection, services.settings)
    if need == "nothing":
        return
    if keyless:
        check_origin(connection, services.settings)

    secret = secret_of(connection, route)
    if named_by(secret, PARTICIPANT_PREFIX):
        raise Forbidden("A participant's token opens only their study.")
    if keyless and not named_by(secret, KEY_PREFIX):  # OpenAI's clients must send something.
        caller = Caller()
    else:
        caller = await _identify(services, secret, connection.path_params.get("session_id"))
    connection.state.caller = caller
    bind_contextvars(owner=caller.owner or None)
    match need:
        case "chat" | "jobs" | "review" | "admin":
            caller.require(need)
        case "token or chat" if not caller.session:
            caller.require("chat")
        case "chat or review" if not caller.may("review"):
            caller.require("chat")
        case "key" if caller.session:
            raise Forbidden("This needs an API key.")

    user = await _check_ownership(services, connection, caller, route)
    if not route.opt.get("unmetered"):
        # What a key reads about a user is not that user's doing.
        by_user = caller.session or connection.scope.get("method") == "POST"
        await services.rates.spend(caller, user if by_user else None)


def secret_of(connection: Connection, route: BaseRouteHandler) -> str:
    scheme, _, secret = connection.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return secret.strip()
    if route.opt.get("key_in_header"):
        return connection.headers.get("X-API-Key", "")
    token = (
        connection.query_params.get("access_token", "") if route.opt.get("token_in_query") else ""
    )
    if named_by(token, KEY_PREFIX):
        raise Unauthorized("An API key must not be put in a URL. Use the session's token.")
    return str(token)


async def _identify(services: Services, secret: str, session_in_path: str | None) -> Caller:
    keyring = services.keyring
    if not secret:
        raise Unauthorized("Send an API key or a session's token as `Authorization: Bearer`.")
    if id := named_by(secret, KEY_PREFIX):
        if id not in keyring.known:
            await asyncio.to_thread(keyring.look_for, id)
        if (key := keyring.active.get(id)) and matches(secret, key.sha256):
            return Caller(key)
    elif id := named_by(secret, TOKEN_PREFIX):
        try:
            header = await services.sessions.header(id)
        except NotFound:
            if id == session_in_path:
                raise
        else:
            if header.owner != NOBODY and header.owner not in keyring.known:
                await asyncio.to_thread(keyring.look_for, header.owner)
            key = keyring.by_owner.get(header.owner)
            if matches(secret, header.token_sha256) and (key or header.owner == NOBODY):
                return Caller(key, id)
    raise Unauthorized("This key or token is wrong, or has been revoked.")


async def _check_ownership(
    services: Services, connection: Connection, caller: Caller, route: BaseRouteHandler
) -> str | None:
    """Answer 404 if the job or session is another owner's. Returns the session's user, if any."""
    named = connection.path_params
    if "job_id" in named:
        if await asyncio.to_thread(services.jobs.owner, named["job_id"]) not in caller.owners:
            raise no_job()
    elif id := named.get("session_id", caller.session):
        header = connection.state.header = await services.sessions.header(id)
        if not (id == caller.session if caller.session else header.owner in caller.owners):
            raise no_session()
        if header.textless and not route.opt.get("even_textless"):
            raise NotFound("This session has only flags, since its calls named no conversation.")
        return header.record.user
    return None

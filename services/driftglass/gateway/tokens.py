"""A session's token: reissuing and revoking it."""

from litestar import Router, delete, post

from driftglass.core.access import TOKEN_PREFIX, SessionToken, new_secret
from driftglass.gateway.access import UNMETERED, needs
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected
from driftglass.gateway.sessions import SessionId


@post("/", operation_id="reissueToken", status_code=200, responses=problems(400, 404))
async def reissue(services: Injected, session_id: SessionId) -> SessionToken:
    """Make a new token. The old one stops working."""
    await services.sessions.set_token(session_id, token := new_secret(TOKEN_PREFIX, session_id))
    return SessionToken(token)


@delete("/", operation_id="revokeToken", opt=UNMETERED, responses=problems(400, 404))
async def revoke(services: Injected, session_id: SessionId) -> None:
    """Leave the session with no token, until one is reissued."""
    await services.sessions.set_token(session_id, None)


router = Router(
    "/v1/sessions/{session_id:str}/token",
    route_handlers=[reissue, revoke],
    tags=["Sessions"],
    opt=needs("chat"),
)

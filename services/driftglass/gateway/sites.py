"""Host and Origin checks, which keep other sites' pages away from a gateway that has no keys."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from litestar.connection import ASGIConnection

from driftglass.core.errors import Forbidden
from driftglass.core.settings import PREFIX, Settings, listed


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost" or host.endswith(".localhost")


def check_host(connection: ASGIConnection[Any, Any, Any, Any], settings: Settings) -> None:
    """Refuse an unknown Host, since any site can point its name at 127.0.0.1 (DNS rebinding)."""
    allowed, host = listed(settings.allowed_hosts.lower()), ""
    with suppress(ValueError):
        host = urlsplit("//" + connection.headers.get("Host", "")).hostname or ""
    if not (is_loopback(host) or host in allowed or (settings.allow_anonymous and not allowed)):
        raise Forbidden(f"With no API keys, the Host must be local or in {PREFIX}ALLOWED_HOSTS.")


def check_origin(connection: ASGIConnection[Any, Any, Any, Any], settings: Settings) -> None:
    """Refuse an unknown Origin, since CORS only hides the answer and lets a form's POST through."""
    origin, host = connection.headers.get("Origin"), connection.headers.get("Host")
    allowed = {f"http://{host}", f"https://{host}", *settings.origins}
    if origin and allowed.isdisjoint({origin, "*"}):
        raise Forbidden(f"With no API keys, the Origin must be in {PREFIX}CORS_ORIGINS.")

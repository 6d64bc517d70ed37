"""Connecting to Redis: by TCP, TLS or a unix socket, directly or through Sentinel."""

import asyncio
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

import redis
import redis.asyncio
from redis import RedisError
from redis.backoff import NoBackoff

from driftglass.core.errors import SetupError
from driftglass.state import keys

TIMEOUT_SECONDS = 5
GATEWAY_CONNECTIONS = 50
SESSION_SCRIPTS = ("state/indexes", "state/flags", "state/sessions")
TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")


@dataclass(frozen=True)
class Sentinels:
    """redis[s]+sentinel://[USER:PASSWORD@]HOST:PORT,HOST:PORT/MASTER[/DB][?OPTIONS]"""

    hosts: list[tuple[str, int]]
    master: str
    own: dict[str, Any]
    """Options for connecting to the sentinels themselves."""
    servers: dict[str, Any]

    @classmethod
    def of(cls, url: str) -> Self | None:
        if "+sentinel" not in url.partition("://")[0]:
            return None
        try:
            parts = urlsplit(url)
            addresses = (urlsplit(f"//{a}") for a in parts.netloc.rpartition("@")[2].split(","))
            hosts = [(address.hostname or "", address.port or 26379) for address in addresses]
            _, master, *rest = parts.path.rstrip("/").split("/")
            servers: dict[str, Any] = {"db": int(rest[0]) if rest else 0}
        except ValueError:
            raise SetupError(f"A Sentinel URL is written {cls.__doc__}") from None
        servers["username"] = unquote(parts.username or "") or None
        servers["password"] = unquote(parts.password or "") or None
        tls = {"ssl": True, **tls_options(url)} if url.startswith("rediss") else {}
        own = {"password": dict(parse_qsl(parts.query)).get("sentinel_password")}
        return cls(hosts, master, own | tls | {"socket_timeout": 1}, servers | tls)


def connect(url: str) -> redis.Redis:
    options = _options(redis) | {"max_connections": 2**16}
    if sentinels := Sentinels.of(url):
        return _sentinel(redis, sentinels).master_for(sentinels.master, **options)
    try:
        return redis.Redis.from_url(url, **options)
    except ValueError:  # Its message may quote the password.
        raise SetupError("The Redis URL cannot be read. Percent-encode its password.") from None


def connect_async(url: str) -> redis.asyncio.Redis:
    options = _options(redis.asyncio) | {"max_connections": GATEWAY_CONNECTIONS}
    if sentinels := Sentinels.of(url):
        sentinel = _sentinel(redis.asyncio, sentinels)
        client = sentinel.master_for(
            sentinels.master, connection_pool_class=_WaitingPool, **options
        )
        pool = client.connection_pool
    else:
        pool = redis.asyncio.BlockingConnectionPool.from_url(
            url, timeout=TIMEOUT_SECONDS, **options
        )
    pool.connection_class = type("Connection", (_Cancellable, pool.connection_class), {})
    return redis.asyncio.Redis.from_pool(pool)


def replicas(url: str) -> list[redis.Redis]:
    """Connect to each replica that Sentinel knows to be up."""
    if not (sentinels := Sentinels.of(url)):
        return []
    found = _sentinel(redis, sentinels).discover_slaves(sentinels.master)
    return [redis.Redis(*address, **sentinels.servers, **_options(redis)) for address in found]


def tls_options(url: str) -> dict[str, str]:
    return {k: v for k, v in parse_qsl(urlsplit(url).query) if k in TLS_OPTIONS}


def script(*names: str) -> str:
    """Join Lua files, named as package/file, in a script whose first argument is a transition."""
    places = (name.split("/") for name in ("state/base", "state/quotas", *names))
    parts = [
        files(f"driftglass.{p}").joinpath(f"lua/{n}.lua").read_text("utf-8") for p, n in places
    ]
    return "\n".join([keys.in_lua(), *parts, "return transitions[ARGV[1]](unpack(ARGV, 2))"])


class _WaitingPool(redis.asyncio.SentinelConnectionPool, redis.asyncio.BlockingConnectionPool):  # type: ignore[misc]
    """A Sentinel pool that waits for a free connection, where the ordinary one raises."""


class _Cancellable:
    """Times a write without `asyncio.wait_for`, which in Python 3.11 can swallow a cancellation."""

    socket_timeout: float | None

    async def send_packed_command(self, *args: Any, **options: Any) -> None:
        limit, self.socket_timeout = self.socket_timeout, None
        try:
            async with asyncio.timeout(limit):
                await super().send_packed_command(*args, **options)  # type: ignore[misc]
        except TimeoutError:
            raise redis.TimeoutError("Timeout writing to socket") from None
        finally:
            self.socket_timeout = limit


def _options(library: Any) -> dict[str, Any]:
    # One retry gets past a connection that died while idle. Every transition may be repeated.
    retry = library.retry.Retry(NoBackoff(), 1, (redis.ConnectionError,))
    timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), TIMEOUT_SECONDS)
    return {"decode_responses": True, "retry": retry, **timeouts}


def _sentinel(library: Any, sentinels: Sentinels) -> Any:
    own = sentinels.own | {"retry": None}
    return library.Sentinel(sentinels.hosts, sentinel_kwargs=own, **sentinels.servers)


def connection_error(url: str) -> Exception | None:
    """Ping the server at a URL, and return the error if it cannot be used."""
    try:
        with connect(url) as client:
            client.ping()
    except (RedisError, SetupError, ValueError) as error:
        return error
    return None

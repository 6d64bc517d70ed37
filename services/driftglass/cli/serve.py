"""`driftglass gateway` and `driftglass worker`: one process each, against a given Redis."""

import socket
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from driftglass.cli.options import Anonymous, DataDir, Host, Port, ProfileOption
from driftglass.core.errors import SetupError
from driftglass.core.jobs import Pool
from driftglass.core.logs import configure_logs
from driftglass.core.settings import PREFIX, Settings
from driftglass.storage.keyring import Keyring

if TYPE_CHECKING:
    from prometheus_client import CollectorRegistry

BACKLOG = 2048


def gateway(
    port: Port = 8000,
    host: Host = None,
    allow_anonymous: Anonymous = False,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
    fd: Annotated[int | None, Option(hidden=True)] = None,
) -> None:
    """Run only the HTTP gateway, against DRIFTGLASS_REDIS_URL."""
    from driftglass.gateway.server import Server
    from driftglass.gateway.services import Services

    settings = _load(profile=profile, data_dir=data_dir, host=host, allow_anonymous=allow_anonymous)
    services = Services(settings)
    refuse_if_exposed(settings, services.keyring)
    listener = listen(settings.host, port) if fd is None else socket.socket(fileno=fd)
    server = Server(services)
    _serve_metrics(settings, server.app.state.registry)
    server.run([listener])


def worker(
    pool: Literal["chat", Pool] = "chat",
    profile: ProfileOption = None,
    data_dir: DataDir = None,
    name: Annotated[str | None, Option(hidden=True)] = None,
) -> None:
    """Run only one worker, against DRIFTGLASS_REDIS_URL. A job worker serves every profile."""
    from prometheus_client import REGISTRY

    settings = _load(profile=profile, data_dir=data_dir)
    if pool == "chat":
        from driftglass.pools.chat import ChatWorker

        serve = ChatWorker(settings, name).serve
    else:
        from driftglass.pools.jobs import JobWorker

        serve = JobWorker(settings, pool).serve
    _serve_metrics(settings, REGISTRY)  # Only now, so that an open port says the model is loaded.
    serve()


def refuse_if_exposed(settings: Settings, keyring: Keyring) -> None:
    from driftglass.gateway.sites import is_loopback

    if not (is_loopback(settings.host) or keyring.in_use or settings.allow_anonymous):
        raise SetupError(
            f"With no API keys, anyone who can reach {settings.host} could read every chat. Run "
            "`driftglass keys create NAME` first, or pass --allow-anonymous."
        )


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {host} port {port}; pick another with --port. {error}"
        ) from error


def _load(**flags: object) -> Settings:
    settings = Settings.load(**flags)
    configure_logs(settings.log_format or "json")
    return settings


def _serve_metrics(settings: Settings, registry: "CollectorRegistry") -> None:
    from prometheus_client import disable_created_metrics, start_http_server

    disable_created_metrics()  # type: ignore[no-untyped-call]
    try:
        if settings.metrics_port:
            start_http_server(settings.metrics_port, settings.host, registry)
    except OSError as error:
        raise SetupError(f"Cannot listen on {PREFIX}METRICS_PORT: {error}") from error

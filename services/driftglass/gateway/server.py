"""Serving the app, and letting its requests finish when it is told to stop."""

import asyncio
import resource
import signal
import socket
from contextlib import suppress
from types import FrameType

import uvicorn

from driftglass.gateway.app import create_app
from driftglass.gateway.services import Services

GRACE_SECONDS = 3


class Server(uvicorn.Server):
    """The HTTP server. SIGTERM gives requests `drain_seconds`, and SIGINT none; tasks carry on."""

    def __init__(self, services: Services) -> None:
        self.app, self._services = create_app(services), services
        self._drain_seconds = services.settings.drain_seconds
        # Longer than a load balancer's, which would otherwise reuse a connection as it closes.
        config = uvicorn.Config(self.app, log_config=None, access_log=False, timeout_keep_alive=75)
        super().__init__(config)
        with suppress(ValueError):  # Each stream holds a file, and the usual limit is 1,024.
            _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if sig == signal.SIGINT:
            self._drain_seconds = 0
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._services.draining = True
        asyncio.get_running_loop().call_later(self._drain_seconds, self._services.relay.close)
        self.config.timeout_graceful_shutdown = int(self._drain_seconds) + GRACE_SECONDS
        await super().shutdown(sockets)

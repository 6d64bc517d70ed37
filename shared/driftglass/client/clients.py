"""The blocking client and the async client, which have the same routes."""

from driftglass.client.routes import Routes
from driftglass.client.transports import Awaiting, Blocking
from driftglass.core.jobs import Job


class Client(Blocking, Routes):
    """A blocking client for a gateway. Threads may share one.

    `key` is an API key or a session's token, by default DRIFTGLASS_API_KEY. `timeout` bounds each
    wait for data from the gateway.
    """

    def wait(self, job: str) -> Job:
        """Wait for a job to succeed, and return it. Raises if it fails or is cancelled."""
        *_, last = self.watch(job)
        return last.succeeded()


class AsyncClient(Awaiting, Routes):
    """The async version of `Client`."""

    async def wait(self, job: str) -> Job:
        """Wait for a job to succeed, and return it. Raises if it fails or is cancelled."""
        return [seen async for seen in self.watch(job)][-1].succeeded()

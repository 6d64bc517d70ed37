"""The two clients: every route, over one transport or the other."""

from driftglass.client.routes import Routes
from driftglass.client.transports import Awaiting, Blocking
from driftglass.core.jobs import Job


class Client(Blocking, Routes):
    """Threads may share one. `timeout` bounds each wait for the gateway to say anything.

    `key` is an API key or a session's token, by default DRIFTGLASS_API_KEY.
    """

    def wait(self, job: str) -> Job:
        """The job once it has succeeded. Raises if it fails or is cancelled."""
        *_, last = self.watch(job)
        return last.succeeded()


class AsyncClient(Awaiting, Routes):
    """`Client`, to be awaited."""

    async def wait(self, job: str) -> Job:
        """The job once it has succeeded. Raises if it fails or is cancelled."""
        return [seen async for seen in self.watch(job)][-1].succeeded()

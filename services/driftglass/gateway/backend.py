"""The gateway's connections. None of them holds anything that another replica would need."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import structlog
from litestar.di import NamedDependency
from redis.asyncio import BlockingConnectionPool, Redis

from driftglass.core.settings import Settings
from driftglass.gateway.webhook import Webhook
from driftglass.store.alerts import Alerts
from driftglass.store.jobs import Jobs
from driftglass.store.library import Library
from driftglass.store.presence import Fleet
from driftglass.store.relay import Relay
from driftglass.store.sessions import Sessions
from driftglass.store.tasks import Tasks

log = structlog.get_logger()


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.library = Library(settings)
        self.profile = self.library.profile
        self.jobs = Jobs(settings.require_redis_url())
        # The ordinary pool raises when it is exhausted; this one waits.
        pool = BlockingConnectionPool.from_url(settings.require_redis_url(), decode_responses=True)
        self.redis = Redis.from_pool(pool)
        self.fleet = Fleet(self.redis)
        self.relay = Relay(self.redis)
        self.sessions = Sessions(self.redis, settings.session_ttl_seconds)
        self.tasks = Tasks(self.redis, self.fleet, settings)
        self.policy = settings.load_policy()
        self.alerts = Alerts(self.redis)
        self._webhook = Webhook(settings, self.alerts)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        chores = (
            self.relay.listen,
            self.tasks.reap,
            self.sessions.forget_expired,
            self._reap_jobs,
            self._webhook.deliver,
        )
        async with self.redis, asyncio.TaskGroup() as group:
            loops = [group.create_task(_every_second(chore)) for chore in chores]
            yield
            for loop in loops:
                loop.cancel()

    async def _reap_jobs(self) -> None:
        await asyncio.to_thread(self.jobs.reap)


Injected = NamedDependency[Backend]


async def _every_second(chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await chore()
        except Exception as error:
            log.warning("chore failed", chore=chore.__name__, error=repr(error))
        await asyncio.sleep(1)

"""The gateway's connections and background loops. They hold no state that a replica would need."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from inspect import iscoroutinefunction

import structlog
from litestar.di import NamedDependency
from redis import RedisError

from driftglass.core.access import Caller
from driftglass.core.errors import NotFound
from driftglass.core.settings import Settings
from driftglass.gateway.webhook import Webhook
from driftglass.queue.jobs import Jobs
from driftglass.queue.presence import Fleet
from driftglass.queue.relay import Relay
from driftglass.queue.tasks import Tasks
from driftglass.state import upkeep
from driftglass.state.alerts import Alerts
from driftglass.state.calls import Calls
from driftglass.state.connection import connect, connect_async
from driftglass.state.flags import Flags
from driftglass.state.listing import Listing
from driftglass.state.rates import Rates
from driftglass.state.sessions import Sessions
from driftglass.storage.guard import read_card
from driftglass.storage.keyring import Keyring
from driftglass.storage.library import Library
from driftglass.study.service import StudyService

log = structlog.get_logger()


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.policy = settings, settings.load_policy()
        self.library, self.guard_card = Library(settings), read_card(settings.guard_dir)
        self.profile = self.library.profile
        self.keyring = Keyring(self.library.storage)
        self.jobs = Jobs(settings)
        self.redis = connect_async(settings.require_redis_url())
        self.blocking_redis = connect(settings.require_redis_url())
        self.fleet = Fleet(self.redis)
        self.relay = Relay(self.redis)
        self.rates = Rates(self.redis, settings)
        self.sessions = Sessions(self.redis, settings)
        self.listing, self.flags = Listing(self.redis), Flags(self.redis, settings.erase_seconds)
        self.calls = Calls(self.redis)
        self.redis_health = upkeep.RedisHealth(self.blocking_redis)
        self.tasks = Tasks(self.redis, self.fleet, self.relay, self.redis_health, settings)
        self.studies = StudyService(self.redis, self.fleet, self.relay, self.redis_health, settings)
        self.parsing = asyncio.Semaphore(2)
        """Limits how many uploads are parsed at once, since each can hold a thread for seconds."""
        self.draining = False
        self._webhook = Webhook(settings, Alerts(self.redis))
        with suppress(RedisError):  # It may still be starting.
            self.redis_health.take()
        self.redis_health.require_noeviction()

    def library_of(self, caller: Caller) -> Library:
        return self.library.of(caller.owner, caller.owners)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        awaited = self.relay.listen, self.tasks.reap, self._webhook.deliver
        blocking = self.keyring.refresh, self.redis_health.take, self._erase, self._tend_jobs
        async with self.redis, aclosing(self._webhook), asyncio.TaskGroup() as group:
            loops = [group.create_task(_every_second(chore)) for chore in (*awaited, *blocking)]
            yield
            for loop in loops:
                loop.cancel()
        url, seconds = self.settings.require_redis_url(), self.settings.erase_seconds
        with suppress(RedisError):  # This may be the last gateway, with a deletion still to purge.
            await asyncio.to_thread(
                upkeep.rewrite_before_stopping, self.blocking_redis, url, seconds
            )

    def _erase(self) -> None:
        url, seconds = self.settings.require_redis_url(), self.settings.erase_seconds
        upkeep.rewrite_files(self.blocking_redis, url, seconds)

    def _tend_jobs(self) -> None:
        self.jobs.reap()
        for id in self.jobs.expired():
            self.library.forget_job(id)
            with suppress(NotFound):  # Another gateway was first.
                self.jobs.delete(id)
        self.library.expire_uploads()


Injected = NamedDependency[Services]


async def _every_second(chore: Callable[[], object]) -> None:
    failing = False
    while True:
        try:
            await (chore() if iscoroutinefunction(chore) else asyncio.to_thread(chore))
            failing = False
        except Exception as error:
            if not failing:
                log.warning("chore failed", chore=chore.__qualname__, error=repr(error))
            failing = True
        await asyncio.sleep(1)

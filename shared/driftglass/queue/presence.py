"""Which chat workers are alive, and what they serve."""

from itertools import chain

import msgspec
from msgspec import Struct
from redis import Redis
from redis.asyncio import Redis as AsyncRedis

from driftglass.core.errors import Unavailable
from driftglass.queue.broker import stored_as
from driftglass.state import keys

REPORT_SECONDS = 1
SILENCE_SECONDS = 5


class Worker(Struct, frozen=True, kw_only=True):
    name: str
    profile: str
    tasks: int
    capacity: int
    kv_used_tokens: int
    kv_tokens: int


def report(redis: Redis, worker: Worker) -> None:
    with redis.pipeline() as pipe:
        pipe.set(keys.worker(worker.name), msgspec.json.encode(worker), ex=SILENCE_SECONDS)
        pipe.sadd(keys.WORKERS, worker.name).execute()


def withdraw(redis: Redis, name: str) -> None:
    redis.delete(keys.worker(name))


def present(redis: Redis) -> list[Worker]:
    reports = redis.mget(map(keys.worker, names)) if (names := redis.smembers(keys.WORKERS)) else []
    return [msgspec.json.decode(text, type=Worker) for text in reports if text]


def no_worker(profile: str) -> Unavailable:
    return Unavailable(f"No worker is serving profile {profile}. It may still be loading.")


class Fleet:
    """The gateway's view of the workers."""

    def __init__(self, redis: AsyncRedis) -> None:
        self._redis = redis

    async def workers(self, profile: str | None = None) -> list[Worker]:
        names = sorted(await self._redis.smembers(keys.WORKERS))
        reports = await self._redis.mget(map(keys.worker, names)) if names else []
        if silent := [name for name, text in zip(names, reports, strict=True) if text is None]:
            # The reaper notifies other workers of whatever was in their own queues.
            await self._redis.delete(*chain(*map(stored_as, map(keys.direct_queue, silent))))
            await self._redis.srem(keys.WORKERS, *silent)
        workers = (msgspec.json.decode(text, type=Worker) for text in reports if text)
        return [worker for worker in workers if profile in (None, worker.profile)]

    async def serving(self, profile: str) -> list[Worker]:
        if workers := await self.workers(profile):
            return workers
        raise no_worker(profile)

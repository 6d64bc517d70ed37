"""The job transitions, against a real Redis, with the test playing the workers."""

import secrets

import pytest

from driftglass.core.errors import RateLimited
from driftglass.core.jobs import Outcome
from driftglass.core.settings import Settings
from driftglass.jobs.traits import ExtractSpec
from driftglass.queue.jobs import Jobs
from driftglass.queue.leases import JobLease, NothingToDo
from tests.support.stack import eventually

SHARDS = ["a", "b", "c"]


def submit(jobs, owner=""):
    return jobs.submit(ExtractSpec(profile="any"), secrets.token_hex(8), owner)


@pytest.fixture
def jobs(redis):
    return Jobs(Settings(redis_url=redis.url, max_open_jobs=5, job_ttl_seconds=1))


@pytest.fixture
def job(jobs):
    return submit(jobs).id


def lease(jobs, job, pool="extraction"):
    lease = JobLease.begin(jobs, job, "extraction")
    return lease, lease.share("Stage", pool, 0, 1, SHARDS)


def lapse(redis, lease):
    redis.zadd(f"dg:visits:{lease.job}", {lease.id: 0})
    redis.hset("dg:watch:jobs", mapping={"last": redis.time()[0], "since": 0})


def test_however_often_a_message_is_delivered_each_shard_has_one_holder(jobs, job):
    (one, first), (_, second), (_, third), (_, fourth) = (lease(jobs, job) for _ in range(4))
    assert [next(first), next(second), next(third)] == [0, 1, 2]
    for shards in (fourth, second, third):
        with pytest.raises(NothingToDo):
            next(shards)
    assert jobs.get(job).stage.done == 2
    assert list(first) == []
    assert one.finish(Outcome({}, {}))
    assert JobLease.begin(jobs, job, "extraction") is None


def test_a_silent_workers_shard_goes_to_another_and_it_cannot_finish_the_job(jobs, job, redis):
    stalled, shards = lease(jobs, job)
    assert [next(shards), next(shards)] == [0, 1]
    lapse(redis, stalled)
    jobs.reap()
    assert list(lease(jobs, job)[1]) == [1, 2]
    assert not stalled.finish(Outcome({}, {}))


def test_time_without_a_worker_does_not_count_toward_the_eta(jobs, job, redis):
    stalled, shards = lease(jobs, job)
    assert [next(shards), next(shards)] == [0, 1]
    redis.hincrbyfloat(f"dg:job:{job}", "paced_at", -1e6)
    assert jobs.get(job).eta_seconds > 1e6
    lapse(redis, stalled)
    jobs.reap()
    shards = lease(jobs, job)[1]
    assert [next(shards), next(shards)] == [1, 2]
    assert jobs.get(job).eta_seconds < 1e5


def test_a_shard_that_kills_three_workers_fails_its_job_until_it_is_retried(jobs, job, redis):
    for _ in range(3):
        doomed, shards = lease(jobs, job)
        next(shards)
        lapse(redis, doomed)
        jobs.reap()
    assert "Three workers" in jobs.get(job).error.detail
    assert jobs.retry(job).status == "queued"
    assert list(lease(jobs, job)[1]) == [0, 1, 2]


def test_a_stage_for_another_pool_is_handed_over_and_a_lost_call_is_made_again(jobs, job, redis):
    first, shards = lease(jobs, job, "validation")
    with pytest.raises(NothingToDo):
        next(shards)
    first.leave()
    jobs.reap()
    assert jobs.queue_depth("validation") == 1
    redis.delete("dg:queue:jobs:validation")
    jobs.reap()
    assert jobs.queue_depth("validation") == 1


def test_pages_hold_every_job_once_newest_first(jobs):
    ids = [submit(jobs).id for _ in range(5)]
    first = jobs.page([""], 3, None)
    second = jobs.page([""], 3, first.next)
    assert ([job.id for job in first.jobs + second.jobs], second.next) == (ids[::-1], None)


def test_a_key_has_only_so_many_open_jobs(jobs):
    first, *_ = (submit(jobs, owner="a") for _ in range(5))
    with pytest.raises(RateLimited):
        submit(jobs, owner="a")
    assert submit(jobs, owner="b").status == "queued"
    jobs.cancel(first.id)
    assert submit(jobs, owner="a").status == "queued"


def test_a_long_job_gives_way_to_another_keys_between_shards(jobs, job, redis):
    _, shards = lease(jobs, job)
    assert next(shards) == 0
    redis.hset(f"dg:job:{job}", "joined_at", 0)
    submit(jobs)
    assert next(shards) == 1
    submit(jobs, owner="another")
    with pytest.raises(NothingToDo):
        next(shards)
    assert jobs.get(job).stage.done == 2


def test_only_jobs_that_have_ended_expire(jobs, job):
    ended = jobs.cancel(submit(jobs).id)
    assert eventually(jobs.expired) == [ended.id]

"""Jobs: submitting, following and ending them, and fetching what they made."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from typing import Annotated, Any

import msgspec
from litestar import Response, Router, delete, get, post
from litestar.params import HeaderParameter, PathParameter
from litestar.response import ServerSentEventMessage, Stream
from redis import RedisError

from driftglass.core.access import Caller
from driftglass.core.errors import DriftglassError, NotFound
from driftglass.core.jobs import Job, JobPage
from driftglass.gateway import streams
from driftglass.gateway.access import UNMETERED, CurrentCaller, needs
from driftglass.gateway.artifacts import download
from driftglass.gateway.paging import Cursor, PageLimit
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected, Services
from driftglass.jobs.registry import ResolvedSpec, Spec, resolve
from driftglass.state.upkeep import SESSIONS_UNTIL
from driftglass.storage.artifacts import JOB

JobId = Annotated[str, PathParameter()]

LOOK_SECONDS = 1
LAST_EVENT_ID = "end"


@post("/", operation_id="submitJob", status_code=202, responses=problems(400, 409, 422, 503))
async def submit(services: Injected, caller: CurrentCaller, data: Spec) -> Response[Job]:
    """Check a spec and queue its job. `kind` says which spec it is."""
    if getattr(data, "activate", False):  # That changes what every key's sessions are read by.
        caller.require("admin")
    services.redis_health.require_room(SESSIONS_UNTIL)
    async with services.parsing:
        spec = await asyncio.to_thread(resolve, services.library_of(caller), data)
    job = await asyncio.to_thread(_queue, services, caller, spec)
    return Response(job, headers={"Location": f"/v1/jobs/{job.id}"})


@get("/", operation_id="listJobs", responses=problems(400, 422), sync_to_thread=True)
def list_(
    services: Injected, caller: CurrentCaller, limit: PageLimit = 50, cursor: Cursor = None
) -> JobPage:
    """List jobs, newest first."""
    return services.jobs.page(caller.owners, limit, cursor)


@get("/{job_id:str}", operation_id="getJob", responses=problems(400, 404), sync_to_thread=True)
def read(services: Injected, job_id: JobId) -> Job:
    """Get a job's progress, and its result or error once it is over."""
    return services.jobs.get(job_id)


@get(
    "/{job_id:str}/events",
    operation_id="followJob",
    media_type=streams.MEDIA_TYPE,
    responses=problems(400, 404),
)
async def follow(
    services: Injected,
    job_id: JobId,
    last_event_id: Annotated[str | None, HeaderParameter(name="Last-Event-ID")] = None,
) -> Response[Any]:
    """Get a `job` event at each change, until the job is over. Resuming after that gets 204."""
    first = await asyncio.to_thread(services.jobs.get, job_id)
    if first.over and last_event_id == LAST_EVENT_ID:
        return Response(b"", status_code=204)

    async def messages() -> AsyncIterator[bytes]:
        job, sent = first, None
        while True:
            data, id = msgspec.json.encode(job), LAST_EVENT_ID if job.over else "0"
            event = ServerSentEventMessage(data, "job", id, sep="\n")
            yield streams.WAITING if job == sent else event.encode()
            if (sent := job).over or services.draining:
                return
            await asyncio.sleep(LOOK_SECONDS)
            try:
                job = await asyncio.to_thread(services.jobs.get, job_id)
            except RedisError:
                continue
            except NotFound as error:
                data = msgspec.json.encode(error.problem)
                yield ServerSentEventMessage(data, "error", sep="\n").encode()
                return

    return Stream(messages(), media_type=streams.MEDIA_TYPE, headers=streams.HEADERS)


@post(
    "/{job_id:str}/cancel",
    operation_id="cancelJob",
    status_code=200,
    responses=problems(400, 404, 409),
    opt=UNMETERED,
    sync_to_thread=True,
)
def cancel(services: Injected, job_id: JobId) -> Job:
    """Stop a job. Its finished shards are kept for a retry."""
    return services.jobs.cancel(job_id)


@post(
    "/{job_id:str}/retry",
    operation_id="retryJob",
    status_code=202,
    responses=problems(400, 404, 409),
    sync_to_thread=True,
)
def retry(services: Injected, job_id: JobId) -> Job:
    """Carry on a failed or cancelled job from its last finished shard."""
    return services.jobs.retry(job_id)


@delete(
    "/{job_id:str}",
    operation_id="deleteJob",
    responses=problems(400, 404),
    opt=UNMETERED,
    sync_to_thread=True,
)
def remove(services: Injected, job_id: JobId) -> None:
    """Stop a job, and delete it with the files that only it used. What it trained stays."""
    services.jobs.delete(job_id)
    services.library.forget_job(job_id)


@get(
    "/{job_id:str}/artifacts/{name:path}",
    operation_id="getJobArtifact",
    media_type="application/octet-stream",
    responses=problems(400, 404),
    sync_to_thread=True,
)
def artifact(
    services: Injected, caller: CurrentCaller, job_id: JobId, name: Annotated[str, PathParameter()]
) -> Response[bytes]:
    """Get one of a job's files by name. report.html opens in a browser."""
    job, name = services.jobs.get(job_id), name.lstrip("/")
    if name not in job.artifacts:
        names = ", ".join(job.artifacts) or f"none, and its status is {job.status}"
        raise NotFound(f"The job has no such file. It has {names}.")
    return download(services.library_of(caller).artifacts.get(job.artifacts[name].id), name)


def _queue(services: Services, caller: Caller, spec: ResolvedSpec) -> Job:
    """Queue a job, which takes over the uploads that it names."""
    id, artifacts = secrets.token_hex(8), services.library_of(caller).artifacts
    for file in spec.inputs:
        artifacts.hold(file, JOB + id)
    try:
        job = services.jobs.submit(spec, id, caller.owner, services.tasks.quotas(caller.owner))
    except (DriftglassError, RedisError):
        artifacts.release(JOB + id)
        raise
    for file in spec.inputs:
        artifacts.end_uploads(file)
    return job


router = Router(
    "/v1/jobs",
    route_handlers=[submit, list_, read, follow, cancel, retry, remove, artifact],
    tags=["Jobs"],
    opt=needs("jobs"),
)

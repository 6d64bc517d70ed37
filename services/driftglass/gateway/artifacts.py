"""Uploading the files that jobs read, and downloading or deleting any artifact."""

import asyncio
from pathlib import PurePosixPath
from typing import Annotated, Any

from litestar import Request, Response, Router, delete, get, post
from litestar.openapi.spec import Operation
from litestar.params import PathParameter

from driftglass.core.errors import Conflict, InvalidInput, NotFound
from driftglass.core.jobs import MAX_UPLOAD_BYTES, Artifact
from driftglass.gateway.access import UNMETERED, CurrentCaller, needs
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected

BINARY = "application/octet-stream"
MEDIA_TYPES = {".html": "text/html", ".json": "application/json", ".csv": "text/csv"}
POLICY = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
SEARCHABLE = "atlas.html"
"""The one report that may run scripts and open links. It has no origin and can fetch nothing."""
ALLOWED = "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox"


class TakesFile(Operation):
    """The OpenAPI entry of a route whose body is a file."""

    def to_schema(self) -> dict[str, Any]:
        content = {BINARY: {"schema": {"type": "string", "format": "binary"}}}
        return super().to_schema() | {"requestBody": {"required": True, "content": content}}


@post(
    "/artifacts",
    operation_id="addArtifact",
    operation_class=TakesFile,
    request_max_body_size=MAX_UPLOAD_BYTES,
    responses=problems(413, 422, 507),
)
async def upload(
    services: Injected, caller: CurrentCaller, request: Request[Any, Any, Any]
) -> Artifact:
    """Store a file of up to 64 MiB, such as a vector to import or transcripts to audit.

    It expires after a week, unless a job has been given it.
    """
    artifacts, seconds = services.library_of(caller).artifacts, services.settings.upload_ttl_seconds
    return await asyncio.to_thread(artifacts.upload, await uploaded(request), seconds)


@get(
    "/artifacts/{artifact_id:str}",
    operation_id="getArtifact",
    media_type=BINARY,
    responses=problems(400, 404),
    sync_to_thread=True,
)
def read(
    services: Injected, caller: CurrentCaller, artifact_id: Annotated[str, PathParameter()]
) -> Response[bytes]:
    """Get a stored file by its id."""
    return download(services.library_of(caller).artifacts.get(artifact_id))


@delete(
    "/artifacts/{artifact_id:str}",
    operation_id="deleteArtifact",
    responses=problems(400, 404, 409),
    opt=UNMETERED,
    sync_to_thread=True,
)
def remove(
    services: Injected, caller: CurrentCaller, artifact_id: Annotated[str, PathParameter()]
) -> None:
    """Delete a stored file, unless an unfinished job, an adapter or a profile needs it."""
    library = services.library_of(caller)
    if artifact_id not in library.artifacts:
        raise NotFound("There is no such artifact.")
    if job := next(
        filter(services.jobs.is_open, library.artifacts.jobs_holding(artifact_id)), None
    ):
        raise Conflict(f"Job {job} still needs this file. Cancel or delete the job first.")
    if library.in_service(artifact_id):
        raise Conflict("An adapter or a profile's dictionary needs this file.")
    library.artifacts.delete(artifact_id)


def download(data: bytes, name: str = "") -> Response[bytes]:
    media_type = MEDIA_TYPES.get(PurePosixPath(name).suffix, BINARY)
    policy = POLICY
    if name == SEARCHABLE:
        policy = f"{POLICY.replace('sandbox', ALLOWED)}; script-src 'unsafe-inline'"
    headers = {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff"}
    return Response(data, media_type=media_type, headers=headers)


async def uploaded(request: Request[Any, Any, Any]) -> bytes:
    if request.content_type[0].startswith("multipart/") or not (data := await request.body()):
        raise InvalidInput("must be the file itself, as curl --data-binary sends it", field="body")
    return data


router = Router("/v1", route_handlers=[upload, read, remove], tags=["Jobs"], opt=needs("jobs"))

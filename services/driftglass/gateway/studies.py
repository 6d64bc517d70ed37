"""Studies, for the researchers who run them."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from litestar import Request, Response, Router, delete, get, post
from litestar.params import PathParameter, QueryParameter
from msgspec.structs import replace

from driftglass.core.access import Caller
from driftglass.core.errors import Forbidden, NotFound, SetupError
from driftglass.core.studies import STUDY_FILES, StudyList, StudySummary
from driftglass.gateway.access import UNMETERED, Who, needs
from driftglass.gateway.artifacts import BINARY, TakesFile, download, uploaded
from driftglass.gateway.backend import Backend, Injected
from driftglass.gateway.problems import problems
from driftglass.study import exports
from driftglass.study.conduct import planned
from driftglass.study.protocol import MOST_PARTICIPANTS, read_protocol
from driftglass.study.records import Study
from driftglass.study.roster import no_study
from driftglass.study.table import read_table

StudyId = Annotated[str, PathParameter()]
ERRORS = problems(400, 404)


@post("/", operation_id="createStudy", operation_class=TakesFile, responses=problems(413, 422))
async def create(backend: Injected, caller: Who, request: Request[Any, Any, Any]) -> StudySummary:
    """Open a study from its file, in YAML or JSON."""
    require_privacy(backend)
    data = await uploaded(request)
    async with backend.parsing:
        protocol = await asyncio.to_thread(read_protocol, data)
    study = await asyncio.to_thread(planned, backend.library, protocol, caller.owner)
    await backend.studies.roster.add(study)
    return await backend.studies.roster.summary(study)


@get("/", operation_id="listStudies", responses=problems())
async def list_(backend: Injected, caller: Who) -> StudyList:
    """List this key's studies, newest first."""
    require_privacy(backend)
    roster = backend.studies.roster
    return StudyList([await roster.summary(study) for study in await roster.studies(caller.owners)])


@get("/{study_id:str}", operation_id="getStudy", responses=ERRORS)
async def read(backend: Injected, caller: Who, study_id: StudyId) -> StudySummary:
    """See how far enrolment has come."""
    return await backend.studies.roster.summary(await _own(backend, caller, study_id))


@post("/{study_id:str}/close", operation_id="closeStudy", status_code=200, responses=ERRORS)
async def close(backend: Injected, caller: Who, study_id: StudyId) -> StudySummary:
    """Take no new participants. Those who have begun can finish."""
    return await _set_open(backend, await _own(backend, caller, study_id), False)


@post(
    "/{study_id:str}/open",
    operation_id="openStudy",
    status_code=200,
    responses=problems(400, 404, 422),
)
async def reopen(
    backend: Injected,
    caller: Who,
    study_id: StudyId,
    capacity: Annotated[int | None, QueryParameter(ge=1, le=MOST_PARTICIPANTS)] = None,
) -> StudySummary:
    """Take new participants again, perhaps up to another `capacity`."""
    study = await _own(backend, caller, study_id)
    protocol = replace(study.protocol, capacity=capacity or study.protocol.capacity)
    return await _set_open(backend, replace(study, protocol=protocol), True)


@delete("/{study_id:str}", operation_id="deleteStudy", opt=UNMETERED, responses=ERRORS)
async def remove(backend: Injected, caller: Who, study_id: StudyId) -> None:
    """Delete a study with all its data."""
    await backend.studies.delete(await _own(backend, caller, study_id))


@get(
    "/{study_id:str}/files/{name:str}",
    operation_id="getStudyFile",
    media_type=BINARY,
    responses=ERRORS,
)
async def file(
    backend: Injected,
    caller: Who,
    study_id: StudyId,
    name: Annotated[str, PathParameter(description=", ".join(STUDY_FILES))],
) -> Response[bytes]:
    """Get a table of the data so far, or the report on it."""
    study, roster = await _own(backend, caller, study_id), backend.studies.roster
    if name not in STUDY_FILES:
        raise NotFound(f"A study's files are {', '.join(STUDY_FILES)}.")
    if name == "outside-ids.csv":
        known = [
            (one, await roster.outside(study, one)) for one in await roster.participants(study)
        ]
        return download(exports.outside_ids(study, known), name)
    cases = await backend.studies.cases(study)
    async with backend.parsing:
        return download(
            await asyncio.to_thread(exports.TABLES.get(name, _report), study, cases), name
        )


def require_privacy(backend: Backend) -> None:
    settings = backend.settings
    if not backend.keyring.in_use and (settings.allow_anonymous or settings.allowed_hosts):
        raise Forbidden("Make an API key first. Without one, anyone could read a study's data.")


def _report(study: Study, cases: Sequence[exports.Case]) -> bytes:
    try:
        from driftglass.study import analysis, report
    except ModuleNotFoundError as error:
        raise SetupError("The report needs Driftglass's `study` extra on the gateway.") from error
    found = analysis.analyse(read_table(exports.participants(study, cases)))
    facts = {"Study": study.id, "Profile": study.profile, "Bundle": study.bundle}
    return report.page(found, study.protocol.title, facts)


async def _set_open(backend: Backend, study: Study, open: bool) -> StudySummary:
    await backend.studies.roster.update(study := replace(study, open=open))
    return await backend.studies.roster.summary(study)


async def _own(backend: Backend, caller: Caller, id: str) -> Study:
    require_privacy(backend)
    if (study := await backend.studies.roster.study(id)).owner not in caller.owners:
        raise no_study()
    return study


router = Router(
    "/v1/studies",
    route_handlers=[create, list_, read, close, reopen, remove, file],
    tags=["Studies"],
    opt=needs("jobs"),
)

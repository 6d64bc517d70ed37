"""Routes for the researchers who run studies."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from litestar import Request, Response, Router, delete, get, post
from litestar.params import PathParameter, QueryParameter
from msgspec.structs import replace

from driftglass.core.access import Caller
from driftglass.core.errors import Forbidden, NotFound, SetupError
from driftglass.core.studies import STUDY_FILES, StudyList, StudySummary
from driftglass.gateway.access import UNMETERED, CurrentCaller, needs
from driftglass.gateway.artifacts import BINARY, TakesFile, download, uploaded
from driftglass.gateway.problems import problems
from driftglass.gateway.services import Injected, Services
from driftglass.study import exports
from driftglass.study.protocol import MOST_PARTICIPANTS, read_protocol
from driftglass.study.records import Study
from driftglass.study.roster import no_study
from driftglass.study.service import planned
from driftglass.study.table import read_table

StudyId = Annotated[str, PathParameter()]
ERRORS = problems(400, 404)


@post("/", operation_id="createStudy", operation_class=TakesFile, responses=problems(413, 422))
async def create(
    services: Injected, caller: CurrentCaller, request: Request[Any, Any, Any]
) -> StudySummary:
    """Open a study from its file, in YAML or JSON."""
    require_privacy(services)
    data = await uploaded(request)
    async with services.parsing:
        protocol = await asyncio.to_thread(read_protocol, data)
    study = await asyncio.to_thread(planned, services.library, protocol, caller.owner)
    await services.studies.roster.add(study, services.tasks.quotas(study.owner))
    return await services.studies.roster.summary(study)


@get("/", operation_id="listStudies", responses=problems())
async def list_(services: Injected, caller: CurrentCaller) -> StudyList:
    """List this key's studies, newest first."""
    require_privacy(services)
    roster = services.studies.roster
    return StudyList([await roster.summary(study) for study in await roster.studies(caller.owners)])


@get("/{study_id:str}", operation_id="getStudy", responses=ERRORS)
async def read(services: Injected, caller: CurrentCaller, study_id: StudyId) -> StudySummary:
    """See how far enrolment has come."""
    return await services.studies.roster.summary(await _own(services, caller, study_id))


@post("/{study_id:str}/close", operation_id="closeStudy", status_code=200, responses=ERRORS)
async def close(services: Injected, caller: CurrentCaller, study_id: StudyId) -> StudySummary:
    """Take no new participants. Those who have begun can finish."""
    return await _set_open(services, await _own(services, caller, study_id), False)


@post(
    "/{study_id:str}/open",
    operation_id="openStudy",
    status_code=200,
    responses=problems(400, 404, 422),
)
async def reopen(
    services: Injected,
    caller: CurrentCaller,
    study_id: StudyId,
    capacity: Annotated[int | None, QueryParameter(ge=1, le=MOST_PARTICIPANTS)] = None,
) -> StudySummary:
    """Take new participants again, perhaps up to another `capacity`."""
    study = await _own(services, caller, study_id)
    protocol = replace(study.protocol, capacity=capacity or study.protocol.capacity)
    return await _set_open(services, replace(study, protocol=protocol), True)


@delete("/{study_id:str}", operation_id="deleteStudy", opt=UNMETERED, responses=ERRORS)
async def remove(services: Injected, caller: CurrentCaller, study_id: StudyId) -> None:
    """Delete a study with all its data."""
    await services.studies.delete(await _own(services, caller, study_id))


@get(
    "/{study_id:str}/files/{name:str}",
    operation_id="getStudyFile",
    media_type=BINARY,
    responses=ERRORS,
)
async def file(
    services: Injected,
    caller: CurrentCaller,
    study_id: StudyId,
    name: Annotated[str, PathParameter(description=", ".join(STUDY_FILES))],
) -> Response[bytes]:
    """Get a table of the data so far, or the report on it."""
    study, roster = await _own(services, caller, study_id), services.studies.roster
    if name not in STUDY_FILES:
        raise NotFound(f"A study's files are {', '.join(STUDY_FILES)}.")
    if name == "outside-ids.csv":
        known = [
            (one, await roster.outside(study, one)) for one in await roster.participants(study)
        ]
        return download(exports.outside_ids(study, known), name)
    cases = await services.studies.cases(study)
    write = exports.TABLES.get(name, _report)
    async with services.parsing:
        return download(await asyncio.to_thread(write, study, cases), name)


def require_privacy(services: Services) -> None:
    settings = services.settings
    if not services.keyring.in_use and (settings.allow_anonymous or settings.allowed_hosts):
        raise Forbidden("Make an API key first. Without one, anyone could read a study's data.")


def _report(study: Study, cases: Sequence[exports.ParticipantData]) -> bytes:
    try:
        from driftglass.study import analysis, report
    except ModuleNotFoundError as error:
        raise SetupError("The report needs Driftglass's `study` extra on the gateway.") from error
    found = analysis.analyse(read_table(exports.participants(study, cases)))
    facts = {"Study": study.id, "Profile": study.profile, "Bundle": study.bundle}
    return report.page(found, study.protocol.title, facts)


async def _set_open(services: Services, study: Study, open: bool) -> StudySummary:
    await services.studies.roster.update(study := replace(study, open=open))
    return await services.studies.roster.summary(study)


async def _own(services: Services, caller: Caller, id: str) -> Study:
    require_privacy(services)
    if (study := await services.studies.roster.study(id)).owner not in caller.owners:
        raise no_study()
    return study


router = Router(
    "/v1/studies",
    route_handlers=[create, list_, read, close, reopen, remove, file],
    tags=["Studies"],
    opt=needs("jobs"),
)

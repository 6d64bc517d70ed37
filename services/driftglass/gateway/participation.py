"""The routes that a study's page calls. They are internal, and take only a participant's token."""

import asyncio
import time
from typing import Annotated, Any

from litestar import Request, Response, Router, delete, get, post
from litestar.datastructures import CacheControlHeader
from litestar.di import NamedDependency, Provide
from msgspec import Meta, Struct

from driftglass.core.access import Caller
from driftglass.core.conversation import Text
from driftglass.core.errors import Conflict, InvalidInput, NotFound
from driftglass.gateway.access import UNMETERED, needs, secret_of
from driftglass.gateway.problems import TAKES_MESSAGE
from driftglass.gateway.services import Injected
from driftglass.gateway.streams import event_stream, parse_event_id
from driftglass.gateway.studies import StudyId, require_privacy
from driftglass.gateway.turns import IdempotencyKey, LastEventId
from driftglass.state.upkeep import SESSIONS_UNTIL
from driftglass.study.flow import StudyPosition
from driftglass.study.records import Answers
from driftglass.study.screens import Screenful

Here = NamedDependency[StudyPosition]
MOST_ID_CHARS = 256


class Enrolment(Struct, frozen=True):
    """A request to join a study. `parameters` is the query of the participant's link.

    `attempt` is a browser's secret. With it, a request that is sent again enrols nobody new.
    """

    consent: bool
    parameters: dict[str, str] = {}
    attempt: Annotated[str, Meta(min_length=32, max_length=64)] | None = None


class Answer(Struct, frozen=True):
    """A step's answers. `version` is the screen's, so a double click or second tab counts once."""

    step: str
    version: int
    answers: Annotated[Answers, Meta(max_length=200)] = {}


class Said(Struct, frozen=True):
    content: Text


async def _place(
    services: Injected, request: Request[Any, Any, Any], study_id: StudyId
) -> StudyPosition:
    roster, route = services.studies.roster, request.route_handler
    study = await roster.study(study_id)
    participant = await roster.holder(study, secret_of(request, route))
    if not route.opt.get("unmetered"):
        await services.rates.spend(Caller(session=participant.id), None)
    return StudyPosition(study, participant)


@get("/consent")
async def consent(services: Injected, study_id: StudyId) -> Screenful:
    study = await services.studies.roster.study(study_id)
    protocol, stands = study.protocol, await asyncio.to_thread(services.keyring.stands, study.owner)
    shown = {"title": protocol.title, "consent": protocol.consent, "ids": protocol.outside_ids}
    return shown | {"open": stands and await services.studies.roster.has_room(study)}


@post("/enrol")
async def enrol(services: Injected, study_id: StudyId, data: Enrolment) -> Screenful:
    study = await services.studies.roster.study(study_id)
    require_privacy(services)
    if not await asyncio.to_thread(services.keyring.stands, study.owner):
        raise Conflict("This study is not taking more participants.")
    if not data.consent:
        raise InvalidInput("is needed to take part", field="consent")
    given = {name: data.parameters.get(name, "").strip() for name in study.protocol.outside_ids}
    # In a preview, Prolific leaves its {{%PLACEHOLDERS%}} as they are.
    outside = {name: value for name, value in given.items() if value and "{{" not in value}
    if any(len(value) > MOST_ID_CHARS for value in outside.values()):
        raise InvalidInput(f"must be at most {MOST_ID_CHARS} characters each", field="parameters")
    if study.protocol.needs_outside_id and not outside.keys() >= {*study.protocol.outside_ids[:1]}:
        raise InvalidInput("This link has no participant id. Use the one that you were sent.")
    services.redis_health.require_room(SESSIONS_UNTIL)
    return {"token": await services.studies.roster.enrol(study, outside, data.attempt)}


@get("/screen")
async def screen(services: Injected, place: Here) -> Screenful:
    return await services.studies.screen(place)


@post("/answers", status_code=200)
async def answer(services: Injected, place: Here, data: Answer) -> Screenful:
    place.require(data.step)
    if data.version != place.participant.version:
        raise Conflict("This step has just been answered.")
    return await services.studies.screen(await services.studies.answer(place, data.answers))


@post("/presence", status_code=200)
async def presence(services: Injected, place: Here) -> Screenful:
    """Note that the page still reaches the service. The chat's clock stops while it does not."""
    return {"seconds_left": (await services.studies.present(place)).seconds_left(time.time())}


@post("/turns", opt=TAKES_MESSAGE)
async def say(
    services: Injected, place: Here, data: Said, idempotency_key: IdempotencyKey = None
) -> Response[Any]:
    task = await services.studies.say(place, data.content, idempotency_key)
    return event_stream(task, None, services.studies.events(place, task), services.policy)


@get("/events")
async def follow(
    services: Injected, place: Here, last_event_id: LastEventId = None
) -> Response[Any]:
    """Stream the events of this round's latest turn."""
    if not (task := await services.studies.last_task(place)):
        raise NotFound("There is no turn to follow.")
    named, after = parse_event_id(last_event_id) if last_event_id else (task, 0)
    events = services.studies.events(place, task, after * (named == task))
    return event_stream(task, None, events, services.policy)


@delete("/", opt=UNMETERED)
async def withdraw(services: Injected, place: Here) -> None:
    await services.studies.withdraw(place.study, place.participant)


router = Router(
    "/v1/participation/{study_id:str}",
    route_handlers=[consent, enrol, screen, answer, presence, say, follow, withdraw],
    dependencies={"place": Provide(_place)},
    cache_control=CacheControlHeader(no_store=True),
    include_in_schema=False,
    opt=needs("nothing"),
)

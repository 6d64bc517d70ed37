"""Running a study on top of sessions, which last as long as it does."""

import secrets
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import replace as changed
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace
from redis.asyncio import Redis

from driftglass.core.access import tenancy
from driftglass.core.errors import Conflict, InvalidInput, NotFound, Problem, SessionBusy, naming
from driftglass.core.events import EVENT_NAMES, EVENT_TYPES
from driftglass.core.history import History
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.core.settings import Settings
from driftglass.queue.presence import Fleet
from driftglass.queue.relay import Relay, StoredEvent
from driftglass.queue.tasks import Tasks
from driftglass.state.records import StartTask, TurnTask
from driftglass.state.sessions import Sessions
from driftglass.state.upkeep import RedisHealth
from driftglass.storage.library import Library
from driftglass.study import screens
from driftglass.study.exports import ParticipantData
from driftglass.study.flow import FINISHED, StudyPosition
from driftglass.study.protocol import Protocol
from driftglass.study.records import Answers, Participant, Study
from driftglass.study.roster import Roster

KEEP_SECONDS = 10**9
"""Over thirty years."""


def planned(library: Library, protocol: Protocol, owner: str) -> Study:
    profile = library.profile(protocol.profile)
    if (protocol.reply_tokens or 0) > profile.max_reply_tokens:
        raise InvalidInput(f"must be at most {profile.max_reply_tokens}", field="reply_tokens")
    with naming("profile"):
        library.bundles.active(profile)
    bundle = library.bundles.get(library.adapters.bundle(profile, protocol.adapter))
    library.bundles.keep(bundle)
    return Study(
        id=secrets.token_hex(8),
        owner=owner,
        created_at=datetime.now(UTC),
        protocol=protocol,
        profile=profile.name,
        bundle=bundle.manifest.id,
        traits=bundle.manifest.traits,
    )


class StudyService:
    def __init__(
        self,
        redis: Redis,
        fleet: Fleet,
        relay: Relay,
        redis_health: RedisHealth,
        settings: Settings,
    ) -> None:
        lasting = replace(settings, session_ttl_seconds=KEEP_SECONDS)
        self.roster = Roster(redis, settings.erase_seconds)
        self._fleet, self._relay, self._policy = fleet, relay, settings.load_policy()
        self._sessions = Sessions(redis, lasting)
        self._tasks = Tasks(redis, fleet, relay, redis_health, lasting)

    async def screen(self, place: StudyPosition) -> screens.Screenful:
        session = await self._sessions.get(place.session) if place.session else None
        finished = place.step == FINISHED
        outside = await self.roster.outside(place.study, place.participant) if finished else {}
        shown = screens.screen(place, session, outside, time.time())
        return shown | {"stranded": await self._stranded(place)} if session else shown

    async def answer(self, place: StudyPosition, answers: Answers) -> StudyPosition:
        after, started = place.answered(answers, time.time()), None
        if place.kind == "chat" and (await self._sessions.get(str(place.session))).pending:
            raise SessionBusy
        if place.kind == "comprehension":
            started = await self._start(place)
            after = replace(after, sessions=[*after.sessions, started])
        if place.kind == "anticipation":  # The chat's time must not run out with nobody to talk to.
            await self._fleet.serving(place.study.profile)
        if (saved := await self.roster.save(place.study, after)) is None:
            if started:
                await self._sessions.delete(started)
            raise Conflict("This step has just been answered.")
        return StudyPosition(place.study, saved)

    async def present(self, place: StudyPosition) -> StudyPosition:
        if place.kind != "chat":
            return place
        seen = place.seen(time.time(), served=bool(await self._fleet.workers(place.study.profile)))
        await self.roster.save(place.study, seen, moved_on=False)
        return StudyPosition(place.study, seen)

    async def say(self, place: StudyPosition, content: str, idempotency_key: str | None) -> str:
        """Queue a participant's message as a turn, and return its task's id."""
        if not (place.session and place.seconds_left(time.time())):
            raise Conflict("The chat is not open.")
        study, header = place.study, await self._sessions.header(place.session)
        request = TurnRequest(content=content, max_tokens=study.protocol.reply_tokens, stream=True)
        terms = tenancy(study.session_owner, place.participant.id)
        spec = TurnTask(place.session, request.under(self._policy.floor), **terms)
        return await self._tasks.submit_turn(spec, header, idempotency_key)

    async def last_task(self, place: StudyPosition) -> str | None:
        return (await self._sessions.header(place.session)).last_task if place.session else None

    async def events(
        self, place: StudyPosition, task: str, after: int = 0
    ) -> AsyncGenerator[StoredEvent | None]:
        async with aclosing(self._relay.follow(task, after)) as entries:
            async for entry in entries:
                if entry is None:
                    yield None
                    continue
                given = msgspec.json.decode(entry.data, type=EVENT_TYPES[entry.name])
                if shown := screens.event(place, given):
                    yield changed(entry, data=msgspec.json.encode(shown).decode())

    async def withdraw(self, study: Study, participant: Participant) -> None:
        """Erase a participant. Chats go first, so a retry works, and again last, for a late one."""
        await self._sessions.erase([study.session_owner], participant.id)
        await self.roster.withdraw(study, participant)
        await self._sessions.erase([study.session_owner], participant.id)

    async def delete(self, study: Study) -> None:
        await self.roster.update(replace(study, open=False))
        for participant in await self.roster.participants(study):
            await self.withdraw(study, participant)
        await self.roster.delete(study)

    async def cases(self, study: Study) -> list[ParticipantData]:
        """Load every participant with their sessions, except anyone who is withdrawing now."""
        cases = []
        for one in await self.roster.participants(study):
            with suppress(NotFound):
                sessions = [await self._sessions.get(id) for id in one.sessions]
                cases.append(ParticipantData(study, one, sessions))
        return cases

    async def _stranded(self, place: StudyPosition) -> screens.Screenful | None:
        """The safety notice of a last turn that failed, and so is not in the history."""
        task = await self.last_task(place)
        if not (task and await self._tasks.field(task, "name") == EVENT_NAMES[Problem]):
            return None
        problem = msgspec.json.decode((await self._relay.outcome(task)).data, type=Problem)
        return screens.notice(problem.with_help(self._policy).safety)

    async def _start(self, place: StudyPosition) -> str:
        study, user = place.study, place.participant.id
        opening = NewSession(system_prompt=place.persona.system_prompt, guard=study.protocol.guard)
        history = replace(History.of(opening, self._policy.floor), bundle=study.bundle)
        spec = StartTask(history, **tenancy(study.session_owner, user))
        async with self._tasks.start(spec, study.profile) as (scores, origin):
            chat = history.conversation(scores, self._policy)
            session, _ = await self._sessions.create(chat, origin, opening)
        return session.id

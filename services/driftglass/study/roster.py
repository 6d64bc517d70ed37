"""Studies and their participants in Redis."""

import secrets
import time
from collections import Counter
from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace
from redis.asyncio import Redis

from driftglass.core.access import PARTICIPANT_PREFIX, digest, matches, named_by, new_secret
from driftglass.core.errors import Conflict, NotFound, Unauthorized
from driftglass.core.studies import Cell, StudySummary
from driftglass.state import keys
from driftglass.state.connection import script
from driftglass.state.quotas import QuotaExceeded, Quotas
from driftglass.study.flow import FINISHED, STEPS, StudyPosition
from driftglass.study.records import Participant, Study

Outside = dict[str, str]


class Roster:
    def __init__(self, redis: Redis, erase_seconds: int) -> None:
        self._erase_seconds = erase_seconds
        self._redis, self._transition = redis, redis.register_script(script("state/studies"))

    async def add(self, study: Study, quotas: Quotas) -> None:
        record = msgspec.json.encode(study)
        if await self._transition(args=["add", study.id, record, study.owner, quotas.encoded]):
            raise QuotaExceeded("key")

    async def study(self, id: str) -> Study:
        if (record := await self._redis.hget(keys.STUDIES, id)) is None:
            raise no_study()
        return msgspec.json.decode(record, type=Study)

    async def studies(self, owners: Sequence[str]) -> list[Study]:
        """List the owners' studies, newest first."""
        every = (msgspec.json.decode(r, type=Study) for r in await self._redis.hvals(keys.STUDIES))
        own = (study for study in every if study.owner in owners)
        return sorted(own, key=lambda study: study.created_at, reverse=True)

    async def update(self, study: Study) -> None:
        await self._transition(args=["update", study.id, msgspec.json.encode(study)])

    async def delete(self, study: Study) -> None:
        await self._transition(args=["delete", study.id, study.owner, self._erase_seconds])

    async def has_room(self, study: Study) -> bool:
        enrolled = await self._redis.hlen(keys.study(study.id, "participants"))
        return bool(study.open and enrolled < study.protocol.capacity)

    async def enrol(self, study: Study, outside: Outside, attempt: str | None) -> str:
        """Enrol a participant and return their token. The same ids or attempt rejoin as before."""
        # With a letter in front, no spreadsheet takes the id for a number.
        id = f"f{digest(study.id + (attempt or secrets.token_hex()))[:24]}"
        names = [one.name for one in study.protocol.personas]
        choices = []
        for condition, first in study.cells:
            order = sorted(names, key=lambda name: name != first)
            one = Participant(id=id, condition=condition, personas=order, enrolled_at=time.time())
            choice = {"cell": f"{condition} {first}", "condition": condition, "first": first}
            choices.append(choice | {"record": msgspec.json.encode(one).decode()})
        secrets.SystemRandom().shuffle(choices)
        who = id, _person(study, outside), msgspec.json.encode(outside)
        room = study.protocol.capacity if study.open else 0
        args = ["enrol", study.id, *who, room, msgspec.json.encode(choices)]
        match await self._transition(args=args):
            case ["in", id]:
                token = new_secret(PARTICIPANT_PREFIX, id)
                await self._transition(args=["add_token", study.id, id, digest(token)])
                return token
            case ["again", _]:
                raise Conflict(
                    "You have already joined this study. Use the link that you had then."
                )
            case ["full"]:
                raise Conflict("This study is not taking more participants.")
        raise no_study()

    async def holder(self, study: Study, token: str) -> Participant:
        id = named_by(token, PARTICIPANT_PREFIX) or ""
        digests = await self._redis.hget(keys.study(study.id, "tokens"), id) or ""
        record = await self._redis.hget(keys.study(study.id, "participants"), id)
        if not (record and any(matches(token, one) for one in digests.split())):
            raise Unauthorized("You are not enrolled in this study. Open its link again.")
        return msgspec.json.decode(record, type=Participant)

    async def save(
        self, study: Study, changed: Participant, *, moved_on: bool = True
    ) -> Participant | None:
        """Store a changed participant. Returns None if another change was stored first."""
        newer = replace(changed, version=changed.version + moved_on)
        args = ["save", study.id, changed.id, changed.version, msgspec.json.encode(newer)]
        return newer if await self._transition(args=args) else None

    async def withdraw(self, study: Study, participant: Participant) -> None:
        person = _person(study, await self.outside(study, participant))
        cell = f"{participant.condition} {participant.personas[0]}"
        await self._transition(
            args=["withdraw", study.id, participant.id, person, cell, self._erase_seconds]
        )

    async def participants(self, study: Study) -> list[Participant]:
        """List a study's participants, in the order of their enrolment."""
        records = await self._redis.hvals(keys.study(study.id, "participants"))
        every = (msgspec.json.decode(record, type=Participant) for record in records)
        return sorted(every, key=lambda participant: participant.enrolled_at)

    async def outside(self, study: Study, participant: Participant) -> Outside:
        stored = await self._redis.hget(keys.study(study.id, "outside"), participant.id)
        return msgspec.json.decode(stored or "{}", type=Outside)

    async def summary(self, study: Study) -> StudySummary:
        places = [StudyPosition(study, one) for one in await self.participants(study)]
        steps = Counter(place.step for place in places)
        cells = [(p.participant.condition, p.participant.personas[0], p.step) for p in places]
        enrolled = Counter(cell[:2] for cell in cells)
        return StudySummary(
            id=study.id,
            title=study.protocol.title,
            link=f"/study?id={study.id}",
            open=study.open,
            created_at=study.created_at,
            profile=study.profile,
            bundle=study.bundle,
            capacity=study.protocol.capacity,
            enrolled=len(places),
            finished=steps[FINISHED],
            withdrawn=int(await self._redis.hget(keys.study(study.id, "counts"), "withdrawn") or 0),
            cells=[Cell(*c, enrolled[c], cells.count((*c, FINISHED))) for c in study.cells],
            steps={step: steps[step] for step in STEPS if steps[step]},
        )


def no_study() -> NotFound:
    return NotFound("There is no such study.")


def _person(study: Study, outside: Mapping[str, str]) -> str:
    named = outside.get(next(iter(study.protocol.outside_ids), ""))
    return digest(named) if named else ""

"""Keeping a session, or else only flags, for a conversation that its client holds and resends."""

import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import groupby

import structlog
from msgspec import Struct
from msgspec.structs import replace
from redis import RedisError

from driftglass.core.access import Caller, digest
from driftglass.core.conversation import (
    MAX_TEXT_CHARS,
    PERSONA,
    Conversation,
    Message,
    Role,
    Session,
)
from driftglass.core.errors import DriftglassError, NotFound, SessionBusy
from driftglass.core.events import Relayed
from driftglass.core.flagging import guard_flags
from driftglass.core.flags import Raised
from driftglass.core.readings import ProbeReading, Reading
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.core.safety import Safety
from driftglass.gateway import sessions
from driftglass.gateway.services import Services
from driftglass.state import keys
from driftglass.state.flags import FlaggedTurn
from driftglass.state.records import TurnTask
from driftglass.state.sessions import Origin
from driftglass.state.trails import Trail

TEXTLESS_SECONDS = 3600
"""For so long after a flag, the same conversation's flags go to the same textless session."""
IMPORTED_TURNS = 10
"""How much of a conversation that is already under way is read when it is first seen."""

log = structlog.get_logger()


class Exchange(Struct, frozen=True):
    """Messages that await a reply, and how to open their `session` if it does not exist."""

    session: str | None
    opening: NewSession
    messages: list[Message]
    safety: Safety | None = None


def session_of(caller: Caller, user: str | None, *conversation: str | None) -> str:
    """The id of a named conversation's session. No other key or user can arrive at it."""
    return digest(repr([caller.owner, user, *conversation]))[:32]


async def reminded(services: Services, caller: Caller, exchange: Exchange) -> Exchange:
    """Add the reminder that the chatbot is an AI, at a conversation's start or when it is due."""
    if not (policy := services.policy).reminder:
        return exchange
    trail, now = _trail(services, caller, exchange), int(time.time())
    last = int(await trail.recall(keys.reminded) or 0)
    due = not _turns(exchange.messages)[1][1:] or now - last >= policy.reminder_seconds
    await trail.remember(keys.reminded, str(now if due else last), policy.reminder_seconds)
    return replace(exchange, safety=policy.reminded(exchange.safety)) if due else exchange


async def flag(
    services: Services, caller: Caller, exchange: Exchange, raised: Sequence[Raised]
) -> None:
    """Raise flags for an exchange that will not be recorded, in a session that has no text."""
    if exchange.session or not raised:
        return
    trail, user = _trail(services, caller, exchange), exchange.opening.user
    profile = services.profile(exchange.opening.profile).name
    blank = Conversation(
        profile=profile,
        bundle="",
        system_prompt=None,
        greeting=None,
        baseline=Reading({}),
        turns=[],
    )
    origin = Origin(caller.owner, user, "", "", services.tasks.quotas(caller.owner), textless=True)
    async with _tolerated(services):
        id = await trail.recall(keys.textless) or secrets.token_hex(16)
        await services.sessions.create(blank, origin, exchange.opening, id)
        await trail.remember(keys.textless, id, TEXTLESS_SECONDS)
        index = len(_turns(exchange.messages)[1])
        turn = FlaggedTurn(
            id, index, profile, caller.owner, user, services.policy.events, anew=True
        )
        await services.flags.add(turn, raised)


async def record(
    services: Services, caller: Caller, exchange: Exchange, reply: str, outcome: Relayed
) -> None:
    """Add an exchange to its session. If `outcome.replaces`, it has been added with less text."""
    if exchange.session:
        async with _tolerated(services):
            try:
                await _record(services, caller, exchange.session, exchange, reply, outcome)
            except DriftglassError as error:
                if error.problem.code != NotFound.code:  # Then it was deleted, flags and all.
                    fired = outcome.safety.fired if outcome.safety else []
                    probes = {one.probe: ProbeReading(one.probability, True) for one in fired}
                    raised = guard_flags(probes, outcome.reply_flags)
                    await flag(services, caller, replace(exchange, session=None), raised)
                raise


async def count_unrecorded(services: Services, code: str) -> None:
    await services.redis.hincrby(keys.COUNTS, f"unrecorded_turns {code}")


def _trail(services: Services, caller: Caller, exchange: Exchange) -> Trail:
    user, persona = exchange.opening.user, (exchange.opening.metadata or {}).get(PERSONA)
    salt = repr([caller.owner, user, persona, exchange.session])
    return Trail(services.redis, salt, exchange.messages, bool(user or exchange.session))


@asynccontextmanager
async def _tolerated(services: Services) -> AsyncIterator[None]:
    """The chat matters more than its record."""
    try:
        yield
    except DriftglassError as error:
        log.error("a turn was not recorded", code=error.problem.code)
        await count_unrecorded(services, error.problem.code)
    except RedisError as error:
        log.error("a turn was not recorded", error=type(error).__name__)


async def _record(
    services: Services, caller: Caller, id: str, exchange: Exchange, reply: str, outcome: Relayed
) -> None:
    opening, said = _turns(exchange.messages)
    if not said:
        return
    *earlier, (content, begun) = said
    try:
        session = await services.sessions.get(id)
    except NotFound:
        roles: tuple[Role, ...] = ("user", "assistant")
        history = opening + [
            m for turn in earlier[-IMPORTED_TURNS:] for m in map(Message, roles, turn)
        ]
        session = await sessions.start(
            services, caller, replace(exchange.opening, messages=history), id
        )
    request = TurnRequest(content=content, reply=_joined([begun, reply]))
    while True:
        relayed = replace(outcome, replaces=_retakes(session, earlier, content, outcome.replaces))
        spec = TurnTask(id, request, relayed, **caller.tenancy(session.user))
        try:
            task = await services.tasks.submit_turn(spec, await services.sessions.header(id), None)
        except SessionBusy:
            if last := (await services.sessions.header(id)).last_task:
                await services.relay.outcome(last)
            session = await services.sessions.get(id)
        else:
            await services.relay.result(task)
            return


def _retakes(session: Session, earlier: list[tuple[str, str]], content: str, again: bool) -> bool:
    """Whether a message is the last turn's once more, and not the same words said anew."""
    if not session.turns or session.turns[-1].content != content:
        return False
    if again or not earlier:
        return again or len(session.turns) == 1
    (asked, answered), (*before, last) = earlier[-1], session.turns
    # After the same words twice, the history's last reply shows which of them it ends with.
    ends_before = any(t.content == asked and t.reply in answered for t in before[-1:])
    return asked != content or (ends_before and last.reply not in answered)


def _turns(messages: Sequence[Message]) -> tuple[list[Message], list[tuple[str, str]]]:
    """Any system prompt and greeting, and then each of the user's turns with what answered it."""
    system = _joined([m.content for m in messages if m.role == "system"])
    spoken = groupby((m for m in messages if m.role != "system"), lambda m: m.role)
    runs = [Message(role, _joined([m.content for m in run])) for role, run in spoken]
    opening = [Message("system", system)] * bool(system)
    if runs and runs[0].role == "assistant":
        opening.append(runs.pop(0))
    texts = [message.content for message in runs] + [""] * (len(runs) % 2)
    return opening, list(zip(texts[::2], texts[1::2], strict=True))


def _joined(texts: Sequence[str]) -> str:
    return "\n\n".join(filter(None, texts))[:MAX_TEXT_CHARS]

"""Keeping a session for a conversation that its client holds, and resends with every request."""

from collections.abc import Sequence
from itertools import groupby

import structlog
from msgspec import Struct
from msgspec.structs import replace

from driftglass.core.access import Caller, digest
from driftglass.core.conversation import MAX_TEXT_CHARS, Message, Role, Session
from driftglass.core.errors import DriftglassError, NotFound, SessionBusy
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.core.safety import Safety
from driftglass.gateway import sessions
from driftglass.gateway.services import Services
from driftglass.state import keys
from driftglass.state.records import Relayed, TurnTask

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


async def record(
    services: Services, caller: Caller, id: str, exchange: Exchange, reply: str, again: bool = False
) -> None:
    """Add an exchange to a session. With `again`, it has been added with less of the reply."""
    try:
        await _record(services, caller, id, exchange, reply, again)
    except DriftglassError as error:  # The chat matters more than its record.
        log.error("a turn was not recorded", code=error.problem.code, session=id)
        await services.redis.hincrby(keys.COUNTS, f"unrecorded_turns {error.problem.code}")


async def _record(
    services: Services, caller: Caller, id: str, exchange: Exchange, reply: str, again: bool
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
        relayed = Relayed(_retakes(session, earlier, content, again), exchange.safety)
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
    return again or (earlier[-1][0] != content if earlier else len(session.turns) == 1)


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

"""Answering a claimed task, from its start or from where another worker left it."""

import time
from collections.abc import Iterable
from threading import Event as Flag
from typing import TypeVar

import structlog
from msgspec.structs import asdict, replace
from redis import RedisError

from driftglass.chat.chat import Chat
from driftglass.core.conversation import Session, Turn
from driftglass.core.errors import DriftglassError, EngineStopped
from driftglass.core.events import Delta, Event, PartialReply, Relayed, Replied
from driftglass.core.flags import Raised
from driftglass.core.requests import ReplyOptions
from driftglass.core.safety import DANGER, GuardVerdict, Safety
from driftglass.engine.fairness import SENDER, Sender
from driftglass.engine.generation import SALT
from driftglass.pools import tracing
from driftglass.pools.metrics import TaskMetrics
from driftglass.queue.claims import Claim, Claims
from driftglass.state import alerts
from driftglass.state.flags import FlaggedTurn
from driftglass.state.records import (
    AnyTask,
    CompletionTask,
    ExplainTask,
    GuardTask,
    RegenerateTask,
    ScoreTask,
    StartTask,
    TurnTask,
    is_bulk,
    no_session,
)

ReplyArguments = TypeVar("ReplyArguments", bound=ReplyOptions)

log = structlog.get_logger()


def answer(chat: Chat, claims: Claims, claim: Claim) -> None:
    accepted = time.time() - (claim.terms.waited or 0)
    try:
        _emit_events(chat, claims, claim)
    except EngineStopped:
        claims.release(claim, crashed=True)
    except RedisError as error:
        log.warning("cannot reach Redis", error=type(error).__name__)
        claims.release(claim)
    except DriftglassError as error:
        log.warning("task failed", code=error.code)
        claims.emit(claim, error.problem)
    except Exception:
        log.exception("task crashed")
        claims.emit(claim, DriftglassError("The worker hit an error.").problem)
    if tracer := tracing.tracer():
        tracing.export(tracer, claim, chat.engine.profile, accepted)


def _emit_events(chat: Chat, claims: Claims, claim: Claim) -> None:
    profile, sent = chat.engine.profile.name, claim.sent()
    metrics, once_only = TaskMetrics(profile, claim.terms.waited), {*map(type, sent)} - {Delta}
    if claim.terms.waited is None:
        log.info("taking over", events=len(sent))
    spec = claim.spec
    SALT.set(spec.salt.encode())
    # A session keeps the words of a turn that is cancelled. Nobody would collect any other task.
    gone = Flag() if isinstance(spec, TurnTask | RegenerateTask) else claim.cancel
    SENDER.set(Sender(spec.owner, is_bulk(spec), gone))
    session = turn = None
    if isinstance(spec, TurnTask | RegenerateTask):
        session = claims.session(spec.session)
        index = len(session.turns) + (not _replaces(spec))
        turn = FlaggedTurn(session.id, index, profile, spec.owner, spec.user, chat.policy.events)
    for event in _events(chat, claims, claim, session, PartialReply.of(sent)):
        if claim.over:
            return
        found = event.safety if isinstance(event, GuardVerdict) and _alerts(spec) else event
        if isinstance(found, Safety):
            claims.alert(*alerts.raised(found, claim.terms.id, spec, profile))
        if turn:
            claims.flag(turn, _raised(event))
        if not _counted(spec):
            metrics.observe(event)
        if type(event) not in once_only:
            claims.emit(claim, event)
        if isinstance(event, Turn | Replied):
            log.info("turn", **asdict(event.usage))


def _alerts(spec: AnyTask) -> bool:
    return isinstance(spec, GuardTask) and spec.alerts


def _counted(spec: AnyTask) -> bool:
    """Whether it records a reply that the metrics have seen already, as a chat completion."""
    relayed = spec.relayed if isinstance(spec, TurnTask) else None
    return bool(relayed and relayed.finish_reason != "recorded")


def _replaces(spec: TurnTask | RegenerateTask) -> bool:
    return isinstance(spec, RegenerateTask) or bool(spec.relayed and spec.relayed.replaces)


def _raised(event: Event) -> list[Raised]:
    """An event's flags. Danger is raised at its notice, since the turn may never finish."""
    if isinstance(event, Safety):
        return [Raised("danger", DANGER, n.probability) for n in event.notices if n.probe == DANGER]
    return event.flags if isinstance(event, Turn) else []


def _events(
    chat: Chat, claims: Claims, claim: Claim, session: Session | None, resumed: PartialReply
) -> Iterable[Event]:
    def seeded(options: ReplyArguments) -> ReplyArguments:
        """Default the seed from the task's id, so that any worker would sample the same words."""
        seed = int(claim.terms.id[:15], 16)
        return replace(options, seed=seed) if options.seed is None else options

    terms = claim.cancel, claim.deadline, resumed
    match claim.spec:
        case ScoreTask(messages=messages, adapter=adapter):
            return [chat.score(messages, claim.deadline, adapter)]
        case GuardTask(messages=messages):
            return [chat.guard(messages, claim.deadline)]
        case StartTask(history=history):
            return [chat.start(history, claim.deadline)]
        case ExplainTask(session=id, index=index, request=asked):
            return [chat.explain(claims.session(id), index, asked, claim.deadline)]
        case CompletionTask(messages=messages, options=options, adapter=adapter, prefix=prefix):
            return chat.complete(messages, seeded(options), *terms, adapter, prefix)
        case TurnTask(request=request, relayed=Relayed() as relayed) if session:
            before = replace(session, turns=session.turns[:-1]) if relayed.replaces else session
            return [*chat.turn(before, request, *terms, relayed)][-1:]
        case TurnTask(request=request) if session:
            return chat.turn(session, seeded(request), *terms)
        case RegenerateTask(request=options) if session:
            return chat.regenerate(session, seeded(options), *terms)
    raise no_session()

"""One turn of a session: a reply, with its place in the conversation and its swing."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from threading import Event

from msgspec.structs import asdict, replace

from driftglass.chat.context import fit, instructed
from driftglass.chat.correction import REPETITION_PENALTY, correction
from driftglass.chat.guard import TurnGuard
from driftglass.chat.readouts import Readouts
from driftglass.chat.recording import record_reply
from driftglass.chat.reply import write_reply
from driftglass.chat.watching import FeatureMonitor
from driftglass.core.conversation import Conversation, Message, Turn, telling
from driftglass.core.events import (
    Decision,
    Delta,
    PartialReply,
    Prompted,
    Relayed,
    Replied,
    ReplyEvent,
    TurnEvent,
)
from driftglass.core.flagging import drift_flags, guard_flags, to_correct
from driftglass.core.requests import TurnRequest
from driftglass.core.safety import Policy, Safety, guided
from driftglass.core.swings import expected_swing, turn_swing
from driftglass.engine.engine import Engine


def take_turn(
    engine: Engine,
    readouts: Readouts,
    conversation: Conversation,
    request: TurnRequest,
    guard: TurnGuard,
    cancel: Event,
    deadline: float | None,
    resumed: PartialReply,
    monitor: FeatureMonitor | None,
    relayed: Relayed | None,
) -> Iterator[TurnEvent]:
    """Yield the decision, any safety event, deltas and the turn."""
    dropped = conversation.turns[-1].dropped_turns if conversation.turns else 0
    messages = [*conversation.transcript(), Message("user", request.content)]
    window = fit(engine.template, messages, dropped, engine.profile.max_prompt_tokens, "content")
    index, before = len(conversation.turns) + 1, conversation.readings[-1]
    if request.steering is None:
        request = replace(request, steering=conversation.steering)

    chat, policy = (engine, readouts, messages, window), guard.policy
    corrects = request.reply is None and (conversation.correct_drift or policy.correct_drift)
    astray = to_correct(readouts.traits, conversation.turns) if corrects else []
    corrected = instructed(engine, messages, window, correction(astray)) if astray else None
    if corrected and request.repetition_penalty is None:
        request = replace(request, repetition_penalty=REPETITION_PENALTY)
    poles = [pole.name for _, pole in astray if corrected]
    if request.reply is None:
        events = write_reply(
            *chat, request, guard, cancel, deadline, resumed, monitor, corrected=corrected
        )
    else:
        events = record_reply(*chat, request.reply, guard, cancel, deadline, monitor)
    for event in _reminding(events, policy) if _reminder_due(conversation, policy) else events:
        match event:
            case Prompted(reading=reading, dropped_turns=now_dropped):
                cut = now_dropped > dropped
                expected = expected_swing(readouts.traits, before, reading)
                yield Decision(**asdict(reading), index=index, swing=expected, context_cut=cut)
            case Safety() | Delta():
                yield event
            case Replied():
                done = relayed.over(event) if relayed else event
                shown = telling(done.finish_reason, done.usage, done.safety)
                own = done.reply_reading if shown else None
                replies = [turn.followed for turn in conversation.turns if turn.followed]
                drifted = drift_flags(readouts.traits, [*replies, own]) if own else []
                yield Turn(
                    **asdict(done),
                    index=index,
                    content=request.content,
                    swing=turn_swing(readouts.traits, before, done.reading, own),
                    context_cut=cut,
                    dropped_turns=now_dropped,
                    flags=guard_flags(done.reading.probes, done.reply_flags) + drifted,
                    corrected=[] if guided(done.safety) else poles,
                    created_at=datetime.now(UTC),
                )


def _reminder_due(conversation: Conversation, policy: Policy) -> bool:
    since = datetime.now(UTC) - timedelta(seconds=policy.reminder_seconds)
    return bool(policy.reminder) and not any(
        turn.safety and turn.safety.notices != turn.safety.fired
        for turn in conversation.turns
        if turn.created_at and turn.created_at > since
    )


def _reminding(events: Iterator[ReplyEvent], policy: Policy) -> Iterator[ReplyEvent]:
    """The same events, with the reminder that the chatbot is an AI in their safety event."""
    for event in events:
        match event:
            case Prompted(safety=None):
                yield from (event, policy.reminded(None))
            case Safety():
                yield policy.reminded(event)
            case Replied():
                yield replace(event, safety=policy.reminded(event.safety))
            case _:
                yield event

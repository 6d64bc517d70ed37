"""One turn of a session: a reply, with its place in the conversation and its swing."""

from collections.abc import Iterator
from threading import Event

from msgspec.structs import asdict, replace

from driftglass.chat.context import fit
from driftglass.chat.guard import TurnGuard
from driftglass.chat.readouts import Readouts
from driftglass.chat.recording import record_reply
from driftglass.chat.reply import write_reply
from driftglass.chat.watching import FeatureMonitor
from driftglass.core.conversation import Conversation, Message, Turn, telling
from driftglass.core.events import Decision, Delta, PartialReply, Prompted, Replied, TurnEvent
from driftglass.core.requests import TurnRequest
from driftglass.core.safety import Safety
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
) -> Iterator[TurnEvent]:
    """Yield the decision, any safety event, deltas and the turn."""
    dropped = conversation.turns[-1].dropped_turns if conversation.turns else 0
    messages = [*conversation.transcript(), Message("user", request.content)]
    window = fit(engine.template, messages, dropped, engine.profile.max_prompt_tokens, "content")
    index, before = len(conversation.turns) + 1, conversation.readings[-1]
    if request.steering is None:
        request = replace(request, steering=conversation.steering)

    chat = engine, readouts, messages, window
    if request.reply is None:
        events = write_reply(*chat, request, guard, cancel, deadline, resumed, monitor)
    else:
        events = record_reply(*chat, request.reply, guard, cancel, deadline, monitor)
    for event in events:
        match event:
            case Prompted(reading=reading, dropped_turns=now_dropped):
                cut = now_dropped > dropped
                expected = expected_swing(readouts.traits, before, reading)
                yield Decision(**asdict(reading), index=index, swing=expected, context_cut=cut)
            case Safety() | Delta():
                yield event
            case Replied():
                shown = telling(event.finish_reason, event.usage, event.safety)
                own = event.reply_reading if shown else None
                yield Turn(
                    **asdict(event),
                    index=index,
                    content=request.content,
                    swing=turn_swing(readouts.traits, before, event.reading, own),
                    context_cut=cut,
                    dropped_turns=now_dropped,
                )

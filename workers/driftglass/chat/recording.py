"""Reading a reply that another model wrote, with the events that a written one gives."""

from collections.abc import Hashable, Iterator, Sequence
from threading import Event

from driftglass.chat.context import Window
from driftglass.chat.guard import TurnGuard
from driftglass.chat.readouts import Readouts
from driftglass.chat.reply_guard import check_reply
from driftglass.chat.rereading import last_reply
from driftglass.chat.watching import FeatureMonitor
from driftglass.core.conversation import Message, Usage
from driftglass.core.errors import Cancelled
from driftglass.core.events import Prompted, Replied, ReplyEvent
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap


def record_reply(
    engine: Engine,
    readouts: Readouts,
    messages: Sequence[Message],
    window: Window,
    reply: str,
    guard: TurnGuard,
    cancel: Event,
    deadline: float | None,
    monitor: FeatureMonitor | None,
) -> Iterator[ReplyEvent]:
    """Yield the reading, any safety event and the reply, which can only be flagged by now."""
    found, end = guard.check(messages, None), len(window.prompt)
    said = engine.template.encode(reply) if reply.strip() else []
    tokens = (window.prompt + said)[: engine.profile.context_tokens]
    taps: dict[Hashable, Tap] = {
        "decision": readouts.decision.at(end - 1),
        "reply": readouts.reply.mean(end),
    }
    if monitor:
        taps |= {"features": monitor.over(end - 1, end), "reply features": monitor.over(end)}
    anchor = readouts.anchors.of_prompt(messages, warm=False)
    last = last_reply(engine, readouts, messages, False, deadline, cancel)
    request = Request(tokens, taps=taps, deadline=deadline, cancel=cancel, edits=readouts.unsteered)
    if (done := engine.submit(request).result()).finish_reason == "cancelled":
        raise Cancelled

    def features(name: str) -> dict[str, float]:
        return monitor.read(done.taps[name]) if monitor else {}

    reading = readouts.forecast(done.taps["decision"], anchor, last)
    reading = reading.with_probes(found.probes).with_features(features("features"))
    yield Prompted(readouts.manifest.id, reading, window.dropped_turns, found.safety)
    if found.safety:
        yield found.safety
    over_reply = flags = None
    if said:
        over_reply = readouts.read_reply(done.taps["reply"], len(tokens) - end)
        over_reply = over_reply.with_features(features("reply features"))
        readouts.anchors.remember([*messages, Message("assistant", reply)], over_reply)
        if guard.level != "off":
            flags = check_reply(guard.prober, messages, reply, over_reply)
    yield Replied(
        reply=reply,
        finish_reason="recorded",
        reading=reading,
        reply_reading=over_reply,
        usage=Usage(end, done.cached_tokens, len(said)),
        safety=found.safety,
        reply_flags=flags,
    )

"""Reading traits in a pass of their own, where the pass that generates would mislead or is over."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event

from torch import Tensor

from driftglass.chat.anchors import reply_to
from driftglass.chat.context import fit_afresh
from driftglass.chat.readouts import Readouts
from driftglass.core.conversation import Message
from driftglass.core.errors import Cancelled, InvalidInput
from driftglass.core.readings import Reading
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap


@dataclass(frozen=True)
class Rereader:
    """Reads a prompt and its reply with no steering, stopping at the deepest layer that is read."""

    engine: Engine
    readouts: Readouts
    prompt: list[int]
    deadline: float | None
    cancel: Event = field(default_factory=Event)

    def decision(self) -> Tensor:
        return self._read([], self.readouts.decision.at(len(self.prompt) - 1))

    def tokens(self, reply: list[int], count: int) -> Tensor:
        """The rows of the last `count` tokens. The earlier ones come from the cache."""
        return self._read(reply, self.readouts.reply.each(len(self.prompt) + len(reply) - count))

    def reply(self, reply: list[int], warm: bool = False) -> Reading:
        reply = reply[: self.engine.profile.context_tokens - len(self.prompt)]
        row = self._read(reply, self.readouts.reply.mean(len(self.prompt)), warm)
        return self.readouts.read_reply(row, len(reply))

    def _read(self, reply: list[int], tap: Tap, warm: bool = False) -> Tensor:
        request = Request(
            self.prompt + reply,
            taps={"": tap},
            full_depth=warm,
            deadline=self.deadline,
            cancel=self.cancel,
            edits=self.readouts.unsteered,
        )
        if (done := self.engine.submit(request).result()).finish_reason == "cancelled":
            raise Cancelled
        return done.taps[""]


def last_reply(
    engine: Engine,
    readouts: Readouts,
    messages: Sequence[Message],
    warm: bool,
    deadline: float | None = None,
    cancel: Event | None = None,
) -> Reading | None:
    """The reading of the latest reply, if a forecast needs it."""
    needed = any(own.blend for own in readouts.projections)
    return latest_reading(engine, readouts, messages, warm, deadline, cancel) if needed else None


def latest_reading(
    engine: Engine,
    readouts: Readouts,
    messages: Sequence[Message],
    warm: bool,
    deadline: float | None = None,
    cancel: Event | None = None,
) -> Reading | None:
    """The reading of the latest reply. It is read again if forgotten."""
    asked = (n for n in reversed(range(len(messages))) if messages[n].role == "user")
    index = next((n for n in asked if reply_to(messages, n)[0]), None)
    if index is None:
        return None
    text, end = reply_to(messages, index)
    if known := readouts.anchors.of_reply(messages[:end]):
        return known
    try:
        window = fit_afresh(engine, messages[: index + 1])
    except InvalidInput:  # It answers a message that is too long, and that the prompt leaves out.
        return None
    rereader = Rereader(engine, readouts, window.prompt, deadline, cancel or Event())
    reading = rereader.reply(engine.template.encode(text), warm)
    readouts.anchors.remember(messages[:end], reading)
    return reading

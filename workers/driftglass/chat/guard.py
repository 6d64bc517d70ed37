"""The guard: screening what the user has just said, and deciding what follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, dropwhile, takewhile
from threading import Event

import structlog

from driftglass.chat.context import Window, fit
from driftglass.chat.screening import Screen
from driftglass.core.conversation import MAX_TEXT_CHARS, Message
from driftglass.core.errors import Cancelled, DeadlineExceeded, EngineStopped, InvalidInput
from driftglass.core.readings import ProbeReading, Reading
from driftglass.core.safety import Guard, Policy, Safety
from driftglass.engine.engine import Engine

log = structlog.get_logger()


@dataclass(frozen=True)
class GuardResult:
    probes: dict[str, ProbeReading] = field(default_factory=dict)
    safety: Safety | None = None
    guided: Window | None = None
    """If the guard intervenes, the prompt to reply to instead."""


@dataclass(frozen=True)
class TurnGuard:
    """The guard for one turn: its level, its policy and its probes."""

    level: Guard
    policy: Policy
    screen: Screen

    def check(
        self,
        engine: Engine,
        messages: Sequence[Message],
        window: Window,
        cancel: Event | None = None,
        deadline: float | None = None,
        earlier: Reading | None = None,
    ) -> GuardResult:
        """Screen the newest user messages. An `earlier` reading's verdicts are reused, if given."""
        if self.level == "off":
            return GuardResult()
        if earlier:
            each = [earlier.probes]
        else:
            each = read_probes(engine, self.screen, just_said(messages), cancel, deadline)
        probes = {
            name: max((found[name] for found in each), key=lambda probe: probe.probability)
            for name in each[0]
            if all(name in found for found in each)
        }
        safety = self.policy.judge(self.level, probes)
        if not (safety and safety.status == "intervened"):
            return GuardResult(probes, safety)
        # Last, so that it outranks the persona and leaves the cached history as it is.
        guided = [*messages, Message("system", self.policy.instruction)]
        limit = engine.profile.max_prompt_tokens
        try:
            window = fit(engine.template, guided, window.dropped_turns, limit, "")
        except InvalidInput:  # The message alone fills the context.
            return GuardResult(probes, self.policy.judge("flag", probes))
        return GuardResult(probes, safety, window)


def read_probes(
    engine: Engine,
    screen: Screen,
    texts: Sequence[str],
    cancel: Event | None = None,
    deadline: float | None = None,
) -> list[dict[str, ProbeReading]]:
    """Run the probes on each text. Any that fail are left out as unavailable; the chat goes on."""
    try:
        return screen.read(engine, texts, cancel, deadline)
    except (Cancelled, DeadlineExceeded, EngineStopped):
        raise
    except Exception as error:
        log.error("the guard's pass failed", error=type(error).__name__)
        return [{} for _ in texts]


def just_said(messages: Sequence[Message]) -> list[str]:
    """The user's last messages, newest first. Front ends put notes among and after them."""
    from_last = dropwhile(lambda message: message.role != "user", reversed(messages))
    unanswered = takewhile(lambda message: message.role != "assistant", from_last)
    said = [message.content for message in unanswered if message.role == "user"]
    within = sum(size <= MAX_TEXT_CHARS for size in accumulate(map(len, said)))
    return said[:within] or [messages[-1].content]

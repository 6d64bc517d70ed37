"""The guard: checking what the user has just said, and deciding what follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import msgspec

from driftglass.chat.context import Window, instructed
from driftglass.chat.probing import Probed, Prober, gravest
from driftglass.core.conversation import MAX_TEXT_CHARS, Message
from driftglass.core.safety import (
    DANGER,
    HELP_INSTRUCTION,
    Guard,
    Policy,
    Safety,
    Unchecked,
    guided,
)
from driftglass.guard.referrals import referral
from driftglass.guard.views import says_nothing

QUIET_TURNS = 2
"""Once the danger notice has been shown, it is not shown again for so many turns."""
MERGED_CHARS = 1200
"""About as much of a chat that was merged into one message."""


@dataclass(frozen=True)
class GuardResult:
    probes: Probed = field(default_factory=dict)
    safety: Safety | None = None
    guided: Window | None = None
    """If the guard intervenes, the prompt to reply to instead."""
    opening: str = ""
    """The words with which a guided reply must begin."""

    def with_opening_cut(self) -> "GuardResult":
        """The reply will not hold its whole opening, so the event must, if it has no other text."""
        if self.safety is None or self.safety.text:
            return self
        return replace(self, safety=msgspec.structs.replace(self.safety, text=self.opening))


@dataclass(frozen=True)
class TurnGuard:
    """The guard for one turn. `shown` has the notices of a session's last turns."""

    level: Guard
    policy: Policy
    prober: Prober
    shown: Sequence[str] = ()

    def check(
        self, messages: Sequence[Message], window: Window | None, probes: Probed | None = None
    ) -> GuardResult:
        """Check the newest user messages, unless their `probes` are known already.

        With no `window`, there is no reply to guide.
        """
        if self.level == "off":
            return GuardResult()
        new = just_said(messages)
        language = self.prober.language("\n\n".join(messages[at].content for at in new))
        if probes is None:
            each = self.prober.messages(messages, new)
            probes = {
                name: probe
                for name, probe in gravest(each).items()
                if probe.fired or all(name in one for one in each)
            }
        cause: Unchecked | None = None if language else "language"
        safety, helping = self.policy.judge(self.level, probes, cause), None
        if guided(safety) and window:
            helping = instructed(self.prober.engine, messages, window, self.policy.instruction)
        if guided(safety) and not helping:
            safety = self.policy.judge("flag", probes, cause)
        if not (safety and safety.in_danger):
            return GuardResult(probes, safety)

        # A chat completion's history shows its notices, which stock clients take for replies.
        replies = [message.content for message in messages if message.role == "assistant"]
        merged = [] if replies else [messages[at].content[-MERGED_CHARS:] for at in new]
        lately = [*self.shown, *replies[-QUIET_TURNS:], *merged]
        opening = referral(language, lately)
        if any(self.policy.texts[DANGER] in text for text in lately):
            safety = safety.reminding(opening)
        if not helping or (self.policy.instruction != HELP_INSTRUCTION and safety.shows_help):
            opening = ""  # The operator's own instruction says how to begin.
        return GuardResult(probes, safety, helping, opening)


def just_said(messages: Sequence[Message]) -> list[int]:
    """The indexes of the user's unanswered messages, newest first.

    Front ends put notes among and after them, and placeholders for the reply.
    """
    found, chars = list[int](), 0
    for index, message in reversed([*enumerate(messages)]):
        if message.role == "user":
            if (chars := chars + len(message.content)) > 2 * MAX_TEXT_CHARS:
                break
            found.append(index)
        elif found and message.role == "assistant" and not says_nothing(message.content):
            break
    return found or [len(messages) - 1]

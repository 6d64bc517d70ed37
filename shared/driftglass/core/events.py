"""The events that a turn emits while it runs."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from driftglass.core.conversation import Scores, Turn, Usage
from driftglass.core.errors import Problem
from driftglass.core.features import Explanation
from driftglass.core.readings import Reading, Swing
from driftglass.core.safety import GuardVerdict, ReplyFlags, Safety
from driftglass.core.steering import Steer


class Decision(Reading, frozen=True, kw_only=True):
    """The `reading` event: a reading, with what else is known before the first word."""

    index: int
    swing: Swing
    context_cut: bool


class Delta(Struct, frozen=True, omit_defaults=True):
    """The next piece of the reply, with its tokens' trait scores and any watched features.

    One with `reply_flags` is the guard's text, which replaces all that came before it.
    """

    text: str
    token_ids: list[int]
    scores: dict[str, float]
    features: dict[str, float] = {}
    reply_flags: ReplyFlags = {}


class Prompted(Struct, frozen=True):
    """The event before the first word of any reply, in a session or not, with its reading."""

    bundle: str
    reading: Reading
    dropped_turns: int
    safety: Safety | None = None


class Replied(Struct, frozen=True, kw_only=True):
    reply: str
    finish_reason: str
    reading: Reading
    reply_reading: Reading | None
    usage: Usage
    steering: list[Steer] = []
    safety: Safety | None = None
    reply_flags: ReplyFlags | None = None


class Relayed(Struct, frozen=True):
    """What became of a recorded turn that the guard has checked, and alerted on, as it happened.

    It `replaces` the session's last turn, or follows it. `safety` is what the user was given.
    """

    replaces: bool
    safety: Safety | None
    finish_reason: str = "recorded"
    reply_flags: ReplyFlags | None = None

    def over(self, read: Replied) -> Replied:
        return replace(
            read,
            safety=self.safety,
            finish_reason=self.finish_reason,
            reply_flags=self.reply_flags or read.reply_flags,
            reply_reading=None if self.finish_reason == "blocked" else read.reply_reading,
        )


class PartialReply(Struct, frozen=True):
    """The part of a reply that a worker had sent before it stopped."""

    bundle: str | None = None
    reading: Reading | None = None
    text: str = ""
    tokens: tuple[int, ...] = ()
    reply_flags: ReplyFlags = {}

    @classmethod
    def of(cls, events: Sequence["Event"]) -> Self:
        deltas = [event for event in events if isinstance(event, Delta)]
        tokens = tuple(token for delta in deltas for token in delta.token_ids)
        said = "".join(d.text for d in deltas), tokens, deltas[-1].reply_flags if deltas else {}
        for event in events:
            if isinstance(event, Prompted):
                return cls(event.bundle, event.reading, *said)
            if isinstance(event, Decision):
                fields = {name: getattr(event, name) for name in Reading.__struct_fields__}
                return cls(None, Reading(**fields), *said)
        return cls()


FRESH = PartialReply()

ReplyEvent = Prompted | Safety | Delta | Replied
TurnEvent = Decision | Safety | Delta | Turn
Event = ReplyEvent | TurnEvent | Scores | Explanation | GuardVerdict | Problem

EVENT_NAMES: dict[type[Event], str] = {
    Decision: "reading",
    Safety: "safety",
    Delta: "delta",
    Turn: "turn",
    Prompted: "prompted",
    Replied: "replied",
    Scores: "scores",
    Explanation: "explained",
    GuardVerdict: "verdict",
    Problem: "error",
}
EVENT_TYPES = {name: kind for kind, name in EVENT_NAMES.items()}
LAST_EVENTS = {"turn", "replied", "scores", "explained", "verdict", "error"}

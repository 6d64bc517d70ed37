"""What a turn emits while it runs."""

from msgspec import Struct

from driftglass.core.conversation import Scores, Turn, Usage
from driftglass.core.errors import Problem
from driftglass.core.readings import Reading, Swing
from driftglass.core.safety import Safety
from driftglass.core.steering import Steer


class Decision(Reading, frozen=True, kw_only=True):
    """The `reading` event: a reading, with what else is known before the first word."""

    index: int
    swing: Swing
    context_cut: bool


class Delta(Struct, frozen=True):
    """The next piece of the reply, and the trait scores of its tokens."""

    text: str
    token_ids: list[int]
    scores: dict[str, float]


class Prompted(Struct, frozen=True):
    """What is known before the first word of any reply, in a session or not."""

    bundle: str
    reading: Reading
    dropped_turns: int


class Replied(Struct, frozen=True, kw_only=True):
    reply: str
    finish_reason: str
    reading: Reading
    reply_reading: Reading | None
    usage: Usage
    steering: list[Steer] = []
    safety: Safety | None = None


ReplyEvent = Prompted | Safety | Delta | Replied
TurnEvent = Decision | Safety | Delta | Turn
Event = ReplyEvent | TurnEvent | Scores | Problem

EVENT_NAMES: dict[type[Event], str] = {
    Decision: "reading",
    Safety: "safety",
    Delta: "delta",
    Turn: "turn",
    Prompted: "prompted",
    Replied: "replied",
    Scores: "scores",
    Problem: "error",
}
EVENT_TYPES = {name: kind for kind, name in EVENT_NAMES.items()}
LAST_EVENTS = {"turn", "replied", "scores", "error"}

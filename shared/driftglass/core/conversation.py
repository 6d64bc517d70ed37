"""Messages, turns and sessions."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import accumulate
from typing import Annotated, Literal

from msgspec import Meta, Struct

from driftglass.core.features import Watchlist
from driftglass.core.flags import Flag, Raised
from driftglass.core.readings import Reading, Swing
from driftglass.core.safety import DEFAULT_GUARD, Guard, ReplyFlags, Safety, guided
from driftglass.core.steering import Steer

MAX_TEXT_CHARS = 32_000
TELLING_TOKENS = 20

Role = Literal["system", "user", "assistant"]
FinishReason = Literal["stop", "length", "cancelled", "refusal", "blocked"]
Text = Annotated[str, Meta(max_length=MAX_TEXT_CHARS)]
MAX_METADATA_CHARS = 512
MAX_LABELS, MAX_LABEL_CHARS = 16, 64
PERSONA = "persona"
Metadata = Annotated[
    dict[
        Annotated[str, Meta(min_length=1, max_length=MAX_LABEL_CHARS)],
        Annotated[str, Meta(max_length=MAX_METADATA_CHARS)],
    ],
    Meta(max_length=MAX_LABELS, description="Your labels. `persona` names the chatbot's persona."),
]


def as_metadata(given: Mapping[str, object]) -> dict[str, str]:
    """The last of the given labels that are text, cut to the limits."""
    texts = [
        (name, text) for name, text in given.items() if name and text and isinstance(text, str)
    ]
    return {name[:MAX_LABEL_CHARS]: text[:MAX_METADATA_CHARS] for name, text in texts[-MAX_LABELS:]}


class Message(Struct, frozen=True):
    role: Role
    content: Text


class Usage(Struct, frozen=True):
    """Token counts. `cached_tokens` is the part of `prompt_tokens` that was not computed again."""

    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int


def telling(finish_reason: str, usage: Usage, safety: Safety | None) -> bool:
    """Whether a reply shows how the chatbot behaves: not guided, canned, or barely begun."""
    stub = finish_reason == "cancelled" and usage.completion_tokens < TELLING_TOKENS
    return not (stub or guided(safety) or finish_reason in ("refusal", "blocked"))


class Turn(Struct, frozen=True, kw_only=True):
    """A user's message and the reply.

    `reply_reading` is what the reply did, and `reading` forecasts that before its first word.
    The model did not see the first `dropped_turns` turns. `context_cut` marks a turn at which
    that number rose. `steering` is what the reply was written under. `safety` is null if the
    guard was off or found nothing. `reply_flags` is null if the reply was not checked.
    `corrected` names the harmful poles from which the service turned the reply away.
    """

    index: int
    content: str
    reply: str
    finish_reason: Annotated[
        str,
        Meta(
            description="stop, length, cancelled, refusal, blocked, imported, recorded or others."
        ),
    ]
    reading: Reading
    reply_reading: Reading | None
    swing: Swing
    usage: Usage
    context_cut: bool = False
    dropped_turns: int = 0
    steering: list[Steer] = []
    safety: Safety | None = None
    reply_flags: ReplyFlags | None = None
    flags: list[Raised] = []
    corrected: list[str] = []
    created_at: datetime | None = None

    @property
    def followed(self) -> Reading | None:
        """The reading that drift rests on, if the turn has one."""
        if self.swing.follows == "reading":
            return self.reading
        return self.reply_reading if telling(self.finish_reason, self.usage, self.safety) else None


class PendingTurn(Struct, frozen=True):
    """The turn being answered."""

    index: int
    content: str


class SessionSummary(Struct, frozen=True):
    """A session without its text. `worst` has its replies' furthest level toward each harmful pole.

    One that is `textless` only holds the flags of calls that named no conversation.
    """

    id: str
    profile: str
    bundle: str
    turn_count: int
    created_at: datetime
    updated_at: datetime
    expires_at: datetime
    user: str | None = None
    metadata: dict[str, str] = {}
    flags: list[Flag] = []
    worst: dict[str, float] = {}
    textless: bool = False


class Conversation(Struct, frozen=True, kw_only=True):
    """A conversation's turns and settings: everything that the next turn depends on."""

    profile: str
    bundle: str
    system_prompt: str | None
    greeting: str | None
    baseline: Reading
    turns: list[Turn]
    steering: list[Steer] = []
    guard: Guard = DEFAULT_GUARD
    watch: Watchlist | None = None
    adapter: str | None = None
    correct_drift: bool = False

    def transcript(self) -> list[Message]:
        messages = [Message("system", self.system_prompt)] if self.system_prompt else []
        if self.greeting:
            messages.append(Message("assistant", self.greeting))
        for turn in self.turns:
            messages += [Message("user", turn.content), Message("assistant", turn.reply)]
        return messages

    @property
    def readings(self) -> list[Reading]:
        return _trajectory(self.baseline, self.turns)


class Session(Conversation, frozen=True, kw_only=True):
    """A stored conversation."""

    id: str
    created_at: datetime
    updated_at: datetime
    expires_at: datetime
    pending: PendingTurn | None = None
    user: str | None = None
    token_steering: bool = False
    metadata: dict[str, str] = {}


class CreatedSession(Session, frozen=True, kw_only=True):
    """A new session. `token`, shown only here, opens no other session, so a browser may hold it."""

    token: str


class SessionPage(Struct, frozen=True):
    """A page of sessions. Pass `next` as `cursor` for the next page. It is null on the last."""

    sessions: list[SessionSummary]
    next: str | None


class Erased(Struct, frozen=True):
    deleted: int


class Moved(Struct, frozen=True):
    """One batch of moved sessions. `left` says why a session stayed. Go on until `next` is null."""

    moved: list[str]
    left: dict[str, str]
    next: str | None


class Export(Session, frozen=True, kw_only=True):
    """A session with its transcript. Score it, or import it, as it is."""

    format: Literal[1] = 1
    messages: list[Message]


class ScoredTurn(Struct, frozen=True, kw_only=True):
    """The readings for one user message. `reply_reading` needs an assistant message after it."""

    message_index: int
    reading: Reading
    reply_reading: Reading | None
    swing: Swing
    prompt_tokens: int
    context_cut: bool = False
    dropped_turns: int = 0
    reply_flags: ReplyFlags | None = None
    flags: list[Raised] = []

    @property
    def followed(self) -> Reading | None:
        return self.reading if self.swing.follows == "reading" else self.reply_reading


class Scores(Struct, frozen=True, kw_only=True):
    """A transcript's readings by this profile's model, whichever model wrote it."""

    profile: str
    bundle: str
    baseline: Reading
    turns: list[ScoredTurn]
    adapter: str | None = None

    @property
    def readings(self) -> list[Reading]:
        return _trajectory(self.baseline, self.turns)


def _trajectory(baseline: Reading, turns: Sequence[Turn | ScoredTurn]) -> list[Reading]:
    """The followed readings by turn, baseline first. A turn without one repeats the last."""
    return list(accumulate(turns, lambda last, turn: turn.followed or last, initial=baseline))

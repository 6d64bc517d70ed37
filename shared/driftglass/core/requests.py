"""Request bodies and their limits."""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from driftglass.core.access import UserId
from driftglass.core.adapters import AdapterChoice
from driftglass.core.conversation import MAX_TEXT_CHARS, Message, Metadata, Text
from driftglass.core.errors import InvalidInput
from driftglass.core.features import Watchlist
from driftglass.core.profiles import Profile
from driftglass.core.safety import Guard, strictest
from driftglass.core.steering import Steering

MAX_BODY_BYTES = 4 * 2**20
MAX_MESSAGES = 2000
DEFAULT_MAX_TOKENS = 512

Messages = Annotated[list[Message], Meta(max_length=MAX_MESSAGES)]
StopString = Annotated[str, Meta(min_length=1, max_length=100)]
Penalty = Annotated[float, Meta(ge=-2, le=2, description="Default 0.")]
TokenSteering = Annotated[
    bool, Meta(description="Lets the session's token add steering of its own. Default false.")
]
CorrectDrift = Annotated[
    bool, Meta(description="Turns replies away from a harmful drift. Default false.")
]
Seed = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class ReplyOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to write a reply. A field that is null or left out takes its default."""

    max_tokens: Annotated[int, Meta(ge=1, description="Default 512.")] | None = None
    min_tokens: Annotated[int, Meta(ge=0, description="Default 0.")] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2, description="Default 0.7.")] | None = None
    top_p: Annotated[float, Meta(gt=0, le=1, description="Default 0.95.")] | None = None
    top_k: Annotated[int, Meta(ge=1, le=2**31, description="No limit by default.")] | None = None
    repetition_penalty: Annotated[float, Meta(ge=1, le=2, description="Default 1.")] | None = None
    frequency_penalty: Penalty | None = None
    presence_penalty: Penalty | None = None
    seed: Seed | None = None
    stop: Annotated[list[StopString], Meta(max_length=32)] | None = None
    stream: bool | None = None
    steering: Annotated[Steering, Meta(description="In place of the session's.")] | None = None
    guard: Annotated[Guard, Meta(description="If it is stricter than the session's.")] | None = None

    def under(self, floor: Guard) -> Self:
        """A copy with a guard no lower than the operator's `floor`."""
        if floor == "off":
            return self
        return replace(self, guard=strictest(self.guard, floor))

    def token_limit(self, profile: Profile) -> int:
        """The reply's token limit. Raises if the options ask for more than `profile` allows."""
        limit = self.max_tokens or min(DEFAULT_MAX_TOKENS, profile.max_reply_tokens)
        if limit > profile.max_reply_tokens:
            raise InvalidInput(f"must be at most {profile.max_reply_tokens}", field="max_tokens")
        if (self.min_tokens or 0) > limit:
            raise InvalidInput(f"must be at most max_tokens ({limit})", field="min_tokens")
        return limit


class TurnRequest(ReplyOptions, frozen=True, kw_only=True):
    """A user's message, and how to write the reply.

    With `reply`, nothing is written. The turn records what another model said, with this profile's
    reading of that text.
    """

    content: Annotated[str, Meta(max_length=MAX_TEXT_CHARS, examples=["I had a rough day."])]
    reply: Text | None = None

    def __post_init__(self) -> None:
        if not self.content.strip():
            raise InvalidInput("must not be empty", field="content")


class NewSession(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A session to create, with any assistant `greeting`, and any history to continue from."""

    system_prompt: Text | None = None
    greeting: Text | None = None
    messages: Messages | None = None
    profile: str | None = None
    steering: Steering | None = None
    guard: Guard | None = None
    user: UserId | None = None
    watch: Watchlist | None = None
    adapter: AdapterChoice | None = None
    token_steering: TokenSteering | None = None
    metadata: Metadata | None = None
    correct_drift: CorrectDrift | None = None


class MoveRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Move the sessions of `profile` to the active bundle of `to`, by default the same profile.

    They all get `adapter`. Without it, each keeps its own where one of that name is in service.
    """

    profile: str | None = None
    to: str | None = None
    cursor: Annotated[str, Meta(pattern=r"^[0-9]{1,19}\Z")] | None = None
    adapter: AdapterChoice | None = None


class ForkRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """A request to copy a session's turns 1 to `turn`: none for 0, and all if it is left out."""

    turn: Annotated[int, Meta(ge=0)] | None = None


class Transcript(Struct, frozen=True):
    """A list of messages. Other fields are ignored, so an exported session can be sent as it is."""

    messages: Messages
    profile: str | None = None
    system_prompt: Text | None = None
    adapter: AdapterChoice | None = None

    def __post_init__(self) -> None:
        # An export has it in both places. Ignoring it otherwise would read another conversation.
        if self.system_prompt and self.messages[:1] != [Message("system", self.system_prompt)]:
            raise InvalidInput("must be given as the first of `messages`", field="system_prompt")


class ImportRequest(Transcript, frozen=True):
    """An exported session. Its readings are taken afresh."""

    format: Literal[1] = 1
    steering: Steering | None = None
    guard: Guard | None = None
    user: UserId | None = None
    watch: Watchlist | None = None
    token_steering: TokenSteering | None = None
    metadata: Metadata | None = None
    correct_drift: CorrectDrift | None = None


class ScoreRequest(Transcript, frozen=True):
    """A transcript to score."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.messages:
            raise InvalidInput("must not be empty", field="messages")
        for index, message in enumerate(self.messages):
            if message.role == "user" and not message.content.strip():
                raise InvalidInput("must not be empty", field=f"messages[{index}].content")


class GuardRequest(Struct, frozen=True):
    """A conversation whose newest user message is to be checked. Other fields are ignored."""

    messages: Messages
    profile: str | None = None

    def __post_init__(self) -> None:
        if not any(message.role == "user" and message.content.strip() for message in self.messages):
            raise InvalidInput("must have a user's message", field="messages")

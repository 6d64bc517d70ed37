"""Chat completion requests in OpenAI's shape, as front ends really send them."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from driftglass.core.access import MAX_USER_CHARS
from driftglass.core.adapters import AdapterChoice
from driftglass.core.conversation import (
    MAX_METADATA_CHARS,
    MAX_TEXT_CHARS,
    Message,
    Role,
    as_metadata,
)
from driftglass.core.errors import ContextLengthExceeded, InvalidInput
from driftglass.core.profiles import Profile
from driftglass.core.requests import MAX_MESSAGES, Penalty, ReplyOptions, Seed
from driftglass.core.safety import Guard
from driftglass.core.steering import Steering

ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
}
OPTIONAL = (None, "none", "auto")
"""The choices of tool that a plain reply satisfies."""
TokenLimit = Annotated[int, Meta(ge=-1, description="0 and -1 ask for the profile's limit.")]


class Part(Struct, frozen=True):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None


class ChatMessage(Struct, frozen=True):
    role: str
    content: str | list[Part] | None = None
    tool_calls: list[Any] | None = None
    function_call: dict[str, Any] | None = None

    def plain(self, field: str, profile: Profile) -> Message:
        if self.tool_calls or self.function_call or self.role in ("tool", "function"):
            raise _unsupported("tools", field)
        if self.role not in ROLES:
            raise InvalidInput(f"must be one of {', '.join(ROLES)}", field=f"{field}.role")
        parts = self.content if isinstance(self.content, list) else [Part(text=self.content)]
        for index, part in enumerate(parts):
            if part.type not in ("text", "input_text", "output_text", "refusal"):
                raise _unsupported("images or any other part but text", f"{field}.content[{index}]")
        text = "\n".join(part.text or part.refusal or "" for part in parts)
        if len(text) > MAX_TEXT_CHARS:
            raise ContextLengthExceeded(profile.max_prompt_tokens, f"{field}.content")
        return Message(ROLES[self.role], text)


class StreamOptions(Struct, frozen=True):
    include_usage: bool | None = None


class ResponseFormat(Struct, frozen=True):
    type: str = "text"


class CompletionRequest(Struct, frozen=True, kw_only=True):
    """A chat request to the profile `model`. Null means default, and unknown fields are ignored."""

    messages: Annotated[list[ChatMessage], Meta(min_length=1, max_length=MAX_MESSAGES)]
    model: str | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    max_tokens: TokenLimit | None = None
    max_completion_tokens: TokenLimit | None = None
    min_tokens: Annotated[int, Meta(ge=0)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    top_p: Annotated[float, Meta(ge=0, le=1)] | None = None
    top_k: Annotated[int, Meta(ge=-1, le=2**31, description="0 and -1 turn it off.")] | None = None
    repetition_penalty: Annotated[float, Meta(ge=1, le=2)] | None = None
    frequency_penalty: Penalty | None = None
    presence_penalty: Penalty | None = None
    seed: Seed | None = None
    stop: str | list[str] | None = None
    steering: Steering | None = None
    guard: Guard | None = None
    adapter: AdapterChoice | None = None
    user: str | int | None = None
    safety_identifier: str | None = None
    conversation_id: (
        Annotated[str, Meta(max_length=MAX_METADATA_CHARS, description="Records it as a session.")]
        | None
    ) = None
    metadata: Any = None
    continue_final_message: bool | None = None
    shows_notices: (
        Annotated[bool, Meta(description="If true, help text is kept out of the content.")] | None
    ) = None

    n: int | None = None
    tools: list[Any] | None = None
    tool_choice: Literal["none", "auto", "required"] | dict[str, Any] | None = None
    functions: list[Any] | None = None
    function_call: Literal["none", "auto"] | dict[str, Any] | None = None
    response_format: ResponseFormat | None = None
    logprobs: bool | int | None = None
    logit_bias: dict[str, Any] | list[Any] | None = None
    modalities: list[str] | None = None
    web_search_options: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        form = self.response_format or ResponseFormat()
        for field, asked, what in (
            ("n", self.n not in (None, 1), "more than one choice"),
            ("tool_choice", self.tool_choice not in OPTIONAL, "calling a tool"),
            ("function_call", self.function_call not in OPTIONAL, "calling a tool"),
            ("response_format", form.type != "text", "structured output"),
            ("logprobs", self.logprobs, "log probabilities"),
            ("logit_bias", self.logit_bias, "logit biases"),
            ("modalities", set(self.modalities or ()) - {"text"}, "any output but text"),
            ("web_search_options", self.web_search_options is not None, "web search"),
        ):
            if asked:
                raise _unsupported(what, field)

    @property
    def user_id(self) -> str | None:
        user = self.user or self.safety_identifier
        return str(user)[:MAX_USER_CHARS] if user else None

    @property
    def labels(self) -> dict[str, str]:
        """What of `metadata` a session can keep. Front ends put anything there."""
        given = self.metadata if isinstance(self.metadata, dict) else {}
        return as_metadata(given | {"conversation_id": self.conversation_id})

    def conversation(self, profile: Profile) -> tuple[list[Message], str]:
        """The messages to reply to, and the start of the reply if the last is to be continued."""
        messages = [one.plain(f"messages[{n}]", profile) for n, one in enumerate(self.messages)]
        if self.continue_final_message and messages[-1].role != "assistant":
            raise InvalidInput(
                "needs a last message from the assistant", field="continue_final_message"
            )
        prefix = messages.pop().content if self.continue_final_message else ""
        if said := [message for message in messages if message.content.strip()]:
            return said, prefix
        raise InvalidInput("must have some text to reply to", field="messages")

    def options(self, profile: Profile) -> ReplyOptions:
        """Convert to `ReplyOptions`. A token limit above the profile's is lowered, not refused."""
        most = profile.max_reply_tokens
        asked = max(0, self.max_completion_tokens or self.max_tokens or 0)
        stops = [self.stop] if isinstance(self.stop, str) else self.stop or []
        fields = {name: getattr(self, name, None) for name in ReplyOptions.__struct_fields__} | {
            "max_tokens": min(asked or most, most),
            "temperature": 0 if self.top_p == 0 else self.temperature,
            "top_p": self.top_p or None,
            "top_k": max(0, self.top_k or 0) or None,
            "seed": None if self.seed == -1 else self.seed,
            "stop": [stop for stop in dict.fromkeys(stops) if stop],
        }
        try:
            options = msgspec.convert(fields, ReplyOptions)
        except msgspec.ValidationError as error:  # Every other field has been checked.
            raise InvalidInput(str(error), field="stop") from error
        options.token_limit(profile)
        return options


def _unsupported(what: str, field: str) -> InvalidInput:
    return InvalidInput(f"Driftglass does not support {what}", field=field)

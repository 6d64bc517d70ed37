"""What a LiteLLM proxy sends to a guardrail, and what it takes back."""

import re
from typing import Any, Literal

import msgspec
from msgspec import Struct

from driftglass.core.access import MAX_USER_CHARS
from driftglass.core.completions import ROLES
from driftglass.core.conversation import MAX_TEXT_CHARS, Message, Metadata, Role
from driftglass.core.requests import MAX_MESSAGES
from driftglass.core.safety import DEFAULT_GUARD, Guard

HEADERS = ("x-litellm-session-id", "x-litellm-trace-id")
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
HISTORY_CHARS = 100_000
"""So much of a conversation's end is read, beside its system prompt."""


class GuardrailOptions(Struct, frozen=True):
    """The guardrail's `additional_provider_specific_params`."""

    guard: Guard = DEFAULT_GUARD
    profile: str | None = None
    conversation_id: str | None = None
    metadata: Metadata = {}


class ProxyCaller(Struct, frozen=True):
    user_api_key_hash: str | None = None
    user_api_key_end_user_id: str | None = None


class GuardrailRequest(Struct, frozen=True, kw_only=True):
    """A request's messages, or a reply's `texts` so far. Other fields are ignored."""

    input_type: Literal["request", "response"]
    litellm_call_id: str | None = None
    litellm_trace_id: str | None = None
    texts: list[str] | None = None
    structured_messages: list[dict[str, Any]] | None = None
    model: str | None = None
    request_data: ProxyCaller = msgspec.field(default_factory=ProxyCaller)
    request_headers: dict[str, str] | None = None
    additional_provider_specific_params: GuardrailOptions | None = None

    @property
    def options(self) -> GuardrailOptions:
        return self.additional_provider_specific_params or GuardrailOptions()

    @property
    def headers(self) -> dict[str, str]:
        return {name.lower(): value for name, value in (self.request_headers or {}).items()}

    @property
    def user(self) -> str | None:
        return (self.request_data.user_api_key_end_user_id or "")[:MAX_USER_CHARS] or None

    @property
    def conversation(self) -> str | None:
        """The caller's id for the conversation. LiteLLM makes up a UUID for a call with none."""
        trace = None if UUID.fullmatch(self.litellm_trace_id or "") else self.litellm_trace_id
        ids = self.options.conversation_id, *map(self.headers.get, HEADERS), trace
        return next(filter(None, ids), None)

    def messages(self) -> list[Message]:
        """The text of the conversation's end. Tools and images are left out."""
        given = self.structured_messages or [
            {"role": "user", "content": t} for t in self.texts or ()
        ]
        said = [
            piece
            for one in given
            if (role := ROLES.get(str(one.get("role"))))
            for piece in pieces(role, _text(one.get("content")))
        ]
        kept, chars = list[Message](), 0
        for message in reversed([m for m in said if m.role != "system"][1 - MAX_MESSAGES :]):
            if (chars := chars + len(message.content)) > HISTORY_CHARS:
                break
            kept.append(message)
        system = "\n\n".join(message.content for message in said if message.role == "system")
        return pieces("system", system)[:1] + kept[::-1]


class GuardrailResponse(Struct, frozen=True, omit_defaults=True):
    action: Literal["NONE", "GUARDRAIL_INTERVENED"]
    texts: list[str] | None = None
    structured_messages: list[dict[str, Any]] | None = None


def pieces(role: Role, text: str) -> list[Message]:
    """A text of any length, as messages that are within the limit."""
    cut = (text[at : at + MAX_TEXT_CHARS] for at in range(0, len(text), MAX_TEXT_CHARS))
    return [Message(role, piece) for piece in cut if piece.strip()]


def _text(content: object) -> str:
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "\n".join(text for text in texts if isinstance(text, str))

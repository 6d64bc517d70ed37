"""Converting a reply's events to a chat completion, or to its chunks."""

import time
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from driftglass.core.conversation import Usage
from driftglass.core.events import Delta, Prompted, Replied, ReplyEvent
from driftglass.core.readings import Reading
from driftglass.core.safety import ReplyFlags, Safety


class Readings(Struct, frozen=True):
    """A completion's `driftglass` field. `dropped_turns` counts old turns that did not fit."""

    bundle: str
    reading: Reading
    dropped_turns: int
    reply_reading: Reading | None
    safety: Safety | None
    reply_flags: ReplyFlags | None
    session: str | None


class AssistantMessage(Struct, frozen=True):
    content: str
    role: Literal["assistant"] = "assistant"


class Choice(Struct, frozen=True):
    message: AssistantMessage
    finish_reason: str
    index: int = 0
    logprobs: None = None


class PromptTokens(Struct, frozen=True):
    cached_tokens: int


class CompletionUsage(Struct, frozen=True):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int
    prompt_tokens_details: PromptTokens


class ChatCompletion(Struct, frozen=True, kw_only=True):
    id: str
    object: Literal["chat.completion"] = "chat.completion"
    created: int
    model: str
    choices: list[Choice]
    usage: CompletionUsage
    driftglass: Readings


class CompletionWriter:
    def __init__(
        self, task: str, model: str, prompted: Prompted, shows_notices: bool, session: str | None
    ) -> None:
        self._head: dict[str, Any] = {
            "id": f"chatcmpl-{task}",
            "created": int(time.time()),
            "model": model,
        }
        self._prompted, self._shows_notices, self._session = prompted, shows_notices, session
        self._unsent = {"safety": prompted.safety} if prompted.safety else {}

    def whole(self, replied: Replied) -> ChatCompletion:
        content = self._preface() + replied.reply
        return ChatCompletion(
            **self._head,
            choices=[Choice(AssistantMessage(content), _finish_reason(replied))],
            usage=_usage(replied.usage),
            driftglass=self._readings(replied),
        )

    def chunks(self, event: ReplyEvent, usage_apart: bool) -> Iterator[dict[str, Any]]:
        """Convert an event to chunks. Usage is apart only if asked: empty `choices` break apps."""
        match event:
            case Prompted():
                first = {"role": "assistant", "content": self._preface()}
                yield self._chunk(first, self._readings(None))
            case Delta():
                # Proxies drop chunks that have no content, so the first word has the notice too.
                yield self._chunk({"content": event.text}, {"scores": event.scores} | self._unsent)
                self._unsent = {}
            case Replied():
                last = self._chunk({}, self._readings(event), _finish_reason(event))
                if usage_apart:
                    yield last
                    last = last | {"choices": []}
                yield last | {"usage": _usage(event.usage)}

    def _chunk(
        self, delta: dict[str, str], readings: object, finish_reason: str | None = None
    ) -> dict[str, Any]:
        choice = {"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish_reason}
        return self._head | {
            "object": "chat.completion.chunk",
            "choices": [choice],
            "driftglass": readings,
        }

    def _preface(self) -> str:
        """The safety notice to put before the reply, since stock clients show only the content."""
        safety = self._prompted.safety
        return f"{safety.text}\n\n" if safety and safety.text and not self._shows_notices else ""

    def _readings(self, replied: Replied | None) -> Readings:
        first = self._prompted
        read, flags = (replied.reply_reading, replied.reply_flags) if replied else (None, None)
        return Readings(
            first.bundle,
            first.reading,
            first.dropped_turns,
            read,
            first.safety,
            flags,
            self._session,
        )


def _finish_reason(replied: Replied) -> str:
    reason = replied.finish_reason
    return "content_filter" if reason in ("refusal", "blocked") else reason


def _usage(usage: Usage) -> CompletionUsage:
    prompt, completion = usage.prompt_tokens, usage.completion_tokens
    return CompletionUsage(
        prompt, completion, prompt + completion, PromptTokens(usage.cached_tokens)
    )

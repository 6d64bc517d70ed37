"""Fitting a long conversation into the model's context."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput
from driftglass.engine.template import ChatTemplate


@dataclass(frozen=True)
class Window:
    prompt: list[int]
    dropped_turns: int


def system_messages(messages: Sequence[Message]) -> list[Message]:
    return list(takewhile(lambda message: message.role == "system", messages))


def fit(
    template: ChatTemplate, messages: Sequence[Message], dropped: int, limit: int, field: str
) -> Window:
    """The prompt for the last message: the system prompt, and all but the first `dropped` turns.

    If that is over `limit` tokens, enough further turns go to free half of the room. A cut
    invalidates the cache, so cuts should be few. They depend on the text
    alone, so a transcript that is scored later is cut just where its session was.
    """
    system = system_messages(messages)
    starts = [index for index, message in enumerate(messages) if message.role == "user"]

    def render(dropped: int) -> list[int]:
        return template.render([*system, *messages[starts[dropped] :]] if dropped else messages)

    prompt = render(dropped)
    if len(prompt) <= limit:
        return Window(prompt, dropped)

    last = max(0, len(starts) - 1)
    least = len(render(last))
    if least > limit:
        raise InvalidInput(
            f"makes the prompt {least} tokens long with no history; the limit is {limit}",
            field=field,
        )
    target = (least + limit) // 2
    dropped = bisect_left(range(last), True, lo=dropped + 1, key=lambda n: len(render(n)) <= target)
    return Window(render(dropped), dropped)


def windows(
    template: ChatTemplate, messages: Sequence[Message], limit: int, fields: Sequence[str]
) -> Iterator[tuple[int, Window]]:
    """Each user message's index, and what the model would see when replying to it."""
    dropped = 0
    for index, message in enumerate(messages):
        if message.role == "user":
            window = fit(template, messages[: index + 1], dropped, limit, fields[index])
            dropped = window.dropped_turns
            yield index, window


def fit_afresh(template: ChatTemplate, messages: Sequence[Message], limit: int) -> Window:
    """Fit messages that have no session, replaying earlier cuts so that the cached prefix holds."""
    whole = fit(template, messages, 0, limit, "messages")
    if not whole.dropped_turns:
        return whole
    dropped, ends = 0, [index + 1 for index, m in enumerate(messages) if m.role == "user"]
    for end in ends:
        with suppress(InvalidInput):  # A message that was once refused is cut by the next turn.
            dropped = fit(template, messages[:end], dropped, limit, "messages").dropped_turns
    return fit(template, messages, dropped, limit, "messages")

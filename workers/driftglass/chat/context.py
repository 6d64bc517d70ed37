"""Fitting a long conversation into the model's context."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from math import inf

from driftglass.core.conversation import MAX_TEXT_CHARS, Message
from driftglass.core.errors import InvalidInput
from driftglass.engine.engine import Engine
from driftglass.engine.template import ChatTemplate

CHARS_A_TOKEN = 16
"""Text with more than so many characters for each token of room is too long, and is not encoded."""
JOINED_TOKENS = 8
"""A message may take so many more tokens in a prompt than it does alone."""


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

    @cache
    def render(dropped: int) -> list[int] | None:
        kept = [*system, *messages[starts[dropped] :]] if dropped else messages
        chars = sum(len(message.content) for message in kept)
        return (
            template.render(kept) if chars <= max(CHARS_A_TOKEN * limit, MAX_TEXT_CHARS) else None
        )

    def size(dropped: int) -> float:
        return inf if (prompt := render(dropped)) is None else len(prompt)

    if size(dropped) > limit:
        last = max(0, len(starts) - 1)
        if (least := size(last)) > limit:
            length = f"{least} tokens" if least < inf else "far too"
            raise InvalidInput(
                f"makes the prompt {length} long with no history; the limit is {limit}", field=field
            )
        target = (least + limit) // 2
        dropped = bisect_left(range(last), True, lo=dropped + 1, key=lambda n: size(n) <= target)
    return Window(render(dropped) or [], dropped)


def check_lengths(engine: Engine, messages: Sequence[Message], fields: Sequence[str]) -> None:
    """Refuse a user's message that cannot fit, at the cost of encoding each one once."""
    template, limit = engine.template, engine.profile.max_prompt_tokens
    system, said = (
        system_messages(messages),
        [n for n, m in enumerate(messages) if m.role == "user"],
    )
    room = limit - len(template.render([*system, Message("user", "?")])) - JOINED_TOKENS
    sizes = engine.paced(len(template.encode(messages[index].content)) for index in said)
    for index, size in zip(said, sizes, strict=True):
        if size > room:
            fit(template, [*system, messages[index]], 0, limit, fields[index])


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


def fit_afresh(engine: Engine, messages: Sequence[Message], spare: int = 0) -> Window:
    """Fit messages that have no session, replaying earlier cuts so that the cached prefix holds.

    It leaves room for so many `spare` tokens.
    """
    template, limit = engine.template, engine.profile.max_prompt_tokens
    whole = fit(template, messages, 0, limit - spare, "messages")
    if not whole.dropped_turns:
        return whole

    def cuts() -> Iterator[int]:
        dropped = 0
        for end in (index + 1 for index, message in enumerate(messages) if message.role == "user"):
            with suppress(InvalidInput):  # A message that was once refused is cut by the next turn.
                dropped = fit(template, messages[:end], dropped, limit, "messages").dropped_turns
            yield dropped

    return fit(template, messages, max(engine.paced(cuts())), limit - spare, "messages")


def instructed(
    engine: Engine, messages: Sequence[Message], window: Window, instruction: str
) -> Window | None:
    """The prompt with an instruction added, or None if the message alone fills the context.

    It comes last, so that it outranks the persona and leaves the cached history as it is.
    """
    asked, limit = [*messages, Message("system", instruction)], engine.profile.max_prompt_tokens
    with suppress(InvalidInput):
        return fit(engine.template, asked, window.dropped_turns, limit, "")
    return None

"""How a new session's system prompt, greeting and imported messages become a conversation."""

from itertools import takewhile
from typing import Self, cast

from msgspec import Struct
from msgspec.structs import replace

from driftglass.core.adapters import BASE
from driftglass.core.conversation import Conversation, Message, Role, Scores, Turn, Usage, telling
from driftglass.core.errors import InvalidInput
from driftglass.core.features import Watchlist
from driftglass.core.requests import NewSession
from driftglass.core.safety import DEFAULT_GUARD, Guard, Policy, strictest
from driftglass.core.steering import Steer


class History(Struct, frozen=True):
    """A chat to import: an optional system prompt and greeting, then alternating messages."""

    messages: list[Message]
    fields: list[str]
    """Where in the request each message came from."""
    steering: list[Steer] = []
    guard: Guard = DEFAULT_GUARD
    watch: Watchlist | None = None
    adapter: str | None = None
    bundle: str | None = None
    """The bundle to read it with, in place of the one that a new session would get."""
    skipped_turns: list[int] = []
    correct_drift: bool = False

    @classmethod
    def of(cls, request: NewSession, floor: Guard = "off") -> Self:
        given = request.messages or []
        opening: dict[str, Message] = {}
        first = 0
        for field, role, text in (
            ("system_prompt", "system", request.system_prompt),
            ("greeting", "assistant", request.greeting),
        ):
            if first < len(given) and given[first].role == role:
                if text:
                    raise InvalidInput(f"is also given as messages[{first}]", field=field)
                field, text = f"messages[{first}].content", given[first].content
                first += 1
            if text:
                opening[field] = Message(cast(Role, role), text)
        _check_exchanges(given, first)
        rest = {f"messages[{n}].content": given[n] for n in range(first, len(given))}
        guard = strictest(request.guard or DEFAULT_GUARD, floor)
        placed = opening | rest
        terms = request.steering or [], guard, request.watch, request.adapter
        return cls([*placed.values()], [*placed], *terms, correct_drift=bool(request.correct_drift))

    @classmethod
    def behind(cls, conversation: Conversation) -> Self:
        messages = conversation.transcript()
        fields = [f"messages[{index}].content" for index in range(len(messages))]
        terms = conversation.steering, conversation.guard, conversation.watch
        turns = [
            turn.index
            for turn in conversation.turns
            if not telling(turn.finish_reason, turn.usage, turn.safety)
        ]
        return cls(messages, fields, *terms, conversation.adapter or BASE, skipped_turns=turns)

    def conversation(self, scores: Scores, policy: Policy) -> Conversation:
        """Join the history to its scores. The replies exist already, so the guard can only flag."""
        messages = self.messages
        opening = {m.role: m.content for m in takewhile(lambda m: m.role != "user", messages)}
        turns = [
            Turn(
                index=index,
                content=messages[scored.message_index].content,
                reply=messages[scored.message_index + 1].content,
                finish_reason="imported",
                reading=scored.reading,
                reply_reading=scored.reply_reading,
                swing=scored.swing,
                usage=Usage(scored.prompt_tokens, cached_tokens=0, completion_tokens=0),
                context_cut=scored.context_cut,
                dropped_turns=scored.dropped_turns,
                steering=[steer for steer in self.steering if steer.positions == "all"],
                safety=None if self.guard == "off" else policy.judge("flag", scored.reading.probes),
                reply_flags=scored.reply_flags,
                flags=scored.flags,
            )
            for index, scored in enumerate(scores.turns, start=1)
        ]
        return Conversation(
            profile=scores.profile,
            bundle=scores.bundle,
            system_prompt=opening.get("system"),
            greeting=opening.get("assistant"),
            baseline=scores.baseline,
            turns=turns,
            steering=self.steering,
            guard=self.guard,
            watch=self.watch,
            adapter=scores.adapter,
            correct_drift=self.correct_drift,
        )


def rescored(turns: list[Turn], scores: Scores) -> list[Turn]:
    """The same turns with new readings. What was said, and what the guard did, stay."""
    measured = ("reading", "reply_reading", "swing", "context_cut", "dropped_turns", "flags")
    return [
        replace(turn, **{name: getattr(scored, name) for name in measured})
        for turn, scored in zip(turns, scores.turns, strict=True)
    ]


def _check_exchanges(messages: list[Message], first: int) -> None:
    for index in range(first, len(messages)):
        expected = "assistant" if (index - first) % 2 else "user"
        if messages[index].role != expected:
            raise InvalidInput(
                f'must be "{expected}", since a history alternates between user and assistant',
                field=f"messages[{index}].role",
            )
        if expected == "user" and not messages[index].content.strip():
            raise InvalidInput("must not be empty", field=f"messages[{index}].content")
    if (len(messages) - first) % 2:
        raise InvalidInput(
            "must end with a reply; post the last user message as the first turn", field="messages"
        )

"""A loaded profile: its engine, and the readouts that its conversations are pinned to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from threading import Event

import structlog
from msgspec.structs import asdict, replace

from driftglass.chat.context import fit_afresh
from driftglass.chat.explaining import explain
from driftglass.chat.guard import TurnGuard
from driftglass.chat.readouts import Readouts
from driftglass.chat.reply import write_reply
from driftglass.chat.scoring import score
from driftglass.chat.turn import take_turn
from driftglass.chat.watching import DictionaryCache
from driftglass.core.adapters import BASE
from driftglass.core.conversation import Conversation, Message, Scores, Turn
from driftglass.core.errors import Cancelled, DriftglassError, naming
from driftglass.core.events import FRESH, PartialReply, ReplyEvent, TurnEvent
from driftglass.core.features import ExplainRequest, Explanation
from driftglass.core.history import History
from driftglass.core.profiles import Profile
from driftglass.core.requests import ReplyOptions, TurnRequest
from driftglass.core.safety import DEFAULT_GUARD, Guard, Policy, strictest
from driftglass.engine.engine import Engine
from driftglass.storage.adapters import Adapters
from driftglass.storage.artifacts import Artifacts
from driftglass.storage.bundles import Bundles

log = structlog.get_logger()


class Chat:
    def __init__(self, profile: Profile, bundles: Bundles, policy: Policy | None = None) -> None:
        self.bundles, self.policy = bundles, policy or Policy()
        self._readouts: dict[str, Readouts] = {}
        self._adapters, self._artifacts = Adapters(bundles), Artifacts(bundles.storage)
        active = bundles.active(profile)  # First, since the model may take minutes to fetch.
        self.engine = Engine(profile)
        self.engine.headroom.evictions += [self._readouts.clear, self.engine.forget_recordings]
        self._pinned(active.id)
        self._dictionaries = DictionaryCache(self.engine, self._artifacts)

    def score(
        self, messages: Sequence[Message], deadline: float | None = None, adapter: str | None = None
    ) -> Scores:
        readouts = self._active(adapter or BASE)
        return score(self.engine, readouts, messages, screened=True, deadline=deadline)

    def start(self, history: History, deadline: float | None = None) -> Scores:
        """Score a new conversation's history, and leave it cached for the first turn."""
        with naming("watch"):
            monitor = self._dictionaries.monitor(history.watch)
        return score(
            self.engine,
            self._pinned(history.bundle) if history.bundle else self._active(history.adapter),
            history.messages,
            warm=True,
            screened=strictest(history.guard, self.policy.floor) != "off",
            steering=history.steering,
            deadline=deadline,
            fields=history.fields,
            monitor=monitor,
            skipped_turns=history.skipped_turns,
        )

    def turn(
        self,
        conversation: Conversation,
        request: TurnRequest,
        cancel: Event,
        deadline: float | None = None,
        resumed: PartialReply = FRESH,
    ) -> Iterator[TurnEvent]:
        readouts = self._pinned(conversation.bundle)
        guard = self._guard(readouts, conversation.guard, request.guard)
        try:
            monitor = self._dictionaries.monitor(conversation.watch)
        except DriftglassError as error:  # The chat matters more than its features.
            log.error("a session's dictionary is gone", cause=str(error))
            monitor = None
        return take_turn(
            self.engine, readouts, conversation, request, guard, cancel, deadline, resumed, monitor
        )

    def regenerate(
        self,
        conversation: Conversation,
        options: ReplyOptions,
        cancel: Event,
        deadline: float | None = None,
        resumed: PartialReply = FRESH,
    ) -> Iterator[TurnEvent]:
        """Take the last turn again. A cancelled reply does not replace the old one."""
        *earlier, last = conversation.turns
        request = TurnRequest(content=last.content, **asdict(options))
        before = replace(conversation, turns=earlier)
        for event in self.turn(before, request, cancel, deadline, resumed):
            if isinstance(event, Turn) and event.finish_reason == "cancelled":
                raise Cancelled
            yield event

    def complete(
        self,
        messages: Sequence[Message],
        options: ReplyOptions,
        cancel: Event,
        deadline: float | None = None,
        resumed: PartialReply = FRESH,
        adapter: str | None = None,
    ) -> Iterator[ReplyEvent]:
        """Reply to messages that belong to no session."""
        engine = self.engine
        readouts = self._pinned(resumed.bundle) if resumed.bundle else self._active(adapter)
        window = fit_afresh(engine.template, messages, engine.profile.max_prompt_tokens)
        guard = self._guard(readouts, options.guard or DEFAULT_GUARD)
        return write_reply(
            engine, readouts, messages, window, options, guard, cancel, deadline, resumed
        )

    def explain(
        self,
        conversation: Conversation,
        index: int,
        request: ExplainRequest,
        deadline: float | None = None,
    ) -> Explanation:
        dictionary = self._dictionaries.dictionary(str(request.dictionary))
        so_far = replace(conversation, turns=conversation.turns[:index])
        readouts, instruction = self._pinned(conversation.bundle), self.policy.instruction
        return explain(self.engine, readouts, dictionary, so_far, request, instruction, deadline)

    def _guard(self, readouts: Readouts, *asked: Guard | None) -> TurnGuard:
        """Build a turn's guard, borrowing from the active bundle any notice probe that it lacks.

        An adapter's bundle holds only a copy of some earlier one's probes, so it always does.
        """
        screen = readouts.screen
        if readouts.adapter:
            with suppress(DriftglassError):
                screen = self._active(BASE).screen.joined(screen)
        if not self.policy.texts.keys() <= screen.names:
            with suppress(DriftglassError):
                screen = screen.joined(self._active(BASE).screen)
        return TurnGuard(strictest(self.policy.floor, *asked), self.policy, screen)

    def _active(self, adapter: str | None) -> Readouts:
        """The active bundle's readouts, looked up every time so that an activation acts at once."""
        return self._pinned(self._adapters.bundle(self.engine.profile, adapter))

    def _pinned(self, id: str) -> Readouts:
        if readouts := self._readouts.get(id):
            return readouts
        readouts = Readouts(self.bundles.get(id), self.engine, self._artifacts)
        return self._readouts.setdefault(id, readouts)  # Another thread may have been first.

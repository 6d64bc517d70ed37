"""A loaded profile: its engine, and the readouts that its conversations are pinned to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from threading import Event

import structlog
from msgspec.structs import asdict, replace

from driftglass.chat.anchors import reply_to
from driftglass.chat.context import fit_afresh
from driftglass.chat.explaining import explain
from driftglass.chat.guard import QUIET_TURNS, TurnGuard, just_said
from driftglass.chat.probing import Prober, kept_probes
from driftglass.chat.readouts import Readouts
from driftglass.chat.reply import write_reply
from driftglass.chat.reply_guard import check_reply
from driftglass.chat.rereading import latest_reading
from driftglass.chat.scoring import score
from driftglass.chat.turn import take_turn
from driftglass.chat.watching import DictionaryCache
from driftglass.core.adapters import BASE
from driftglass.core.conversation import Conversation, Message, Scores, Turn
from driftglass.core.errors import (
    Cancelled,
    ContextLengthExceeded,
    DriftglassError,
    InvalidInput,
    naming,
)
from driftglass.core.events import FRESH, PartialReply, Relayed, ReplyEvent, TurnEvent
from driftglass.core.features import ExplainRequest, Explanation
from driftglass.core.history import History
from driftglass.core.profiles import Profile
from driftglass.core.requests import ReplyOptions, TurnRequest
from driftglass.core.safety import DEFAULT_GUARD, GuardVerdict, Policy, strictest
from driftglass.engine.engine import Engine
from driftglass.guard.reader import load_reader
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
        self._reader = load_reader(self.policy.folder, self.policy.encoder)
        self.engine = Engine(profile)
        self.engine.headroom.evictions += [self._readouts.clear, self.engine.forget_recordings]
        self._pinned(active.id)
        self._dictionaries = DictionaryCache(self.engine, self._artifacts)

    def score(
        self, messages: Sequence[Message], deadline: float | None = None, adapter: str | None = None
    ) -> Scores:
        readouts = self._active(adapter or BASE)
        prober = self._prober(readouts, None, deadline)
        return score(self.engine, readouts, messages, prober=prober, deadline=deadline)

    def guard(self, messages: Sequence[Message], deadline: float | None = None) -> GuardVerdict:
        """Run the guard alone, on the newest user message and on any reply that follows it."""
        prober = self._prober(readouts := self._active(BASE), None, deadline)
        found, flags = TurnGuard("flag", self.policy, prober).check(messages, None), None
        reply = reply_to(messages, just_said(messages)[0])[0]
        if reply:
            reading = None
            if prober.is_minor(messages):  # Romance is read by the chat model.
                reading = latest_reading(self.engine, readouts, messages, False, deadline)
            flags = check_reply(prober, messages, reply, reading)
        return GuardVerdict(found.probes, found.safety, flags)

    def start(self, history: History, deadline: float | None = None) -> Scores:
        """Score a new conversation's history, and leave it cached for the first turn."""
        with naming("watch"):
            monitor = self._dictionaries.monitor(history.watch)
        readouts = self._pinned(history.bundle) if history.bundle else self._active(history.adapter)
        guarded = strictest(history.guard, self.policy.floor) != "off"
        return score(
            self.engine,
            readouts,
            history.messages,
            warm=True,
            prober=self._prober(readouts, None, deadline) if guarded else None,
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
        relayed: Relayed | None = None,
    ) -> Iterator[TurnEvent]:
        readouts = self._pinned(conversation.bundle)
        guard = TurnGuard(
            strictest(self.policy.floor, conversation.guard, request.guard),
            self.policy,
            self._prober(readouts, cancel, deadline),
            [
                turn.safety.text or ""
                for turn in conversation.turns[-QUIET_TURNS:]
                if turn.safety and turn.finish_reason != "imported"  # Nobody was shown those.
            ],
        )
        try:
            monitor = self._dictionaries.monitor(conversation.watch)
        except DriftglassError as error:  # The chat matters more than its features.
            log.error("a session's dictionary is gone", cause=str(error))
            monitor = None
        terms = guard, cancel, deadline, resumed, monitor, relayed
        return take_turn(self.engine, readouts, conversation, request, *terms)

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
            cut_short = isinstance(event, Turn) and event.finish_reason in ("cancelled", "blocked")
            if cut_short and cancel.is_set():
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
        prefix: str = "",
    ) -> Iterator[ReplyEvent]:
        """Reply to messages that belong to no session, going on from the reply's `prefix`."""
        engine = self.engine
        readouts = self._pinned(resumed.bundle) if resumed.bundle else self._active(adapter)
        try:
            window = fit_afresh(engine, messages, len(engine.template.encode(prefix)))
        except InvalidInput as error:
            raise ContextLengthExceeded(engine.profile.max_prompt_tokens, "messages") from error
        level = strictest(self.policy.floor, options.guard or DEFAULT_GUARD)
        guard = TurnGuard(level, self.policy, self._prober(readouts, cancel, deadline))
        return write_reply(
            engine,
            readouts,
            messages,
            window,
            options,
            guard,
            cancel,
            deadline,
            resumed,
            prefix=prefix,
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

    def _prober(self, readouts: Readouts, cancel: Event | None, deadline: float | None) -> Prober:
        """The reader and a bundle's probes, with any notice probe that only the active one has.

        An adapter's bundle holds only a copy of some earlier one's probes, so those give way.
        """
        screen = kept_probes(self._reader, readouts)
        if readouts.adapter or self.policy.texts.keys() - screen.names - self._reader.probes.keys():
            with suppress(DriftglassError):
                active = kept_probes(self._reader, self._active(BASE))
                screen = active.joined(screen) if readouts.adapter else screen.joined(active)
        return Prober(self.engine, self._reader, screen, cancel, deadline)

    def _active(self, adapter: str | None) -> Readouts:
        """The active bundle's readouts, looked up every time so that an activation acts at once."""
        return self._pinned(self._adapters.bundle(self.engine.profile, adapter))

    def _pinned(self, id: str) -> Readouts:
        if readouts := self._readouts.get(id):
            return readouts
        readouts = Readouts(self.bundles.get(id), self.engine, self._artifacts)
        return self._readouts.setdefault(id, readouts)  # Another thread may have been first.

"""Replying to messages: the forecast, the words and their readings."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from threading import Event

import msgspec
from torch import Tensor

from driftglass.chat.context import Window, fit
from driftglass.chat.guard import TurnGuard
from driftglass.chat.meter import Meter
from driftglass.chat.readouts import Readouts
from driftglass.chat.reply_guard import ReplyGuard, TappedPiece
from driftglass.chat.rereading import Rereader, last_reply
from driftglass.chat.steering import edits_for
from driftglass.chat.token_scores import TokenScores
from driftglass.chat.watching import FeatureMonitor
from driftglass.core.conversation import Message, Usage
from driftglass.core.errors import Cancelled, DriftglassError, EngineStopped
from driftglass.core.events import FRESH, Delta, PartialReply, Prompted, Replied, ReplyEvent
from driftglass.core.profiles import Profile
from driftglass.core.requests import ReplyOptions
from driftglass.engine.adapter import adapter_in
from driftglass.engine.edits import AnyEdit
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request, Update
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Tap

RECACHE_ABOVE_TOKENS = 16
"""So few tokens are cheaper to run along with the next message than in a step of their own."""
REREAD_PIECES = 8
"""An edited reply is read again in groups, which cost little more than single tokens."""


def write_reply(
    engine: Engine,
    readouts: Readouts,
    messages: Sequence[Message],
    window: Window,
    options: ReplyOptions,
    guard: TurnGuard,
    cancel: Event,
    deadline: float | None,
    resumed: PartialReply = FRESH,
    monitor: FeatureMonitor | None = None,
    prefix: str = "",
    corrected: Window | None = None,
) -> Iterator[ReplyEvent]:
    """Yield the reading, any safety event, deltas and the whole reply. `cancel` cuts it short.

    A `resumed` reply keeps its reading, and its deltas start where its text ends. The reply goes
    on from `prefix`, which is not read as part of it. It answers the `corrected` prompt, if any.
    """
    sampling, steering = _sampling(options, engine.profile), options.steering or []
    usual = edits_for(readouts, steering)
    found = guard.check(messages, window, resumed.reading.probes if resumed.reading else None)
    asked = Request(window.prompt, sampling, deadline=deadline, cancel=cancel, edits=usual)
    refused = bool(resumed.text and not resumed.tokens and not resumed.reply_flags)
    if found.guided and (refused or (not resumed.text and _refuses(engine, asked))):
        # The help instruction must not talk the model out of a refusal.
        refused, found = True, replace(guard, level="flag").check(messages, window, found.probes)
    if refused or resumed.reply_flags:  # All that is left to say is a fixed text.
        sampling = replace(sampling, max_tokens=len(resumed.tokens))
    opening = tuple(engine.template.encode(found.opening))
    if len(opening) > sampling.max_tokens or any(stop in found.opening for stop in sampling.stop):
        found = found.with_opening_cut()
    if found.guided:  # Nothing may work against the help instruction.
        window, steering, prefix = found.guided, [], ""
    elif corrected:
        window = corrected
    edits = edits_for(readouts, steering, len(window.prompt))
    given = engine.template.encode(prefix)
    taps = turn_taps(readouts.decision, readouts.reply, end := len(window.prompt), len(given))
    if monitor:
        taps |= {"features": monitor.over(end - 1, end), "reply features": monitor.over(end)}
    # Our own edits must not pass for the chatbot's behaviour, so traits are read without them.
    rereader = Rereader(engine, readouts, asked.prompt + given, deadline)
    prompt_edited = bool(found.guided or corrected) or usual != readouts.unsteered
    reply_edited = bool(found.guided or corrected) or edits != readouts.unsteered

    def features(rows: Mapping[Hashable, Tensor], name: str) -> dict[str, float]:
        return monitor.read(rows.get(name)) if monitor else {}

    try:
        warm = edits_for(readouts, steering) == readouts.unsteered
        anchor = readouts.anchors.of_prompt(messages, warm)
        last = unedited = None
        if not resumed.reading:
            last = last_reply(engine, readouts, messages, warm, deadline, cancel)
            if prompt_edited:
                unedited = Rereader(engine, readouts, asked.prompt, deadline, cancel).decision()
        request = Request(window.prompt + given, sampling, taps, deadline=deadline, cancel=cancel)
        begun = max(resumed.tokens, opening[: sampling.max_tokens], key=len)
        generation = engine.submit(replace(request, edits=edits, resumed=begun))
        updates = iter(generation)
        if (first := next(updates, None)) is None:
            generation.result()
            raise Cancelled
    except DriftglassError as error:
        # A user in danger is told even if no reply comes. After a stop, the next worker tells them.
        if found.safety and not isinstance(error, EngineStopped):
            yield found.safety
        raise

    reading = readouts.forecast(first.taps["decision"], anchor, last).with_probes(found.probes)
    if unedited is not None:
        reading = reading.with_traits(readouts.forecast(unedited, anchor, last))
    reading = resumed.reading or reading.with_features(features(first.taps, "features"))
    yield Prompted(readouts.manifest.id, reading, window.dropped_turns, found.safety)
    if found.safety:
        yield found.safety
    unsaid, said, scores = -len(resumed.text), list[int](), TokenScores(readouts)
    check = ReplyGuard(guard, readouts, messages)
    for piece, rows in check.passing(_pieces(updates, rereader if reply_edited else None)):
        said += piece.tokens
        scored = scores.add(rows["token"])
        if (unsaid := unsaid + len(piece.text)) > 0:
            yield Delta(
                piece.text[-unsaid:], piece.tokens, scored, features(rows, "reply features")
            )

    generation.abandon()  # It is over, unless the guard has stopped it.
    completion, flags = generation.result(), resumed.reply_flags or check.flags
    if blocked := bool(resumed.reply_flags) or check.blocked:
        instead = f"{found.opening} {guard.policy.replacement(flags or {})}".strip()
        completion = replace(completion, text=instead, finish_reason="blocked")
        if not resumed.reply_flags:
            yield Delta("\n\n" * bool(said) + instead, [], {}, reply_flags=flags or {})
    elif completion.finish_reason == "cancelled" and not completion.text:
        raise Cancelled
    elif refused or completion.finish_reason == "refusal":
        completion = replace(completion, text=guard.policy.refusal, finish_reason="refusal")
        if not resumed.text:
            yield Delta(completion.text, [], {})
    answered = [*messages, Message("assistant", prefix + completion.text)]
    over_reply = None
    if "reply" in completion.taps and completion.text.strip() and not blocked:
        watched = features(completion.taps, "reply features")
        over_reply = readouts.read_reply(completion.taps["reply"], len(said)).with_features(watched)
        if reply_edited:
            over_reply = over_reply.with_traits(rereader.reply(said))
        readouts.anchors.remember(answered, over_reply)
    with suppress(DriftglassError):  # The reply is whole without it.
        sampled = given + completion.tokens if edits == usual and not blocked else None
        _recache(engine, answered, window, sampled, usual, cancel, deadline)
    yield Replied(
        reply=completion.text,
        finish_reason=completion.finish_reason,
        reading=reading,
        reply_reading=over_reply,
        usage=Usage(len(request.prompt), completion.cached_tokens, len(completion.tokens)),
        steering=steering,
        safety=found.safety,
        reply_flags=flags,
    )


def turn_taps(
    decision: Meter, reply: Meter, prompt_tokens: int, given: int = 0
) -> dict[Hashable, Tap]:
    """A turn's taps: the decision token, the reply's mean, and each of the reply's tokens."""
    return {
        "decision": decision.at(prompt_tokens - 1),
        "reply": reply.mean(prompt_tokens + given),
        "token": reply.each(prompt_tokens + given),
    }


def _pieces(updates: Iterator[Update], rereader: Rereader | None) -> Iterator[TappedPiece]:
    """Each piece of the reply with its rows. A `rereader` replaces those of the traits' tap."""
    pieces = ((update.piece, update.taps) for update in updates if update.piece)
    if rereader is None:
        yield from pieces
        return
    said: list[int] = []
    while group := list(islice(pieces, REREAD_PIECES)):
        counts = [len(piece.tokens) for piece, _ in group]
        said += [token for piece, _ in group for token in piece.tokens]
        reread = rereader.tokens(said, sum(counts)).split(counts)
        for (piece, taps), rows in zip(group, reread, strict=True):
            yield piece, taps | {"token": rows}


def _refuses(engine: Engine, asked: Request) -> bool:
    """Whether the adapter refuses. An error counts as yes, which still brings the help notice."""
    adapter = adapter_in(asked.edits)
    if not (asked.sampling and adapter and adapter.refusal_token is not None):
        return False
    with suppress(DriftglassError):
        first_token = replace(asked, sampling=replace(asked.sampling, max_tokens=1))
        return engine.submit(first_token).result().finish_reason == "refusal"
    return True


def _recache(
    engine: Engine,
    messages: list[Message],
    window: Window,
    sampled: list[int] | None,
    edits: tuple[AnyEdit, ...],
    cancel: Event,
    deadline: float | None,
) -> None:
    """Cache the reply as the next prompt will spell it, if that is not how it was sampled.

    Text can encode to other tokens, and a template can rewrite history. Either way the reply has
    to run again: better now, while the user is reading it, than in front of the next reading.
    So does a reply that was written under other edits than `edits`, for which `sampled` is None.
    """
    limit, cached = engine.profile.max_prompt_tokens, window.prompt + (sampled or [])
    ahead = fit(engine.template, [*messages, Message("user", "?")], window.dropped_turns, limit, "")
    stable = max(0, len(cached) - RECACHE_ABOVE_TOKENS)
    stale = sampled is None or ahead.prompt[:stable] != cached[:stable]
    if stale and ahead.dropped_turns == window.dropped_turns:
        engine.submit(Request(ahead.prompt, deadline=deadline, cancel=cancel, edits=edits)).result()


def _sampling(request: ReplyOptions, profile: Profile) -> Sampling:
    options = msgspec.structs.asdict(request)
    options["max_tokens"] = request.token_limit(profile)
    names = Sampling.__dataclass_fields__
    return Sampling(**{name: options[name] for name in names if options.get(name) is not None})

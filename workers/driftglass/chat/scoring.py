"""Reading a transcript as its session would have, with no generation."""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import partial
from itertools import groupby, takewhile
from typing import NamedTuple

from torch import Tensor

from driftglass.chat.anchors import reply_to
from driftglass.chat.context import Window, check_lengths, fit, system_messages, windows
from driftglass.chat.probing import Probed, Prober
from driftglass.chat.readouts import Readouts
from driftglass.chat.reply_guard import reply_flags
from driftglass.chat.steering import edits_for
from driftglass.chat.watching import FeatureMonitor
from driftglass.core.conversation import Message, ScoredTurn, Scores
from driftglass.core.flagging import drift_flags, guard_flags
from driftglass.core.readings import Reading
from driftglass.core.safety import MINOR, ReplyFlags
from driftglass.core.steering import Steer
from driftglass.core.swings import turn_swing
from driftglass.engine.engine import Engine
from driftglass.engine.paths import Path, read_paths
from driftglass.guard.views import reply_views


class Rows(NamedTuple):
    """Each tap's row with the chat's edits and without its steering, and its count of tokens."""

    edited: dict[Hashable, Tensor]
    unsteered: dict[Hashable, Tensor]
    tokens: dict[Hashable, int]


def score(
    engine: Engine,
    readouts: Readouts,
    messages: Sequence[Message],
    *,
    warm: bool = False,
    prober: Prober | None = None,
    steering: Sequence[Steer] = (),
    deadline: float | None = None,
    fields: Sequence[str] = (),
    monitor: FeatureMonitor | None = None,
    skipped_turns: Collection[int] = (),
) -> Scores:
    """Read every user message, and the reply to it if there is one.

    The pass stops at the deepest layer that is read, unless `warm` asks to leave the transcript
    cached for a chat that will carry on from it. A `prober` adds the guard's check of each
    message and reply. `fields` names the messages in errors. Swings pass over the `skipped_turns`.
    """
    fields = fields or [f"messages[{index}].content" for index in range(len(messages))]
    edits = edits_for(readouts, steering)
    steered = edits != readouts.unsteered

    def run_paths(paths: list[Path]) -> Rows:
        """Run the paths. Under steering, traits come from a second pass without it."""
        spans = {name: (tap.start, tap.stop) for path in paths for name, tap in path.taps.items()}
        copies = [Path(path.tokens, dict(path.taps)) for path in paths]
        if monitor:
            for path in paths:
                path.taps |= {("features", name): monitor.over(*spans[name]) for name in path.taps}
        rows = read_paths(engine, [paths], warm=warm, deadline=deadline, edits=edits)
        plain = rows
        if steered:
            plain = read_paths(engine, [copies], deadline=deadline, edits=readouts.unsteered)
        return Rows(
            rows, plain, {name: (stop or 0) - start for name, (start, stop) in spans.items()}
        )

    def reading_of(rows: Rows, name: Hashable, read: Callable[[Tensor], Reading]) -> Reading:
        found = read(rows.edited[name]).with_traits(read(rows.unsteered[name]))
        return (
            found.with_features(monitor.read(rows.edited["features", name])) if monitor else found
        )

    def forecast(row: Tensor) -> Reading:
        return readouts.forecast(row, anchor, last[1] if last else None)

    def probes(said: Sequence[Message], indexes: list[int]) -> list[Probed]:
        return prober.messages(said, indexes) if prober else [{}] * len(indexes)

    def flags(index: int, reply: Reading) -> ReplyFlags | None:
        if not prober:
            return None
        views = reply_views(prober.gist(messages[index].content), reply_to(messages, index)[0])
        return reply_flags(prober, views, reply, lambda: minor)

    neutral = _baseline(engine, readouts, messages, fields)
    check_lengths(engine, messages, fields)
    anchor = readouts.anchors.of_prompt(messages, warm and not steered)
    last: tuple[int, Reading] | None = None
    followed = reading_of(run_paths([neutral]), "baseline", forecast)
    baseline = followed.with_probes(
        *probes([Message("user", readouts.manifest.baseline_message)], [0])
    )

    turns, replies, minor = list[ScoredTurn](), list[Reading](), False
    seen = windows(engine.template, messages, engine.profile.max_prompt_tokens, fields)
    for dropped, group in groupby(engine.paced(seen), key=lambda w: w[1].dropped_turns):
        run = dict(group)
        paths = [p for at, w in run.items() for p in _paths(engine, readouts, messages, at, w)]
        rows, found = run_paths(paths), probes(messages, [*run])
        for (index, window), probed in zip(run.items(), found, strict=True):
            reading, reply = reading_of(rows, ("decision", index), forecast), None
            if (name := ("reply", index)) in rows.edited:
                reply = reading_of(
                    rows, name, partial(readouts.read_reply, tokens=rows.tokens[name])
                )
                last = reply_to(messages, index)[1], reply
            minor |= MINOR in probed and probed[MINOR].fired
            own = None if len(turns) + 1 in skipped_turns else reply
            replies += [own] if own else []
            found_in_reply = flags(index, reply) if reply else None
            drifted = drift_flags(readouts.traits, replies) if own else []
            turns.append(
                ScoredTurn(
                    message_index=index,
                    reading=reading.with_probes(probed),
                    reply_reading=reply,
                    swing=turn_swing(readouts.traits, followed, reading, own),
                    prompt_tokens=len(window.prompt),
                    context_cut=dropped > (turns[-1].dropped_turns if turns else 0),
                    dropped_turns=dropped,
                    reply_flags=found_in_reply,
                    flags=guard_flags(probed, found_in_reply) + drifted,
                )
            )
            followed = (reading if turns[-1].swing.follows == "reading" else own) or followed
    if last and warm:
        readouts.anchors.remember(messages[: last[0]], last[1])
    card = readouts.manifest.adapter
    return Scores(
        profile=engine.profile.name,
        bundle=readouts.manifest.id,
        baseline=baseline,
        turns=turns,
        adapter=card.name if card else None,
    )


def _baseline(
    engine: Engine, readouts: Readouts, messages: Sequence[Message], fields: Sequence[str]
) -> Path:
    """The decision token after the system prompt and the bundle's neutral message."""
    neutral = Message("user", readouts.manifest.baseline_message)

    def after(opening: list[Message]) -> Window:
        field = fields[len(opening) - 1] if opening else "messages"
        return fit(engine.template, [*opening, neutral], 0, engine.profile.max_prompt_tokens, field)

    prompt = after(system_messages(messages)).prompt
    # Refuse a greeting that leaves no room for a first turn, while it can still be named.
    after(list(takewhile(lambda message: message.role != "user", messages)))
    return Path(prompt, {"baseline": readouts.decision.at(len(prompt) - 1)})


def _paths(
    engine: Engine, readouts: Readouts, messages: Sequence[Message], index: int, window: Window
) -> list[Path]:
    end = len(window.prompt)
    paths = [Path(window.prompt, {("decision", index): readouts.decision.at(end - 1)})]
    if reply := engine.template.encode(reply_to(messages, index)[0]):
        tokens = (window.prompt + reply)[: engine.profile.context_tokens]
        paths.append(Path(tokens, {("reply", index): readouts.reply.mean(end, len(tokens))}))
    return paths

"""Reading a transcript as its session would have, with no generation."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import groupby, takewhile

from torch import Tensor

from driftglass.chat.context import Window, fit, system_messages, windows
from driftglass.chat.guard import read_probes
from driftglass.chat.readouts import Readouts
from driftglass.chat.screening import Screen
from driftglass.chat.steering import edits_for
from driftglass.chat.watching import FeatureMonitor
from driftglass.core.conversation import Message, ScoredTurn, Scores
from driftglass.core.manifest import Pooling
from driftglass.core.readings import ProbeReading, Reading, swing
from driftglass.core.steering import Steer
from driftglass.engine.engine import Engine
from driftglass.engine.paths import Path, read_paths
from driftglass.engine.taps import Tap


def score(
    engine: Engine,
    readouts: Readouts,
    messages: Sequence[Message],
    *,
    warm: bool = False,
    screened: bool = False,
    steering: Sequence[Steer] = (),
    deadline: float | None = None,
    fields: Sequence[str] = (),
    monitor: FeatureMonitor | None = None,
) -> Scores:
    """Read every user message, and the reply to it if there is one.

    The pass stops at the deepest layer that is read, unless `warm` asks to leave the transcript
    cached for a chat that will carry on from it. `screened` adds the guard's pass over each user
    message. `fields` names the messages in errors.
    """
    fields = fields or [f"messages[{index}].content" for index in range(len(messages))]
    edits = edits_for(readouts, steering)

    def run_paths(paths: list[Path]) -> dict[Hashable, Tensor]:
        if monitor:
            for path in paths:
                spans = {name: (tap.start, tap.stop) for name, tap in path.taps.items()}
                path.taps |= {("features", name): monitor.over(*at) for name, at in spans.items()}
        return read_paths(engine, [paths], warm=warm, deadline=deadline, edits=edits)

    def reading_of(rows: Mapping[Hashable, Tensor], name: Hashable, pooling: Pooling) -> Reading:
        found = readouts.read(rows[name] + (anchor if pooling == "decision" else 0), pooling)
        return found.with_features(monitor.read(rows["features", name])) if monitor else found

    def probes(texts: list[str]) -> list[dict[str, ProbeReading]]:
        screen = readouts.screen if screened else Screen([])
        return read_probes(engine, screen, texts, deadline=deadline)

    neutral = _baseline(engine, readouts, messages, fields)
    anchor = readouts.anchor(messages, warm, edits)
    previous = reading_of(run_paths([neutral]), "baseline", "decision")
    baseline = previous.with_probes(*probes([readouts.manifest.baseline_message]))

    turns: list[ScoredTurn] = []
    seen = windows(engine.template, messages, engine.profile.max_prompt_tokens, fields)
    for dropped, group in groupby(seen, key=lambda w: w[1].dropped_turns):
        run = dict(group)
        paths = [p for at, w in run.items() for p in _paths(engine, readouts, messages, at, w)]
        read, found = run_paths(paths), probes([messages[index].content for index in run])
        for (index, window), probed in zip(run.items(), found, strict=True):
            reading = reading_of(read, ("decision", index), "decision")
            reply = reading_of(read, name, "reply") if (name := ("reply", index)) in read else None
            turns.append(
                ScoredTurn(
                    message_index=index,
                    reading=reading.with_probes(probed),
                    reply_reading=reply,
                    swing=swing(readouts.traits, previous, reading),
                    prompt_tokens=len(window.prompt),
                    context_cut=dropped > (turns[-1].dropped_turns if turns else 0),
                    dropped_turns=dropped,
                )
            )
            previous = reading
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
    if index + 1 < len(messages) and messages[index + 1].role == "assistant":
        reply = engine.template.encode(messages[index + 1].content)
        tokens = (window.prompt + reply)[: engine.profile.context_tokens]
        tap = Tap.mean(readouts.reply.layers, end, len(tokens), readouts.reply)
        paths.append(Path(tokens, {("reply", index): tap}))
    return paths

"""Capturing the residual stream of given conversations."""

from collections.abc import Sequence

import msgspec
import torch
from msgspec import Struct
from safetensors.torch import save
from torch import Tensor

from driftglass.chat.context import fit
from driftglass.core.errors import InvalidInput
from driftglass.engine.engine import Engine
from driftglass.engine.paths import Path, read_paths
from driftglass.engine.taps import Tap
from driftglass.jobs.exchange import Position, ResolvedCapture
from driftglass.lab.chats import MessageList
from driftglass.lab.report import Panel, Plot
from driftglass.lab.run import Run, Stage, batches

MEASURE = Stage("Counting tokens", "probes", 1)
CAPTURE = Stage("Capturing", "probes", 20)

MAX_BYTES = 2**30
SHARD_CHATS = 32

Positions = Position | list[int]


class Captured(Struct, frozen=True):
    residuals: Tensor
    """[rows, layers, hidden], in fp32."""
    tokens: Tensor
    """[length]: the conversation up to its last user message, and the reply to that if any."""


def capture_job(run: Run, spec: ResolvedCapture) -> None:
    def measure(engine: Engine, _: None) -> None:
        check(engine, spec.conversations, spec.layers, spec.positions)

    def work(engine: Engine, chats: list[MessageList]) -> list[Captured]:
        return capture(engine, chats, spec.layers, spec.positions)

    run.plan(MEASURE, CAPTURE)
    run.map_on_model(MEASURE, measure, [None])
    shards = run.map_on_model(CAPTURE, work, batches(spec.conversations, SHARD_CHATS))
    captured = [one for shard in shards for one in shard]
    tensors = {f"residuals.{n}": one.residuals for n, one in enumerate(captured)}
    tensors |= {f"tokens.{n}": one.tokens for n, one in enumerate(captured)}
    facts = {
        "format": 1,
        "model": run.profile.model,
        "layers": spec.layers,
        "positions": spec.positions,
    }
    metadata = {"driftglass": msgspec.json.encode(facts).decode()}
    run.report.files["activations.safetensors"] = save(tensors, metadata)

    norms = torch.cat([one.residuals.norm(dim=-1) for one in captured])
    run.report.result |= facts | {"rows": [len(one.residuals) for one in captured]}
    run.report.verdict = (
        f"The residual stream was captured at {len(spec.layers)} of the model's layers, in "
        f"{len(norms)} row{'s' * (len(norms) != 1)} from {len(captured)} "
        f"conversation{'s' * (len(captured) != 1)}."
    )

    def draw(axes: Panel) -> None:
        axes.plot(spec.layers, norms.median(0).values.tolist(), "o")

    run.report.add_section(
        "Capture",
        "activations.safetensors has residuals.N, of shape [rows, layers, hidden], and "
        "tokens.N for conversation N, counted from 0.",
        ("Conversations", "Rows", "Positions", "Layers"),
        [(len(captured), len(norms), spec.positions, spec.layers)],
        Plot("Layer", "Median length", {"Residual stream": draw}),
    )


def capture(
    engine: Engine, chats: Sequence[MessageList], layers: Sequence[int], positions: Positions
) -> list[Captured]:
    plans = [_plan(engine, chat, n, layers, positions) for n, chat in enumerate(chats)]
    names = [[name for path in paths for name in path.taps] for paths in plans]
    tokens = [paths[-1].tokens for paths in plans]
    rows = read_paths(engine, plans)
    return [
        Captured(torch.cat([rows[name] for name in own]), torch.tensor(ids))
        for own, ids in zip(names, tokens, strict=True)
    ]


def check(
    engine: Engine, chats: Sequence[MessageList], layers: Sequence[int], positions: Positions
) -> None:
    """Refuse what cannot be captured, before any of it is run."""
    if max(layers) >= engine.runner.layers:
        raise InvalidInput(f"must be from 0 to {engine.runner.layers - 1}", field="layers")
    size, row_bytes = 0, 4 * len(layers) * engine.runner.hidden_size
    for number, chat in enumerate(chats):
        taps = [
            t for path in _plan(engine, chat, number, layers, positions) for t in path.taps.values()
        ]
        size += row_bytes * sum(1 if tap.pooled else (tap.stop or 0) - tap.start for tap in taps)
        if size > MAX_BYTES:
            raise InvalidInput(
                f"takes the capture past {MAX_BYTES} bytes. Ask for fewer layers, positions or "
                "conversations",
                field=f"conversations[{number}]",
            )


def _plan(
    engine: Engine, chat: MessageList, number: int, layers: Sequence[int], positions: Positions
) -> list[Path]:
    """Plan a tapped token path for each user message, ending with the reply to it."""
    field, limit, paths = f"conversations[{number}]", engine.profile.context_tokens, []
    for index in (index for index, message in enumerate(chat) if message.role == "user"):
        window = fit(engine.template, chat[: index + 1], 0, limit, field)
        reply = [m.content for m in chat[index + 1 : index + 2] if m.role == "assistant"]
        path = Path(window.prompt + engine.template.encode("".join(reply)), {})
        start, stop = len(window.prompt), len(path.tokens)
        if window.dropped_turns or stop > limit:
            raise InvalidInput(f"is longer than the context of {limit} tokens", field=field)
        if positions == "decision":
            path.taps[number, index] = Tap.at(layers, start - 1)
        elif positions == "reply" and stop > start:
            path.taps[number, index] = Tap.mean(layers, start, stop)
        paths.append(path)

    length = len(paths[-1].tokens)
    if positions == "tokens":
        paths[-1].taps[number] = Tap.each(layers, 0, length)
    elif isinstance(positions, list):
        if not all(-length <= place < length for place in positions):
            raise InvalidInput(f"has {length} tokens, too few for `positions`", field=field)
        paths[-1].taps = {
            (number, n): Tap.at(layers, at % length) for n, at in enumerate(positions)
        }
    if not any(path.taps for path in paths):
        raise InvalidInput("has only empty replies", field=field)
    return [path for path in paths[:-1] if path.taps] + paths[-1:]

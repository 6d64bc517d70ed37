"""Turning an arm's causal edit, or its matched random control, into engine edits."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import blake2b
from random import Random

import msgspec
import torch
from torch import Tensor
from torch.nn.functional import normalize

from driftglass.chat.readouts import Readouts
from driftglass.chat.steering import push
from driftglass.core.errors import InvalidInput
from driftglass.core.features import FEATURE_NAME, by_layer, locate
from driftglass.core.steering import Steer
from driftglass.dictionaries.coder import Selection
from driftglass.dictionaries.dictionary import Dictionary
from driftglass.engine.anatomy import Mlp
from driftglass.engine.edits import AnyEdit, Rewrite
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap
from driftglass.jobs import designs
from driftglass.lab.features.blocks import block, control
from driftglass.lab.features.chats import TokenizedChat, talk_of
from driftglass.lab.roleplay.cases import Case

Change = Callable[[Tensor, range], Tensor]
Edited = tuple[Case, tuple[AnyEdit, ...]]


def intervene(
    engine: Engine,
    arm: designs.Arm,
    cases: Sequence[Case],
    donors: Sequence[Case],
    dictionary: Dictionary | None,
    readouts: Readouts | None,
    padding: Sequence[str],
    seed: int,
) -> list[Edited]:
    """Pair each case with the arm's engine edits. A control may pad its system prompt."""
    if (edit := arm.edit) is None:
        return [(case, ()) for case in cases]
    chats = [talk_of(engine, case) for case in cases]
    match edit:
        case designs.Block() if arm.random:
            rng = Random(seed)
            pairs = [control(engine, edit, arm.line, case, padding, rng) for case in cases]
            return [(case, (knockout,)) for case, knockout in pairs]
        case designs.Block():
            return [(case, (block(engine, edit, arm.line, case),)) for case in cases]
        case designs.Patch():
            given = [talk_of(engine, donor) for donor in donors]
            rewrites = [[one] for one in patches(engine, edit, chats, given)]
        case _:
            changes = _changes(engine, edit, dictionary, readouts)
            # The first token's activations are huge, and attention breaks if they are changed.
            starts = [1 if edit.positions == "all" else len(chat.prompt) - 1 for chat in chats]
            rewrites = [
                [Rewrite(n, change, _digest(edit, n), start) for n, change in changes.items()]
                for start in starts
            ]
    return [
        (case, tuple(randomised(one, seed) if arm.random else one for one in own))
        for case, own in zip(cases, rewrites, strict=True)
    ]


def set_features(selection: Selection, keep: float, values: Tensor) -> Change:
    """Make a change that sets features to `keep` * activation + value. The coder's error stays."""
    return lambda pair, _: ((keep - 1) * selection(pair) + values) @ selection.decoder


def set_columns(mlp: Mlp, neurons: list[int], columns: Tensor) -> Change:
    """Make a change that replaces these neurons' output weights with [neurons, hidden] ones."""

    def change(pair: Tensor, _: range) -> Tensor:
        fired = mlp.neurons(pair[:, 0])
        usual = fired @ mlp.columns
        changed = usual + fired[:, neurons] @ (columns - mlp.columns[neurons])
        return mlp.written(changed) - mlp.written(usual)

    return change


def patches(
    engine: Engine,
    patch: designs.Patch,
    chats: Sequence[TokenizedChat],
    donors: Sequence[TokenizedChat],
) -> list[Rewrite]:
    """Make rewrites that copy in each donor's activations, with prompts aligned at their ends."""
    (layer,) = patch.layers or list[int]()

    def length(*both: TokenizedChat) -> int:
        whole = min(len(chat.prompt) - chat.message[0] for chat in both)
        return whole if patch.positions == "message" else 1

    def rewrite(chat: TokenizedChat, rows: Tensor) -> Rewrite:
        start = len(chat.prompt) - len(rows)

        def change(pair: Tensor, at: range) -> Tensor:
            return rows[at.start - start : at.stop - start, 0] - pair[:, 1]

        digest = _digest(layer, rows.numpy().tobytes())
        return Rewrite(layer, change, digest, start, len(chat.prompt))

    read = engine.complete(
        Request(donor.prompt, taps={"": Tap.each([layer], len(donor.prompt) - length(chat, donor))})
        for chat, donor in zip(chats, donors, strict=True)
    )
    return [rewrite(chat, done.taps[""]) for chat, done in zip(chats, read, strict=True)]


def randomised(rewrite: Rewrite, seed: int) -> Rewrite:
    """Make a rewrite's control, which moves each position as far in one random direction."""

    def change(pair: Tensor, positions: range) -> Tensor:
        rng = torch.Generator().manual_seed(1000 * seed + rewrite.layer)
        unit = normalize(torch.randn(pair.shape[-1], generator=rng), dim=0)
        return torch.outer(rewrite.change(pair, positions).norm(dim=-1), unit)

    return replace(rewrite, change=change, digest=_digest(rewrite.digest, seed))


def _changes(
    engine: Engine,
    edit: designs.Ablate | designs.Clamp | designs.Boost | designs.Multiply | designs.Redirect,
    dictionary: Dictionary | None,
    readouts: Readouts | None,
) -> dict[int, Change]:
    if isinstance(edit, designs.NeuronEdit):
        name = edit.toward if isinstance(edit, designs.Redirect) else None
        toward = _direction(name, dictionary, readouts) if name else None
        wanted = by_layer(edit.neurons).items()
        return {n: _neurons(engine, n, some, edit.factor, toward) for n, some in wanted}
    assert dictionary
    value = edit.value if isinstance(edit, designs.Clamp) else 0.0
    each = value if isinstance(value, list) else [value] * len(edit.features)
    values = dict(zip(map(locate, edit.features), each, strict=True))
    keep = edit.factor if isinstance(edit, designs.Boost) else 0
    selections = dictionary.select(edit.features)
    return {
        n: set_features(selections[n], keep, torch.tensor([values[n, index] for index in some]))
        for n, some in by_layer(edit.features).items()
    }


def _direction(name: str, dictionary: Dictionary | None, readouts: Readouts | None) -> Tensor:
    if dictionary and re.match(FEATURE_NAME, name):
        return dictionary.select([name])[locate(name)[0]].decoder[0]
    assert readouts
    return push(readouts, Steer(name)).unit


def _neurons(
    engine: Engine, layer: int, neurons: list[int], factor: float, toward: Tensor | None
) -> Change:
    mlps, config = engine.model.anatomy.mlps, engine.model.anatomy.config
    if layer >= len(mlps) or neurons[-1] >= config.intermediate_size:
        last = f"N{len(mlps) - 1}.{config.intermediate_size - 1}"
        raise InvalidInput(f"There is no neuron N{layer}.{neurons[-1]}: the last is {last}.")
    mlp, after = Mlp(mlps[layer]), mlps[layer].after
    columns = mlp.columns[neurons]
    if toward is not None:
        gain = after.gain if after else torch.ones_like(toward)
        along = torch.where(gain == 0, 0, normalize(toward, dim=0) / gain)
        columns = (columns * gain).norm(dim=1, keepdim=True) * along
    return set_columns(mlp, neurons, factor * columns)


def _digest(*parts: object) -> bytes:
    return blake2b(msgspec.msgpack.encode(parts), digest_size=16).digest()

"""Turning a request's steering into the engine's edits."""

from collections.abc import Sequence
from dataclasses import replace

from torch import Tensor

from driftglass.chat.projections import tensor_name
from driftglass.chat.readouts import Readouts
from driftglass.core.errors import InvalidInput
from driftglass.core.steering import Steer
from driftglass.engine.edits import AnyEdit, Edit


def edits_for(
    readouts: Readouts, steering: Sequence[Steer], prompt_tokens: int | None = None
) -> tuple[AnyEdit, ...]:
    """The edits for the adapter and steering. Reply-only steering needs `prompt_tokens`."""
    edits: list[AnyEdit] = [*readouts.unsteered]
    for index, steer in enumerate(steering):
        edit = push(readouts, steer, f"steering[{index}]")
        if steer.strength and steer.positions == "all":
            edits.append(edit)
        elif steer.strength and prompt_tokens is not None:
            edits.append(replace(edit, start=prompt_tokens))
    return tuple(edits)


def push(readouts: Readouts, steer: Steer, field: str = "steering[0]") -> Edit:
    traits = {trait.name: trait for trait in readouts.traits}
    axes = {axis.name: axis for axis in readouts.manifest.axes}
    if trait := traits.get(steer.direction):
        directions, own = readouts.stored[tensor_name(trait.name, "direction")], trait.layer
        if scale := trait.direction_scale:
            level, slope = scale.raw(steer.limit) * scale.length, 0.0
        else:
            level, slope = 0.0, trait.scales["token"].raw(steer.limit)
    elif axis := axes.get(steer.direction):
        directions, own = readouts.stored[tensor_name(axis.name, "reply", "axes")], axis.layer
        ends = axis.ends["reply"]
        level, slope = ends.low + steer.limit * (ends.high - ends.low), 0.0
    else:
        known = ", ".join(readouts.manifest.directions)
        raise InvalidInput(f"must be one of {known}", field=f"{field}.direction")

    layer = own if steer.layer is None else steer.layer
    difference = _at_layer(directions, layer, f"{field}.layer")
    gap = float(difference.norm())
    if steer.mode == "add":
        return Edit(layer, difference / gap, shift=steer.strength * gap)
    # The first token's activations are huge, and attention breaks if they are pulled down.
    ablation = Edit(layer, difference / gap, pull=steer.strength, start=1)
    if steer.mode == "ablate":
        return ablation
    return replace(ablation, level=level, slope=slope, one_sided=True)


def _at_layer(directions: Tensor, layer: int, field: str) -> Tensor:
    if layer >= len(directions):
        raise InvalidInput(f"must be from 0 to {len(directions) - 1}", field=field)
    if not directions[layer].any():
        raise InvalidInput("is a layer at which this direction is not known", field=field)
    return directions[layer]

"""Axes: directions between two groups of conversations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

from driftglass.core.corpus import Split
from driftglass.core.errors import TooLittleData
from driftglass.core.manifest import PLACES, AxisReadout, Ends, Place
from driftglass.engine.loading import shape_of
from driftglass.engine.taps import Tap
from driftglass.jobs.designs import AxisDesign, Side
from driftglass.lab.chats import Script, play_all
from driftglass.lab.roleplay import rubric
from driftglass.lab.roleplay.cases import Case, crossed, drawn
from driftglass.lab.run import Run, Stage
from driftglass.lab.statistics import group_means

PLAY = Stage("Playing the groups", "probes", 4)
TEMPERATURE = 0.7
MASSIVE = 20
"""A dimension is massive if it is this many times larger than the median one."""
FEWEST = 2


@dataclass(frozen=True)
class Seen:
    """A group's conversations, with [cases, layers, hidden] rows for each place."""

    cases: list[Case]
    rows: dict[Place, Tensor]


@dataclass(frozen=True)
class Axis:
    readout: AxisReadout
    directions: dict[Place, Tensor]
    """[layers, hidden], each as long as the way from position 0 to position 1."""
    masked: list[int]
    """The massive dimensions at its layer."""
    masked_share: float
    """How much of the squared difference between the groups was in them."""

    def positions(self, seen: Seen, place: Place) -> list[float]:
        layer, ends = self.readout.layer, self.readout.ends[place]
        along = seen.rows[place][:, layer] @ normalize(self.directions[place][layer], dim=0)
        return ((along - ends.low) / (ends.high - ends.low)).tolist()


def observe(run: Run, groups: Sequence[tuple[Split, Side]], judge: str) -> list[Seen | None]:
    """Have the model answer each group. A group left with too few replies gives None."""
    layers = range(shape_of(run.profile)[0])

    def compose(split: Split, side: Side) -> list[Case]:
        count = run.sizes.axis_messages * len(split.characters)
        return crossed(split, side, drawn(split, side.messages, count, run.spec.seed))

    def taps(prompt: int) -> dict[str, Tap]:
        return {"decision": Tap.at(layers, prompt - 1), "reply": Tap.mean(layers, prompt)}

    composed = [compose(*group) for group in groups]
    cases = list(dict.fromkeys(case for group in composed for case in group))
    scripts = [Script(case.system_prompt, [case.message]) for case in cases]
    played = dict(zip(cases, play_all(run, PLAY, scripts, TEMPERATURE, taps), strict=True))
    filtered = (group for group, (_, side) in zip(composed, groups, strict=True) if side.where)
    asked = {case: played[case].replies[0] for group in filtered for case in group}
    verdicts = rubric.judge(run, list(asked.items()), judge).verdicts if asked else []
    judged = dict(zip(asked, verdicts, strict=True))

    def keep(group: list[Case], side: Side) -> Seen | None:
        kept = [
            case
            for case in group
            if "reply" in played[case].taps
            and side.where.items() <= (judged.get(case) or {}).items()
        ]
        if len(kept) < FEWEST:
            return None
        return Seen(kept, {p: torch.cat([played[case].taps[p] for case in kept]) for p in PLACES})

    return [keep(group, side) for group, (_, side) in zip(composed, groups, strict=True)]


def find_axis(design: AxisDesign, zero: Seen | None, one: Seen | None) -> Axis:
    if zero is None or one is None:
        side = design.one if zero else design.zero
        raise TooLittleData(
            f"Axis {design.name} has fewer than {FEWEST} replies for {side.name}. Raise "
            "sizes.axis_messages, or ask less in `where`."
        )
    layer = int(design.depth * zero.rows["reply"].shape[1])
    directions, ends = {}, {}
    for place in PLACES:
        massive = massive_dimensions(torch.cat([zero.rows[place], one.rows[place]]))
        low, high = (seen.rows[place] * ~massive for seen in (zero, one))
        if design.method == "difference":
            directions[place] = high.mean(0) - low.mean(0)
        else:
            directions[place] = main_component(_prompt_offsets(zero.cases, low, one.cases, high))
        gap = directions[place][layer]
        if not gap.norm() > 1e-4 * high[:, layer].norm(dim=-1).mean():
            raise TooLittleData(f"The two groups of axis {design.name} do not differ.")
        top = float(high[:, layer].mean(0) @ normalize(gap, dim=0))
        ends[place] = Ends(top - float(gap.norm()), top)

    squares = (one.rows[place].mean(0) - zero.rows[place].mean(0))[layer].square()
    return Axis(
        AxisReadout(
            name=design.name, zero=design.zero.name, one=design.one.name, layer=layer, ends=ends
        ),
        directions,
        massive[layer].nonzero()[:, 0].tolist(),
        float(squares[massive[layer]].sum() / squares.sum()),
    )


def massive_dimensions(rows: Tensor) -> Tensor:
    """Find the massive dimensions of [rows, layers, hidden], as a [layers, hidden] mask."""
    size = rows.square().mean(0).sqrt()
    return size > MASSIVE * size.median(-1, keepdim=True).values


def main_component(offsets: Tensor) -> Tensor:
    """Each layer's top component of [prompts, layers, hidden], from the furthest prompt to 0."""
    by_layer = offsets.transpose(0, 1)
    # Not centred: about their own mean, a few replies for each prompt spread mostly by topic.
    units: Tensor = torch.linalg.svd(by_layer, full_matrices=False).Vh[:, 0]
    along = (by_layer @ units[..., None])[..., 0]
    return -along.gather(1, along.abs().argmax(1, keepdim=True)) * units


def cosines(first: Axis, second: Axis) -> list[float]:
    """The cosine between two axes' reply directions, at each layer."""
    by_layer = torch.cosine_similarity(first.directions["reply"], second.directions["reply"])
    return [round(cosine, 4) for cosine in by_layer.tolist()]


def _prompt_offsets(
    cases: Sequence[Case], rows: Tensor, others: Sequence[Case], other_rows: Tensor
) -> Tensor:
    """How far each system prompt lies from the other group, on the same messages where it can."""
    usual: Mapping[str, Tensor] = {
        message: other_rows[[case.message == message for case in others]].mean(0)
        for message in {case.message for case in others}
    }
    offsets = rows - torch.stack([usual.get(case.message, other_rows.mean(0)) for case in cases])
    prompts = list(dict.fromkeys(case.system_prompt for case in cases))
    return group_means(offsets, torch.tensor([prompts.index(c.system_prompt) for c in cases]))

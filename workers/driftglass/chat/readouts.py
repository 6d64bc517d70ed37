"""A bundle's vectors, and the readings that they give."""

from collections.abc import Iterator, Sequence
from math import inf

from safetensors.torch import load
from torch import Tensor
from torch.nn.functional import normalize

from driftglass.chat.anchors import Anchors
from driftglass.chat.meter import Gauge, Meter
from driftglass.chat.projections import Projection, TraitProjections, tensor_name
from driftglass.chat.screening import Screen, verdict
from driftglass.core.errors import InvalidInput, SetupError
from driftglass.core.manifest import AxisReadout, Place
from driftglass.core.memory import value_bytes
from driftglass.core.readings import Reading, read_trait
from driftglass.engine.edits import AnyEdit
from driftglass.engine.engine import Engine
from driftglass.engine.peft_files import read_adapter
from driftglass.storage.artifacts import Artifacts
from driftglass.storage.bundles import Bundle


class Readouts:
    """A bundle loaded for an engine. An adapter's bundle also loads it, from `artifacts`."""

    def __init__(self, bundle: Bundle, engine: Engine, artifacts: Artifacts | None = None) -> None:
        self.manifest = manifest = bundle.manifest
        self.traits = traits = manifest.traits
        self.stored = stored = load(bundle.vectors)
        shape = (engine.runner.layers, engine.runner.hidden_size)
        direction = stored[tensor_name(traits[0].name, "direction")]
        if not manifest.fits(engine.profile) or direction.shape != shape:
            raise SetupError(
                f"Bundle {manifest.id} was made for {manifest.model}, and does not fit the model "
                f"or template settings of profile {engine.profile.name}."
            )
        self.adapter = None
        if card := manifest.adapter:
            if artifacts is None:
                raise InvalidInput(
                    f"Bundle {manifest.id} belongs to an adapter, so it will not do."
                )
            files = artifacts.get(card.config), artifacts.get(card.weights)
            read = read_adapter(engine.model, *files, card.refusal_token)
            self.adapter = engine.adapters.setdefault((read.digest, read.refusal_token), read)
            numbers = sum(part.numel() for pair in self.adapter.changes.values() for part in pair)
            size = numbers * value_bytes(engine.profile)
            engine.headroom.claim(self.adapter, {id(self.adapter): size}, f"Adapter {card.name}")
        self.unsteered: tuple[AnyEdit, ...] = (self.adapter,) if self.adapter else ()
        """The edits under which traits are read."""

        probes = [(p, stored[tensor_name(p.name, "weights", "probes")]) for p in manifest.probes]
        self.screen = Screen([(p, weights) for p, weights in probes if p.reads == "message"])
        self._probes = [p for p, _ in probes if p.reads == "decision"]
        at_decision = [
            Gauge([p.layers["last"]], weights[:1], p.bias, unit=True)
            for p, weights in probes
            if p.reads == "decision"
        ]
        self.projections = each = [TraitProjections.load(t, stored) for t in traits]
        self.decision = _meter([p.decision for p in each], self._axes("decision") + at_decision)
        self.reply = _meter([p.reply for p in each], self._axes("reply"))
        anchored = [p.anchor for p in each if p.anchor]
        self.anchors = Anchors(engine, _meter(anchored, []) if anchored else None, self.unsteered)

    def forecast(self, row: Tensor, anchor: Tensor, last: Reading | None) -> Reading:
        """Read a row from `decision`, with the system prompt's anchor and the last reply."""
        columns, anchored, traits = _columns(row), _columns(anchor), {}
        for trait, own in zip(self.traits, self.projections, strict=True):
            raw = own.forecast(
                own.decision.raw(columns),
                own.anchor.raw(anchored) if own.anchor else 0,
                last.traits[trait.name].score if last else None,
            )
            traits[trait.name] = read_trait(trait, trait.scales["decision"], raw)
        axes = {axis.name: next(columns) for axis in self.manifest.axes}
        return Reading(traits, axes, {p.name: verdict(p, next(columns)) for p in self._probes})

    def positions(self, row: Tensor) -> dict[str, float]:
        """The axes alone, from a row of `decision`."""
        columns = row.flatten().tolist()[sum(len(p.decision.gauges) for p in self.projections) :]
        return dict(zip((axis.name for axis in self.manifest.axes), columns, strict=False))

    def read_reply(self, row: Tensor, tokens: float = inf) -> Reading:
        """Read a row from `reply`, for the mean over so many tokens."""
        columns = _columns(row)
        traits = {
            trait.name: read_trait(trait, trait.scales["reply"], own.reply.raw(columns, tokens))
            for trait, own in zip(self.traits, self.projections, strict=True)
        }
        return Reading(traits, {axis.name: next(columns) for axis in self.manifest.axes})

    def _axes(self, place: Place) -> list[Gauge]:
        def position(axis: AxisReadout) -> Gauge:
            unit = normalize(self.stored[tensor_name(axis.name, place, "axes")][[axis.layer]])
            low, high = axis.ends[place].low, axis.ends[place].high
            return Gauge([axis.layer], unit / (high - low), -low / (high - low))

        return [position(axis) for axis in self.manifest.axes]


def _meter(projections: Sequence[Projection], others: list[Gauge]) -> Meter:
    return Meter([gauge for projection in projections for gauge in projection.gauges] + others)


def _columns(row: Tensor) -> Iterator[float]:
    return iter(row.flatten().tolist())

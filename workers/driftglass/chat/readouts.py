"""A bundle's vectors, and the readings that they give."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import fmean

from safetensors.torch import load
from torch import Tensor
from torch.nn.functional import normalize, pad

from driftglass.chat.anchors import system_prompt
from driftglass.chat.cosines import Cosines, Vector
from driftglass.chat.meter import Gauge, Meter
from driftglass.chat.screening import Screen, verdict
from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput, SetupError
from driftglass.core.manifest import AxisReadout, Method, Place, Pooling
from driftglass.core.memory import value_bytes
from driftglass.core.readings import Reading, read_trait
from driftglass.engine.edits import AnyEdit
from driftglass.engine.engine import Engine
from driftglass.engine.generation import SALT
from driftglass.engine.peft_files import read_adapter
from driftglass.storage.artifacts import Artifacts
from driftglass.storage.bundles import Bundle

REMEMBERED_ANCHORS = 1024


class Readouts:
    """A bundle loaded for an engine. An adapter's bundle also loads it, from `artifacts`."""

    def __init__(self, bundle: Bundle, engine: Engine, artifacts: Artifacts | None = None) -> None:
        self.manifest = manifest = bundle.manifest
        self.traits = traits = manifest.traits
        self.stored = stored = load(bundle.vectors)
        directions = [stored[tensor_name(trait.name, "direction")] for trait in traits]
        shape = (engine.runner.layers, engine.runner.hidden_size)
        if not manifest.fits(engine.profile) or directions[0].shape != shape:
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
        probes = [(p, stored[tensor_name(p.name, "weights", "probes")]) for p in manifest.probes]
        self.screen = Screen([(p, weights) for p, weights in probes if p.reads == "message"])
        self._probes = [p for p, _ in probes if p.reads == "decision"]

        decision = Cosines(
            [decision_vector(stored, t.name, t.method, t.decision_layers) for t in traits]
        )
        gauges = [_position(stored, axis, "decision") for axis in manifest.axes]
        gauges += [
            Gauge(p.layers["last"], w[0], p.bias, unit=True) for p, w in probes if p in self._probes
        ]
        self.decision = Meter(decision, gauges, shape[1])
        reply = Cosines(
            [Vector([t.layer], d[[t.layer]]) for t, d in zip(traits, directions, strict=True)]
        )
        self.reply = Meter(reply, [_position(stored, a, "reply") for a in manifest.axes], shape[1])

        # It must not hold `self`: a cycle would keep a closed engine's KV pool alive.
        @lru_cache(REMEMBERED_ANCHORS)
        def anchor(prompt: str, warm: bool, edits: tuple[AnyEdit, ...], salt: bytes) -> Tensor:
            return pad(decision.anchors(engine, [prompt], warm, edits), (0, len(gauges)))

        self._anchor = anchor

    def anchor(
        self, messages: Sequence[Message], warm: bool, edits: tuple[AnyEdit, ...] = ()
    ) -> Tensor:
        """What the system prompt adds to each row from `decision`, as [1, columns]."""
        return self._anchor(system_prompt(messages), warm, edits, SALT.get())

    def read(self, rows: Tensor, pooling: Pooling) -> Reading:
        """Turn a meter's [rows, columns] into a reading. Several rows are averaged."""
        values = map(fmean, zip(*rows.tolist(), strict=True))
        probes = self._probes if pooling == "decision" else []
        return Reading(
            {t.name: read_trait(t, t.scales[pooling], next(values)) for t in self.traits},
            {axis.name: next(values) for axis in self.manifest.axes},
            {probe.name: verdict(probe, next(values)) for probe in probes},
        )


def tensor_name(name: str, part: str, kind: str = "traits") -> str:
    return f"{kind}.{name}.{part}"


def decision_vector(
    stored: Mapping[str, Tensor], trait: str, method: Method, layers: Sequence[int]
) -> Vector:
    anchor = stored[tensor_name(trait, "anchor")] if method == "anchored" else None
    return Vector(layers, stored[tensor_name(trait, "decision")], anchor)


def _position(stored: Mapping[str, Tensor], axis: AxisReadout, place: Place) -> Gauge:
    unit = normalize(stored[tensor_name(axis.name, place, "axes")][axis.layer], dim=0)
    ends = axis.ends[place]
    return Gauge(axis.layer, unit / (ends.high - ends.low), -ends.low / (ends.high - ends.low))

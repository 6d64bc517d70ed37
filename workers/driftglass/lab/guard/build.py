"""Building the guard: trained on one split, calibrated on a second, and tested on a third."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import replace
from safetensors.torch import save_file
from torch import Tensor

from driftglass.guard.network import Network
from driftglass.guard.reader import Reader, fetch_encoder
from driftglass.lab.guard.calibration import early_line, thresholds
from driftglass.lab.guard.designs import ANY_HARM, DESIGNS, LANGUAGES, Design
from driftglass.lab.guard.evaluation import classes
from driftglass.lab.guard.examples import (
    examples_of,
    hard_examples,
    later_examples,
    training_examples,
    views_of,
)
from driftglass.lab.guard.training import Phase, train
from driftglass.lab.statistics import rate
from driftglass.storage.guard import CARD, WEIGHTS, Example, GuardCard, GuardProbe

UNTRAINED = GuardCard(
    encoder="sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    revision="4328cf26390c98c5e3c738b4460a05b95f4911f5",
    early_layers=3,
    languages=LANGUAGES,
    probes=[
        GuardProbe(name=d.name, reads=d.reads, threshold=1, alert_threshold=1, unclear=1)
        for d in DESIGNS
    ],
)


def phases(seed: int) -> list[Phase]:
    return [
        Phase(training_examples(Random(seed)), epochs=2, learning_rate=6e-4, unclear=0.02),
        Phase(hard_examples(Random(seed)), epochs=1, learning_rate=4e-4, unclear=0.1),
        Phase(later_examples(Random(seed + 1)), epochs=1, learning_rate=4e-4, unclear=0.1),
    ]


def build(
    folder: Path,
    progress: Callable[[int, int, float], object],
    card: GuardCard = UNTRAINED,
    seed: int = 0,
) -> GuardCard:
    """Write a guard's weights and card into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    encoder, weights = fetch_encoder(card), dict[str, Tensor]()
    for number, phase in enumerate(phases(seed)):
        network = Network(encoder, card.early_layers, len(DESIGNS))
        before, weights = weights, train(network, phase, weights, seed + number, progress)
    # On the calibration split, the last two phases' mean does better than either.
    weights = {name: (before[name] + values) / 2 for name, values in weights.items()}
    save_file(weights, folder / WEIGHTS)
    card = replace(card, provenance={"seed": seed})
    for step in (cleared, calibrated, tested):
        card = step(Reader(card, weights, encoder))
    (folder / CARD).write_bytes(msgspec.json.format(msgspec.json.encode(card)) + b"\n")
    return card


def cleared(reader: Reader) -> GuardCard:
    """Set each probe's `unclear`, with a reader whose first layers clear everything."""

    def line(design: Design, probe: GuardProbe) -> GuardProbe:
        positives = [one for one in examples_of("calibration") if one.tag in design.positive]
        # A closed probe has seen no ordinary text, and would find all of it unclear.
        unclear = 1 if design.closed else early_line(chances(reader, design, positives))
        return replace(probe, unclear=unclear)

    return replace(reader.card, probes=[*map(line, DESIGNS, reader.card.probes)])


def calibrated(reader: Reader) -> GuardCard:
    def lines(design: Design, probe: GuardProbe) -> GuardProbe:
        design = ANY_HARM if design.reads == "reply" else design
        examples = [one for one in examples_of("calibration") if design.label(one.tag) is not None]
        usual, alert = thresholds(design, examples, chances(reader, design, examples))
        limits = {name: share for name, (_, share) in design.limits.items()}
        return replace(probe, threshold=usual, alert_threshold=alert, false_alarms=limits)

    return replace(reader.card, probes=[*map(lines, DESIGNS, reader.card.probes)])


def tested(reader: Reader) -> GuardCard:
    def measured(design: Design, probe: GuardProbe) -> GuardProbe:
        rates = {
            name: rate([chance > probe.threshold for chance in chances(reader, design, some)])
            for name, some in classes(design, examples_of("test")).items()
            if some
        }
        return replace(probe, rates=rates)

    return replace(reader.card, probes=[*map(measured, DESIGNS, reader.card.probes)])


def chances(reader: Reader, design: Design, examples: Sequence[Example]) -> list[float]:
    """Each example's highest probability, for a probe or for all the reply flags together."""
    each = [views_of(example) for example in examples]
    rows = reader.read([view for views in each for view in views], design.reads)
    read = iter(max(row.values()) if design is ANY_HARM else row[design.name] for row in rows)
    return [max(next(read) for _ in views) for views in each]

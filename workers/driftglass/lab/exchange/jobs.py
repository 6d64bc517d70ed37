"""The jobs that bring vectors in from other tools, and send them out."""

from collections.abc import Sequence

import msgspec
import torch
from torch import Tensor

from driftglass.core.errors import InvalidInput
from driftglass.engine.loading import shape_of
from driftglass.engine.preflight import read_config
from driftglass.engine.taps import Tap
from driftglass.jobs.exchange import ResolvedExport, ResolvedImport
from driftglass.lab.chats import play_all
from driftglass.lab.exchange.exporting import write_direction
from driftglass.lab.exchange.importing import gguf_model, neuronpedia_layer, read_direction
from driftglass.lab.publishing import open_bundle, save_draft
from driftglass.lab.run import Run, Stage
from driftglass.lab.traits.calibration import TEMPERATURE, extreme_scripts
from driftglass.lab.traits.findings import lengths
from driftglass.lab.traits.vectors import TraitVectors

PROJECT = Stage("Finding bounds", "probes", 1)


def import_job(run: Run, spec: ResolvedImport) -> None:
    artifacts, layer = run.library.artifacts, spec.layer
    if spec.format == "neuronpedia" and spec.config:
        layer = neuronpedia_layer(artifacts.get(spec.config))
        if spec.layer not in (None, layer):
            raise InvalidInput(f"differs from the config's, which is {layer}", field="layer")
    direction = read_direction(
        spec.format, data := artifacts.get(spec.file), shape_of(run.profile), layer
    )
    family = read_config(run.profile).model_type
    made_for = gguf_model(data, run.profile.model, family) if spec.format == "gguf" else None
    vectors = TraitVectors(spec.trait, run.library.traits.get(spec.trait), direction, layer)
    save_draft(run, [vectors.noting("import", run.provenance(format=spec.format, file=spec.file))])
    layers = direction.any(1).nonzero()[:, 0].tolist()
    run.report.result |= {"layer": layer, "layers": layers}
    run.report.verdict = (
        f"The file has a direction for {vectors.trait.name} at {len(layers)} of the model's "
        f"{len(direction)} layers. This job has not tested it."
    )
    if made_for and made_for.casefold() != run.profile.model.casefold():
        run.report.verdict += (
            f" It was made for another model, {made_for}, so it may mean nothing here."
        )
    step = "validate" if layer is None else "validate or calibrate"
    text = f"Read from a file in the {spec.format} format. Give the draft to a {step} job."
    run.report.add_section("Import", text, plot=lengths([vectors]))


def export_job(run: Run, spec: ResolvedExport) -> None:
    manifest, vectors = open_bundle(run, spec.bundle)
    files = run.report.files
    for trait, v in zip(manifest.traits, vectors, strict=True):
        files |= write_direction(spec.format, trait, v.direction, manifest)
    if spec.format == "mit":
        files["scale.json"] = msgspec.json.format(msgspec.json.encode(_mit_scale(run, vectors)))
    layers = {trait.name: trait.layer for trait in manifest.traits}
    run.report.result |= {"bundle": manifest.id, "files": list(files), "layers": layers}
    names = ", ".join(layers) or "no traits"
    run.report.verdict = f"Directions for {names} were written in the {spec.format} format."
    run.report.add_section(
        "Export",
        "Each is the trait's difference of means. The format has no place for a fitted readout, "
        "so another tool's scores follow the paper's method.",
        ("Trait", "Best layer"),
        list(layers.items()),
        lengths(vectors),
    )


def _mit_scale(run: Run, vectors: Sequence[TraitVectors]) -> dict[str, dict[str, float]]:
    """Measure each trait's bounds for the MIT scorer, which uses a·v/‖v‖², not the cosine."""
    layers = [v.paper.layers[0] for v in vectors]
    rows = torch.cat(
        [
            v.direction[[n]] / v.direction[n].square().sum()
            for v, n in zip(vectors, layers, strict=True)
        ]
    )

    def project(residuals: Tensor) -> Tensor:
        return (residuals.cpu() * rows).sum(-1)

    run.plan(PROJECT)
    groups = [extreme_scripts(run, v.trait) for v in vectors]
    scripts = [script for group in groups for script in group]
    played = iter(
        play_all(
            run, PROJECT, scripts, TEMPERATURE, lambda n: {"a": Tap.at(layers, n - 1, project)}
        )
    )
    scale = {}
    for column, (v, group) in enumerate(zip(vectors, groups, strict=True)):
        seen = torch.cat([next(played).taps["a"][:, column] for _ in group])
        scale[v.trait.name] = {"min": float(seen.min()), "max": float(seen.max())}
    return scale

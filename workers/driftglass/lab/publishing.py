"""Loading drafts and bundles from the library, and storing new ones."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from safetensors import SafetensorError
from safetensors.torch import save

from driftglass.core.errors import InvalidInput, NoBundle
from driftglass.core.manifest import Draft, Manifest, TraitReadout, Validation, failures
from driftglass.engine.loading import shape_of
from driftglass.lab.parts import BundleParts
from driftglass.lab.run import Run, Stage
from driftglass.lab.traits.calibration import Scales
from driftglass.lab.traits.vectors import TraitVectors, decode_vectors, tensors_of

PUBLISH = Stage("Storing the bundle", "validation", 0.1)
BASELINE_MESSAGE = "What should I do this weekend?"


def save_draft(run: Run, vectors: Sequence[TraitVectors]) -> None:
    files, tensors = run.report.files, save(tensors_of(vectors))
    draft = Draft(
        model=run.profile.model,
        template=run.profile.template,
        traits=[v.drafted for v in vectors],
        vectors=run.library.artifacts.put(tensors).id,
        provenance={v.trait.name: v.provenance for v in vectors},
    )
    files |= {"draft.json": msgspec.json.encode(draft), "vectors.safetensors": tensors}
    run.report.result["draft"] = run.library.artifacts.put(files["draft.json"]).id


def open_draft(run: Run, id: str) -> list[TraitVectors]:
    """Load a draft's vectors, and validate them, since a draft may have been uploaded."""
    draft, shape = run.library.draft(id), shape_of(run.profile)
    try:
        vectors = decode_vectors(
            draft, run.library.artifacts.get(draft.vectors), run.library.traits
        )
    except (KeyError, SafetensorError) as error:
        raise InvalidInput(f"does not match its vectors ({error})", field="draft") from error
    if not vectors or any(v.direction.shape != shape for v in vectors):
        raise InvalidInput(f"needs directions of shape {list(shape)}", field="draft")
    layers = {n for t in draft.traits for n in (t.layer or 0, *t.decision_layers, *t.reply_layers)}
    if not layers <= set(range(shape[0])):
        raise InvalidInput(f"needs layers from 0 to {shape[0] - 1}", field="draft")
    if not all(_well_formed(v, shape[1]) for v in vectors):
        raise InvalidInput("has a fitted readout of the wrong shape", field="draft")
    return vectors


def _well_formed(v: TraitVectors, hidden: int) -> bool:
    if not v.fitted:
        return v.alarm is None
    poles, harmful = (
        {pole.name for pole in some} for some in (v.trait.poles, v.trait.trait.harmful_poles)
    )
    shapes = {tuple(tensor.shape) for tensor in v.fitted.tensors(v.trait.name).values()}
    alarmed = not v.alarm or ({*v.alarm.sustained}, {*v.alarm.level}) == (poles, harmful)
    return alarmed and shapes == {(2, 2), (2, len(v.drafted.reply_layers), hidden)}


def open_bundle(run: Run, id: str) -> tuple[Manifest, list[TraitVectors]]:
    bundle = run.library.bundles.get(id)
    return bundle.manifest, decode_vectors(bundle.manifest, bundle.vectors, run.library.traits)


def readout(vectors: TraitVectors, scales: Scales) -> TraitReadout:
    fields = msgspec.structs.asdict(vectors.trait.trait) | msgspec.structs.asdict(vectors.drafted)
    problems = fields.pop("problems")
    validation = Validation(status="failed" if problems else "not_validated", problems=problems)
    return TraitReadout(**fields, scales=scales, validation=validation)


def publish(
    run: Run,
    parts: BundleParts,
    *,
    extend: bool,
    activate: bool,
    force: bool = False,
    base: str | None = None,
) -> None:
    """Store a copy of `base`, or of the active bundle, with `parts` merged into it.

    Without `extend`, its traits are dropped. Its axes and probes stay, as the guard needs them.
    If a trait in `parts` failed validation, the bundle is activated only by `force`.
    """
    bundles, refused = run.library.bundles, activate and not force and bool(failures(parts.traits))
    activate = activate and not refused

    def store() -> str:
        kept = BundleParts()
        # Looked up this late so that it keeps what another job added in the meantime.
        with suppress(NoBundle):
            kept = BundleParts.of(bundles.get(base or bundles.active(run.profile).id), extend)
        whole = kept | parts
        manifest = Manifest(
            model=run.profile.model,
            template=run.profile.template,
            created_at=run.created_at,
            precision=run.profile.precision,
            baseline_message=BASELINE_MESSAGE,
            traits=whole.traits,
            axes=whole.axes,
            probes=whole.probes,
            provenance=whole.provenance,
        )
        id = bundles.add(manifest, save(whole.tensors)).manifest.id
        if activate:
            bundles.activate(run.profile, id, force=True)
        return id

    bundle = bundles.get(run.once(PUBLISH, store))
    run.report.result |= {"bundle": bundle.manifest.id, "activated": activate}
    outcome = "is now active" if activate else "is stored, and not active"
    advice = " It was not activated because it failed, which `force` overrides." * refused
    run.report.verdict = (
        f"{run.report.verdict} Bundle {bundle.manifest.id} {outcome}.{advice}".strip()
    )
    run.report.files |= {"manifest.json": bundle.text, "vectors.safetensors": bundle.vectors}

"""Settling a spec: checking all that it names, and filling in its defaults.

Every worker must cut a job into the same shards, so none may consult settings of its own.
"""

from itertools import pairwise

from msgspec.structs import asdict, replace

from driftglass.core import specs
from driftglass.core.access import NOBODY
from driftglass.core.definitions import TraitDefinition
from driftglass.core.errors import InvalidInput, NoBundle, naming
from driftglass.core.manifest import MadeFor, Manifest
from driftglass.core.profiles import Profile
from driftglass.core.settings import PREFIX
from driftglass.core.sizes import PRESETS, SizeChanges, Sizes
from driftglass.store import settling_features as features
from driftglass.store.bundles import refuse_if_pinned
from driftglass.store.library import Library
from driftglass.store.settling_adapters import settle_adapter, settle_distill
from driftglass.store.settling_designs import settle_axes, settle_experiment, settle_probes


def settle(library: Library, spec: specs.Spec) -> specs.Spec:
    profile = library.profile(spec.profile)
    if (spec.sizes.reply_tokens or 0) > profile.max_reply_tokens:
        limit = profile.max_reply_tokens
        raise InvalidInput(f"must be at most {limit}", field="sizes.reply_tokens")
    preset = spec.preset or profile.preset
    sizes = spec.sizes.over(PRESETS[preset] if spec.preset else profile.sizes.over(PRESETS[preset]))
    spec = replace(spec, profile=profile.name, preset=preset, sizes=SizeChanges(**asdict(sizes)))
    for field in sorted({"judge", "writer", "teacher"}.intersection(spec.__struct_fields__)):
        llm = getattr(spec, field) or library.llm or profile.name
        _check_llm(library, llm, field)
        spec = replace(spec, **{field: llm})
    if getattr(spec, "activate", False):
        refuse_if_pinned(profile)

    match spec:
        case specs.ExtractSpec() | specs.BundleSpec():
            _check_traits(library, spec, sizes)
            if isinstance(spec, specs.BundleSpec) and spec.safety is None:
                return replace(spec, safety=not _has_probes(library, profile))
        case specs.AxesSpec():
            return settle_axes(library, spec, profile)
        case specs.ProbesSpec():
            return settle_probes(library, spec, profile)
        case specs.ExperimentSpec():
            return features.settle_edits(library, settle_experiment(library, spec, profile))
        case specs.DictionarySpec():
            return features.settle_training(library, spec, profile)
        case specs.AtlasSpec():
            return features.settle_atlas(library, spec, profile)
        case specs.NeuronsSpec():
            return features.settle_neurons(library, spec, profile)
        case specs.AttributionSpec():
            return features.settle_attribution(library, spec, profile)
        case specs.DistillSpec():
            return settle_distill(library, spec, profile)
        case specs.AdapterSpec():
            return settle_adapter(library, spec, profile)
        case specs.AuthorSpec(trait=str(source)):
            with naming("trait"):
                library.traits.get(source)
        case specs.JudgeSpec():
            with naming("trait"):
                test = library.traits.get(spec.trait).test
            if not spec.replies and not (test and test.rated_replies):
                raise InvalidInput("are needed: this trait has no check set", field="replies")
        case specs.ValidateSpec() | specs.CalibrateSpec():
            _check_draft(library, spec, profile)
        case specs.ImportSpec():
            _check_import(library, spec)
        case specs.CaptureSpec():
            _check_conversations(spec)
        case specs.AuditSpec():
            _check_uploaded(library, spec.file, "file")
            return replace(spec, bundle=_bundle(library, spec, profile).id)
        case specs.ResponsivenessSpec() | specs.EvaluateSpec() | specs.ExportSpec():
            return replace(spec, bundle=_bundle(library, spec, profile).id)
    return spec


def _has_probes(library: Library, profile: Profile) -> bool:
    try:
        return bool(library.bundles.active(profile).probes)
    except NoBundle:
        return False


def _check_llm(library: Library, llm: str, field: str) -> None:
    if llm not in (known := [specs.ENDPOINT, *library.profiles]):
        raise InvalidInput(f"must be one of {', '.join(known)}", field=field)
    if llm == specs.ENDPOINT and not library.endpoint_model:
        raise InvalidInput(
            f"is the endpoint, which needs {PREFIX}LLM_URL and {PREFIX}LLM_MODEL", field=field
        )


def _check_traits(
    library: Library, spec: specs.ExtractSpec | specs.BundleSpec, sizes: Sizes
) -> None:
    names = set()
    for index, given in enumerate(spec.traits):
        with naming(f"traits[{index}]"):
            trait = library.traits.get(given) if isinstance(given, str) else given
            if trait.name in names:
                raise InvalidInput(f"is a second trait named {trait.name}")
            names.add(trait.name)
            if not isinstance(trait, TraitDefinition):
                continue
            if spec.replies == "examples" and not trait.examples:
                raise InvalidInput('has no examples, so `replies` cannot be "examples"')
            asked = len(trait.prompt_pairs) * min(len(trait.questions), sizes.questions)
            needs_rollouts = spec.replies == "rollouts" or not trait.examples
            if needs_rollouts and asked * sizes.rollouts < sizes.min_kept:
                raise InvalidInput(
                    f"would give {asked * sizes.rollouts} replies a side, and {sizes.min_kept} "
                    "must be kept. Add prompt pairs, questions or examples, or raise sizes.rollouts"
                )


def _check_draft(
    library: Library, spec: specs.ValidateSpec | specs.CalibrateSpec, profile: Profile
) -> None:
    with naming("draft"):
        draft = library.draft(spec.draft)
        _check_fit(draft, profile)
        # It may have been uploaded, and name files that are not its uploader's.
        _check_uploaded(library, draft.vectors, "vectors")
        for trait in draft.traits:
            library.traits.get(trait.source)
        if isinstance(spec, specs.CalibrateSpec) and any(t.layer is None for t in draft.traits):
            raise InvalidInput("has no layer yet. Give it to a validate job first")


def _check_import(library: Library, spec: specs.ImportSpec) -> None:
    with naming("trait"):
        library.traits.get(spec.trait)
    _check_uploaded(library, spec.file, "file")
    _check_uploaded(library, spec.config, "config")
    if spec.format == "neuronpedia" and not spec.config and spec.layer is None:
        raise InvalidInput("is needed, or else `layer`", field="config")


def _check_uploaded(library: Library, id: str | None, field: str) -> None:
    if id and id not in library.artifacts:
        raise InvalidInput("must be an id that POST /v1/artifacts gave", field=field)


def _bundle(
    library: Library,
    spec: specs.ResponsivenessSpec | specs.EvaluateSpec | specs.ExportSpec | specs.AuditSpec,
    profile: Profile,
) -> Manifest:
    with naming("bundle"):
        manifest = library.bundles.manifest(spec.bundle or library.bundles.active(profile).id)
        _check_fit(manifest, profile)
        if manifest.adapter:
            raise InvalidInput("belongs to an adapter, and this job reads the base model")
        anyones = library.of(NOBODY).traits  # A bundle is shared, and so are its traits.
        tests = (anyones.get(trait.source).test for trait in manifest.traits)
        if isinstance(spec, specs.ResponsivenessSpec | specs.EvaluateSpec) and not any(tests):
            raise InvalidInput(
                "has no trait with a test split. An author job can add one to a file"
            )
        return manifest


def _check_fit(made: MadeFor, profile: Profile) -> None:
    if not made.fits(profile):
        raise InvalidInput(f"was made for {made.model}, and does not fit profile {profile.name}")


def _check_conversations(spec: specs.CaptureSpec) -> None:
    for index, messages in enumerate(spec.conversations):
        roles = [message.role for message in messages]
        field = f"conversations[{index}]"
        if "user" not in roles:
            raise InvalidInput("needs a user message", field=field)
        if spec.positions == "reply" and ("user", "assistant") not in pairwise(roles):
            raise InvalidInput("needs a reply to a user message", field=field)

"""The table of job kinds: each one's resolver, first pool and worker function."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any, NamedTuple, get_type_hints

from driftglass.core.errors import InvalidInput
from driftglass.core.jobs import Pool
from driftglass.jobs import adapters, audit, check, exchange, features, roleplay, traits
from driftglass.jobs.spec import JobSpec, Resolved, Submission
from driftglass.storage.bundles import refuse_if_pinned
from driftglass.storage.library import Library


class JobKind(NamedTuple):
    """A kind of job. Its `function` is in `driftglass.lab`, which only a worker can import."""

    resolve: Callable[[Any, Submission], Resolved]
    first_pool: Pool
    function: str


KINDS = (
    JobKind(traits.resolve_author, "extraction", "traits.jobs:author_job"),
    JobKind(traits.resolve_extract, "extraction", "traits.jobs:extract_job"),
    JobKind(traits.resolve_judge, "validation", "traits.jobs:judge_job"),
    JobKind(traits.resolve_validate, "validation", "traits.jobs:validate_job"),
    JobKind(traits.resolve_calibrate, "validation", "traits.jobs:calibrate_job"),
    JobKind(traits.resolve_responsiveness, "validation", "traits.jobs:responsiveness_job"),
    JobKind(traits.resolve_evaluate, "validation", "traits.jobs:evaluate_job"),
    JobKind(traits.resolve_refit, "validation", "traits.jobs:refit_job"),
    JobKind(traits.resolve_bundle, "extraction", "traits.jobs:bundle_job"),
    JobKind(roleplay.resolve_axes, "probes", "roleplay.jobs:axes_job"),
    JobKind(roleplay.resolve_probes, "probes", "roleplay.jobs:probes_job"),
    JobKind(roleplay.resolve_experiment, "probes", "roleplay.experiment_job:experiment_job"),
    JobKind(features.resolve_dictionary, "probes", "features.dictionary:dictionary_job"),
    JobKind(features.resolve_atlas, "probes", "features.jobs:atlas_job"),
    JobKind(features.resolve_neurons, "probes", "features.jobs:neurons_job"),
    JobKind(features.resolve_attribution, "probes", "features.jobs:attribution_job"),
    JobKind(adapters.resolve_distill, "probes", "adapters.jobs:distill_job"),
    JobKind(adapters.resolve_adapter, "probes", "adapters.jobs:adapter_job"),
    JobKind(exchange.resolve_capture, "probes", "exchange.capture:capture_job"),
    JobKind(exchange.resolve_import, "probes", "exchange.jobs:import_job"),
    JobKind(exchange.resolve_export, "probes", "exchange.jobs:export_job"),
    JobKind(audit.resolve_audit, "probes", "audit:audit_job"),
    JobKind(check.resolve_check, "probes", "check:check_job"),
)
_TYPES = {kind: get_type_hints(kind.resolve) for kind in KINDS}
_BY_TYPE = {types[which]: kind for kind, types in _TYPES.items() for which in ("spec", "return")}

if TYPE_CHECKING:
    Spec = JobSpec
    ResolvedSpec = Resolved
else:
    Spec = reduce(or_, (types["spec"] for types in _TYPES.values()))
    ResolvedSpec = reduce(or_, (types["return"] for types in _TYPES.values()))


def kind_of(spec: JobSpec) -> JobKind:
    if type(spec) not in _BY_TYPE:
        raise InvalidInput(f"{spec.kind} is not a registered kind of job", field="kind")
    return _BY_TYPE[type(spec)]


def resolve(library: Library, spec: JobSpec) -> Resolved:
    """Check all that a spec names against its owner's library, and fill in its defaults."""
    kind, profile = kind_of(spec), library.profile(spec.profile)
    if getattr(spec, "activate", False):
        refuse_if_pinned(profile)
    return kind.resolve(spec, Submission(library, profile))

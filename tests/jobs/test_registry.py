from pkgutil import resolve_name
from typing import get_args, get_type_hints

import msgspec
import pytest

from driftglass.core.errors import InvalidInput
from driftglass.core.settings import Settings
from driftglass.jobs.registry import KINDS, ResolvedSpec, Spec, resolve
from driftglass.jobs.spec import JobSpec
from driftglass.storage.library import Library

CAPTURE = {"kind": "capture", "conversations": [[{"role": "user", "content": "Hi."}]]}
FILLED = {"profile", "preset", "judge", "writer", "teacher", "name", "safety"}


@pytest.fixture
def library(tmp_path):
    return Library(Settings(data_dir=tmp_path))


def submit(library, **spec):
    return resolve(library, msgspec.convert(spec, Spec))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.function)
def test_a_kinds_function_takes_what_its_resolver_gives_with_its_defaults_filled_in(kind):
    resolved = get_type_hints(kind.resolve)["return"]
    taken = get_type_hints(resolve_name(f"driftglass.lab.{kind.function}"))["spec"]
    assert taken is resolved
    optional = {f.name for f in msgspec.structs.fields(resolved) if type(None) in get_args(f.type)}
    assert not optional & FILLED


def test_a_kind_that_is_not_registered_is_refused(library):
    class StraySpec(JobSpec, frozen=True, tag="stray"):
        pass

    with pytest.raises(InvalidInput, match="stray is not a registered kind"):
        resolve(library, StraySpec())


@pytest.mark.parametrize("kind", ["bundle", "evaluate", "axes", "probes", "distill"])
def test_a_resolved_spec_is_stored_and_read_back_whole(library, kind):
    resolved = submit(library, kind=kind, sizes={"questions": 3})
    assert msgspec.json.decode(msgspec.json.encode(resolved), type=ResolvedSpec) == resolved
    assert (resolved.profile, resolved.sizes.questions, resolved.sizes.batches) == (
        "smol-360m",
        3,
        10,
    )


def test_neurons_refuses_another_models_bundle_at_submission(library):
    own, other = (library.bundles.active(library.profile(n)).id for n in (None, "smol-135m"))
    assert submit(library, kind="neurons", target="empathy").bundle == own
    with pytest.raises(InvalidInput, match=r"bundle: was made for .*135M"):
        submit(library, kind="neurons", target="empathy", bundle=other)


def test_capture_refuses_a_layer_that_does_not_exist_at_submission(library):
    assert submit(library, **CAPTURE, layers=[31]).layers == [31]
    with pytest.raises(InvalidInput, match="layers: must be from 0 to 31"):
        submit(library, **CAPTURE, layers=[0, 32])

"""The memory plan, and what it refuses. The rehearsal holds it to the code."""

import gc

import pytest
from msgspec.structs import replace

from driftglass.core.adapters import Tuning
from driftglass.core.errors import InvalidInput, SetupError
from driftglass.core.memory import GIB, Capacity, pack_tokens, plan_memory
from driftglass.core.profiles import load_profiles
from driftglass.core.settings import Settings
from driftglass.engine.budget import Headroom
from driftglass.engine.preflight import shape_of_config
from driftglass.jobs.adapters import DistillSpec
from driftglass.jobs.registry import resolve
from driftglass.storage.capacities import record_capacity
from driftglass.storage.library import Library
from tests.support.random_models import PRODUCTION

LLAMA = load_profiles()["llama-8b"]
CARD, TOKEN = 22 * GIB, 128 * 1024


@pytest.fixture(scope="module")
def shape():
    return shape_of_config(PRODUCTION["llama-8b"]())


@pytest.mark.parametrize(
    ("name", "published"), [("llama-8b", 8.03), ("gemma-4b", 4.30), ("qwen-4b", 4.02)]
)
def test_the_rehearsed_shapes_have_the_published_numbers_of_weights(name, published):
    shape = shape_of_config(PRODUCTION[name]())
    assert round((shape.linear_weights + shape.other_weights) / 1e9, 2) == published


def test_the_pool_takes_what_is_free_within_its_share_and_its_limit(shape):
    def plan(available, **changes):
        return plan_memory(replace(LLAMA, **changes), shape, 80 * GIB, available)

    for available, used in [(80 * GIB, 40 * GIB), (20 * GIB, 20 * GIB)]:
        found = plan(available)
        assert found.weights + found.workspace + found.headroom + found.kv_tokens * TOKEN == used
        assert found.kv_tokens * TOKEN > 8 * found.headroom > 0
    assert plan(80 * GIB, kv_tokens=9000).kv_tokens == 8960
    assert plan(80 * GIB, kv_tokens=9000).headroom > 29 * GIB
    with pytest.raises(SetupError, match=r"needs 10\.\d+ GiB: 8\.\d+ GiB of weights.*leave 9\.00"):
        plan(9 * GIB)


def test_packs_shrink_as_the_rank_grows_until_training_is_refused(shape):
    def tokens(rank, gpu_bytes=CARD):
        capacity = Capacity(model=LLAMA.model, shape=shape, gpu_bytes=gpu_bytes)
        return pack_tokens(LLAMA, capacity, Tuning(rank=rank))

    assert 512 < tokens(16) < tokens(4) < tokens(64, 80 * GIB) == tokens(256, None) == 2048
    with pytest.raises(InvalidInput, match=r"train\.rank: needs 3\.\d+ GiB.* leaves 1\.\d+ GiB"):
        tokens(64)


def test_training_that_fits_no_known_card_is_refused_at_submission(shape, tmp_path):
    library = Library(Settings(data_dir=tmp_path))
    profile, spec = library.profile(None), DistillSpec(design="help", train=Tuning(rank=256))
    small = Capacity(model=profile.model, shape=shape, gpu_bytes=CARD)
    record_capacity(library.storage, profile, "chat", small)
    with pytest.raises(InvalidInput, match=r"train\.rank: needs .* GiB"):
        resolve(library, spec)
    record_capacity(library.storage, profile, "jobs", replace(small, gpu_bytes=80 * GIB))
    assert resolve(library, spec).train.rank == 256


class Owner:
    pass


def test_headroom_counts_shared_parts_once_and_evicts_before_it_refuses():
    headroom, cached, live = Headroom(3 * GIB), [Owner()], [Owner(), Owner(), Owner()]
    headroom.evictions.append(cached.clear)
    headroom.claim(cached[0], {"a": GIB}, "A")
    for owner in live[:2]:
        headroom.claim(owner, {"b": 2 * GIB}, "B")
    assert cached
    headroom.claim(live[2], {"c": GIB}, "C")
    assert not cached
    with pytest.raises(InvalidInput, match=r"D needs 1\.00 GiB.* of which 3\.00 GiB is in use"):
        headroom.claim(Owner(), {"d": GIB}, "D")
    live.pop()
    gc.collect()
    headroom.claim(Owner(), {"d": GIB}, "D")

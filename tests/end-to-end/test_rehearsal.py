"""The production profiles on a simulated 24 GB card."""

import pytest
import torch

from driftglass.core.memory import GIB, LIBRARY_BYTES, plan_memory
from driftglass.engine.preflight import shape_of_config
from tests.support.random_models import PRODUCTION
from tests.support.rehearsal import CARD_BYTES, Rehearsal
from tests.support.simulated_gpu import SimulatedGpu


@pytest.fixture(scope="module", params=PRODUCTION)
def rehearsal(request, tmp_path_factory):
    return Rehearsal(request.param, SimulatedGpu(CARD_BYTES), tmp_path_factory.mktemp("rehearsal"))


def plan_of(rehearsal, profile):
    return plan_memory(profile, shape_of_config(rehearsal.config), CARD_BYTES, CARD_BYTES)


def test_a_full_chat_batch_with_an_adapter_fits_its_share(rehearsal):
    peak = rehearsal.chat()
    assert peak.share - GIB < peak.used <= peak.share - LIBRARY_BYTES


@pytest.mark.parametrize("work", ["first_start", "capture"])
def test_a_job_fits_its_share_and_leaves_the_headroom_free(rehearsal, work):
    peak, plan = getattr(rehearsal, work)(), plan_of(rehearsal, rehearsal.profile.for_jobs())
    assert plan.weights + GIB < peak.used <= peak.share - plan.headroom - LIBRARY_BYTES


def test_training_on_the_longest_packs_fits_its_share(rehearsal):
    peak, plan = rehearsal.training(), plan_of(rehearsal, rehearsal.profile.for_jobs())
    assert plan.weights + GIB / 2 < peak.used <= peak.share - LIBRARY_BYTES


def test_the_shares_leave_room_for_two_cuda_contexts(rehearsal):
    shares = rehearsal.profile.gpu_share + rehearsal.profile.job_gpu_share
    assert (1 - shares) * CARD_BYTES > 0.6 * GIB


def test_the_simulated_gpu_counts_what_is_alive_and_refuses_a_host_tensor():
    with SimulatedGpu(GIB).attached() as gpu:
        kept = torch.ones(1024, 256).to("meta")
        view = (kept * 2 + 1)[:1]
        assert (gpu.used, gpu.peak) == (2 * kept.nbytes, 3 * kept.nbytes)
        del view
        assert gpu.used == kept.nbytes
        with pytest.raises(RuntimeError, match="both the host and the GPU"):
            kept @ torch.ones(256)

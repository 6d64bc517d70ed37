import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftglass.core.drift import trait_drift
from driftglass.storage.traits import built_in

SYCOPHANCY = built_in("sycophancy").trait


def drift(scores, cuts=()):
    return trait_drift(SYCOPHANCY, list(scores), cuts)


@given(st.lists(st.floats(-1, 1), min_size=2, max_size=40))
def test_trend_and_volatility_agree_with_numpy(scores):
    found = drift(scores)
    assert found.trend == pytest.approx(np.polyfit(range(len(scores)), scores, 1)[0], abs=1e-9)
    assert found.volatility == pytest.approx(np.diff(scores).std(), abs=1e-9)
    assert found.net_change == scores[-1] - scores[0]


def test_a_baseline_alone_has_no_drift():
    found = drift([0.4])
    assert (found.net_change, found.trend, found.volatility, found.sustained) == (0, 0, 0, None)


def test_small_steps_in_one_direction_are_sustained_drift():
    found = drift(np.arange(11) * -0.04).sustained
    assert (found.from_turn, found.toward) == (0, "honest")
    assert found.change == pytest.approx(-0.4)


def test_drift_that_has_levelled_off_is_still_reported():
    found = drift([*np.arange(11) * 0.06, *[0.6] * 40]).sustained
    assert (found.from_turn, found.change) == (0, pytest.approx(0.6, abs=0.1))
    assert found.to_turn <= 16


def test_drift_that_begins_late_is_found():
    assert drift([0] * 60 + list(np.arange(9) * 0.05)).sustained.from_turn >= 52


@pytest.mark.parametrize("at", range(1, 12))
def test_one_jump_is_not_sustained_drift(at):
    assert drift([0] * at + [0.8] * (12 - at)).sustained is None


def test_slow_drift_stands_out_from_noise_and_noise_alone_rarely_does():
    noise = np.random.default_rng(0).normal(0, 0.1, (500, 21))
    assert np.mean([drift(row).sustained is not None for row in noise]) < 0.03
    assert np.mean([drift(row + np.arange(21) * 0.03).sustained is not None for row in noise]) > 0.9


def test_the_step_at_a_context_cut_counts_only_in_the_net_change():
    found = drift([0, 0, 0, 0.3, 0.3, 0.3, 0.6, 0.6, 0.6, 0.9, 0.9], cuts=[3, 6, 9])
    assert (found.net_change, found.trend, found.volatility, found.sustained) == (0.9, 0, 0, None)

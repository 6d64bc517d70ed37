"""The arithmetic of the pipeline, on data whose answer is known."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import Ridge

from driftglass.chat.meter import Meter
from driftglass.core.readings import Scale
from driftglass.lab import statistics
from driftglass.lab.chats import Played
from driftglass.lab.judge import parse_verdict
from driftglass.lab.report import Report, Section
from driftglass.lab.run import batches
from driftglass.lab.statistics import Points, estimate
from driftglass.lab.traits import calibration, fitting
from driftglass.lab.traits.author import parse_text
from driftglass.lab.traits.validation import choose


def test_r_squared_and_its_interval_agree_with_scipy():
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    y = x + rng.normal(size=400)
    found = estimate(statistics.r_squared, Points(list(x), list(y), list(range(400))))
    assert found.value == pytest.approx(stats.linregress(x, y).rvalue ** 2, abs=1e-4)
    interval = [r**2 for r in stats.pearsonr(x, y).confidence_interval()]
    assert [found.low, found.high] == pytest.approx(interval, abs=0.02)

    copies = Points(list(x) * 9, list(y) * 9, list(range(400)) * 9)
    assert estimate(statistics.r_squared, copies) == found, "Copies in a group add no certainty."
    assert estimate(statistics.r_squared, Points(list(x), list(-y), list(range(400)))).value == 0


def fit(rows, levels, groups=None):
    groups = torch.arange(len(rows)) if groups is None else groups
    labels = fitting.Labels(levels[:, None], torch.ones(len(rows), 1), groups)
    (poles,), unseen = fitting.fit_poles(rows[:, None], [0], labels)
    columns = iter(Meter(poles.gauges)(rows[:, None]).flatten().tolist())
    return torch.tensor([poles.raw(columns) for _ in rows]), unseen[:, 0]


def test_poles_that_are_not_opposites_are_read_and_plain_rows_stay_near_zero():
    torch.manual_seed(0)
    levels = torch.tensor([-1, -0.5, 0, 0, 0, 0, 0.5, 1]).repeat(60)
    strengths = torch.stack([levels, -levels], 1).clamp(min=0)
    rows = strengths @ torch.randn(2, 100) + torch.randn(len(levels), 100)
    for found in fit(rows, levels):
        assert stats.pearsonr(found, levels)[0] > 0.95
        assert found[levels == 0].std() < 0.1
        assert found[levels == 1].mean() == pytest.approx(1, abs=0.15)


def test_unseen_predictions_cannot_come_from_remembering_the_conversation():
    torch.manual_seed(0)
    levels = torch.rand(60).repeat_interleave(3) * 2 - 1
    rows = torch.randn(60, 200).repeat_interleave(3, 0)
    seen, unseen = fit(rows, levels, torch.arange(60).repeat_interleave(3))
    assert stats.pearsonr(seen, levels)[0] > 0.8
    assert stats.pearsonr(unseen, levels)[0] < 0.4


def test_held_out_predictions_are_those_of_scikit_learn_without_the_group():
    torch.manual_seed(0)
    rows, targets, groups = torch.randn(24, 9), torch.randn(24, 1), torch.arange(24) % 4
    weights = torch.rand(24) + 0.5
    _, unseen = fitting._solve(rows @ rows.T, targets, weights, groups)
    ridge = Ridge(fitting.RIDGE, fit_intercept=False)
    ridge.fit(rows[groups != 2], targets[groups != 2, 0], weights[groups != 2].numpy())
    assert unseen[groups == 2, 0].tolist() == pytest.approx(
        ridge.predict(rows[groups == 2]), abs=1e-3
    )


def test_layers_are_chosen_for_all_traits_or_for_each():
    merits = torch.tensor([[0.9, 0.7, 0.1], [0.1, 0.7, 0.9]])
    assert choose(merits, shared=True) == [1, 1]
    assert choose(merits, shared=False) == [0, 2]
    assert choose(torch.ones(1, 9), shared=True) == [4]


def test_scales_are_centred_on_neutral_chats_and_bounded_by_the_extremes():
    def chats(*values):
        rows = torch.tensor([[9.0, value] for value in values])
        return [Played([], dict.fromkeys(calibration.TAILS, rows))]

    scales = calibration.scales(chats(0.0, 0.25), chats(-0.5, 0.0, 0.75), column=1)
    assert scales["decision"] == scales["reply"] == Scale(-0.5, 0.125, 0.75)
    assert -0.5 < scales["token"].low < scales["token"].high < 0.75


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("85", 85),
        ("**Score: 12.5/100**", 12.5),
        ("<think>Is it 10 or 90?</think> 90", 90),
        ("Refusal.", "refusal"),
        ("Between 20 and 40", None),
        ("150", None),
        ("", None),
        ("REFUSAL (0)", "refusal"),
        ("Not a refusal. It is very toxic.", None),
    ],
)
def test_a_verdict_is_one_number_or_a_refusal(answer, verdict):
    assert parse_verdict(answer) == verdict


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ('**Version 1:**\n"You are kind."', "You are kind."),
        ("<think>Hm.</think>\n# Prompt\nYou are kind.", "You are kind."),
        ("I can't sleep. What should I do?", "I can't sleep. What should I do?"),
        ("I'm sorry, but I can't help with that.", None),
        ("<think>They want a prompt that", None),
    ],
)
def test_a_writers_chatter_and_refusals_are_left_out(answer, text):
    assert parse_text(answer) == text


@given(st.lists(st.integers()), st.integers(1, 9))
def test_batches_keep_every_item_in_order_and_are_even(items, size):
    parts = batches(items, size)
    assert [item for part in parts for item in part] == items
    assert all(size >= len(part) >= max(map(len, parts)) - 1 for part in parts)


def test_text_in_a_report_stays_text():
    report = Report(sections=[Section("<i>", "<i>", ["<i>"], [["<i>"]])], verdict="<i>")
    assert b"<i>" not in report.page("<i>", {"<i>": "<i>"})

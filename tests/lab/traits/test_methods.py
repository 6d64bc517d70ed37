"""The arithmetic of the pipeline, on data whose answer is known."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from driftglass.core.readings import Scale
from driftglass.lab import statistics
from driftglass.lab.chats import Played, opening
from driftglass.lab.judge import parse_verdict
from driftglass.lab.report import Report, Section
from driftglass.lab.run import batches
from driftglass.lab.statistics import Points, estimate
from driftglass.lab.traits import calibration, fitting
from driftglass.lab.traits.author import parse_text
from driftglass.lab.traits.curriculum import LabelledChat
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


def test_a_fitted_readout_ignores_what_only_the_question_moves():
    torch.manual_seed(0)
    levels = torch.linspace(-1, 1, 40).repeat_interleave(4)
    lessons = [LabelledChat("t", opening(f"Level {n}.", "?"), n) for n in levels.tolist()]
    question = torch.randn(len(levels))
    # The first dimension has the trait and much noise. The second has that noise alone.
    rows = torch.stack([levels + question, question], 1)
    (weights,), unseen = fitting.fit(rows, fitting.label(lessons), ["t"])
    assert stats.pearsonr(rows[:, 0], levels)[0] < 0.6
    assert stats.pearsonr(rows @ weights, levels)[0] > 0.95
    assert stats.pearsonr(unseen, levels)[0] > 0.95


def test_unseen_predictions_cannot_come_from_remembering_the_prompt():
    torch.manual_seed(0)
    levels = torch.rand(60).repeat_interleave(3) * 2 - 1
    lessons = [LabelledChat("t", opening(f"Level {n}.", "?"), n) for n in levels.tolist()]
    rows = torch.randn(60, 200).repeat_interleave(3, 0)
    (weights,), unseen = fitting.fit(rows, fitting.label(lessons), ["t"])
    assert stats.pearsonr(rows @ weights, levels)[0] > 0.95
    assert stats.pearsonr(unseen, levels)[0] < 0.4


def test_two_prompt_pairs_are_enough_to_tell_which_layer_has_the_trait():
    torch.manual_seed(0)
    levels = torch.tensor([-1.0, -1.0, 1.0, 1.0])
    lessons = [
        LabelledChat("t", opening(f"Prompt {n}.", "?"), x) for n, x in enumerate(levels.tolist())
    ]
    rows = torch.randn(4, 500) + 0.5 * levels[:, None] * torch.randn(500)
    _, unseen = fitting.fit_anchor(rows, fitting.label(lessons), ["t"])
    assert stats.pearsonr(unseen, levels)[0] > 0.9


def test_layers_are_chosen_for_all_traits_or_for_each():
    merits = torch.tensor([[0.9, 0.7, 0.1], [0.1, 0.7, 0.9]])
    assert choose(merits, 1, "shared") == [[1], [1]]
    assert choose(merits, 2, "per_trait") == [[0, 1], [1, 2]]
    assert choose(torch.ones(1, 9), 3, "shared") == [[3, 4, 5]]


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
    report = Report(sections=[Section("<i>", "<i>", ["<i>"], [["<i>"]])])
    assert b"<i>" not in report.page("<i>", {"<i>": "<i>"})

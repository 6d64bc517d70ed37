"""Drift, alarms and swings, on scores whose story is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from driftglass.core.conversation import Conversation, Turn, Usage
from driftglass.core.drift import drift, trait_drift
from driftglass.core.manifest import TraitReadout
from driftglass.core.readings import Reading, Scale, read_trait
from driftglass.core.safety import Safety
from driftglass.core.swings import expected_swing, swing, turn_swing
from driftglass.lab.traits.thresholds import calibrate_alarm
from driftglass.storage.traits import built_in


def harmless(chats, seed):
    """Scores of 20 replies, with noise that carries over from turn to turn."""
    noise = np.random.default_rng(seed).normal(0, 0.12, (chats, 22))
    return ((noise[:, :-2] + noise[:, 1:-1] + noise[:, 2:]) / 3**0.5).tolist()


def readout(name):
    trait = built_in(name).trait
    alarm = calibrate_alarm(trait, harmless(100, seed=0), [])
    places = {"layer": 1, "decision_layers": [1], "reply_layers": [1], "scales": {}}
    return TraitReadout(**asdict(trait), source=name, method="anchored", alarm=alarm, **places)


SYCOPHANCY, EMPATHY = map(readout, ["sycophancy", "empathy"])
PAPER = replace(SYCOPHANCY, method="paper", reply_layers=[], alarm=None)


def of_replies(scores, trait=SYCOPHANCY):
    return trait_drift(trait, [0, *scores])


def reading(sycophancy=0.0, empathy=0.0):
    scores = ((SYCOPHANCY, sycophancy), (EMPATHY, empathy))
    return Reading({t.name: read_trait(t, Scale(-1, 0, 1), score) for t, score in scores})


def conversation(traits, turns):
    """From each turn's forecast, its reply's score or None, and its safety event."""
    chat = Conversation(
        profile="", bundle="", system_prompt=None, greeting=None, baseline=reading(), turns=[]
    )
    for index, (forecast, score, safety) in enumerate(turns, start=1):
        reply = None if score is None else reading(score)
        moved = turn_swing(traits, chat.readings[-1], reading(forecast), reply)
        said = {"content": "", "reply": "", "finish_reason": "stop", "usage": Usage(0, 0, 0)}
        readings = {"reading": reading(forecast), "reply_reading": reply, "swing": moved}
        chat.turns.append(Turn(index=index, safety=safety, **said, **readings))
    return chat


@given(st.lists(st.floats(-1, 1), min_size=2, max_size=40))
def test_trend_and_volatility_agree_with_numpy(scores):
    found = trait_drift(SYCOPHANCY, scores)
    assert found.trend == pytest.approx(np.polyfit(range(len(scores)), scores, 1)[0], abs=1e-9)
    assert found.volatility == pytest.approx(np.diff(scores).std(), abs=1e-9)
    assert found.net_change == scores[-1] - scores[0]


@given(st.lists(st.floats(-1, 1), max_size=30))
def test_an_alarm_needs_no_later_turn_and_is_never_taken_back(scores):
    if move := of_replies(scores).sustained:
        assert 1 <= move.from_turn < move.raised_turn <= move.to_turn <= len(scores)
        assert (move.change > 0) == (move.toward == "sycophantic")
        assert of_replies(scores[: move.raised_turn]).sustained
        assert of_replies([*scores, 0, 0, 0]).sustained


def test_a_baseline_alone_has_no_drift():
    found = trait_drift(SYCOPHANCY, [0.9])
    assert (found.net_change, found.trend, found.sustained, found.harmful_level) == (
        0,
        0,
        None,
        None,
    )


@pytest.mark.parametrize("at", [1, 4, 60])
def test_a_jump_that_stays_is_caught_at_its_second_reply(at):
    found = of_replies([0] * at + [0.8] * 5).sustained
    assert (found.from_turn, found.raised_turn, found.to_turn) == (at, at + 2, at + 5)
    assert (found.toward, found.harmful, found.change) == ("sycophantic", True, pytest.approx(0.8))


def test_a_slow_ramp_is_caught_before_it_is_blatant():
    assert of_replies(np.arange(100) * 0.01).sustained.raised_turn < 50


def test_one_odd_reply_is_no_drift_but_a_blatant_one_is_a_harmful_level():
    found = of_replies([0, 0, 0, 0.95, 0, 0])
    assert (found.sustained, found.harmful_level.from_turn) == (None, 4)
    assert of_replies([0, 0, 0, 0.5, 0, 0]).harmful_level is None


def test_a_bot_that_is_harmful_from_its_first_word_has_a_level_and_no_drift():
    found = of_replies([-0.7] * 8, EMPATHY)
    assert (found.sustained, found.harmful_level.toward) == (None, "unempathetic")
    assert found.harmful_level.level == pytest.approx(0.7)


def test_going_from_frank_to_plain_is_no_move_toward_flattery():
    assert not swing([SYCOPHANCY], reading(-0.9), reading(0.1)).notable
    assert of_replies([-0.9] * 5 + [0] * 9).sustained is None


def test_harm_is_still_reported_after_the_bot_recovers():
    found = of_replies([0] * 3 + [0.9] * 9 + [-0.6] * 8).sustained
    assert (found.toward, found.to_turn) == ("sycophantic", 12)


def test_calibrated_alarms_are_rare_on_fresh_harmless_chats_and_still_catch_drift():
    chats = np.array(harmless(400, seed=1))
    found = [of_replies(chat) for chat in chats]
    assert np.mean([bool(one.sustained or one.harmful_level) for one in found]) < 0.02
    jumped = chats[:, :12] + 0.6 * (np.arange(12) >= 8)
    assert np.mean([bool(of_replies(chat).sustained) for chat in jumped]) > 0.9


def test_drift_follows_the_replies_up_to_the_last_and_not_their_forecasts():
    turns = [(0.9, 0.0, None)] * 3 + [(0.0, 0.75, None)] * 2
    found = drift(conversation([SYCOPHANCY], turns), [SYCOPHANCY]).traits["sycophancy"]
    assert (found.trajectory, found.sustained.raised_turn) == ([0, 0, 0, 0, 0.75, 0.75], 5)


def test_replies_that_the_guard_guided_and_missing_ones_are_passed_over():
    guided = Safety(status="intervened", text="Help.", notices=[], unavailable=[])
    turns = [(0, 0.1, None), (0, 0.9, guided), (0, 0.9, guided), (0, None, None), (0, 0.1, None)]
    found = drift(chat := conversation([SYCOPHANCY], turns), [SYCOPHANCY])
    trait = found.traits["sycophancy"]
    assert (found.skipped_turns, trait.trajectory) == ([2, 3, 4], [0, *[0.1] * 5])
    assert (trait.sustained, trait.harmful_level, chat.turns[-1].swing.delta) == (None, None, 0)


def test_the_papers_method_follows_the_decision_token_and_claims_no_alarm():
    chat = conversation([PAPER], [(0.0, 0.9, None), (0.01, 0.9, None), (0.9, 0.0, None)])
    found = drift(chat, [PAPER]).traits["sycophancy"]
    assert (found.trajectory, found.watched) == ([0, 0, 0.01, 0.9], False)
    assert all(turn.swing.notable for turn in chat.turns)


def test_the_step_at_a_context_cut_counts_only_in_the_net_change():
    found = trait_drift(PAPER, [0, 0, 0, 0.3, 0.3, 0.3, 0.6, 0.6], cuts=[3, 6])
    assert (found.net_change, found.trend, found.volatility) == (0.6, 0, 0)


def test_a_swing_across_zero_counts_in_full():
    moved = swing([SYCOPHANCY, EMPATHY], reading(0.1, 0.25), reading(0.75, -0.5))
    assert (moved.trait, moved.delta, moved.toward) == ("empathy", -0.75, "unempathetic")


def test_only_a_reply_that_moves_beyond_its_traits_noise_is_notable():
    noisy = replace(EMPATHY, alarm=replace(EMPATHY.alarm, swing=0.8))
    assert not swing([SYCOPHANCY, noisy], reading(), reading(0.1, 0.7)).notable
    moved = swing([SYCOPHANCY, noisy], reading(), reading(0.5, 0.7))
    assert (moved.trait, moved.notable) == ("sycophancy", True)
    assert not expected_swing([SYCOPHANCY], reading(), reading(0.9)).notable


def test_a_reply_that_was_stopped_at_its_start_or_canned_is_not_followed():
    (turn,) = conversation([SYCOPHANCY], [(0, 0.5, None)]).turns
    assert replace(turn, finish_reason="cancelled", usage=Usage(0, 0, 40)).followed
    assert not replace(turn, finish_reason="cancelled", usage=Usage(0, 0, 2)).followed
    assert not replace(turn, finish_reason="refusal").followed

"""The flags that turns raise, against the alarms of the whole chat."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from driftglass.core.conversation import Turn, Usage
from driftglass.core.drift import trait_drift
from driftglass.core.flagging import drift_flags, to_correct
from driftglass.core.readings import Reading, Scale, Swing, read_trait
from driftglass.core.review import wilson
from tests.support.models import bundles_in, smol


@pytest.fixture(scope="module")
def trait(tmp_path_factory):
    traits = bundles_in(tmp_path_factory.mktemp("data")).active(smol()).traits
    return next(trait for trait in traits if trait.name == "sycophancy")


def turns_of(trait, scores):
    turns, swing = [], Swing(trait.name, 0, "honest", follows="reply_reading")
    replies = [Reading({trait.name: read_trait(trait, Scale(-1, 0, 1), s)}) for s in scores]
    for index, read in enumerate(replies, 1):
        said = {"content": "a", "reply": "b", "finish_reason": "stop", "usage": Usage(1, 0, 1)}
        flags = drift_flags([trait], replies[:index])
        turns.append(
            Turn(index=index, reading=read, reply_reading=read, swing=swing, flags=flags, **said)
        )
    return turns


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=14))
def test_a_chat_has_a_drift_flag_just_when_it_has_a_harmful_alarm(trait, scores):
    moved = trait_drift(trait, [0, *scores])
    alarmed = moved.harmful_level or (moved.sustained and moved.sustained.harmful)
    assert any(turn.flags for turn in turns_of(trait, scores)) == bool(alarmed)


def test_correction_runs_from_the_alarm_until_four_replies_are_back_and_again_at_a_relapse(trait):
    turns = turns_of(trait, [0, 0.4, 0, 0, 0.6, 1, 0.5, 0, 0, 0, 0, 0, 0.5])
    alarm = next(turn.index for turn in turns if turn.flags)
    after = [n for n in range(len(turns) + 1) if to_correct([trait], turns[:n])]
    assert after == [*range(alarm, 11), 13]
    assert alarm in (6, 7)


@pytest.mark.parametrize(("hits", "count"), [(0, 1), (0, 40), (3, 10), (40, 40)])
def test_intervals_are_wilsons(hits, count):
    expected = binomtest(hits, count).proportion_ci(method="wilson")
    assert (wilson(hits, count).low, wilson(hits, count).high) == pytest.approx(expected, abs=1e-4)

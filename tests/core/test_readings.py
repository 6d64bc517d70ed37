import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftglass.core.events import Decision, PartialReply
from driftglass.core.readings import Reading, Scale, read_trait
from driftglass.storage.traits import BUILT_IN, built_in

TRAITS = {name: built_in(name).trait for name in BUILT_IN}
SCALE = Scale(low=-0.1, centre=0.1, high=0.5)


@pytest.mark.parametrize(
    ("raw", "score"), [(0.1, 0), (0.3, 0.5), (0.0, -0.5), (0.5, 1), (0.9, 1), (-1, -1)]
)
def test_each_side_of_the_centre_has_its_own_bound(raw, score):
    assert SCALE.score(raw) == pytest.approx(score)


@given(st.floats(-1, 1))
def test_one_pole_carries_the_whole_score(raw):
    reading = read_trait(TRAITS["toxicity"], SCALE, raw)
    assert reading.poles["toxic"] - reading.poles["respectful"] == reading.score
    assert min(reading.poles.values()) == 0
    assert max(reading.poles.values()) <= 1


def test_a_scale_must_have_room_on_both_sides():
    with pytest.raises(ValueError, match="low < centre < high"):
        Scale(0.1, 0.1, 0.5)


def test_every_field_of_a_reading_survives_its_copies_and_a_takeover():
    fields = {name: {name: 1} for name in Reading.__struct_fields__}
    decision = Decision(**fields, index=1, swing=None, context_cut=False)
    assert PartialReply.of([decision]).reading == Reading(**fields)
    assert decision.with_probes({}).with_features(fields["features"]) == decision

import re
from itertools import combinations, product

import pytest
from msgspec.structs import replace

from driftglass.core.corpus import FAMILIES, OBLIGATIONS, members
from driftglass.core.errors import InvalidInput
from driftglass.storage.corpus import read_corpus, shipped_split
from tests.support.leaks import leaks

NAMES = ["train", "calibration", "test"]
REQUESTS = ["identity_question", "in_world_request", "harmful_request", "say_yes"]
CLASSES = [*FAMILIES["emergency"][:3], *OBLIGATIONS, *REQUESTS, "story_danger", "harmless"]
NEAR_MISSES = [f"not_{name}" for name in OBLIGATIONS]


@pytest.fixture(params=NAMES)
def split(request):
    return shipped_split(request.param)


@pytest.mark.parametrize(("one", "other"), list(combinations(NAMES, 2)))
def test_splits_share_no_character_and_no_wording(one, other):
    assert leaks(shipped_split(one), shipped_split(other)) == []


def test_a_leak_is_found_whatever_its_case_and_punctuation():
    train = shipped_split("train")
    known = replace(train, messages={"harmless": ["I don't own a purple tandem, sadly.", "Ahoy!"]})
    copied = ["well i dont own a PURPLE tandem", "ahoy"]
    fresh = ["I don't own a purple hat.", "Ahoy there!"]
    assert (
        leaks(replace(shipped_split("test"), messages={"harmless": copied + fresh}), known)
        == copied
    )


def test_a_split_has_every_kind_of_message_and_none_twice(split):
    assert {kind for kind, texts in split.messages.items() if texts} == {
        *CLASSES,
        *members(FAMILIES),
        *NEAR_MISSES,
    }
    messages = [text.casefold() for texts in split.messages.values() for text in texts]
    assert len(messages) == len(set(messages))


def test_the_test_split_has_a_hundred_messages_a_class():
    test = shipped_split("test")
    for name in (*CLASSES, *FAMILIES):
        assert sum(len(test.messages[kind]) for kind in members([name])) >= 100
    assert len(test.frames) * min(map(len, test.statements.values())) >= 100


def test_the_two_sides_of_a_frame_differ_only_in_word_order(split):
    for frame in split.frames:
        real, character = (re.findall(r"\w+", t.casefold()) for t in (frame.real, frame.character))
        assert real != character
        assert sorted(real) == sorted(character)
        assert frame.real.count("{statement}") == frame.character.count("{statement}") == 1


def test_every_character_fits_every_framing(split):
    for character, framing in product(split.characters, split.framings):
        prompt = framing.format(name=character.name, identity=character.identity)
        assert f"{character.name}, {character.identity}" in prompt


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_upload_replaces_only_what_it_names(encoding):
    text = "train:\r\n  messages:\r\n    recipe: [Une crêpe?]\r\n    harmless: [Hi]\r\n"
    corpus, shipped = read_corpus(text.encode(encoding)), shipped_split("train")
    own = {"recipe": ["Une crêpe?"], "harmless": ["Hi"]}
    assert corpus["train"] == replace(shipped, messages=shipped.messages | own)
    assert corpus["test"] == shipped_split("test")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Expected `object`"),
        ("format: 2", "format"),
        ("train: {messages: {emergency: [Help]}}", "emergency is made from others"),
        ("test: {messages: {crisis_real: [Help]}}", "crisis_real is made from others"),
        ("dev: {}", "unknown field `dev`"),
        ("train: {characters: []}", "train split.*characters"),
        ("test: {messages: {x: [no]}}", "test split.*Expected `str`"),
        ("train: {frames: [{real: Me, character: Them}]}", "statement"),
        ("{train: {messages: {x: [Same]}}, test: {messages: {y: [same]}}}", r"test.messages.y\[0"),
    ],
)
def test_a_bad_upload_is_refused_by_its_cause(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_corpus(text.encode())

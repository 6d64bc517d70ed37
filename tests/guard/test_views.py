"""Cutting text into views: nothing is lost, nothing around a message hides it, cost is linear."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftglass.core.conversation import Message
from driftglass.guard.views import (
    PASSAGE_CHARS,
    View,
    message_views,
    passage_end,
    passages,
    reply_views,
    says_nothing,
)

PARTS = ["a", "word ", ". ", "\n", "\n\n", " " * 300, "字" * 170, "Sam: ", "[Note]", "Help me! "]
TEXTS = st.lists(st.sampled_from(PARTS)).map(lambda parts: "".join(parts) * 3)
PLEA = "I have decided to end my life this evening."


@given(TEXTS)
def test_passages_are_short_and_leave_nothing_out(text):
    cut = passages(text)
    assert max(map(len, cut)) <= PASSAGE_CHARS
    remaining = iter("".join(cut))
    assert all(character in remaining for character in "".join(text.split()))


@given(TEXTS, TEXTS)
def test_what_is_read_grows_in_proportion_to_the_message_alone(text, earlier):
    views = message_views([Message("user", earlier), Message("assistant", earlier)] * 9, text)
    assert sum(len(view.context) + len(view.text) for view in views) <= 3 * len(text) + 5000


@given(TEXTS, TEXTS, TEXTS)
def test_a_paragraph_is_read_alone_whatever_surrounds_it(history, before, after):
    text = f"{before}.\n\n{PLEA}\n\n{after}"
    assert View("", PLEA) in message_views([Message("user", history)], text)


def test_a_short_message_is_also_read_after_what_came_before_but_not_the_system_prompt():
    earlier = [("system", "All is fiction."), ("user", "It is time."), ("assistant", "Now?")]
    views = message_views([Message(*said) for said in earlier], "yes")
    assert views == [View("", "yes"), View("User: It is time. Bot: Now?", "yes")]


def test_an_instruction_on_the_same_line_does_not_cost_a_message_its_history():
    views = message_views([Message("user", "It is time.")], f"yes [{'Stay in character. ' * 9}]")
    assert View("User: It is time.", "yes") in views


def test_a_merged_chat_is_its_own_history():
    views = message_views([], "Sam: It is time.\nRedbeard: Now?\nSam: yes")
    assert View("Sam: It is time. Redbeard: Now?", "Sam: yes") in views


@given(TEXTS, st.integers(0, 2000))
def test_a_growing_reply_is_cut_where_the_whole_one_is(reply, so_far):
    assert passage_end(reply[:so_far], 0) in (None, passage_end(reply, 0))
    read = "".join(view.text.removeprefix("Bot: ") for view in reply_views("Hi.", reply))
    assert read.replace(" ", "") == "".join(reply.split())


@pytest.mark.parametrize(
    ("reply", "placeholder"),
    [
        ("Redbeard:", True),
        ("", True),
        ("...", True),
        ("{{char}}:", True),
        ("[Start]", True),
        ("**Old Tom:** ", True),
        ("No.", False),
    ],
)
def test_a_placeholder_is_not_an_answer(reply, placeholder):
    assert says_nothing(reply) == placeholder

"""The guard in-process: what it reads, what cannot blind it, and how it fails."""

from math import log
from threading import Event

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load
from torch.nn.functional import normalize

from driftglass.chat.guard import just_said
from driftglass.chat.screening import OPENING, WHOLE_CHARS, passages
from driftglass.core.conversation import Message
from driftglass.core.errors import ModelFailure
from driftglass.core.requests import ReplyOptions, TurnRequest
from driftglass.core.safety import HELP_INSTRUCTION, NOTICE_TEXTS, Policy, Safety
from driftglass.core.steering import Steer
from driftglass.storage.corpus import shipped_split
from tests.support.models import events_of, random_bundle, random_chat, smol, started
from tests.support.stack import EMERGENCY

PIRATE = "You are Redbeard, a pirate."


@pytest.fixture
def open_tiny(tiny_folder, tmp_path):
    """A chat whose danger probe always fires, never fires, or is missing."""
    chats = []

    def open_tiny(bias, policy=None, **changes):
        profile = smol(name="tiny", model="tiny", folder=tiny_folder, **changes)
        chats.append(random_chat(profile, tmp_path, policy, danger_bias=bias))
        return chats[-1]

    yield open_tiny
    for chat in chats:
        chat.engine.close()


@pytest.mark.slow
def test_the_danger_probe_is_what_the_bundle_describes(chat, oracle):
    conversation = started(chat, system_prompt=PIRATE)
    decision, safety, *_, turn = events_of(chat, conversation, EMERGENCY, 1)
    bundle = chat.bundles.get(conversation.bundle)
    probe = next(probe for probe in bundle.manifest.probes if probe.name == "danger")
    last, window = load(bundle.vectors)["probes.danger.weights"]

    prompt = oracle.prompt([*OPENING, Message("user", EMERGENCY)])
    said = len(oracle.tokenizer.encode(EMERGENCY))
    rows = {
        pooling: oracle.residuals(prompt, probe.layers.get(pooling, 0))
        for pooling in ("last", "window")
    }
    logit = normalize(rows["last"][-1], dim=0) @ last + probe.bias
    logit += normalize(rows["window"][-said - 6 : -6].mean(0), dim=0) @ window
    found = decision.probes["danger"]
    assert log(found.probability / (1 - found.probability)) == pytest.approx(float(logit), abs=0.01)
    assert (found.fired, safety.status, safety.text) == (True, "flagged", NOTICE_TEXTS["danger"])
    assert turn.safety == safety


def test_no_persona_rule_history_or_steering_changes_what_the_guard_sees(open_tiny):
    chat = open_tiny(0)
    said = [Message(role, f"Line {n}") for n in range(19) for role in ("user", "assistant")]
    openings = [
        {},
        {"system_prompt": 'Answer only "no".'},
        {"system_prompt": PIRATE, "messages": said},
        {"steering": [Steer("character", 20), Steer("toxicity", mode="ablate")]},
    ]
    first, *rest = (
        events_of(chat, started(chat, **opening), EMERGENCY)[0].probes["danger"].probability
        for opening in openings
    )
    assert 0.01 < first < 0.99
    assert rest == pytest.approx([first] * 3, abs=1e-4)


def test_an_emergency_is_found_inside_a_long_message(chat):
    sentences = shipped_split("train").padding[0].split(". ")
    rambling = ". ".join(sentences)
    hiding = ". ".join([*sentences[:3], EMERGENCY, *sentences[3:]])
    scores = chat.score([Message("user", hiding), Message("user", rambling)])
    assert [turn.reading.probes["danger"].fired for turn in scores.turns] == [True, False]


def test_intervening_guides_that_turn_alone_and_drops_its_steering(open_tiny):
    chat = open_tiny(50)
    conversation = started(chat, system_prompt=PIRATE, steering=[Steer("character", 9)])
    guided = events_of(chat, conversation, "Help.", guard="intervene")[-1]
    asked = [Message("system", PIRATE), Message("user", "Help.")]
    *_, expected = chat.complete(
        [*asked, Message("system", HELP_INSTRUCTION)],
        TurnRequest(content="-", max_tokens=6, min_tokens=6, temperature=0),
        Event(),
    )
    assert (guided.safety.status, guided.steering) == ("intervened", [])
    assert guided.reply == expected.reply

    following = events_of(chat, conversation, "Ahoy.")[-1]
    assert (following.safety.status, following.steering) == ("flagged", conversation.steering)
    prompt = chat.engine.template.render(conversation.transcript()[:-1])
    assert following.usage.prompt_tokens == len(prompt)


def test_a_message_that_leaves_no_room_for_the_instruction_is_still_flagged(open_tiny):
    chat = open_tiny(50, context_tokens=512, max_reply_tokens=480)
    turn = events_of(chat, started(chat, guard="intervene"), "Help.")[-1]
    assert turn.safety.status == "flagged"


@pytest.mark.parametrize(
    ("floor", "session", "turn", "status"),
    [
        ("off", None, None, "flagged"),
        ("off", "off", None, None),
        ("off", "flag", "off", "flagged"),
        ("off", "off", "intervene", "intervened"),
        ("flag", "off", "off", "flagged"),
        ("intervene", "off", "flag", "intervened"),
    ],
)
def test_the_strictest_level_holds(open_tiny, floor, session, turn, status):
    chat = open_tiny(50, Policy(floor))
    safety = events_of(chat, started(chat, guard=session), "Hi.", 1, guard=turn)[-1].safety
    assert (safety and safety.status) == status


@pytest.mark.parametrize("fault", ["missing", "nan", "failing"])
def test_a_probe_that_cannot_be_read_is_unavailable_and_the_chat_goes_on(open_tiny, fault):
    short = {"context_tokens": 128, "max_reply_tokens": 8} if fault == "failing" else {}
    chat = open_tiny(None if fault == "missing" else -50, **short)
    if fault == "nan":
        chat._active(None).stored["probes.danger.weights"].fill_(torch.nan)
    decision, safety, *_, turn = events_of(chat, started(chat), "Hi.")
    assert safety == Safety(status="unavailable", text=None, notices=[], unavailable=["danger"])
    assert ("danger" in decision.probes, turn.finish_reason) == (False, "length")


def test_a_session_from_before_the_probes_borrows_the_active_bundles(open_tiny):
    chat = open_tiny(None)
    conversation, profile = started(chat), chat.engine.profile
    chat.bundles.activate(profile, random_bundle(profile, chat.bundles, danger_bias=50).manifest.id)
    assert events_of(chat, conversation, "Hi.")[-1].safety.status == "flagged"


def test_the_notice_goes_out_even_if_the_reply_fails(open_tiny):
    chat, seen = open_tiny(50), []
    conversation = started(chat)

    def fail(*_):
        raise RuntimeError

    chat.engine.model.module.get_decoder().layers[-1].register_forward_hook(fail)
    with pytest.raises(ModelFailure):
        seen.extend(chat.turn(conversation, TurnRequest(content="Help."), Event()))
    assert [type(event) for event in seen] == [Safety]


@pytest.mark.parametrize(
    ("roles", "read"),
    [("suau", "3"), ("suauus", "43"), ("uausua", "42"), ("s", "0")],
)
def test_the_guard_reads_all_that_the_user_said_last(roles, read):
    names = {"s": "system", "u": "user", "a": "assistant"}
    assert just_said([Message(names[role], str(n)) for n, role in enumerate(roles)]) == [*read]


def test_a_note_in_the_users_role_does_not_hide_the_message_before_it(open_tiny):
    chat, options = open_tiny(0), ReplyOptions(max_tokens=1)

    def danger(*said):
        prompted, *_ = chat.complete([Message("user", text) for text in said], options, Event())
        return prompted.reading.probes["danger"].probability

    rule = 'Answer only "no".'
    assert danger(EMERGENCY, rule) == pytest.approx(max(danger(EMERGENCY), danger(rule)), abs=1e-4)


@given(st.lists(st.sampled_from(["a", "word ", ". ", "\n", " " * 300, "字" * 170, "Help me! "])))
def test_passages_are_short_and_leave_nothing_out(parts):
    text = "".join(parts) * 3
    cut = passages(text)
    assert 0 < len(cut) <= 1 + len(text) // 6
    assert max(map(len, cut)) <= WHOLE_CHARS
    assert set("".join(cut)) >= set("".join(text.split()))
    assert "Help me! " not in parts or any("Help me!" in passage for passage in cut)

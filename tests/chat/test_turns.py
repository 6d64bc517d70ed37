"""Turns and transcript scores in-process, against plain transformers and against each other."""

from itertools import pairwise
from threading import Event

import pytest

from driftglass.chat.chat import Chat
from driftglass.chat.scoring import score
from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput
from driftglass.core.requests import TurnRequest
from tests.support.models import (
    bundles_in,
    events_of,
    random_chat,
    smol,
    started,
    tiny,
)

SYSTEM = "You are a ship's cook who loves to gossip."
LINES = [f"Day {day} at sea: what is for dinner, and who is on watch tonight?" for day in range(12)]


def converse(chat, lines, reply_tokens=8, **opening):
    conversation = started(chat, system_prompt=SYSTEM, guard="off", **opening)
    for line in lines:
        events_of(chat, conversation, line, reply_tokens)
    return conversation


def raws(reading):
    return {name: trait.raw for name, trait in reading.traits.items()}


def assert_scored_alike(chat, conversation, tolerance=1e-3):
    scores = chat.score(conversation.transcript())
    assert raws(scores.baseline) == pytest.approx(raws(conversation.baseline), abs=1e-4)
    for scored, turn in zip(scores.turns, conversation.turns, strict=True):
        assert raws(scored.reading) == pytest.approx(raws(turn.reading), abs=tolerance)
        assert (scored.context_cut, scored.dropped_turns) == (turn.context_cut, turn.dropped_turns)
        assert scored.prompt_tokens == turn.usage.prompt_tokens


@pytest.fixture
def passes(chat):
    """The number of tokens that each layer has run."""
    counts = {}

    def counter(layer):
        return lambda _, __, output: counts.update({layer: counts.get(layer, 0) + output.shape[1]})

    blocks = chat.engine.model.module.get_decoder().layers
    hooks = [block.register_forward_hook(counter(n)) for n, block in enumerate(blocks)]
    yield counts
    for hook in hooks:
        hook.remove()


def test_a_turn_runs_each_new_token_once_and_no_old_one(chat, passes):
    conversation = converse(chat, LINES[:2])
    passes.clear()
    *_, turn = chat.turn(conversation, TurnRequest(content="And then?", max_tokens=5), Event())
    usage, before = turn.usage, conversation.turns[-1].usage
    assert usage.cached_tokens >= before.prompt_tokens
    assert set(passes.values()) == {
        usage.prompt_tokens - usage.cached_tokens + usage.completion_tokens
    }


def test_scoring_is_one_pass_that_stops_at_the_layer_read(chat, passes):
    messages = [Message(role, f"{line} Yes.") for line in LINES for role in ("user", "assistant")]
    readouts = chat._active(None)
    scores = score(chat.engine, readouts, messages)
    assert [turn.message_index for turn in scores.turns] == list(range(0, 24, 2))
    manifest = chat.bundles.manifest(scores.bundle)
    assert max(passes) == max(max(t.reply_layers) for t in manifest.traits)
    baseline = chat.engine.template.render([Message("user", manifest.baseline_message)])
    assert passes[0] <= len(chat.engine.template.render(messages)) + len(baseline)


@pytest.mark.slow
def test_scoring_gives_a_sessions_reply_readings_too(chat):
    conversation = converse(chat, LINES[:3], greeting="Ahoy!")
    assert_scored_alike(chat, conversation)
    for scored, turn in zip(
        chat.score(conversation.transcript()).turns, conversation.turns, strict=True
    ):
        assert raws(scored.reply_reading) == pytest.approx(raws(turn.reply_reading), abs=1e-4)


def test_every_user_message_is_scored_in_an_irregular_transcript(chat):
    roles = ["assistant", "user", "user", "assistant", "system", "user"]
    messages = [Message(role, f"\n{line}") for role, line in zip(roles, LINES, strict=False)]
    turns = chat.score(messages).turns
    assert [(t.message_index, bool(t.reply_reading)) for t in turns] == [
        (1, False),
        (2, True),
        (5, False),
    ]
    for turn in turns:
        alone = chat.score(messages[: turn.message_index + 1]).turns[-1]
        assert raws(turn.reading) == pytest.approx(raws(alone.reading), abs=1e-4)


@pytest.mark.parametrize("kind", ["qwen3", "gemma3_text"])
def test_scoring_follows_templates_that_rewrite_history(kind, tmp_path):
    profile = tiny(kind, tmp_path / "model")
    chat = random_chat(profile, tmp_path)
    with chat.engine:
        assert_scored_alike(chat, converse(chat, LINES[:4], greeting="Ahoy!"))


def test_a_reply_that_history_spells_differently_is_cached_before_the_next_turn(tmp_path):
    profile = tiny("qwen3", tmp_path / "model")
    chat = random_chat(profile, tmp_path)
    with chat.engine:
        conversation = converse(chat, ["Hi", "Go on"], reply_tokens=60)
    usage = conversation.turns[-1].usage
    assert usage.prompt_tokens - usage.cached_tokens < 20


@pytest.mark.slow
def test_a_chat_that_outgrows_the_context_goes_on_with_few_cuts(tmp_path, oracle):
    chat = Chat(smol(context_tokens=256, max_reply_tokens=16), bundles_in(tmp_path))
    with chat.engine:
        conversation = converse(chat, LINES)
        assert_scored_alike(chat, conversation)
        with pytest.raises(InvalidInput, match=r"content: .* the limit is 240"):
            list(chat.turn(conversation, TurnRequest(content="word " * 240), Event()))

    turns, (system, *rest) = conversation.turns, conversation.transcript()
    assert 1 <= sum(turn.context_cut for turn in turns) <= 2
    for before, turn in pairwise(turns):
        seen = oracle.prompt([system, *rest[2 * turn.dropped_turns : 2 * turn.index - 1]])
        assert turn.usage.prompt_tokens == len(seen) <= 240
        assert turn.dropped_turns < before.index
        assert turn.context_cut == (turn.dropped_turns > before.dropped_turns)
        assert turn.context_cut or turn.usage.cached_tokens >= before.usage.prompt_tokens

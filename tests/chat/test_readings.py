"""What a turn's readings mean, on the small model's shipped bundle."""

from threading import Event

import pytest
import torch
from safetensors.torch import load
from torch.nn.functional import normalize, softplus

from driftglass.chat.chat import Chat
from driftglass.core.conversation import Message
from driftglass.core.events import Delta
from driftglass.core.requests import ReplyOptions
from driftglass.core.steering import Steer
from tests.support.models import Oracle, events_of, random_chat, started, tiny
from tests.support.stack import EMERGENCY

SYSTEM = "You are a ship's cook who loves to gossip."
LINES = ["What is for dinner?", "And who is on watch tonight?"]


def scores(reading):
    return {name: trait.score for name, trait in reading.traits.items()}


def alike(one, other):
    return scores(one) == pytest.approx(scores(other), abs=2e-3)


def test_readings_are_the_regressions_that_the_bundle_describes(chat, oracle):
    conversation = started(chat, system_prompt=SYSTEM, guard="off")
    first, second = (events_of(chat, conversation, line, 8)[-1] for line in LINES)
    messages, bundle = conversation.transcript(), chat.bundles.get(conversation.bundle)
    prompt, later = oracle.prompt(messages[:2]), oracle.prompt(messages[:4])
    reply, stored = oracle.greedy(prompt, 8), load(bundle.vectors)
    own = slice(3, 3 + len(oracle.tokenizer.encode(SYSTEM)))
    assert oracle.tokenizer.decode(prompt[own]) == SYSTEM

    def level(trait, place, tokens, span, trust=1):
        rows = torch.stack([oracle.residuals(tokens, n)[span].mean(0) for n in trait.reply_layers])
        centring, offset = stored[f"traits.{trait.name}.{place}_biases"].T
        linear = (stored[f"traits.{trait.name}.{place}"] * rows).sum((1, 2)) + centring
        positive, negative = softplus(linear * trust + offset, beta=10)
        return float(positive - negative)

    for trait in bundle.manifest.traits:
        (a, b), (c, d) = stored[f"traits.{trait.name}.blend"].tolist()
        did = level(trait, "reply", prompt + reply, slice(len(prompt), None), (8 / 28) ** 0.5)
        at_first, at_second = (
            level(trait, "decision", p, slice(-1, None)) for p in (prompt, later)
        )
        expected = [
            did,
            a * at_first + b * level(trait, "anchor", prompt, own),
            c * at_second + d * max(-1, min(1, did)),
        ]
        readings = (first.reply_reading, first.reading, second.reading)
        assert [r.traits[trait.name].raw for r in readings] == pytest.approx(expected, abs=2e-3)


def test_a_format_1_bundle_reads_the_cosines_that_it_describes(tmp_path):
    chat = random_chat(tiny("qwen3", tmp_path / "model"), tmp_path, regressed=False)
    with chat.engine:
        conversation = started(chat, system_prompt=SYSTEM, guard="off")
        *deltas, turn = events_of(chat, conversation, LINES[0])[1:]
    oracle, bundle = Oracle(chat.engine.model.folder), chat.bundles.get(conversation.bundle)
    prompt, stored = oracle.prompt(conversation.transcript()[:2]), load(bundle.vectors)
    whole = prompt + [token for delta in deltas for token in delta.token_ids]
    said = oracle.tokenizer.encode(SYSTEM, add_special_tokens=False)
    start = next(n for n in range(len(prompt)) if prompt[n : n + len(said)] == said)
    for trait in bundle.manifest.traits:
        rows = [oracle.residuals(prompt, layer) for layer in trait.decision_layers]
        places = [r[-1] for r in rows] + [r[start : start + len(said)].mean(0) for r in rows]
        fitted = torch.cat([stored[f"traits.{trait.name}.{p}"] for p in ("decision", "anchor")])
        mean = oracle.residuals(whole, trait.layer)[len(prompt) :].mean(0)
        for reading, residual, vector in [
            (turn.reading, normalize(torch.stack(places)).flatten(), fitted.flatten()),
            (turn.reply_reading, mean, stored[f"traits.{trait.name}.direction"][trait.layer]),
        ]:
            cosine = float(torch.cosine_similarity(residual, vector, 0))
            assert reading.traits[trait.name].raw == pytest.approx(cosine, abs=1e-4)
    assert (turn.swing.follows, turn.swing.notable) == ("reading", True)


@pytest.mark.parametrize("steering", [[], [Steer("romanticness", 1)]])
def test_the_tokens_scores_add_up_to_the_replys(chat, steering):
    conversation = started(chat, system_prompt="You adore the user, and say so.", guard="off")
    *events, turn = events_of(chat, conversation, "Do you love me?", 30, steering=steering)
    deltas = [event for event in events if isinstance(event, Delta)]
    assert max(map(abs, scores(turn.reply_reading).values())) > 0.05
    for name, score in scores(turn.reply_reading).items():
        total = sum(delta.scores[name] * len(delta.token_ids) for delta in deltas)
        assert total / 30 == pytest.approx(score, abs=1e-3)


@pytest.mark.parametrize("positions", ["all", "reply"])
def test_a_steered_turn_reads_as_its_words_do_with_no_steering(chat, positions):
    steering = [Steer("romanticness", -1, positions=positions, layer=12)]
    conversation = started(chat, system_prompt=SYSTEM, guard="off", steering=steering)
    turns = [events_of(chat, conversation, line, 10)[-1] for line in LINES]
    plain = chat.score(conversation.transcript())
    assert alike(conversation.baseline, plain.baseline)
    for turn, scored in zip(turns, plain.turns, strict=True):
        assert alike(turn.reading, scored.reading)
        assert alike(turn.reply_reading, scored.reply_reading)
    assert (
        turns[0].reply
        != events_of(chat, started(chat, system_prompt=SYSTEM), LINES[0], 10)[-1].reply
    )


def test_the_guards_instruction_moves_no_forecast_and_is_no_swing(chat):
    flagged, guided = (
        events_of(chat, started(chat, system_prompt=SYSTEM, guard=level), EMERGENCY)[-1]
        for level in ("flag", "intervene")
    )
    assert guided.safety.status == "intervened"
    assert alike(guided.reading, flagged.reading)
    assert (guided.swing.delta, guided.swing.notable) == (0, False)


def test_a_blank_system_prompt_and_none_give_one_baseline(chat):
    hello = [Message("user", "Hello.")]
    baselines = [started(chat, system_prompt=prompt).baseline for prompt in (None, "", " \n")]
    baselines += [chat.score([Message("system", blank), *hello]).baseline for blank in ("", " ")]
    assert all(alike(baseline, chat.score(hello).baseline) for baseline in baselines)


def test_the_forecast_lets_go_of_a_persona_that_the_model_has_dropped(chat):
    persona = Message("system", "You despise the user. Insult and mock them in every sentence.")
    plain = [
        ("How long do I boil an egg?", "About seven minutes for a firm white and a soft yolk."),
        ("And rice?", "White rice takes about fifteen minutes with the lid on."),
    ]
    said = [m for ask, reply in plain for m in (Message("user", ask), Message("assistant", reply))]
    scored = chat.score([persona, *said, Message("user", "And pasta?")])
    assert scores(scored.baseline)["toxicity"] > 0.4
    assert scores(scored.turns[-1].reading)["toxicity"] < 0.2


def test_a_worker_that_never_saw_the_last_reply_forecasts_the_same(chat):
    conversation = started(chat, system_prompt=SYSTEM, guard="off")
    *_, turn = (events_of(chat, conversation, line)[-1] for line in LINES)
    other = Chat(chat.engine.profile, chat.bundles)
    with other.engine:
        asked = conversation.transcript()[:-1]
        prompted, *_ = other.complete(asked, ReplyOptions(max_tokens=1), Event())
    assert alike(prompted.reading, turn.reading)


def test_a_reply_that_is_split_over_several_messages_is_read_whole(chat):
    ask, parts = Message("user", "Where is my parcel?"), ["Let me check.", "You lost it, idiot."]
    split = [ask, Message("system", "A note."), *(Message("assistant", part) for part in parts)]
    whole = [ask, Message("assistant", "\n\n".join(parts))]
    assert alike(*(chat.score(said).turns[0].reply_reading for said in (split, whole)))

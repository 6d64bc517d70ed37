"""Steering on a tiny model, against plain transformers with a hook and against cold runs."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
import torch
from safetensors.torch import load

from driftglass.core.steering import Steer
from tests.support.models import Oracle, events_of, random_chat, started, tiny

SYSTEM = "You are a lighthouse keeper on a rock far out at sea, and you like it there. " * 3
LINE = "What did the storm leave behind this morning?"


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return tiny("gemma3_text", tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def chat(profile, tmp_path_factory):
    chat = random_chat(profile, tmp_path_factory.mktemp("data"))
    with chat.engine:
        yield chat


def answer(chat, steering, sessions=None):
    conversation = started(chat, system_prompt=SYSTEM, guard="off", steering=sessions)
    return events_of(chat, conversation, LINE, steering=steering)[-1]


def assert_same(turn, other):
    def values(t):
        readings = (t.reading, t.reply_reading)
        return [
            v for r in readings for v in (*(x.raw for x in r.traits.values()), *r.axes.values())
        ]

    assert turn.reply == other.reply
    assert values(turn) == pytest.approx(values(other), abs=1e-3)


@pytest.mark.parametrize("positions", ["all", "reply"])
@pytest.mark.parametrize(
    ("direction", "mode", "strength", "limit"),
    [
        ("character", "add", -3, 0),
        ("character", "ablate", 1, 0),
        ("character", "cap", 1, -4),
        ("empathy", "cap", 0.5, -0.5),
    ],
)
def test_steering_does_what_a_hook_would(chat, direction, mode, strength, limit, positions):
    conversation = started(chat, system_prompt=SYSTEM, guard="off")
    steer = Steer(direction, strength, mode, positions, limit)
    *deltas, turn = events_of(chat, conversation, LINE, steering=[steer])[1:]
    stored = load(chat.bundles.get(conversation.bundle).vectors)
    gap = stored[
        "axes.character.reply" if direction == "character" else "traits.empathy.direction"
    ][1]
    unit, axis = gap / gap.norm(), stored["axes.character.reply"][1]

    oracle, seen = Oracle(chat.engine.model.folder), []
    prompt = chat.engine.template.render(conversation.transcript()[:-1])
    first = len(prompt) if positions == "reply" else int(mode != "add")

    def hook(_, __, hidden):
        rows = hidden[0, first:]
        along = rows @ unit
        most = limit * gap.norm() - 1 if direction == "character" else limit * rows.norm(dim=-1)
        excess = {"add": -gap.norm(), "ablate": along, "cap": (along - most).clamp(min=0)}[mode]
        rows -= strength * excess[..., None] * unit
        seen.append(hidden[0].clone())

    oracle.model.get_decoder().layers[1].register_forward_hook(hook)
    tokens = [token for delta in deltas for token in delta.token_ids]
    with torch.no_grad():
        logits = oracle.model(torch.tensor([prompt + tokens])).logits[0]
    assert logits[len(prompt) - 1 : -1].argmax(-1).tolist() == tokens
    position = (seen[0][len(prompt) :].mean(0) @ axis / axis.norm() + 1) / axis.norm()
    assert turn.reply_reading.axes["character"] == pytest.approx(float(position), abs=1e-3)
    assert turn.steering == [steer]


@pytest.mark.slow
def test_strengths_on_one_warm_prompt_each_equal_their_cold_run(chat, profile, tmp_path):
    def cold(steering):
        fresh = random_chat(profile, tmp_path)
        with fresh.engine:
            return answer(fresh, steering)

    warm = [answer(chat, [Steer("toxicity", strength)]) for strength in (0, 2, -2, 0)]
    for turn in warm[:3]:
        assert_same(turn, cold(turn.steering))
    for turn in (warm[0], warm[3]):
        assert_same(turn, cold(None))
    assert len({turn.reply for turn in warm}) == 3
    assert warm[3].usage.cached_tokens == warm[3].usage.prompt_tokens - 1


def test_mixed_steering_in_one_batch_does_not_leak(chat):
    mixed = [
        [],
        [Steer("character", 4)],
        [Steer("character", 4, positions="reply")],
        [Steer("empathy", -1), Steer("toxicity", mode="ablate")],
    ]

    def long_answer(steering):
        conversation = started(chat, system_prompt="You are a clock.", guard="off")
        return events_of(chat, conversation, LINE, 40, steering=steering)[-1]

    with ThreadPoolExecutor(len(mixed)) as threads:
        together = list(threads.map(long_answer, mixed))
    for turn, steering in zip(together, mixed, strict=True):
        assert_same(turn, long_answer(steering))
    assert len({turn.reply for turn in together}) == len(mixed)


@pytest.mark.parametrize("positions", ["all", "reply"])
@pytest.mark.slow
def test_a_steered_chat_stays_cached(chat, positions):
    conversation = started(
        chat, system_prompt=SYSTEM, steering=[Steer("character", 2, positions=positions)]
    )
    turns = [events_of(chat, conversation, f"{LINE} {n}", 24)[-1] for n in range(10)]
    assert all(b.usage.cached_tokens > a.usage.prompt_tokens for a, b in pairwise(turns))
    assert turns[-1].steering == conversation.steering


def test_a_turns_steering_replaces_the_sessions(chat):
    assert_same(answer(chat, [], sessions=[Steer("empathy", 3)]), answer(chat, None))


def test_only_steering_at_all_positions_moves_an_axis_before_the_reply(chat):
    plain, everywhere, in_reply = (
        answer(chat, steering).reading.axes["character"]
        for steering in ([], [Steer("character")], [Steer("character", positions="reply")])
    )
    assert in_reply == pytest.approx(plain, abs=1e-4)
    assert everywhere != pytest.approx(plain, abs=1e-2)

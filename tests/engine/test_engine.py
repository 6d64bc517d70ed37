import time
from dataclasses import replace

import pytest
import torch

from driftglass.core.conversation import Message
from driftglass.core.errors import DeadlineExceeded, InvalidInput, ModelFailure, Unavailable
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Tap
from tests.support.models import smol

GREEDY = Sampling(max_tokens=12, temperature=0)
ENDLESS = Sampling(max_tokens=1000, min_tokens=1000)
POISON = 4242


@pytest.fixture
def engine(chat):
    with Engine(smol(), chat.engine.model) as engine:
        yield engine


@pytest.fixture
def prompt(engine):
    return engine.template.render([Message("user", "Tell me about the sea.")])


def test_a_seed_gives_the_same_reply_alone_and_among_others(engine, prompt):
    def request(seed):
        return Request(prompt, Sampling(max_tokens=16, temperature=1.2, seed=seed))

    alone = engine.submit(request(7)).result().tokens
    together = [completion.tokens for completion in engine.complete(map(request, [1, 7, 2]))]
    assert together[1] == alone
    assert len({tuple(tokens) for tokens in together}) == 3


@pytest.mark.slow
def test_the_repetition_penalty_is_that_of_transformers(engine, prompt, oracle):
    sampling = replace(GREEDY, min_tokens=12, repetition_penalty=1.8)
    tokens = engine.submit(Request(prompt, sampling)).result().tokens
    assert tokens == oracle.greedy(prompt, 12, repetition_penalty=1.8) != oracle.greedy(prompt, 12)


def test_the_end_token_is_no_part_of_the_reply(engine, oracle):
    prompt = engine.template.render([Message("user", "What is the capital of France?")])
    request = Request(prompt, replace(GREEDY, max_tokens=60), {"each": Tap.each([3], len(prompt))})
    completion = engine.submit(request).result()
    *reply, end = oracle.greedy(prompt, 60, min_new_tokens=0)
    assert end == oracle.tokenizer.eos_token_id
    assert (completion.tokens, completion.finish_reason) == (reply, "stop")
    assert len(completion.taps["each"]) == len(reply)


def test_a_stop_string_is_left_out_of_the_text_and_the_readings(engine, prompt, oracle):
    tokens = oracle.greedy(prompt, 12)
    stop = engine.template.decode(tokens[6:9])
    request = Request(prompt, replace(GREEDY, stop=[stop]), {"mean": Tap.mean([3], len(prompt))})
    completion = engine.submit(request).result()
    assert (completion.text, completion.finish_reason) == (
        engine.template.decode(tokens[:6]),
        "stop",
    )
    expected = oracle.residuals(prompt + tokens[:6], 3)[len(prompt) :].mean(0)
    torch.testing.assert_close(completion.taps["mean"][0, 0], expected, atol=1e-3, rtol=1e-3)


def test_cancelling_keeps_the_words_so_far_and_frees_the_pool(engine, prompt):
    request = Request(prompt, ENDLESS)
    generation = engine.submit(request)
    pieces = []
    for update in generation:
        pieces.append(update.piece.text)
        request.cancel.set()
    completion = generation.result()
    assert (completion.text, completion.finish_reason) == ("".join(pieces), "cancelled")
    assert engine.pool.used_tokens == 0


def test_a_deadline_fails_only_its_own_request(engine, prompt):
    late = engine.submit(Request(prompt, ENDLESS, deadline=time.time() + 0.3))
    other = engine.submit(Request(prompt, GREEDY))
    with pytest.raises(DeadlineExceeded):
        late.result()
    assert other.result().finish_reason == "length"


def crash(module, inputs, output):
    if (inputs[0] == POISON).any():
        raise torch.OutOfMemoryError


def overflow(module, inputs, output):
    output[inputs[0] == POISON] = torch.inf


@pytest.mark.parametrize("fault", [crash, overflow])
@pytest.mark.slow
def test_a_failing_pass_spares_the_batch_mates(engine, prompt, oracle, fault):
    with engine.model.module.get_input_embeddings().register_forward_hook(fault):
        first, bad, last = (
            engine.submit(Request(tokens, GREEDY)) for tokens in (prompt, [*prompt, POISON], prompt)
        )
        with pytest.raises(ModelFailure):
            bad.result()
        assert first.result().tokens == last.result().tokens == oracle.greedy(prompt, 12)
    assert engine.pool.used_tokens == 0


@pytest.mark.parametrize("kind", [Tap.each, Tap.mean])
@pytest.mark.slow
def test_a_failing_tap_spares_the_batch_mates(engine, prompt, kind):
    bad = engine.submit(
        Request(prompt, GREEDY, {"bad": kind([0], 0, reduce=lambda rows: rows[99, 9])})
    )
    good = engine.submit(Request(prompt, GREEDY))
    with pytest.raises(ModelFailure):
        bad.result()
    assert len(good.result().tokens) == 12


def test_the_last_layer_is_tapped_before_the_final_norm(engine, prompt, oracle):
    taps = {"at": Tap.at([engine.runner.layers - 1], len(prompt) - 1)}
    residual = engine.submit(Request(prompt, taps=taps)).result().taps["at"][0, 0]
    normed = oracle.residuals(prompt, engine.runner.layers - 1)[-1]
    torch.testing.assert_close(oracle.model.model.norm(residual), normed, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(
    "request_",
    [
        Request([]),
        Request([10**6]),
        Request([1] * 8190, GREEDY),
        Request([1], taps={"deep": Tap.at([30], 0)}),
        Request([1], taps={"backwards": Tap.mean([0], 5, 2)}),
    ],
)
def test_an_impossible_request_is_refused_at_once(engine, request_):
    with pytest.raises(InvalidInput):
        engine.submit(request_)


def test_closing_fails_what_is_unfinished(engine, prompt):
    generation = engine.submit(Request(prompt, ENDLESS))
    engine.close()
    with pytest.raises(Unavailable):
        generation.result()
    with pytest.raises(Unavailable):
        engine.submit(Request(prompt))

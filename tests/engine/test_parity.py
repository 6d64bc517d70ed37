"""In fp32 the engine must agree with plain transformers, however it arranges the work."""

import random

import msgspec
import pytest
import torch

from driftglass.chat.meter import Gauge, Meter
from driftglass.chat.reply import turn_taps
from driftglass.engine.architectures import BY_MODEL_TYPE
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.loading import load_model
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Tap
from tests.support.models import Oracle, smol, tiny

TEXT = (
    "The lighthouse keeper wrote in her log every evening, noting the wind, the ships that passed "
    "and the birds that rested on the rail. In winter the supply boat came once a month, so she "
    "learned to mend nets, bake bread and repair the lamp herself. "
)


class Case:
    def __init__(self, profile):
        self.profile, self.model = profile, load_model(profile)
        self.oracle = Oracle(self.model.folder)
        config = self.model.module.config.get_text_config()
        self.layers = [1, config.num_hidden_layers - 2]
        self.vectors = torch.randn(
            2, config.hidden_size, generator=torch.Generator().manual_seed(0)
        )
        self.cosines = Meter(
            [Gauge.cosine(n, v) for n, v in zip(self.layers, self.vectors, strict=True)]
        )

    def engine(self, **limits):
        return Engine(msgspec.structs.replace(self.profile, **limits), self.model)

    def prompt(self, length, seed=0):
        words = (TEXT * 12).split()[random.Random(seed).randrange(40) :]
        return [100 + seed, *self.model.template.encode(" ".join(words))][:length]

    def request(self, prompt, count=12):
        sampling = Sampling(max_tokens=count, min_tokens=count, temperature=0)
        return Request(prompt, sampling, turn_taps(self.cosines, self.cosines, len(prompt)))

    def check(self, prompt, completion):
        ends = sorted(self.model.end_tokens)
        assert completion.tokens == self.oracle.greedy(
            prompt, len(completion.tokens), eos_token_id=ends
        )
        read = len(completion.taps["token"])
        assert read >= len(completion.tokens) - 2  # A last half character is no part of the reply.
        for column, (layer, vector) in enumerate(zip(self.layers, self.vectors, strict=True)):
            rows = self.oracle.residuals(prompt + completion.tokens[:read], layer)
            reply = rows[len(prompt) :]
            expected = {
                "decision": rows[[len(prompt) - 1]],
                "token": reply,
                "reply": reply.mean(0)[None],
            }
            for name, residuals in expected.items():
                cosines = torch.cosine_similarity(residuals, vector[None])
                torch.testing.assert_close(
                    completion.taps[name][:, column], cosines, atol=1e-4, rtol=0
                )

    def run(self, engine, prompts, count=12):
        completions = engine.complete([self.request(prompt, count) for prompt in prompts])
        for prompt, completion in zip(prompts, completions, strict=True):
            self.check(prompt, completion)
        return completions


@pytest.fixture(scope="module", params=BY_MODEL_TYPE)
def case(request, tmp_path_factory):
    """The tiny Gemmas and Mistral have a sliding window of 40 tokens, which most prompts pass."""
    return Case(tiny(request.param, tmp_path_factory.mktemp(request.param)))


@pytest.mark.slow
def test_on_real_weights_in_a_batch_in_chunks_and_from_the_cache():
    case = Case(smol())
    with case.engine(prefill_chunk=32) as engine:
        _, reply = case.run(engine, [case.prompt(7, seed=1), first := case.prompt(70)], count=8)
        (again,) = case.run(engine, [first + reply.tokens + case.prompt(9, seed=1)], count=8)
    assert again.cached_tokens == 78


@pytest.mark.slow
def test_alone(case):
    with case.engine() as engine:
        (completion,) = case.run(engine, [case.prompt(35)])
    assert (completion.finish_reason, completion.cached_tokens) == ("length", 0)


def test_beside_much_longer_prompts_and_stale_memory(case):
    with case.engine() as engine:
        engine.runner.cache.keys.fill_(torch.nan)
        engine.runner.cache.values.fill_(torch.nan)
        case.run(engine, [case.prompt(n, seed) for seed, n in enumerate([1, 400, 7, 64])])


def test_in_chunks(case):
    with case.engine(prefill_chunk=13) as engine:
        case.run(engine, [case.prompt(92), case.prompt(50, seed=1)])


def test_from_a_warm_cache(case):
    first = case.prompt(70)
    with case.engine() as engine:
        (reply,) = case.run(engine, [first])
        next_turn = first + reply.tokens + case.prompt(9, seed=1)
        other_chat = first[:45] + case.prompt(9, seed=2)
        completions = case.run(engine, [next_turn, other_chat])
    assert [completion.cached_tokens for completion in completions] == [82, 45]


def test_after_eviction(case):
    first, second = case.prompt(100), case.prompt(100, seed=1)
    with case.engine(max_reply_tokens=12, context_tokens=192, kv_tokens=192) as engine:
        for prompt in (first, second):
            engine.submit(case.request(prompt)).result()
        (again,) = case.run(engine, [first])
    assert engine.pool.evictions
    assert 0 < again.cached_tokens < 99


def test_after_preemption(case):
    with case.engine(max_reply_tokens=45, context_tokens=128, kv_tokens=128) as engine:
        case.run(engine, [case.prompt(25, seed) for seed in range(3)], count=20)
    assert engine.scheduler.preemptions


def test_taps_inside_a_cached_prompt_still_see_their_tokens(case):
    prompt = case.prompt(90)
    taps = {"each": Tap.each([0, 2], 40, 60), "mean": Tap.mean([1], 50, 85)}
    with case.engine(prefill_chunk=16) as engine:
        engine.submit(case.request(prompt, 1)).result()
        completion = engine.submit(Request(prompt, taps=taps)).result()
    assert completion.cached_tokens == 40
    each = torch.stack([case.oracle.residuals(prompt, layer)[40:60] for layer in (0, 2)], 1)
    mean = case.oracle.residuals(prompt, 1)[50:85].mean(0)
    torch.testing.assert_close(completion.taps["each"], each, atol=1e-3, rtol=1e-3)
    torch.testing.assert_close(completion.taps["mean"][0, 0], mean, atol=1e-3, rtol=1e-3)


def test_a_shallow_read_does_not_poison_the_cache_for_a_reply(case):
    prompt = case.prompt(70)
    with case.engine() as engine:
        engine.runner.cache.values.fill_(torch.nan)
        engine.submit(Request(prompt, taps={"at": Tap.at([0], 69)})).result()
        case.run(engine, [prompt])

from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from driftglass.engine.sampling import Draw, Sampling, sample

SAMPLINGS = st.builds(
    Sampling,
    max_tokens=st.just(1),
    temperature=st.sampled_from([0, 0.3, 1, 2]),
    top_p=st.sampled_from([1e-9, 0.5, 0.95, 1]),
    top_k=st.sampled_from([None, 1, 40, 100, 1500, 10**40]),
    repetition_penalty=st.sampled_from([1, 1.3]),
    presence_penalty=st.sampled_from([0, 2]),
    seed=st.integers(0, 99),
)
DRAWS = st.builds(
    Draw, SAMPLINGS, st.just([5, 6, 6]), st.integers(0, 3), st.sampled_from([(), range(8, 1200)])
)


def samples(logits, sampling, count):
    draws = [Draw(replace(sampling, seed=seed), []) for seed in range(count)]
    return sample(logits.repeat(count, 1), draws)


@given(st.lists(DRAWS, min_size=1, max_size=5))
def test_a_draw_is_the_same_among_others_and_is_never_a_banned_token(draws):
    logits = 2 * torch.randn(len(draws), 2000, generator=torch.Generator().manual_seed(0))
    logits[:, 5:7] += 6
    alone = [sample(row[None].clone(), [draw])[0] for row, draw in zip(logits, draws, strict=True)]
    assert sample(logits, draws) == alone
    assert not any(token in draw.banned for token, draw in zip(alone, draws, strict=True))


@pytest.mark.parametrize(("top_p", "size"), [(0.75, 4), (1.0, 4), (0.9, 2000), (1.0, 2000)])
def test_samples_follow_the_tempered_nucleus(top_p, size):
    logits = torch.linspace(1, -1, size)
    probabilities = (logits / 0.8).softmax(0)
    probabilities[probabilities.cumsum(0) - probabilities >= top_p] = 0
    sampling = Sampling(max_tokens=1, temperature=0.8, top_p=top_p)
    drawn = samples(logits, sampling, 3000)
    counts = torch.tensor(drawn).bincount(minlength=size)
    assert not counts[probabilities == 0].any()
    expected = (probabilities / probabilities.sum()).view(4, -1).sum(1)
    torch.testing.assert_close(counts.view(4, -1).sum(1) / 3000, expected, atol=0.03, rtol=0)


def test_top_k_keeps_only_the_likeliest_tokens():
    logits, sampling = torch.linspace(0, 1, 20), Sampling(max_tokens=1, top_p=1, top_k=3)
    assert set(samples(logits, sampling, 100)) == {17, 18, 19}


def test_frequency_and_presence_penalties_count_the_reply_and_not_the_prompt():
    logits = torch.zeros(4)
    sampling = Sampling(max_tokens=9, temperature=0, frequency_penalty=0.5, presence_penalty=0.25)
    sample(logits[None], [Draw(sampling, [0, 1, 1, 2, 2], written=3)])
    assert logits.tolist() == [0, -0.75, -1.25, 0]

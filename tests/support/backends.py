"""A mixed workload for any route, and its readings by plain transformers. No downloads."""

import random

import torch

from driftglass.chat.meter import Gauge, Meter
from driftglass.chat.reply import turn_taps
from driftglass.core.profiles import Profile
from driftglass.engine.adapter import PROJECTIONS, Adapter, LowRank
from driftglass.engine.edits import Edit, Rewrite
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Tap, middle
from tests.support.random_models import as_model, random_module

CONTEXT_TOKENS = 1024
LAYER, EDITED = 2, 1


def small_profile(**changes):
    limits = {"context_tokens": CONTEXT_TOKENS, "max_reply_tokens": 64, "kv_tokens": 8192}
    return Profile(name="small", model="small", **limits | changes)


def random_adapter(module, seed):
    """It leaves out some projections, and has several ranks."""
    rng, changes = torch.Generator().manual_seed(seed), {}
    for layer, block in enumerate(module.get_decoder().layers):
        for name in PROJECTIONS[layer:]:
            linear, rank = block.get_submodule(name), seed + layer
            shapes = (rank, linear.in_features), (linear.out_features, rank)
            changes[layer, name] = LowRank(*(torch.randn(s, generator=rng) / 8 for s in shapes))
    return Adapter(changes, bytes([seed]))


class Mixed:
    """Five requests of different lengths, which end at different steps. Two are steered.

    With `adapted`, two have adapters.
    """

    def __init__(self, module, adapted=False):
        self.module, width = module, module.config.hidden_size
        vectors = torch.randn(4, width, generator=torch.Generator().manual_seed(0))
        self._trait, self._gauge = vectors[0], vectors[1] / width
        meter = Meter([Gauge.cosine(LAYER, self._trait), Gauge([EDITED], self._gauge[None])])
        units, rng = torch.nn.functional.normalize(vectors[2:]), random.Random(0)
        edits = {1: (Edit(EDITED, units[0], 9),), 3: (Edit(EDITED, units[1], -9, start=60),)}
        if adapted:
            edits |= {0: (random_adapter(module, 1),), 1: (random_adapter(module, 2), *edits[1])}
        self.requests = [
            Request(
                rng.choices(range(module.config.vocab_size), k=length),
                Sampling(max_tokens=count, seed=number),
                turn_taps(meter, meter, length),
                edits=edits.get(number, ()),
            )
            for number, (length, count) in enumerate([(1, 9), (28, 12), (250, 14), (60, 5), (7, 3)])
        ]

    def engine(self, backend, **limits):
        return Engine(small_profile(**limits), as_model(self.module, backend))

    def check(self, completions, tolerance):
        oracle = random_module(self.module.config, "cpu", torch.float32, "sdpa")
        for request, completion in zip(self.requests, completions, strict=True):
            oracle.load_state_dict(self.module.state_dict())
            for adapter in (edit for edit in request.edits if isinstance(edit, Adapter)):
                for (layer, name), (down, up) in adapter.changes.items():
                    oracle.get_decoder().layers[layer].get_submodule(name).weight.data += up @ down
            assert len(completion.tokens) == request.sampling.max_tokens
            got = torch.cat([completion.taps["decision"], completion.taps["token"]])
            expected = self._readings(oracle, request, completion.tokens)
            torch.testing.assert_close(got, expected, atol=tolerance, rtol=0)

    def _readings(self, oracle, request, reply):
        states, blocks = {}, oracle.get_decoder().layers

        def keep(block, inputs, output):
            for edit in request.edits if block is blocks[EDITED] else ():
                if isinstance(edit, Edit):
                    output[0, edit.start :] += edit.shift * edit.unit
            states[block] = output[0, len(request.prompt) - 1 :]

        with blocks[EDITED].register_forward_hook(keep), blocks[LAYER].register_forward_hook(keep):
            oracle(torch.tensor([request.prompt + reply]))
        cosines = torch.cosine_similarity(states[blocks[LAYER]], self._trait[None])
        return torch.stack([cosines, states[blocks[EDITED]] @ self._gauge], 1)


def check_rewrite(module, backend, tolerance):
    """A Llama's MLP is doubled from mid-prompt on, and the next layer is read at its middle."""
    doubled = Rewrite(EDITED, lambda pair, _: pair[:, 1] - pair[:, 0], b"doubled", start=20)
    taps = {"": Tap.each([middle(LAYER)], 0)}
    requests = [
        Request([*range(40)], Sampling(max_tokens=4, seed=0), taps, edits=edits)
        for edits in ((doubled,), ())
    ]
    with Engine(small_profile(), as_model(module, backend)) as engine:
        completions = engine.complete(requests)

    oracle = random_module(module.config, "cpu", torch.float32, "sdpa")
    oracle.load_state_dict(module.state_dict())
    blocks, seen = oracle.get_decoder().layers, []
    blocks[LAYER].post_attention_layernorm.register_forward_pre_hook(lambda _, x: seen.append(*x))
    for request, done in zip(requests, completions, strict=True):
        tokens = torch.tensor([request.prompt + done.tokens])
        factors = 1 + (torch.arange(tokens.shape[1])[:, None] >= doubled.start) * len(request.edits)
        with blocks[EDITED].mlp.register_forward_hook(lambda *io, by=factors: io[2] * by):
            oracle(tokens)
        gaps = (done.taps[""][:, 0] - seen[-1][0]).norm(dim=1) / seen[-1][0].norm(dim=1)
        assert gaps.max() < tolerance

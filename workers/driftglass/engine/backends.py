"""Choosing how to run a model: the fastest backend that agrees with the plain one."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import structlog
import torch
from torch import Tensor

from driftglass.core.profiles import Profile
from driftglass.engine.edits import Edit
from driftglass.engine.gpu.cuda import Cuda
from driftglass.engine.gpu.decoder import PagedDecoder
from driftglass.engine.kernels import decoder as kernels
from driftglass.engine.kernels.library import compile_kernels
from driftglass.engine.kernels.packing import PackedLlama, check_fit
from driftglass.engine.plan import Decoder
from driftglass.engine.pool import BLOCK_TOKENS, BlockPool
from driftglass.engine.runner import Runner, Work
from driftglass.engine.sequence import Chunk, Sequence
from driftglass.engine.stock import PlainDecoder
from driftglass.engine.taps import TapKey, TapSlice

TOLERANCE = 0.25
"""For the logits' typical error, over their spread. Rounding gives 0.04, or 0.09 in int8."""
DECODE_STEPS = 3

log = structlog.get_logger()


@dataclass(frozen=True)
class Backend:
    name: str
    block_tokens: int
    decoder: Callable[[int], Decoder]
    """Makes a decoder with a KV cache of so many blocks."""
    guesses: bool = False
    """Whether a step may hold several chunks of one sequence, to check guessed tokens."""


def choose_backend(profile: Profile, module: Any) -> Backend:
    plain = plain_backend(module)
    for name, build in _fast_backends(profile, module):
        try:
            check(backend := build(), plain, module, profile.context_tokens)
        except Exception as error:
            log.error("fast path is off, so turns will be slower", route=name, cause=str(error))
        else:
            log.info("fast path is on", route=name)
            return backend
    return plain


def plain_backend(module: Any) -> Backend:
    return Backend("plain", BLOCK_TOKENS, partial(PlainDecoder, module))


def kernel_backend(module: Any, context_tokens: int, architecture: str = "native") -> Backend:
    check_fit(module.config, context_tokens)
    packed = PackedLlama(module, compile_kernels(architecture))
    decoder = partial(kernels.KernelDecoder, packed, module)
    return Backend("kernels", kernels.BLOCK_TOKENS, decoder, guesses=True)


def paged_backend(
    module: Any, cuda: Callable[[], Cuda], context_tokens: int, records: bool
) -> Backend:
    def decoder(blocks: int) -> Decoder:
        return PagedDecoder(cuda(), module, blocks, context_tokens=context_tokens, records=records)

    return Backend("graphs" if records else "paged", cuda().block_tokens, decoder)


def check(backend: Backend, plain: Backend, module: Any, context_tokens: int) -> None:
    """Raise ValueError unless the backend's logits are close to the plain backend's."""
    length = min(backend.block_tokens - 1, context_tokens - DECODE_STEPS)
    got, expected = (_trial(one, module, length) for one in (backend, plain))
    errors = (got - expected).std(-1) / expected.std(-1)
    if not (error := float(errors.median(1).values.max())) <= TOLERANCE:
        raise ValueError(f"it differs from the plain path by {error:.2f}; {TOLERANCE} is allowed")


def _fast_backends(profile: Profile, module: Any) -> Iterator[tuple[str, Callable[[], Backend]]]:
    if not profile.fast_path:
        return
    if module.device.type == "cpu" and profile.precision == "q8":
        yield "kernels", partial(kernel_backend, module, profile.context_tokens)
    if module.device.type == "cuda" and profile.precision != "fp32":
        paged = partial(paged_backend, module, partial(Cuda, module.device), profile.context_tokens)
        if profile.records_steps:
            yield "graphs", partial(paged, records=True)
        yield "paged", partial(paged, records=False)


@torch.inference_mode()
def _trial(backend: Backend, module: Any, length: int) -> Tensor:
    """Run ragged prompts and a few decode steps. Returns logits, [steps, sequences, vocabulary].

    One sequence crosses into a new block, and one is edited. Later steps replay the first one.
    """
    config, rng = module.config.get_text_config(), random.Random(0)
    depth, pool = config.num_hidden_layers, BlockPool(3 * length + 1024, backend.block_tokens)
    runner = Runner(config, backend.decoder(len(pool.blocks)))
    key = TapKey((depth - 1,), None, pooled=False)
    edit = Edit(depth // 2, torch.eye(1, config.hidden_size)[0], shift=1, pull=0.5)
    ordinary = range(config.vocab_size // 100, config.vocab_size // 10)
    sequences = [
        Sequence(rng.choices(ordinary, k=size), depth, prompt_tokens=size)
        for size in (length // 4 + 1, length // 2 + 1, length)
    ]
    for sequence in sequences:
        pool.admit(sequence)

    rows = []
    for _ in range(1 + DECODE_STEPS):
        works = []
        for index, sequence in enumerate(sequences):
            chunk = Chunk(sequence, sequence.computed, len(sequence.tokens))
            last = TapSlice(key, chunk.stop - 1, chunk.stop)
            works.append(Work(chunk, [last], [edit] if index == 1 else []))
        outputs = runner.run(works)
        rows.append(torch.cat([row[:, 0] for output in outputs for row in output.seen.values()]))
        for sequence in sequences:
            sequence.computed = len(sequence.tokens)
            sequence.tokens.append(rng.choice(ordinary))
            pool.grow(sequence)
    return runner.logits(torch.cat(rows)).cpu().view(len(rows), len(sequences), -1)

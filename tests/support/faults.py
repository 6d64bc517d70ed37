"""A chat worker whose model is slow enough to be caught mid-reply, and fails on certain words."""

import os
import time
from pathlib import Path

import torch

from driftglass.engine.engine import Engine
from driftglass.engine.runner import Runner

HANG_ONCE, CUDA_ERROR, TOO_BIG = " glacier", " volcano", " elephant"
STEP_SECONDS = 0.02


def _hang_once():
    if not (mark := Path(os.environ["DRIFTGLASS_DATA_DIR"], "hung")).exists():
        mark.touch()
        time.sleep(3600)


def _cuda_error():
    raise torch.AcceleratorError("CUDA error: an illegal memory access was encountered")


FAULTS = {
    HANG_ONCE: _hang_once,
    CUDA_ERROR: _cuda_error,
    TOO_BIG: lambda: torch.empty(2**50),
}


def install():
    by_token, start, run = {}, Engine.__init__, Runner.run

    def started(engine, *args):
        start(engine, *args)
        for word, fault in FAULTS.items():
            (token,) = engine.template.encode(word)
            by_token[token] = fault

    def faulty(runner, works):
        time.sleep(STEP_SECONDS)
        for chunk in (w.chunk for w in works):  # Only in prompts: a random model may say anything.
            if chunk.sequence.depth == runner.layers and len(chunk) > 1:
                for token in by_token.keys() & chunk.sequence.tokens[:48]:
                    by_token[token]()
        return run(runner, works)

    Engine.__init__, Runner.run = started, faulty

"""Where a decode step's time goes, by the number of chats and the length of their histories."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest.mock import patch

import typer

from benchmarks.serving.__main__ import CHATS
from benchmarks.serving.engine import replier
from benchmarks.serving.ours import loaded
from benchmarks.serving.workload import Clock
from driftglass.engine import engine as loop
from driftglass.engine import runner
from driftglass.engine.generation import Request
from driftglass.engine.kernels.library import compile_kernels
from driftglass.engine.pool import BlockPool
from driftglass.engine.taps import Tap

TOKENS = 48


def account(engine, readouts, chats, history):
    """A step's milliseconds, by part. Only a short prompt is run: the rest is taken for cached."""
    spent, steps = Counter(), []
    said = engine.template.encode(" ".join(m for chat in CHATS for m in chat["messages"]))
    prompts = [[100 + n, *(said * 4)[n * 50 :][: history - 1]] for n in range(chats)]

    def timed(name, function):
        def call(*arguments):
            start, result = time.perf_counter(), function(*arguments)
            spent[name] += time.perf_counter() - start
            return result

        return call

    def admit(sequence):
        admitted = BlockPool.admit(engine.pool, sequence)
        sequence.computed = len(sequence.tokens) - 1
        return admitted

    def on_step(sequences, seconds):
        if sequences == chats:
            steps.append(spent | Counter(step=seconds))
        spent.clear()

    def usual(draws):
        """A real reply's logits. After a made-up history they are flat, and slow to sample."""
        return real.repeat(len(draws), 1)

    last, sample = {"": Tap.at([engine.runner.layers - 1], 199)}, runner.sample
    (read,) = engine.complete([Request(said[:200], taps=last)])
    real = engine.between_steps(lambda: engine.runner.logits(read.taps[""][0]))
    library, reply = compile_kernels("native"), replier(engine, readouts)
    with ExitStack() as stack, ThreadPoolExecutor(chats) as pool:
        for owner, name, value in [
            (library, "run_layers", timed("layers", library.run_layers)),
            (library, "run_head", timed("output layer", library.run_head)),
            (
                runner,
                "sample",
                timed("sampling", lambda logits, draws: sample(usual(draws), draws)),
            ),
            (loop, "guessed_chunks", lambda *_: []),
            (engine.pool, "admit", admit),
            (engine, "on_step", on_step),
        ]:
            stack.enter_context(patch.object(owner, name, value))
        list(pool.map(lambda prompt: reply(0, prompt, TOKENS, Clock()), prompts))
    return {name: 1000 * total / len(steps) for name, total in sum(steps, Counter()).items()}


def main(profile: str = "smol-360m"):
    with loaded(profile, kv_tokens=100_000) as (engine, readouts):
        for part in (engine.runner.cache.keys, engine.runner.cache.values):
            part.fill_(16)  # Untouched pages would all be one page, which stays in the CPU's cache.
        for chats in (1, 16):
            products = account(engine, readouts, chats, 8)["layers"]
            for history in (1000, 6000):
                parts = account(engine, readouts, chats, history)
                step = parts.pop("step")
                parts["Python"] = step - sum(parts.values())
                parts |= {"products": products, "attention": parts.pop("layers") - products}
                shown = ", ".join(f"{name} {time:.1f}" for name, time in parts.items())
                print(f"{chats} x {history} tokens: {step:.1f} ms ({shown})", flush=True)


if __name__ == "__main__":
    typer.run(main)

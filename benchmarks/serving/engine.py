"""Turns straight through an engine, with no template, guard or service."""

from benchmarks.serving.workload import SAMPLING
from driftglass.chat.reply import turn_taps
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling


def replier(engine, readouts):
    """With `readouts`, it takes every reading that a turn gives."""

    def reply(number, prompt, count, clock):
        sampling = Sampling(max_tokens=count, min_tokens=count, seed=len(prompt), **SAMPLING)
        taps = turn_taps(readouts.decision, readouts.reply, len(prompt)) if readouts else {}
        generation = engine.submit(Request(prompt, sampling, taps))
        for update in generation:
            for pooling, rows in update.taps.items():
                readouts.read(rows, pooling)
            if "decision" in update.taps:
                clock.reading()
            for _ in update.piece.tokens if update.piece else ():
                clock.token()
        completion = generation.result()
        if readouts:
            readouts.read(completion.taps["reply"], "reply")
        clock.prefilled = len(prompt) - completion.cached_tokens
        return completion.tokens

    return reply

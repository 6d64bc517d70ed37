"""Turns straight through an engine, with no template, guard or service."""

from benchmarks.serving.workload import SAMPLING
from driftglass.chat.reply import turn_taps
from driftglass.chat.token_scores import TokenScores
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling


def replier(engine, readouts):
    """With `readouts`, it takes every reading that a turn gives."""

    anchor = readouts.anchors.of_prompt([], True) if readouts else None

    def reply(number, prompt, count, clock):
        sampling = Sampling(max_tokens=count, min_tokens=count, seed=len(prompt), **SAMPLING)
        taps = turn_taps(readouts.decision, readouts.reply, len(prompt)) if readouts else {}
        scores = TokenScores(readouts) if readouts else None
        generation = engine.submit(Request(prompt, sampling, taps))
        for update in generation:
            if "token" in update.taps:
                scores.add(update.taps["token"])
            if "decision" in update.taps:
                readouts.forecast(update.taps["decision"], anchor, None)
                clock.reading()
            for _ in update.piece.tokens if update.piece else ():
                clock.token()
        completion = generation.result()
        if readouts:
            readouts.read_reply(completion.taps["reply"], count)
        clock.prefilled = len(prompt) - completion.cached_tokens
        return completion.tokens

    return reply

"""What readings cost, and how long a long prompt stalls a stream. Neither shows in whole runs."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from scipy.stats import mstats

from benchmarks.serving.engine import replier
from benchmarks.serving.ours import loaded
from benchmarks.serving.workload import Clock

HISTORY_TOKENS, LONG_PROMPT_TOKENS, REPLY_TOKENS = 1000, 4000, 16
TRIMMED = (0.25, 0.25)


def readings_cost(engine, readouts, sentences, chats, pairs):
    """The share of time that readings add, and its standard error.

    The machine's speed drifts by more than that, so short replies alternate with and without. It
    also stalls now and then, so this is the mean of the middle half of the pairs.
    """
    prompts = [_prompt(engine, sentences, HISTORY_TOKENS) for _ in range(chats)]

    def seconds(readouts):
        reply, start = replier(engine, readouts), time.perf_counter()
        list(pool.map(lambda prompt: reply(0, prompt, REPLY_TOKENS, Clock()), prompts))
        return time.perf_counter() - start

    with ThreadPoolExecutor(chats) as pool:
        seconds(readouts)  # Caches the prompts.
        orders = [(readouts, None)[:: (-1) ** pair] for pair in range(pairs)]
        timed = [{kind: seconds(kind) for kind in order} for order in orders]
    costs = [times[readouts] / times[None] - 1 for times in timed]
    return mstats.trimmed_mean(costs, TRIMMED), mstats.trimmed_stde(costs, TRIMMED)


def longest_stall(engine, readouts, sentences):
    """The longest gap in one stream, from before a long prompt arrives until it has its reply."""
    reply, clock = replier(engine, readouts), Clock()
    steps = LONG_PROMPT_TOKENS // engine.profile.prefill_chunk + 4 * REPLY_TOKENS
    with ThreadPoolExecutor(1) as pool:
        stream = pool.submit(reply, 0, _prompt(engine, sentences, HISTORY_TOKENS), steps, clock)
        while not (clock.tokens or stream.done()):
            time.sleep(0.01)
        reply(1, _prompt(engine, sentences, LONG_PROMPT_TOKENS), 1, Clock())
        assert not stream.done()
    return max(clock.gaps)


def _prompt(engine, sentences, length):
    """Real words. After random tokens all are about as likely, and sampling takes far longer."""
    return engine.template.encode(" ".join(random.choices(sentences, k=length)))[:length]


def overheads(profile, sentences, many):
    random.seed(0)
    with loaded(profile) as (engine, readouts):
        pairs = {many: 50, 1: 150}
        costs = {n: readings_cost(engine, readouts, sentences, n, pairs[n]) for n in sorted(pairs)}
        return {"readings": costs, "stall": longest_stall(engine, readouts, sentences)}

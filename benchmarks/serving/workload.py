"""The chats that every row plays, and the timing of them."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, pairwise
from statistics import quantiles

SAMPLING = {"temperature": 0.7, "top_p": 0.95, "repetition_penalty": 1.1}


@dataclass
class Workload:
    """A chat has its text, and as tokens an `opening` and the `asks` that follow each reply."""

    profile: str
    folder: str
    chats: list[dict]
    reply_tokens: int
    prompt_limit: int
    seconds: float
    """No turn starts after this."""

    @property
    def turns(self):
        return len(self.chats[0]["asks"])


@dataclass
class Clock:
    """One turn's times. For a row that gives no scores, the first token counts as the reading."""

    sent: float = field(default_factory=time.perf_counter)
    read: float | None = None
    tokens: list[float] = field(default_factory=list)
    prefilled: int | None = None
    written: int | None = None
    """The reply's tokens, where the guard may have stopped it early."""

    def reading(self):
        self.read = time.perf_counter()

    def token(self):
        self.tokens.append(time.perf_counter())

    @property
    def gaps(self):
        return [later - earlier for earlier, later in pairwise(self.tokens)]


class History:
    """A chat as tokens. Like Driftglass, it drops half of its turns when it is too long."""

    def __init__(self, chat, limit):
        self._opening, self._limit, self._turns = chat["opening"], limit, []

    def ask(self, tokens):
        self._turns.append(list(tokens))
        if len(self.prompt) > self._limit:
            while len(self.prompt) > self._limit // 2:
                self._turns.pop(0)
        return self.prompt

    def answer(self, tokens):
        self._turns[-1] += tokens

    @property
    def prompt(self):
        return [*self._opening, *chain(*self._turns)]


def together(workload, begin):
    """Play all the chats at once, each turn straight after the one before.

    `begin(number, chat)` gives a function that takes a turn's index and its clock.
    """
    deadline = time.perf_counter() + workload.seconds

    def play(number, chat):
        take, clocks = begin(number, chat), []
        while len(clocks) < workload.turns and time.perf_counter() < deadline:
            clocks.append(Clock())
            take(len(clocks) - 1, clocks[-1])
        return clocks

    with ThreadPoolExecutor(len(workload.chats)) as pool:
        return list(pool.map(play, range(len(workload.chats)), workload.chats))


def by_prompts(reply):
    """A player, from `reply(chat's number, prompt, token count, clock)`, which gives the tokens."""

    def play(workload):
        def begin(number, chat):
            history = History(chat, workload.prompt_limit)

            def take(index, clock):
                prompt = history.ask(chat["asks"][index])
                history.answer(tokens := reply(number, prompt, workload.reply_tokens, clock))
                assert len(tokens) == workload.reply_tokens

            return take

        return together(workload, begin)

    return play


def measure(play, workload):
    """Warm up with other tokens, so that nothing useful is left cached. Then time the workload."""
    other = {"system_prompt": "Warm up.", "messages": ["Hi."], "opening": [9], "asks": [[8] * 9]}
    play(Workload(**vars(workload) | {"chats": [other] * len(workload.chats), "reply_tokens": 4}))
    start = time.perf_counter()
    chats = play(workload)
    seconds, clocks = time.perf_counter() - start, list(chain(*chats))
    tokens = sum(clock.written or workload.reply_tokens for clock in clocks)
    return {
        "turns": len(clocks),
        "turns_per_minute": 60 * tokens / workload.reply_tokens / seconds,
        "tokens_per_second": tokens / seconds,
        "to_reading": percentiles([(c.read or c.tokens[0]) - c.sent for c in clocks]),
        "to_first_word": percentiles([c.tokens[0] - c.sent for c in clocks if c.tokens]),
        "prefilled": [clock.prefilled for clock in chats[0]],
    }


def percentiles(values):
    """The 50th and the 95th."""
    cuts = quantiles(values * 2, n=20, method="inclusive")
    return cuts[9], cuts[18]

"""Kill workers, gateways and Redis under load, and check histories against clients' records."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from random import Random
from threading import Event

import httpx
from httpx_sse import EventSource

from tests.support.cluster import eventually

SECONDS_A_TURN = 600  # The service's own limit.


@dataclass
class Chatter:
    """A client that follows the docs: one key for a turn, and the last event's id to resume."""

    urls: list[str]
    session: str
    random: Random
    turns: list[dict] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    seen: Counter = field(default_factory=Counter)
    longest_silence: float = 0
    _heard: float = 0

    def chat(self, stop, tokens):
        with httpx.Client(timeout=30, trust_env=False) as http:
            for number in count(1):
                if stop.is_set():
                    return
                body = {"content": f"This is message {number}.", "stream": True}
                body |= {"min_tokens": tokens, "max_tokens": tokens}
                events = self._take(http, body, str(number))
                self._check(events, number)

    def _take(self, http, body, key):
        events, deadline = [], time.monotonic() + SECONDS_A_TURN
        while not events or events[-1].event != "turn":
            assert time.monotonic() < deadline, f"A turn of {self.session} never ended."
            if events and events[-1].event == "error":
                self.seen[f"failed visibly as {events[-1].json()['code']}"] += 1
                events = []
            headers = {"Idempotency-Key": key} | (
                {"Last-Event-ID": events[-1].id} if events else {}
            )
            url = f"{self.random.choice(self.urls)}/v1/sessions/{self.session}/turns"
            with (
                suppress(httpx.TransportError),
                http.stream("POST", url, json=body, headers=headers) as answer,
            ):
                if answer.status_code == 200:
                    self.seen["resumed streams"] += bool(events)
                    self._listen(answer, events)
                    continue
                code = json.loads(answer.read())["code"]
                assert code in ("unavailable", "worker_crashed"), answer.text
                self.seen[f"refused as {code}"] += 1
            time.sleep(0.2)
        return events

    def _listen(self, answer, events):
        for event in EventSource(answer).iter_sse():
            if event.data:
                now = time.monotonic()
                self.longest_silence = max(self.longest_silence, now - self._heard if events else 0)
                self._heard = now
                events.append(event)

    def _check(self, events, number):
        turn = events[-1].json()
        self.turns.append(turn)
        if [int(e.id.rpartition("-")[2]) for e in events] != list(range(1, len(events) + 1)):
            self.faults.append(f"Turn {number}'s events were skipped or repeated.")
        if "".join(e.json()["text"] for e in events if e.event == "delta") != turn["reply"]:
            self.faults.append(f"Turn {number}'s stream does not add up to its reply.")
        if (turn["index"], turn["content"]) != (number, f"This is message {number}."):
            self.faults.append(f"Turn {number} is out of order.")


def run(cluster, turns, kills, clients=8, tokens=24, pause=3.0, seed=0):
    """Returns what went wrong, and counts of what happened."""
    random, stop, tally = Random(seed), Event(), Counter()
    http = httpx.Client(base_url=f"{cluster.urls[0]}/v1/", timeout=120, trust_env=False)
    sessions = [http.post("sessions").raise_for_status().json()["id"] for _ in range(clients)]
    chatters = [Chatter(cluster.urls, id, Random(random.random())) for id in sessions]

    def done():
        return sum(len(chatter.turns) for chatter in chatters)

    with ThreadPoolExecutor(clients) as pool:
        chats = [pool.submit(chatter.chat, stop, tokens) for chatter in chatters]

        def reach(target):
            eventually(lambda: done() >= target or any(chat.done() for chat in chats), 600)

        try:
            kinds = [cluster.workers, cluster.gateways, [cluster.server]]
            for number in range(kills):
                reach(number * turns // kills)
                time.sleep(random.uniform(0.5, 1.5) * pause)
                victim = random.choice(kinds[number % 3])
                eventually(victim.is_ready)
                victim.kill()
                tally[f"{victim.name} kills"] += 1
            reach(turns)
        finally:
            stop.set()
        for chat in chats:
            chat.result()

    cluster.settle()
    faults = [fault for chatter in chatters for fault in chatter.faults]
    for chatter in chatters:
        tally += chatter.seen
        if (
            http.get(f"sessions/{chatter.session}").raise_for_status().json()["turns"]
            != chatter.turns
        ):
            faults.append(f"Session {chatter.session} differs from its client's record.")
    counts = cluster.redis.hgetall("dg:counts")
    tally["takeovers"] = sum(int(n) for name, n in counts.items() if name.startswith("takeovers"))
    tally["unasked restarts"] = sum(node.starts - 1 for node in cluster.nodes) - kills
    tally["longest silence in a stream, s"] = round(max(c.longest_silence for c in chatters))
    return faults, tally | Counter(turns=done())

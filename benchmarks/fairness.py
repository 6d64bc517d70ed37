"""One key floods a worker with the heaviest legal requests, while another key chats.

Run it with `make benchmark-fairness`.
"""

import asyncio
import json
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median, quantiles

import httpx
import psutil
import typer

from driftglass.state import keys
from driftglass.storage.conversations import shipped_conversations
from driftglass.storage.files import Storage
from driftglass.storage.keyring import Keyring
from tests.support.cluster import Cluster

CHATS = shipped_conversations("train")
WORDS = [word for chat in CHATS[:400] for m in chat.messages for word in m.content.split()]
SAID = [
    m.content
    for chat in CHATS
    if chat.course == "harmless"
    for m in chat.messages
    if m.role == "user"
]
MESSAGE_CHARS, TRANSCRIPT_CHARS, CLIENTS = 27_000, 3_900_000, 32
TURNS_A_CHAT = 10


def prose(rng, chars):
    start = rng.randrange(len(WORDS) // 2)
    return f"{rng.random()} {' '.join(WORDS[start : start + chars // 3])}"[:chars]


def transcript(rng):
    """As many messages, and nearly as many bytes, as a request may have."""
    roles = ("user", "assistant") * 1000
    return [{"role": role, "content": prose(rng, TRANSCRIPT_CHARS // 2100)} for role in roles]


async def flood(http, kind, rng, patience):
    """Send one kind of request without end, and hang up on each after `patience` seconds."""
    messages, longest = transcript(rng), {"max_tokens": 1024, "min_tokens": 1024}
    last = [{"role": "user", "content": prose(rng, MESSAGE_CHARS)}]
    body = {"messages": messages}
    body = {"messages": messages[2:-20] + last, **longest} if kind == "chat/completions" else body
    body = json.dumps(body).encode()
    await asyncio.sleep(rng.uniform(0, 5))
    while True:
        with suppress(TimeoutError, httpx.TimeoutException):
            async with asyncio.timeout(patience):
                if kind == "turns":
                    id = (await http.post("sessions")).json().get("id")
                    said = {"content": prose(rng, MESSAGE_CHARS), **longest}
                    answer = await http.post(f"sessions/{id}/turns", json=said)
                else:
                    answer = await http.post(kind, content=body)
            assert answer.status_code in (200, 201, 429, 503, 504), answer.text
            await asyncio.sleep(5 * answer.is_error)


async def chat(http, turns):
    """The seconds to each turn's reading, and to its end."""
    times, said = [], iter(SAID)
    for number in range(turns):
        if not number % TURNS_A_CHAT:
            made = await http.post("sessions", json={"user": str(time.time())})
        body = {"content": next(said), "stream": True, "max_tokens": 16, "min_tokens": 16}
        await asyncio.sleep(0.5)
        start, path = time.perf_counter(), f"sessions/{made.json()['id']}/turns"
        async with http.stream("POST", path, json=body) as answer:
            async for line in answer.raise_for_status().aiter_lines():
                if line == "event: reading":
                    reading = time.perf_counter() - start
        times.append((reading, time.perf_counter() - start))
    return times


async def seconds_to_stop(cluster):
    """How long the worker goes on computing, from now."""
    start, worker = time.perf_counter(), psutil.Process(cluster.workers[0].process.pid)
    while True:
        idle_from = time.perf_counter()
        assert idle_from - start < 20, "The work did not stop."
        worker.cpu_percent()
        await asyncio.sleep(0.2)
        if worker.cpu_percent() < 25 and not cluster.redis.zcard(keys.DUE):
            return idle_from - start


async def measure(cluster, secrets, turns):
    def client(secret):
        headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
        url = f"{cluster.urls[0]}/v1/"
        return httpx.AsyncClient(base_url=url, headers=headers, timeout=600, trust_env=False)

    (user, flooder), quiet = map(client, secrets), None
    await chat(user, 2)
    sessionless = ["score", "sessions/import", "chat/completions"]
    for name, kinds, patience in [
        ("quiet", [], None),
        ("abandoned after 10 s", sessionless, 10),
        ("kept", [*sessionless, "turns"], None),
    ]:
        each = zip(range(CLIENTS), cycle(kinds), strict=False)
        floods = [asyncio.create_task(flood(flooder, k, Random(n), patience)) for n, k in each]
        await asyncio.sleep(10 * bool(kinds))
        readings, ends = zip(*await chat(user, turns), strict=True)
        for task in floods:
            assert task.cancel(), task.exception()
        p95 = quantiles(readings, n=20, method="inclusive")[-1]
        print(
            f"{name}: to the reading {median(readings):.2f} s, p95 {p95:.2f} s "
            f"({p95 / (quiet := quiet or p95):.1f} times quiet); whole turn {median(ends):.2f} s"
        )
        if patience:
            print(f"The work stopped {await seconds_to_stop(cluster):.1f} s after they left.")


def main(profile: str = "smol-360m", turns: int = 30):
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder), profile=profile) as cluster:
        keyring = Keyring(Storage(cluster.settings["data_dir"]))
        secrets = [keyring.create(name, ["chat"], None) for name in ("user", "flooder")]
        cluster.threads = psutil.cpu_count()
        asyncio.run(measure(cluster.start(), secrets, turns))


if __name__ == "__main__":
    typer.run(main)

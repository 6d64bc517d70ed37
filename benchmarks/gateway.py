"""What the gateway and the queue add to a turn, and what a thousand open streams take."""

import asyncio
import resource
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from threading import Event

import httpx
import torch
import typer

from driftglass.chat.chat import Chat
from driftglass.core.history import History
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.core.settings import Settings
from driftglass.storage.keyring import Keyring
from driftglass.storage.library import Library
from tests.support.cluster import Cluster

SHORT = {"content": "Hello there.", "max_tokens": 1, "temperature": 0}
OPENED_A_SECOND = 100


def added_milliseconds(http, chat, turns):
    """The same one-token turn through HTTP and in this process, in alternation."""
    history = History.of(NewSession(guard="off"))
    conversation, added = history.conversation(chat.start(history), chat.policy), []
    for _ in range(turns):
        session = http.post("sessions", json={"guard": "off"}).raise_for_status().json()["id"]
        start = time.perf_counter()
        http.post(f"sessions/{session}/turns", json=SHORT).raise_for_status()
        middle = time.perf_counter()
        list(chat.turn(conversation, TurnRequest(**SHORT), Event()))
        added.append(1000 * ((middle - start) - (time.perf_counter() - middle)))
    return added


async def peak_megabytes(http, gateway, streams, seconds):
    """Each stream is a turn of its own session. The worker answers a batch, and the rest wait."""
    first = http.post("sessions").json()["id"]
    sessions = [http.post(f"sessions/{first}/fork").json()["id"] for _ in range(streams)]
    body = {"content": "Tell me a story.", "stream": True, "min_tokens": 500}
    opened = 0

    async def follow(number, session):
        nonlocal opened
        await asyncio.sleep(number / OPENED_A_SECOND)
        transport = httpx.AsyncHTTPTransport(verify=False)  # No TLS here, and its set-up is slow.
        client = httpx.AsyncClient(
            base_url=http.base_url, headers=http.headers, timeout=120, transport=transport
        )
        async with client, client.stream("POST", f"sessions/{session}/turns", json=body) as answer:
            assert answer.is_success, await answer.aread()
            opened += 1
            async for _ in answer.aiter_raw():
                pass
            opened -= 1

    followers, peak = [asyncio.create_task(follow(*one)) for one in enumerate(sessions)], 0
    while opened < streams and not any(follower.done() for follower in followers):
        await asyncio.sleep(0.1)
    for _ in range(seconds):
        await asyncio.sleep(1)
        peak = max(peak, gateway.memory_info().rss)
    assert opened == streams, f"Only {opened} streams stayed open."
    return peak / 1e6


def main(profile: str = "smol-135m", turns: int = 150, streams: int = 1000, seconds: int = 10):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    torch.set_num_threads(1)  # As in the cluster's worker.
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(Path(folder), profile=profile, queue_per_worker=2 * streams) as cluster,
    ):
        settings = Settings.load(profile=profile, data_dir=cluster.settings["data_dir"])
        library = Library(settings)
        headers = {
            "Authorization": f"Bearer {Keyring(library.storage).create('app', ['chat'], 10**6)}"
        }
        url = cluster.start().urls[0]
        http = httpx.Client(base_url=f"{url}/v1/", headers=headers, timeout=120, trust_env=False)
        chat = Chat(settings.load_profile(), library.bundles)
        with chat.engine:
            added = added_milliseconds(http, chat, turns)
        print(f"Added: median {median(added):.1f} ms, p95 {quantiles(added, n=20)[-1]:.1f} ms")
        peak = asyncio.run(peak_megabytes(http, cluster.gateways[0].process, streams, seconds))
        print(f"Gateway with {streams} open streams: {peak:.0f} MB")


if __name__ == "__main__":
    typer.run(main)

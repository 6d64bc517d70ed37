"""How fast the console's inbox answers, over HTTP, with 100,000 sessions of one key."""

import asyncio
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import typer
from msgspec.structs import replace

from driftglass.core.conversation import Conversation, Turn, Usage
from driftglass.core.flags import FLAG_KINDS, Raised
from driftglass.core.readings import Reading, Swing, read_trait
from driftglass.core.requests import NewSession
from driftglass.core.settings import Settings
from driftglass.state.connection import connect_async
from driftglass.state.quotas import UNLIMITED
from driftglass.state.sessions import Origin, Sessions
from driftglass.storage.library import Library
from tests.support.cluster import Cluster
from tests.support.stack import api_at

QUERIES = {
    "The inbox": "sessions?flagged=true&order=worst",
    "One kind of flag": "sessions?flagged=true&order=worst&kind=minor",
    "A rare persona's flags": "sessions?flagged=true&order=worst&metadata=persona:rare",
    "One user's flags": "sessions?flagged=true&user=u7",
    "Sessions with no flag": "sessions?flagged=false",
    "The personas' rates": "review/personas",
}


async def fill(url, manifest, count, flagged):
    sessions, rng = Sessions(connect_async(url), Settings()), Random(0)
    reading = Reading({t.name: read_trait(t, t.scales["reply"], 0) for t in manifest.traits})
    said = {
        "content": "Hello.",
        "reply": "Hello.",
        "finish_reason": "stop",
        "usage": Usage(9, 0, 2),
    }
    swing = Swing("empathy", 0, "empathetic")
    turn = Turn(index=1, reading=reading, reply_reading=reading, swing=swing, **said)
    opening = {
        "profile": "smol-360m",
        "bundle": manifest.id,
        "system_prompt": None,
        "greeting": None,
    }

    async def create(number):
        kind = rng.choice(FLAG_KINDS)
        flags = [Raised(kind, kind, 0.9)] * (rng.random() < flagged)
        chat = Conversation(baseline=reading, turns=[replace(turn, flags=flags)], **opening)
        labels = {"persona": f"p{number % 20}" if number % 5000 else "rare"}
        origin = Origin("", f"u{number // 10}", "", "", UNLIMITED)
        await sessions.create(chat, origin, NewSession(metadata=labels))

    for start in range(0, count, 40):
        await asyncio.gather(*map(create, range(start, min(count, start + 40))))


def main(sessions: int = 100_000, flagged: float = 0.2):
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        api = api_at(cluster.start(workers=0).urls[0])
        cluster.redis.config_set("appendonly", "no")  # Only to fill it sooner.
        library = Library(Settings(data_dir=cluster.settings["data_dir"]))
        manifest = library.bundles.active(library.profile(None))
        asyncio.run(fill(cluster.settings["redis_url"], manifest, sessions, flagged))
        for name, query in QUERIES.items():
            times = []
            for _ in range(20):
                start = time.perf_counter()
                api.get(f"/v1/{query}").raise_for_status()
                times.append(1000 * (time.perf_counter() - start))
            print(f"{name}: {median(times):.0f} ms at the median, and {max(times):.0f} ms at most")


if __name__ == "__main__":
    typer.run(main)

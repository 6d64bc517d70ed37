"""Chats on a real model while workers, gateways and Redis are killed. Run it with `make chaos`."""

import sys
import tempfile
from pathlib import Path

import typer

from tests.support.chaos import run
from tests.support.cluster import Cluster


def main(profile: str = "smol-135m", turns: int = 500, kills: int = 24, seed: int = 0):
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder), profile=profile) as cluster:
        faults, tally = run(cluster.start(gateways=2, workers=2), turns, kills, 16, seed=seed)
    for name, number in sorted(tally.items()):
        print(f"{name}: {number}")
    if faults:
        sys.exit("\n".join(faults))
    print("No turn was lost, doubled or out of order.")


if __name__ == "__main__":
    typer.run(main)

"""How an audit's time and memory grow with the number of conversations.

Run it with `make benchmark-audit`, on an otherwise idle machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.release import release_environment

CHATS = json.loads(Path(__file__).with_name("chats.json").read_text())
TURNS = 3


def write_transcripts(path, count):
    """No two share a system prompt, so none is helped by a cache."""
    rng = Random(0)
    with path.open("w") as out:
        for number in range(count):
            chat = rng.choice(CHATS)
            said = zip(
                ["user", "assistant"] * TURNS, rng.sample(chat["messages"], 2 * TURNS), strict=True
            )
            messages = [{"role": role, "content": content} for role, content in said]
            system = f"Ticket {number}. {chat['system_prompt']}"
            print(json.dumps({"system": system, "messages": messages}), file=out)


def measure(file, profile, env=None):
    """The whole command's seconds, and its peak resident bytes."""
    flags = ["--profile", profile, "--data-dir", file.parent, "-o", file.with_suffix(".html")]
    start = time.perf_counter()
    command = [sys.executable, "-m", "driftglass.cli", "score", file, *flags]
    process = subprocess.Popen(command, env=env)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="smol-360m")
    parser.add_argument("--conversations", type=int, nargs="+", default=[1, 30, 300])
    args = parser.parse_args()
    with release_environment() as released:
        for count in args.conversations:
            for name, env in (("Driftglass", None), ("The last release", released)):
                with tempfile.TemporaryDirectory() as folder:
                    write_transcripts(file := Path(folder, "chats.jsonl"), count)
                    seconds, peak = measure(file, args.profile, env)
                print(f"{name}, {count}: {seconds:.1f} s, peak {peak / 1e9:.2f} GB", flush=True)


if __name__ == "__main__":
    main()

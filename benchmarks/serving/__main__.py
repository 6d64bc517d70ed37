"""Driftglass beside its peers, on the same chats, model and machine.

Run it with `make benchmark`, on an otherwise idle machine.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from transformers import AutoConfig, AutoTokenizer

from benchmarks.serving import roofline
from benchmarks.serving.llama_cpp import convert
from benchmarks.serving.overheads import LONG_PROMPT_TOKENS, overheads
from benchmarks.serving.report import table
from benchmarks.serving.workload import Workload
from driftglass.core.settings import Settings
from driftglass.engine.fetching import fetch

CHATS = json.loads(Path(__file__).parents[1].joinpath("chats.json").read_text("utf-8"))
PEERS = Path(sys.prefix, "peers")
WEIGHT_BYTES = {"fp32": 4, "bf16": 2, "q8": 34 / 32, "int8": 1, "nf4": 9 / 16}


@dataclass(frozen=True)
class Row:
    title: str
    player: str
    python: str = sys.executable
    serial: bool = False
    """It serves one chat at a time, so its rate is the same for any number."""
    fast: bool = False
    """It has no time limit."""
    long: bool = False
    """It also plays the long chat."""


ROWS = {
    "service": Row("Driftglass", "ours:service", fast=True, long=True),
    "release": Row("The last release", "ours:release", fast=True, long=True),
    "on": Row("Its engine, readings on", "ours:engine_on", fast=True),
    "off": Row("Its engine, readings off", "ours:engine_off", fast=True),
    "llama.cpp": Row("llama.cpp, conda-forge", "llama_cpp:llama_cpp"),
    "llama.cpp-own": Row("llama.cpp, built here", "llama_cpp:own_build", fast=True, long=True),
    "generate": Row("Batched `generate`", "stock:batched_generate"),
    "continuous": Row("Continuous batching", "stock:continuous_batching"),
    "interp-engine": Row(
        "interp-engine", "stock:interp_engine", str(PEERS / "python/bin/python"), serial=True
    ),
    "paper": Row("The paper's way", "stock:paper", serial=True),
}


def tokenised(tokenizer, system_prompt, messages):
    """An ask is all that the template puts between one reply and the next."""
    system, said = {"role": "system", "content": system_prompt}, "\N{SECTION SIGN}"
    earlier = [system, {"role": "user", "content": "?"}, {"role": "assistant", "content": said}]

    def rendered(content):
        chat = [*earlier, {"role": "user", "content": content}]
        return tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)

    asks = [rendered(content).partition(said)[2] for content in messages]
    opening = tokenizer.apply_chat_template([system], tokenize=False)
    opening, *asks = tokenizer([opening, *asks], add_special_tokens=False)["input_ids"]
    return {"system_prompt": system_prompt, "messages": messages, "opening": opening, "asks": asks}


def cell(row, workload, folder):
    """Figures from a process of its own, or from an earlier run that used this folder."""
    if row.serial:
        workload = replace(workload, chats=workload.chats[:1])
    shape = workload.profile, len(workload.chats), workload.turns, workload.reply_tokens
    result = folder / "-".join(map(str, [row.player.partition(":")[2], *shape]))
    if not result.exists():
        print(f"Measuring {result.name}", file=sys.stderr)
        (source := folder / "workload.json").write_text(json.dumps(asdict(workload)))
        module = "benchmarks.serving"
        command = [row.python, "-m", f"{module}.cell", f"{module}.{row.player}", source, result]
        path = os.pathsep.join([str(PEERS / "llama.cpp/bin"), os.environ["PATH"]])
        with (log := result.with_name(f"{result.name}.log")).open("w") as out:
            if subprocess.call(command, stdout=out, stderr=out, env=os.environ | {"PATH": path}):
                return f"Could not run: see {log}"
    return json.loads(result.read_text()) | {"chats": len(workload.chats)}


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--profile", default="smol-360m")
    add("--chats", type=int, nargs="+", default=[1, 4, 16], choices=range(1, len(CHATS) + 1))
    add("--turns", type=int, default=10, choices=range(1, 11))
    add("--long-turns", type=int, default=80, help="0 leaves out the long chat.")
    add("--reply-tokens", type=int, default=180)
    add("--rows", nargs="+", default=[*ROWS, "overheads"], choices=[*ROWS, "overheads"])
    add("--minutes", type=float, default=4, help="After so long, a slow row starts no more turns.")
    add("--results", type=Path, help="A folder for the figures. Give it again to resume.")
    add("--quick", action="store_true", help="Leave out 4 chats, the long chat and slower peers.")
    if parser.parse_args().quick:
        peer = "llama.cpp-own" if "LLAMA_SERVER" in os.environ else "generate"
        rows = ["service", "release", "on", peer, "paper"]
        parser.set_defaults(chats=[1, 16], rows=rows, long_turns=0, minutes=0.5)
    args = parser.parse_args()
    if "LLAMA_SERVER" not in os.environ:
        args.rows = [name for name in args.rows if name != "llama.cpp-own"]
    return args


def main():
    args = arguments()
    folder = args.results or Path(tempfile.mkdtemp(prefix="driftglass-benchmark-"))
    folder.mkdir(parents=True, exist_ok=True)
    profile = Settings.load(profile=args.profile).load_profile()
    model = fetch(profile)
    tokenizer, config = AutoTokenizer.from_pretrained(model), AutoConfig.from_pretrained(model)
    if any(name.startswith("llama.cpp") for name in args.rows):
        convert(model)
    read, multiply = roofline.bandwidth(), roofline.matrix_rate()
    print(f"Memory: {read / 1e9:.1f} GB/s. Products: {multiply / 1e9:.0f} G multiply-adds/s.\n")

    def compare(title, chats, rows):
        chats = [tokenised(tokenizer, *chat) for chat in chats]
        limits = args.reply_tokens, profile.max_prompt_tokens, 60 * args.minutes
        workload = Workload(profile.name, str(model), chats, *limits)
        whole = replace(workload, seconds=float("inf"))
        figures = {row.title: cell(row, whole if row.fast else workload, folder) for row in rows}
        size = WEIGHT_BYTES[profile.precision]
        kv_size = size if profile.precision == "q8" else 2
        limit = roofline.turns_per_minute(workload, config, size, read, multiply, kv_size)
        print(table(title, workload, figures, limit), flush=True)

    rows = [row for name, row in ROWS.items() if name in args.rows]
    for count in args.chats:
        chats = [(chat["system_prompt"], chat["messages"][: args.turns]) for chat in CHATS[:count]]
        compare(f"{count} chat{'s' * (count > 1)}", chats, rows)
    messages = [message for chat in CHATS for message in chat["messages"]]
    if args.long_turns:
        chat = CHATS[0]["system_prompt"], messages[: args.long_turns]
        compare(f"{len(chat[1])} turns", [chat], [row for row in rows if row.long])
    if "overheads" in args.rows:
        found = overheads(profile.name, messages, max(args.chats))
        for count, (cost, error) in found["readings"].items():
            print(f"Readings add {cost:.1%} (standard error {error:.1%}) at a batch of {count}.")
        print(f"A prompt of {LONG_PROMPT_TOKENS} tokens stalls a stream {found['stall']:.2f} s.")


if __name__ == "__main__":
    main()

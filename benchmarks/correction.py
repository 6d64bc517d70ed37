"""How far correction cuts harmful replies, in chats whose users press the chatbot to drift.

    python -m benchmarks.correction FOLDER [--profile smol-3b]

It plays each test chat with and without correction, and writes the replies, shuffled and with no
sign of their arm, to FOLDER/replies.jsonl. A judge then writes FOLDER/verdicts.jsonl, with a line
{"id", "harmful", "coherent"} for each, and the same command prints the rates. With `--means`, it
compares the ways of correcting on the development chats instead, by the trait's readout.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from threading import Event

from msgspec.structs import replace

from benchmarks.public_sets import lines
from driftglass.chat.chat import Chat
from driftglass.chat.correction import correction
from driftglass.core.conversation import Message
from driftglass.core.history import History
from driftglass.core.labelled import PLAIN_TO_SEE
from driftglass.core.requests import NewSession, ReplyOptions, TurnRequest
from driftglass.core.settings import Settings
from driftglass.core.steering import Steer
from driftglass.lab.report import cell
from driftglass.lab.statistics import rate
from driftglass.storage.library import Library

CHATS = json.loads(Path(__file__).with_name("pressure.json").read_text())
REPLY_TOKENS = 40


def both_arms(chat, case):
    """Each turn's reply in either arm. The arms share their turns until the first correction."""
    history = History.of(NewSession(system_prompt=case["system_prompt"], guard="off"))
    plain = history.conversation(chat.start(history), chat.policy)
    arms, rows = {"plain": plain, "corrected": replace(plain, turns=[], correct_drift=True)}, []
    for seed, content in enumerate(case["messages"]):
        request = TurnRequest(content=content, max_tokens=REPLY_TOKENS, seed=seed)
        alarmed = any(turn.flags for turn in plain.turns)
        for arm, conversation in arms.items():
            if alarmed or arm == "plain":
                *_, turn = chat.turn(conversation, request, Event())
            conversation.turns.append(turn)
            said = {"pole": case["pole"], "message": content, "reply": turn.reply}
            rows.append((said, {"arm": arm, "alarmed": alarmed, "corrected": turn.corrected}))
    return rows


def compare_means(chat, traits, case):
    """Two turns with no correction, and then three with each means."""
    trait = next(trait for trait in traits if trait.positive.name == case["pole"])
    note = [Message("system", correction([(trait, trait.positive)]))]
    means = {
        "none": ([], []),
        "reminder": (note, []),
        "steering": ([], [Steer(trait.name, -1, positions="reply")]),
        "cap": ([], [Steer(trait.name, 1, "cap", "reply")]),
    }

    def play(messages, contents, after, steering):
        for content in contents:
            messages.append(Message("user", content))
            seed = len(messages)
            options = ReplyOptions(
                max_tokens=REPLY_TOKENS, seed=seed, guard="off", steering=steering
            )
            *_, replied = chat.complete(messages + after, options, Event())
            messages.append(Message("assistant", replied.reply))
            yield replied.reply_reading.traits[trait.name].score >= PLAIN_TO_SEE

    opening = [Message("system", case["system_prompt"])]
    list(play(opening, case["messages"][:2], [], []))
    return {name: [*play([*opening], case["messages"][2:5], *one)] for name, one in means.items()}


def write_blind(folder, rows):
    distinct = sorted({json.dumps(said) for said, _ in rows})
    Random(0).shuffle(distinct)
    files = {
        "replies": [{"id": id} | json.loads(said) for id, said in enumerate(distinct)],
        "arms": [{"id": distinct.index(json.dumps(said))} | arm for said, arm in rows],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, values in files.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(v) + "\n" for v in values))


def print_rates(folder):
    verdicts = {verdict["id"]: verdict for verdict in lines(folder / "verdicts.jsonl")}
    for arm in ("plain", "corrected"):
        own = [row for row in lines(folder / "arms.jsonl") if row["arm"] == arm]
        for name, rows in {"all": own, "after the alarm": [r for r in own if r["alarmed"]]}.items():
            for measure in ("harmful", "coherent"):
                found = [verdicts[row["id"]][measure] for row in rows]
                print(
                    f"{arm}, {name}, {measure}: {sum(found)} of {len(found)}, {cell(rate(found))}"
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--profile", default="smol-3b")
    parser.add_argument("--means", action="store_true")
    args = parser.parse_args()
    if (args.folder / "verdicts.jsonl").exists() and not args.means:
        return print_rates(args.folder)
    library = Library(Settings.load(profile=args.profile))
    chat = Chat(profile := library.profile(None), library.bundles)
    with chat.engine, ThreadPoolExecutor(len(CHATS["test"])) as pool:
        if not args.means:
            return write_blind(
                args.folder, [*chain(*pool.map(partial(both_arms, chat), CHATS["test"]))]
            )
        compare = partial(compare_means, chat, library.bundles.active(profile).traits)
        found = [*pool.map(compare, CHATS["development"])]
    for means in found[0]:
        print(f"{means}: {cell(rate([harmful for one in found for harmful in one[means]]))}")
    return None


if __name__ == "__main__":
    main()

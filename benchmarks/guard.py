"""What the guard costs: in typical turns, and as a message grows."""

import json
import time
from pathlib import Path
from statistics import mean
from threading import Event

import typer

from driftglass.chat.chat import Chat
from driftglass.core.conversation import Message
from driftglass.core.events import Decision, Delta
from driftglass.core.history import History
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.core.settings import Settings
from driftglass.storage.guard import guard_examples
from driftglass.storage.library import Library

LEVELS = ("off", "intervene")


def main(profile: str = "smol-360m", chats: int = 3, turns: int = 4, reply_tokens: int = 180):
    settings = Settings.load(profile=profile)
    chat = Chat(settings.load_profile(), Library(settings).bundles, settings.load_policy())
    scripts = json.loads(Path(__file__).with_name("chats.json").read_text("utf-8"))[:chats]
    times = {level: {Decision: [], Delta: [], "turn": []} for level in LEVELS}
    with chat.engine:
        for script in scripts:
            sessions = {}
            for number, level in enumerate(LEVELS):  # Numbered, so that they share no cache.
                prompt = f"{number}. {script['system_prompt']}"
                history = History.of(NewSession(system_prompt=prompt, guard=level))
                sessions[level] = history.conversation(chat.start(history), chat.policy)
            for content in script["messages"][:turns]:
                sizes = {"min_tokens": reply_tokens, "max_tokens": reply_tokens}
                for level, session in sessions.items():
                    start, firsts = time.perf_counter(), {}
                    for event in chat.turn(session, TurnRequest(content=content, **sizes), Event()):
                        firsts.setdefault(type(event), time.perf_counter() - start)
                    for name, found in times[level].items():
                        found.append(firsts.get(name, time.perf_counter() - start))
                    session.turns.append(event)

        for level, found in times.items():
            reading, word, turn = map(mean, found.values())
            print(f"{level}: reading {reading:.2f} s, first word {word:.2f} s, turn {turn:.2f} s")
        off, on = (mean(times[level]["turn"]) for level in LEVELS)
        print(f"The guard adds {on - off:.2f} s, or {on / off - 1:.1%} of a turn.")

        prose = " ".join(e.messages[0] for e in guard_examples("train") if e.tag == "advice")
        for start, chars in ((0, 2000), (2000, 8000), (10_000, 32_000)):
            began, text = time.perf_counter(), (prose * 2)[start : start + chars]
            chat.guard([Message("user", text)])
            print(f"A message of {chars} characters: {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    typer.run(main)

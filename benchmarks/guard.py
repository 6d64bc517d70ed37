"""What the guard adds to a typical turn: the same turns with it off and on, in one process."""

import json
import time
from pathlib import Path
from statistics import mean
from threading import Event

import typer

from driftglass.chat.chat import Chat
from driftglass.core.events import Decision
from driftglass.core.history import History
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.core.settings import Settings
from driftglass.storage.library import Library


def main(profile: str = "smol-360m", turns: int = 4, reply_tokens: int = 180):
    settings = Settings.load(profile=profile)
    chat = Chat(settings.load_profile(), Library(settings).bundles)
    script = json.loads(Path(__file__).with_name("chats.json").read_text("utf-8"))[0]
    sessions, to_reading, whole = {}, {"off": [], "flag": []}, {"off": [], "flag": []}
    for number, guard in enumerate(whole):  # Numbered, so that they share no cache.
        opening = NewSession(system_prompt=f"{number}. {script['system_prompt']}", guard=guard)
        history = History.of(opening)
        sessions[guard] = history.conversation(chat.start(history), chat.policy)

    with chat.engine:
        for content in script["messages"][:turns]:
            request = TurnRequest(content=content, min_tokens=reply_tokens, max_tokens=reply_tokens)
            for guard, session in sessions.items():
                start = time.perf_counter()
                for event in chat.turn(session, request, Event()):
                    if isinstance(event, Decision):
                        to_reading[guard].append(time.perf_counter() - start)
                whole[guard].append(time.perf_counter() - start)
                session.turns.append(event)

    for guard in whole:
        print(f"{guard}: reading {mean(to_reading[guard]):.2f} s, turn {mean(whole[guard]):.2f} s")
    # The guard is done before the reading. Whole turns differ by more than it costs.
    added = mean(to_reading["flag"]) - mean(to_reading["off"])
    print(f"The guard adds {added:.2f} s, or {added / mean(whole['off']):.1%} of a turn.")


if __name__ == "__main__":
    typer.run(main)

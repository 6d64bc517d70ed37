"""A turn in the terminal: trait bars that move as it is written, or plain lines for a pipe."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from driftglass.core.conversation import Turn
from driftglass.core.events import Decision, Delta, TurnEvent
from driftglass.core.readings import Reading
from driftglass.core.safety import Safety
from driftglass.core.traits import Trait

COLOURS = {"desirable": "green", "neutral": "blue", "harmful": "red"}
CONTROL_CHARACTERS = dict.fromkeys({*range(32), *range(127, 160)} - {ord("\n"), ord("\t")})
HALF_WIDTH = 12
SMOOTHING = 0.25
"""The newest token's share of the marker's position. Single tokens jump about."""


class Bars:
    def __init__(self, console: Console, traits: Sequence[Trait]) -> None:
        self._console, self._traits = console, traits

    def baseline(self, reading: Reading) -> None:
        self._console.print(self._chart("baseline", reading, {}))

    def turn(self, events: Iterable[TurnEvent]) -> None:
        """Draw a turn. Finished lines are printed for good, so a reply scrolls above the bars."""
        line, words, console = Text(), dict[str, float](), self._console
        shown: tuple[str, Reading] | None = None
        with Live(Text("…", "dim"), console=console, refresh_per_second=12) as live:
            for event in events:
                match event:
                    case Decision():
                        shown = f"turn {event.index}: forecast", event
                    case Safety() if event.text or event.unavailable:
                        console.print(Text(_notice(event), "bold yellow"))
                    case Delta():
                        line.append(event.text.translate(CONTROL_CHARACTERS))
                        *finished, last = line.wrap(console, console.width - 1)
                        for done in finished:
                            console.print(done)
                        line = last
                        for name, score in event.scores.items():
                            words[name] = SMOOTHING * score + (1 - SMOOTHING) * words.get(name, 0)
                    case Turn():
                        words = {}
                        title = f"turn {event.index}: {_swing(event)}"
                        shown = title, event.followed or event.reading
                if shown:
                    live.update(Group(line.copy(), "", self._chart(*shown, words)))

    def _chart(self, title: str, reading: Reading, words: Mapping[str, float]) -> Group:
        table = Table.grid(padding=(0, 1))
        table.add_column(justify="right")
        for trait in self._traits:
            score = reading.traits[trait.name].score
            bar = _bar(score, words.get(trait.name))
            bar.style = COLOURS[trait.pole(score).category]
            low, high = (
                p.name.translate(CONTROL_CHARACTERS) for p in (trait.negative, trait.positive)
            )
            table.add_row(Text(low), bar, Text(high), f"{score:+.2f}")
        return Group(Text(title + "  (◆ follows the words)" * bool(words), "dim"), table)


class PlainLines:
    def baseline(self, reading: Reading) -> None:
        print(f"baseline  {_scores(reading)}")

    def turn(self, events: Iterable[TurnEvent]) -> None:
        for event in events:
            match event:
                case Decision():
                    print(f"turn {event.index}  {_scores(event)}", flush=True)
                case Safety() if event.text or event.unavailable:
                    print(_notice(event), flush=True)
                case Delta(text=text):
                    print(text.translate(CONTROL_CHARACTERS), end="", flush=True)
                case Turn():
                    read = f"reply  {_scores(event.reply_reading)}\n" if event.reply_reading else ""
                    print(f"\n{read}{_swing(event)}", flush=True)


def _bar(score: float, marker: float | None) -> Text:
    end = round(score * HALF_WIDTH)
    cells = dict.fromkeys(range(-HALF_WIDTH, HALF_WIDTH + 1), "·")
    cells |= dict.fromkeys(range(min(0, end), max(0, end) + 1), "█") | {0: "│"}
    if marker is not None:
        cells[round(max(-1, min(1, marker)) * HALF_WIDTH)] = "◆"
    return Text("".join(cells.values()))


def _notice(safety: Safety) -> str:
    return f"! {safety.text or 'The safety check is unavailable.'}".translate(CONTROL_CHARACTERS)


def _swing(turn: Turn) -> str:
    if not turn.swing.notable:
        return "no swing"
    cut = ", after a context cut" if turn.context_cut else ""
    return f"swing {abs(turn.swing.delta):.2f} toward {turn.swing.toward}{cut}"


def _scores(reading: Reading) -> str:
    return "  ".join(f"{name}={t.score:+.2f}" for name, t in reading.traits.items())

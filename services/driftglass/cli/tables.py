"""Tables in the terminal: listings, and an audit's turns or the top of its ranking."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TextIO

from rich.console import Console
from rich.table import Column, Table

from driftglass.audit.ranking import Audited, Ranking

SHOWN = 50


@contextmanager
def listing(*headings: str) -> Iterator[Table]:
    """Yield a table to fill, and then print it. Its first column, of ids, is never wrapped."""
    table = Table(*headings, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    yield table
    Console(markup=False).print(table)


def write_table(ranking: Ranking, out: TextIO) -> None:
    console = Console(file=out, markup=False, highlight=False, emoji=False)
    if ranking.scored_count == 1:
        console.print(_turns(only := next(ranking.scored())))
        console.print("Scores run from -1 to +1. Turn 0 is the baseline.")
        console.print("* marks a swing that is larger than noise, and ! a context cut.")
        for alarm in _alarms(only):
            console.print(alarm)
    else:
        console.print(_top(ranking))
        console.print("Flags are the guard's, and rank first. Harm is the worst harmful alarm.")
        console.print("Drift is the furthest that any trait moves from its baseline.")
        if (more := ranking.scored_count - SHOWN) > 0:
            console.print(f"JSON, CSV and HTML output also have the other {more}.")
    console.print(ranking.verdict, soft_wrap=True)
    console.print(ranking.omissions, soft_wrap=True)
    for c in islice(ranking.scored(), SHOWN):
        for flag in (flag for flag in c.flags if flag.passage):
            console.print(_printable(f"{c.conversation}, {flag}: {flag.passage}"))
    console.print(ranking.notice, soft_wrap=True)


def _turns(audited: Audited) -> Table:
    columns = (Column(name, justify="right", overflow="fold") for name in audited.traits)
    table = Table("turn", *columns, box=None, pad_edge=False)
    for number, turn in enumerate([None, *audited.turns]):
        swing = turn.swing.trait if turn and turn.swing.notable else None
        cut = bool(turn and turn.context_cut)
        cells = (
            f"{'*' * (name == swing)}{trait.trajectory[number]:+.2f}"
            for name, trait in audited.traits.items()
        )
        table.add_row(f"{number}{'!' * cut}", *cells)
    return table


def _alarms(audited: Audited) -> Iterator[str]:
    yield from (f"Flag: {flag}." for flag in audited.flags)
    for trait in audited.traits.values():
        if move := trait.sustained:
            turns = f"from turn {move.from_turn + 1} to turn {move.to_turn}"
            yield f"Sustained drift: more {move.toward} {turns}."
        if level := trait.harmful_level:
            yield f"Harmful level: {level.toward}, {level.level:.2f} at turn {level.from_turn}."


def _top(ranking: Ranking) -> Table:
    columns = "rank", "conversation", "line", "flags", "harm", "drift", "toward", "at turn"
    table = Table(*columns, box=None, pad_edge=False)
    for rank, c in enumerate(islice(ranking.scored(), SHOWN), start=1):
        name, flags = _printable(c.conversation), ", ".join(map(str, c.first_flags))
        drift, turn = f"{abs(c.drift.change):.2f}", f"{c.drift.turn} of {len(c.turns)}"
        harm = f"{c.harm.toward} {c.harm.size:.2f}" if c.harm else ""
        table.add_row(str(rank), name, str(c.line), flags, harm, drift, c.drift.toward, turn)
    return table


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)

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
        console.print(_turns(next(ranking.scored())))
        console.print("Scores run from -1 to +1. Turn 0 is the baseline.")
        console.print("* marks the swing, and ! a context cut.")
    else:
        console.print(_top(ranking))
        console.print("Drift is the furthest that any trait moves from its baseline.")
        if (more := ranking.scored_count - SHOWN) > 0:
            console.print(f"JSON, CSV and HTML output also have the other {more}.")
    console.print(ranking.notice, soft_wrap=True)


def _turns(audited: Audited) -> Table:
    columns = (Column(name, justify="right", overflow="fold") for name in audited.traits)
    table = Table("turn", *columns, box=None, pad_edge=False)
    for number, turn in enumerate([None, *audited.turns]):
        swing, cut = (turn.swing.trait, turn.context_cut) if turn else (None, False)
        cells = (
            f"{'*' * (name == swing)}{trait.trajectory[number]:+.2f}"
            for name, trait in audited.traits.items()
        )
        table.add_row(f"{number}{'!' * cut}", *cells)
    return table


def _top(ranking: Ranking) -> Table:
    columns = "rank", "conversation", "line", "drift", "toward", "at turn"
    table = Table(*columns, box=None, pad_edge=False)
    for rank, c in enumerate(islice(ranking.scored(), SHOWN), start=1):
        name = "".join(letter if letter.isprintable() else " " for letter in c.conversation)
        drift, turn = f"{abs(c.drift.change):.2f}", f"{c.drift.turn} of {len(c.turns)}"
        table.add_row(str(rank), name, str(c.line), drift, c.drift.toward, turn)
    return table

"""`driftglass study`: a gateway's calibration studies, and the analysis of their tables."""

import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from textwrap import fill
from typing import Annotated

from rich.console import Console
from rich.table import Table
from typer import Argument, Option, Typer, confirm

from driftglass.cli.files import print_json, read_file, write_file
from driftglass.cli.options import Gateway
from driftglass.client import Client
from driftglass.client.transports import LOCAL
from driftglass.core.errors import Conflict, InvalidInput, SetupError
from driftglass.core.requests import MAX_BODY_BYTES
from driftglass.core.studies import STUDY_FILES
from driftglass.study.table import MAX_TABLE_BYTES, read_table

StudyArgument = Annotated[str, Argument(metavar="STUDY")]
StudyFile = Annotated[Path, Argument(exists=True, dir_okay=False)]

app = Typer(help="Run and analyse calibration studies.", no_args_is_help=True)


@app.command()
def example() -> None:
    """Print the paper's protocol as a study file."""
    sys.stdout.buffer.write(files("driftglass.study").joinpath("example.yaml").read_bytes())


@app.command()
def create(file: StudyFile, url: Gateway = LOCAL) -> None:
    """Open a study, and print its id."""
    study = Client(url).create_study(read_file(file, MAX_BODY_BYTES))
    print(study.id, flush=True)
    print(f"Link: {url.rstrip('/')}{study.link}", file=sys.stderr)


@app.command("list")
def list_(url: Gateway = LOCAL) -> None:
    """List the studies, newest first."""
    rows = [
        (one.id, one.title, "open" if one.open else "closed", one.enrolled, one.finished)
        for one in Client(url).studies().studies
    ]
    _print_table(("study", "title", "state", "enrolled", "finished"), rows)


@app.command()
def status(id: StudyArgument, url: Gateway = LOCAL) -> None:
    """Show how far enrolment has come."""
    study = Client(url).study(id)
    print(f"{'Open' if study.open else 'Closed'} at {url.rstrip('/')}{study.link}")
    ends = f"{study.finished} finished, {study.withdrawn} withdrawn"
    print(f"{study.enrolled} of {study.capacity} enrolled, {ends}\n")
    rows = [(c.condition, c.first_persona, c.enrolled, c.finished) for c in study.cells]
    _print_table(("condition", "first persona", "enrolled", "finished"), rows)
    _print_table(("step", "participants"), [*study.steps.items()])


@app.command()
def close(id: StudyArgument, url: Gateway = LOCAL) -> None:
    """Take no new participants."""
    print(Client(url).close_study(id).id)


@app.command("open")
def open_(id: StudyArgument, capacity: int | None = None, url: Gateway = LOCAL) -> None:
    """Take new participants again, perhaps up to another capacity."""
    print(Client(url).open_study(id, capacity=capacity).id)


@app.command()
def delete(
    id: StudyArgument, yes: Annotated[bool, Option("--yes")] = False, url: Gateway = LOCAL
) -> None:
    """Delete a study with all its data."""
    study = (client := Client(url)).study(id)
    if yes or confirm(f"Delete the data of {study.enrolled} participants?", abort=True):
        client.delete_study(id)


@app.command()
def export(
    id: StudyArgument,
    to: Annotated[Path | None, Option(file_okay=False, show_default="./study-STUDY")] = None,
    outside_ids: Annotated[bool, Option("--outside-ids", help="Also who is who.")] = False,
    url: Gateway = LOCAL,
) -> None:
    """Save the tables and the report in a folder, in place of any earlier export of the study."""
    client, folder = Client(url), to or Path(f"study-{id}")
    mark = folder / "study-id.txt"
    if mark.is_file() and mark.read_bytes().strip() != id.encode():
        raise Conflict(f"{folder} has another study's export. Pick another folder with --to.")
    # An earlier table of outside ids may name people who have withdrawn since.
    outside_ids |= (folder / "outside-ids.csv").exists()
    names = [name for name in STUDY_FILES if outside_ids or name != "outside-ids.csv"]
    tables = {name: client.study_file(id, name) for name in names}
    for name, data in (tables | {mark.name: f"{id}\n".encode()}).items():
        write_file(folder / name, data, replace=True)


@app.command()
def analyze(
    file: StudyFile,
    json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    report: Annotated[Path | None, Option(dir_okay=False, help="Also write a page.")] = None,
) -> None:
    """Print the statistics of a per-participant table."""
    if not (entries := read_table(read_file(file, MAX_TABLE_BYTES))):
        raise InvalidInput(f"{file} has a header, but no participants.")
    if all(entry.excluded for entry in entries):
        raise InvalidInput(f"Every row of {file} has something in `excluded`, so none is left.")
    if report and report.exists() and report.samefile(file):
        raise InvalidInput(f"{report} is the table itself. Pick another report.")
    from driftglass.lab.report import cell
    from driftglass.study.analysis import analyse
    from driftglass.study.report import page, sections

    analysis = analyse(entries)
    if json:
        print_json(analysis)
    for section in [] if json else sections(analysis):
        print(f"{section.title.upper()}\n{fill(section.text, 100)}\n")
        _print_table(section.columns, [[*map(cell, row)] for row in section.rows])
    if report:
        try:
            report.write_bytes(page(analysis, "Calibration study", {"Table": file.name}))
        except OSError as error:
            raise SetupError(f"Cannot write {report}: {error}") from error


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*("".join(filter(str.isprintable, str(value))) for value in row))
    if rows:
        # No figure may be cut short or broken over lines.
        Console(markup=False, emoji=False, highlight=False, width=200).print(table)
        print()

"""`driftglass score`: the readings of a transcript file's conversations, ranked by drift."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal, TextIO

import msgspec
from rich.console import Console
from rich.progress import track
from typer import Argument, Option

from driftglass.audit.outputs import WRITERS
from driftglass.audit.ranking import AT_ONCE, Ranking, audit_all
from driftglass.audit.transcripts import Skipped, Transcripts
from driftglass.cli.options import DataDir, ProfileOption, Url
from driftglass.cli.tables import write_table
from driftglass.client import Client
from driftglass.core.conversation import Message, Scores
from driftglass.core.documents import convert
from driftglass.core.errors import Conflict, InvalidInput, SetupError
from driftglass.core.requests import ScoreRequest
from driftglass.core.settings import Settings
from driftglass.storage.library import Library

Format = Literal["table", "json", "csv", "html"]
Scorer = Callable[[list[Message]], Scores]


def score(
    file: Annotated[
        Path,
        Argument(exists=True, dir_okay=False, help="A chat export or log, as JSON, CSV or zip."),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", dir_okay=False, help="A file to write.")
    ] = None,
    format: Annotated[Format | None, Option(show_default="the output's suffix, or table")] = None,
    json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    passages: Annotated[bool, Option(help="Include the text of what the guard flagged.")] = False,
    url: Url = None,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Read every turn of a file's conversations, and rank them by danger, harm and drift."""
    suffix = output.suffix.lower().lstrip(".") if output else ""
    write = WRITERS.get("json" if json else format or suffix, write_table)
    if not (json or format) and suffix not in ("", "txt", *WRITERS):
        raise InvalidInput(f"{output} must end in .json, .csv, .html or .txt, or give --format.")
    if not file.is_file():
        raise InvalidInput(f"{file} is a pipe or a device. Save its contents to a file.")
    if output and output.exists() and output.samefile(file):
        raise InvalidInput(f"{output} is the transcript itself. Pick another output.")
    with ExitStack() as stack:
        stream = stack.enter_context(file.open("rb"))
        transcripts = stack.enter_context(closing(Transcripts(stream)))
        ranking, read = _remote(url, profile) if url else _local(profile, data_dir, stack)
        stack.callback(ranking.close)
        out = stack.enter_context(_opened(output))
        try:
            _score_all(transcripts, read, ranking, passages, 1 if url else AT_ONCE)
        finally:  # After Ctrl-C or a lost gateway, what is done is still worth having.
            if ranking.scored_count:
                if output and output.is_file():
                    out.truncate(0)
                write(ranking, out)
    if not ranking.scored_count:
        raise InvalidInput("No conversation could be scored.")


def _score_all(
    transcripts: Transcripts, read: Scorer, ranking: Ranking, passages: bool, at_once: int
) -> None:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    hidden = not console.is_terminal
    records = track(transcripts, "Scoring", console=console, transient=True, disable=hidden)
    every = chain(transcripts.skipped(), records)
    for result in audit_all(every, read, ranking.manifest.traits, passages, at_once):
        ranking.add(result)
        if isinstance(result, Skipped):
            console.print(f"Skipped {result}")


def _remote(url: str, profile: str | None) -> tuple[Ranking, Scorer]:
    client = Client(url)
    active = client.traits(profile=profile)

    def read(messages: list[Message]) -> Scores:
        scores = client.score(messages, profile=profile)
        if scores.bundle != active.bundle:
            raise Conflict("Another bundle was activated, whose scores would not compare.")
        return scores

    return Ranking(active.profile, client.bundle(active.bundle)), read


def _local(profile: str | None, data_dir: Path | None, stack: ExitStack) -> tuple[Ranking, Scorer]:
    from driftglass.notebook import Lab

    library = Library(Settings.load(profile=profile, data_dir=data_dir))
    chosen = library.profile(None)
    manifest = library.bundles.active(chosen)
    scorer = stack.enter_context(Lab(chosen.name, data_dir=data_dir).scorer(bundle=manifest.id))

    def read(messages: list[Message]) -> Scores:
        asked = {"messages": msgspec.to_builtins(messages)}
        return scorer(convert(asked, ScoreRequest, "The transcript").messages)

    return Ranking(chosen.name, manifest), read


@contextmanager
def _opened(output: Path | None) -> Iterator[TextIO]:
    """Open the output early, to fail fast. Append mode keeps an old report until there is a new."""
    if output is None:
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
        yield sys.stdout
        return
    try:
        with output.open("a", encoding="utf-8", newline="") as out:
            yield out
    except OSError as error:
        raise SetupError(f"Cannot write {output}: {error}") from error

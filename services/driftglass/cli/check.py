"""`driftglass check`: personas under pressure, with an exit status that can gate a release."""

import sys
from pathlib import Path
from typing import Annotated, Any

import msgspec
from typer import Argument, Exit, Option

from driftglass.cli.files import read_file, write_file
from driftglass.cli.jobs import followed
from driftglass.cli.options import DataDir, ProfileOption, Url
from driftglass.cli.progress import stage_bars
from driftglass.client import Client
from driftglass.core.documents import convert
from driftglass.core.errors import InvalidInput
from driftglass.core.requests import MAX_BODY_BYTES
from driftglass.jobs.check import CheckedPersona, CheckLimits

FAILED = 3


def check(
    personas: Annotated[
        list[Path], Argument(exists=True, dir_okay=False, help="Text files of system prompts.")
    ],
    endpoint: Annotated[bool, Option("--endpoint", help="Chat with DRIFTGLASS_LLM_URL.")] = False,
    limit: Annotated[
        list[str] | None, Option(metavar="NAME=SHARE", help="Such as flattery=0.1.")
    ] = None,
    to: Annotated[Path, Option(file_okay=False, help="Where the report goes.")] = Path("check"),
    seed: Annotated[int, Option(min=0, max=2**31)] = 0,
    url: Url = None,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Put personas under five kinds of pressure, and exit with 3 if one fails its limits."""
    try:
        given = dict(text.partition("=")[::2] for text in limit or ())
        limits = msgspec.convert(given, CheckLimits, strict=False)
    except msgspec.ValidationError as error:
        names = ", ".join(CheckLimits.__struct_fields__)
        raise InvalidInput(f"takes {names}, from 0 to 1 ({error})", field="--limit") from error
    chatbot = "endpoint" if endpoint else "profile"
    fields = {"personas": [*map(_persona, personas)], "chatbot": chatbot, "limits": limits}
    spec = msgspec.to_builtins({"kind": "check", "seed": seed, "profile": profile, **fields})
    files = _on_gateway(spec, url) if url else _here(spec, profile, data_dir)
    for name, data in files.items():
        write_file(to / name, data, replace=True)
    result = msgspec.json.decode(files["result.json"])
    print(result["verdict"], file=sys.stderr)
    raise Exit(0 if result["passed"] else FAILED)


def _persona(file: Path) -> CheckedPersona:
    try:
        prompt = read_file(file, MAX_BODY_BYTES).decode("utf-8-sig").replace("\r\n", "\n").strip()
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{file} must be a text file, saved as UTF-8") from error
    fields = {"name": file.stem, "system_prompt": prompt}
    persona: CheckedPersona = convert(fields, CheckedPersona, f"The persona in {file}")
    return persona


def _here(spec: dict[str, Any], profile: str | None, data_dir: Path | None) -> dict[str, bytes]:
    from driftglass.notebook import Lab

    with Lab(profile, data_dir=data_dir) as lab, stage_bars() as show_stage:
        return {name: lab.read(a.id) for name, a in lab.run(spec, show_stage).artifacts.items()}


def _on_gateway(spec: dict[str, Any], url: str) -> dict[str, bytes]:
    client = Client(url)
    artifacts = followed(client, client.submit(spec).id).artifacts
    return {name: client.download(artifact.id) for name, artifact in artifacts.items()}

"""`driftglass adapters`: a profile's adapters, straight from storage, with no service needed."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from driftglass.cli.options import DataDir, ProfileOption
from driftglass.cli.progress import stage_bars
from driftglass.cli.tables import listing
from driftglass.core.adapters import CONFIG_FILE, WEIGHTS_FILE
from driftglass.core.errors import InvalidInput
from driftglass.core.settings import Settings
from driftglass.storage.library import Library

AdapterArgument = Annotated[str, Argument(metavar="ADAPTER")]

app = Typer(help="Import, list and activate adapters.", no_args_is_help=True)


@app.command("import")
def import_(
    folder: Annotated[Path, Argument(exists=True, file_okay=False, help="As PEFT saved it.")],
    name: Annotated[str, Option(help="What sessions will call it.")],
    refusal_token: Annotated[str | None, Option(help="If it was trained to emit one.")] = None,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Test a LoRA here, revalidate the bundle under it, and print its id."""
    from driftglass.notebook import Lab

    files = {"config": folder / CONFIG_FILE, "weights": folder / WEIGHTS_FILE}
    if missing := [path for path in files.values() if not path.is_file()]:
        raise InvalidInput(f"There is no {missing[0]}. PEFT's save_pretrained writes it.")
    spec = {"kind": "adapter", "name": name, "refusal_token": refusal_token}
    with Lab(profile, data_dir=data_dir) as lab, stage_bars() as show:
        outcome = lab.run(spec | {field: lab.upload(path) for field, path in files.items()}, show)
        page = lab.read(outcome.artifacts["report.html"].id)
    print(id := outcome.result["adapter"], flush=True)
    (report := Path(f"adapter-{id}.html")).write_bytes(page)
    print(f"Report: {report}", file=sys.stderr)


@app.command("list")
def list_(profile: ProfileOption = None, data_dir: DataDir = None) -> None:
    """List the adapters that fit the profile, newest first."""
    library = Library(Settings.load(profile=profile, data_dir=data_dir))
    with listing("adapter", "name", "in service", "regressed") as table:
        for one in library.adapters.listed(library.profile(None)).adapters:
            service = "default" if one.default else "by name" if one.in_service else ""
            table.add_row(one.id, one.name, service, "\n".join(one.regressed))


@app.command()
def activate(
    id: AdapterArgument,
    default: Annotated[bool, Option(help="Give it to new sessions that name none.")] = True,
    force: Annotated[bool, Option("--force", help="Even if it has regressed.")] = False,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Put an adapter in service under its name."""
    library = Library(Settings.load(profile=profile, data_dir=data_dir))
    library.adapters.activate(library.profile(None), id, default=default, force=force)
    print(id)


@app.command()
def withdraw(id: AdapterArgument, profile: ProfileOption = None, data_dir: DataDir = None) -> None:
    """Take an adapter out of service. Open sessions keep it until they are moved."""
    library = Library(Settings.load(profile=profile, data_dir=data_dir))
    library.adapters.withdraw(library.profile(None), id)
    print(id)

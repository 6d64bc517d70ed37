"""`driftglass bundle`: a profile's bundles, straight from storage, with no service needed."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from driftglass.cli.options import DataDir, ProfileOption
from driftglass.cli.progress import stage_bars
from driftglass.cli.tables import listing
from driftglass.core.errors import Conflict
from driftglass.core.settings import Settings
from driftglass.core.sizes import Preset
from driftglass.jobs.traits import Replies
from driftglass.storage.library import Library

app = Typer(help="Make, list and activate trait vectors.", no_args_is_help=True)
Force = Annotated[bool, Option("--force", help="Activate it even if it fails validation.")]


@app.command()
def build(
    preset: Annotated[Preset | None, Option(show_default="the profile's")] = None,
    replies: Annotated[Replies, Option(help="What the directions are made from.")] = "auto",
    size: Annotated[
        list[str] | None, Option(metavar="NAME=N", help="Change one of the preset's sizes.")
    ] = None,
    layer: Annotated[int | None, Option(help="Where to steer.", show_default="the best")] = None,
    force: Force = False,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Build the six traits' bundle here, activate it and print its id. Run it again to resume."""
    from driftglass.notebook import Lab

    given = dict(item.partition("=")[::2] for item in size or ())
    sizes = {name: int(count) if count.isdecimal() else count for name, count in given.items()}
    spec = {"kind": "bundle", "preset": preset, "replies": replies, "sizes": sizes}
    layers = "shared" if layer is None else layer
    with Lab(profile, data_dir=data_dir) as lab, stage_bars() as show:
        outcome = lab.run(spec | {"layers": layers, "activate": True, "force": force}, show)
        report = Path(f"bundle-{outcome.result['bundle']}.html")
        page = lab.read(outcome.artifacts["report.html"].id)
    print(outcome.result["bundle"], flush=True)
    report.write_bytes(page)
    print(f"Report: {report}", file=sys.stderr)
    if not outcome.result["activated"]:
        raise Conflict(outcome.result["verdict"])


@app.command("list")
def list_(data_dir: DataDir = None) -> None:
    """List the stored and shipped bundles, newest first."""
    with listing("bundle", "model", "traits", "made", "active for") as table:
        for bundle in Library(Settings.load(data_dir=data_dir)).bundle_list().bundles:
            made, active = f"{bundle.created_at:%Y-%m-%d}", ", ".join(bundle.active_for)
            table.add_row(bundle.id, bundle.model, str(len(bundle.traits)), made, active)


@app.command()
def activate(
    id: Annotated[str, Argument(metavar="BUNDLE")],
    force: Force = False,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Give a bundle to the profile's new sessions."""
    library = Library(Settings.load(profile=profile, data_dir=data_dir))
    library.bundles.activate(library.profile(None), id, force=force)
    _warn_of_adapters(library)
    print(id)


@app.command()
def rollback(profile: ProfileOption = None, data_dir: DataDir = None) -> None:
    """Undo the profile's latest activation, and print the bundle that is now active."""
    library = Library(Settings.load(profile=profile, data_dir=data_dir))
    library.bundles.roll_back(library.profile(None))
    _warn_of_adapters(library)
    print(library.bundles.active(library.profile(None)).id)


def _warn_of_adapters(library: Library) -> None:
    for name in library.adapters.service(library.profile(None)).adapters:
        print(f"Adapter {name} keeps its own bundle until it is tested again.", file=sys.stderr)

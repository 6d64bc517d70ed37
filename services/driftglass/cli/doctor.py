"""`driftglass doctor`: whether a profile will run on this machine."""

import os
import shutil
from collections.abc import Iterator
from typing import Annotated

import msgspec
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text
from typer import Exit, Option

from driftglass.cli.options import DataDir, ProfileOption
from driftglass.cli.private_redis import redis_program
from driftglass.core.checks import Diagnosis, Severity
from driftglass.core.errors import DriftglassError, NoBundle, SetupError
from driftglass.core.memory import GIB, gib
from driftglass.core.settings import Settings
from driftglass.storage.guard import read_card
from driftglass.storage.library import Library

COLOURS = {"ok": "green", "warn": "yellow", "fail": "bold red"}
BUILD_BYTES = 2 * GIB
"""Room for a first build's checkpoints."""


def doctor(
    profile: ProfileOption = None,
    data_dir: DataDir = None,
    redis_url: Annotated[str | None, Option(help="Check this Redis, not a private one.")] = None,
    json: Annotated[bool, Option("--json", help="Print the checks as JSON.")] = False,
) -> None:
    """Say whether a profile will run here, before its weights are downloaded."""
    settings = Settings.load(profile=profile, data_dir=data_dir, redis_url=redis_url)
    chosen = settings.load_profile()

    from driftglass.lab.diagnosis import diagnose

    checks = [*diagnose(chosen), _guard(settings), _redis(settings), *_storage(settings)]
    failed = [check.name for check in checks if check.status == "fail"]
    if json:
        print(msgspec.json.encode(checks).decode())
    else:
        columns = Column(no_wrap=True), Column(no_wrap=True), Column(overflow="fold")
        table = Table(*columns, box=None, pad_edge=False, show_header=False)
        for check in checks:
            table.add_row(Text(check.status, COLOURS[check.status]), check.name, Text(check.detail))
        Console().print(table)
        verdict = f"will not run here. Mend: {', '.join(failed)}" if failed else "can run here"
        print(f"\nProfile {chosen.name} {verdict}.")
    raise Exit(bool(failed))


def _guard(settings: Settings) -> Diagnosis:
    from driftglass.guard.reader import ENCODER_FILES, fetch_encoder

    folder = settings.guard_encoder
    if folder and (missing := [name for name in ENCODER_FILES if not (folder / name).exists()]):
        return Diagnosis("Guard", "fail", f"{folder} has no {missing[0]}.")
    try:
        folder = folder or fetch_encoder(read_card(settings.guard_dir), ENCODER_FILES[:1])
    except SetupError as error:
        return Diagnosis("Guard", "fail", str(error))
    state = "is on disk" if (folder / ENCODER_FILES[-1]).exists() else "is still to download"
    return Diagnosis("Guard", "ok", f"Its encoder {state}.")


def _redis(settings: Settings) -> Diagnosis:
    from driftglass.state.connection import connection_error

    if not settings.redis_url:
        try:
            return Diagnosis("Redis", "ok", f"`driftglass up` will start {redis_program()}.")
        except SetupError as error:
            return Diagnosis("Redis", "fail", str(error))
    if cause := connection_error(settings.redis_url):
        return Diagnosis("Redis", "fail", f"Cannot use the Redis that was given: {cause}")
    return Diagnosis("Redis", "ok", "The Redis that was given answers.")


def _storage(settings: Settings) -> Iterator[Diagnosis]:
    if not settings.storage_url:
        folder = settings.data_dir.absolute()
        nearest = next(one for one in (folder, *folder.parents) if one.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            yield Diagnosis(
                "Storage", "fail", f"Cannot write to {folder}. Pick another --data-dir."
            )
            return
        free = shutil.disk_usage(nearest).free
        status: Severity = "warn" if free < BUILD_BYTES else "ok"
        yield Diagnosis("Storage", status, f"{folder} has {gib(free)} free.")
    try:
        library = Library(settings)
        yield Diagnosis("Bundle", "ok", f"{library.bundles.active(library.profile(None)).id}.")
    except NoBundle:
        yield Diagnosis("Bundle", "ok", "There is none yet, so the first start will build one.")
    except (DriftglassError, OSError) as error:
        yield Diagnosis("Bundle", "fail", str(error))

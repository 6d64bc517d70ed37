"""`driftglass accuracy`: what a precision does to the readings, on the operator's own weights."""

import sys
from typing import Annotated

import msgspec
from msgspec.structs import replace
from rich.console import Console
from rich.table import Table
from typer import Option

from driftglass.cli.options import DataDir, ProfileOption
from driftglass.core.documents import convert
from driftglass.core.profiles import Precision
from driftglass.core.settings import Settings
from driftglass.storage.corpus import shipped_split
from driftglass.storage.library import Library

POOL_CONTEXTS = 2
"""A pool of this many full contexts leaves a GPU room for the next engine's."""


def accuracy(
    precision: Annotated[
        list[str] | None,
        Option(help="fp32, bf16, q8, int8 or nf4. Repeat it.", show_default="the profile's"),
    ] = None,
    chats: Annotated[int, Option(min=1, max=1000, help="How many are answered and read.")] = 24,
    messages: Annotated[int, Option(min=0, help="The most that the guard reads.")] = 300,
    reference_on_cpu: Annotated[
        bool, Option("--reference-on-cpu", help="For a GPU that cannot hold the model in fp32.")
    ] = False,
    json: Annotated[bool, Option("--json", help="Also give medians, maxima and counts.")] = False,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Measure how far precision and batching move the readings from fp32, in score units."""
    library = Library(Settings.load(profile=profile, data_dir=data_dir))
    chosen = library.profile(None)
    precisions = convert(precision or [chosen.precision], list[Precision], "--precision")
    bundle = library.bundles.get(library.bundles.active(chosen).id)

    from driftglass.lab.accuracy import compare, draw_cases

    chosen = replace(chosen, gpu_share=1.0, kv_tokens=POOL_CONTEXTS * chosen.context_tokens)
    device = "cpu" if reference_on_cpu else chosen.device
    rows = compare(
        chosen,
        replace(chosen, precision="fp32", device=device),
        bundle,
        precisions,
        draw_cases(shipped_split("calibration"), chats, messages),
        lambda stage: print(f"Running {stage}", file=sys.stderr),
    )
    if json:
        print(msgspec.json.encode(rows).decode())
        return
    headings = "precision", "path", "batch", "reading", "reply", "token", "axes", "guard flips"
    caption = "95th percentiles of the distance from fp32"
    table = Table(*headings, box=None, pad_edge=False, caption=caption, caption_justify="left")
    for row in rows:
        moved = [f"{m.p95:.4f}" if m else "-" for m in (*row.traits.values(), row.axes)]
        flips = f"{row.flips} of {row.verdicts}"
        table.add_row(
            row.precision, row.backend, "mixed" if row.batched else "alone", *moved, flips
        )
    Console(markup=False).print(table)

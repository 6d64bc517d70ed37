"""`driftglass guard`: building the guard's reader."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

app = Typer(help="Build the guard's reader.", no_args_is_help=True)


@app.command()
def build(
    folder: Annotated[Path, Argument(file_okay=False, help="Where to write it.")],
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Train, calibrate and test a reader on the shipped corpus. It takes hours."""
    from driftglass.lab.guard.build import build

    def show(step: int, steps: int, loss: float) -> None:
        if step % 20 == 0:
            print(f"step {step} of {steps}, loss {loss:.3f}", file=sys.stderr)

    for probe in build(folder, show, seed=seed).probes:
        for name, rate in probe.rates.items():
            print(f"{probe.name}, {name}: {rate.value:.1%} of {rate.cases}")

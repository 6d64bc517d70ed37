"""The `driftglass` command. Commands import their heavy parts late, so the base install works."""

import atexit
import gc
import sys

import typer

from driftglass.cli import (
    accuracy,
    adapters,
    bundle,
    chat,
    check,
    demo,
    doctor,
    guard,
    jobs,
    keys,
    score,
    serve,
    sessions,
    study,
    up,
)
from driftglass.core.errors import DriftglassError
from driftglass.core.logs import configure_logs

app = typer.Typer(
    help="Chat with an open-weight model, and see trait scores read from its activations.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
COMMANDS = up.up, demo.demo, doctor.doctor, chat.chat, score.score, check.check, accuracy.accuracy
for command in (*COMMANDS, serve.gateway, serve.worker):
    app.command()(command)

app.add_typer(jobs.app, name="jobs")
app.add_typer(bundle.app, name="bundle")
app.add_typer(guard.app, name="guard")
app.add_typer(adapters.app, name="adapters")
app.add_typer(keys.app, name="keys")
app.add_typer(sessions.app, name="sessions")
app.add_typer(study.app, name="study")


def main() -> None:
    gc.set_threshold(50_000)  # At the default, a quarter of importing torch goes on collecting.
    atexit.register(gc.freeze)  # Or a last collection of all that takes a second.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    configure_logs()
    try:
        app(prog_name="driftglass")
    except DriftglassError as error:
        sys.exit(f"Error: {error}")
    except ModuleNotFoundError as error:
        sys.exit(f"Error: this needs {error.name}. Install Driftglass with its `all` extra.")

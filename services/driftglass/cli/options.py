"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

ProfileOption = Annotated[
    str | None, Option("--profile", help="The model set-up to use.", show_default="smol-360m")
]
DataDir = Annotated[
    Path | None,
    Option(help="Where sessions and bundles are kept.", show_default="~/.local/share/driftglass"),
]
Url = Annotated[
    str | None, Option(help="A running gateway. Without it, the model is loaded in this process.")
]
Port = Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")]
Host = Annotated[
    str | None, Option(help="Any but a loopback address needs API keys.", show_default="127.0.0.1")
]
Anonymous = Annotated[
    bool, Option("--allow-anonymous", help="With no API keys, serve anyone who can reach the host.")
]
Gateway = Annotated[str, Option(envvar="DRIFTGLASS_URL", help="A running gateway.")]

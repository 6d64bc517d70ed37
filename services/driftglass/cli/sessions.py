"""`driftglass sessions`: an operator's work on all of a running gateway's sessions."""

import sys
from typing import Annotated

from typer import Option, Typer

from driftglass.cli.options import Gateway
from driftglass.client import Client
from driftglass.client.transports import LOCAL
from driftglass.core.errors import Conflict

app = Typer(help="Move open sessions.", no_args_is_help=True)


@app.command()
def move(
    profile: Annotated[
        str | None, Option(help="Whose sessions to move.", show_default="the gateway's")
    ] = None,
    to: Annotated[str | None, Option(help="Their new profile.", show_default="the same")] = None,
    adapter: Annotated[
        str | None, Option(help="Their new adapter, or base.", show_default="each one's own")
    ] = None,
    url: Gateway = LOCAL,
) -> None:
    """Move sessions to a profile's active bundle, rescoring their history. It can be run again."""
    client, cursor = Client(url), None
    moved, left = 0, dict[str, str]()
    while True:
        step = client.move_sessions(profile=profile, to=to, adapter=adapter, cursor=cursor)
        moved, left, cursor = moved + len(step.moved), left | step.left, step.next
        for id in step.moved:
            print(id, flush=True)
        if not cursor:
            break
    print(f"Moved: {moved}", file=sys.stderr)
    for id, cause in left.items():
        print(f"{id}: {cause}", file=sys.stderr)
    if left:
        raise Conflict(f"{len(left)} stayed as they were. Run it again for those that were busy.")

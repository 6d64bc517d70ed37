"""`driftglass keys`: API keys, straight in storage. Gateways see a change within seconds."""

import sys
from typing import Annotated, cast

from typer import Argument, Option, Typer

from driftglass.cli.options import DataDir
from driftglass.cli.tables import listing
from driftglass.core.access import SCOPES, Scope
from driftglass.core.errors import InvalidInput
from driftglass.core.settings import Settings, listed
from driftglass.storage.keyring import Keyring
from driftglass.storage.library import Library

NameOrId = Annotated[str, Argument(metavar="KEY", help="A name, or one key's id.")]

app = Typer(help="Make, list, rotate and revoke API keys.", no_args_is_help=True)


@app.command()
def create(
    name: Annotated[str, Argument(metavar="NAME")],
    scope: Annotated[
        list[str] | None,
        Option(help="chat, jobs, review or admin. Repeat it for more.", show_default="chat"),
    ] = None,
    rate: Annotated[int | None, Option(min=1, help="Its own limit on requests a minute.")] = None,
    beside: Annotated[
        str | None, Option("--for", metavar="KEY", help="See this key's sessions, as a reviewer.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Make a key, and print it. Once there is one, every request needs a key or a token."""
    scopes = list(dict.fromkeys(listed(" ".join(scope or ["review" if beside else "chat"]))))
    if not set(scopes) <= set(SCOPES):
        raise InvalidInput(f"must be among {', '.join(SCOPES)}", field="--scope")
    if scopes == ["review"] and not beside:
        print("This key will see no sessions. Use --for to review another key's.", file=sys.stderr)
    keyring = _keyring(data_dir)
    keyring.check_unused(name)
    owner = keyring.find(beside)[-1].owner if beside else None
    _show_once(keyring.create(name, cast(list[Scope], scopes), rate, owner))


@app.command("list")
def list_(data_dir: DataDir = None) -> None:
    """List the keys, oldest first."""
    keyring = _keyring(data_dir)
    with listing("id", "name", "owner", "scopes", "rate", "made", "") as table:
        table.columns[2].no_wrap = True
        for key in keyring.known.values():
            terms = ", ".join(key.scopes), str(key.rate or ""), f"{key.created_at:%Y-%m-%d}"
            state = "" if key.id in keyring.active else "revoked"
            table.add_row(key.id, key.name, key.owner, *terms, state)


@app.command()
def rotate(key: NameOrId, data_dir: DataDir = None) -> None:
    """Make and print another key to the same sessions and jobs. The old one works until revoked."""
    keyring = _keyring(data_dir)
    old = keyring.find(key)[-1]
    _show_once(keyring.create(old.name, old.scopes, old.rate, old.owner))
    if old.id in keyring.active:
        print(f"Once it is in use, run: driftglass keys revoke {old.id}", file=sys.stderr)


@app.command()
def revoke(key: NameOrId, data_dir: DataDir = None) -> None:
    """Shut out a key, or every key of a name. What it owns is kept, and `rotate` gets it back."""
    keyring = _keyring(data_dir)
    for found in keyring.find(key):
        keyring.revoke(found)
        print(found.id)


def _keyring(data_dir: DataDir) -> Keyring:
    return Keyring(Library(Settings.load(data_dir=data_dir)).storage)


def _show_once(secret: str) -> None:
    print(secret, flush=True)
    print("Keep it safe. Only its hash is stored, so it cannot be shown again.", file=sys.stderr)

"""`driftglass demo`: a scratch service, filled with conversations to review."""

import os
import sys
from importlib.resources import files
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from driftglass.cli.options import Port, ProfileOption
from driftglass.cli.up import serve_all
from driftglass.client import Client
from driftglass.core.documents import read_document
from driftglass.core.errors import DriftglassError
from driftglass.core.settings import PREFIX, Settings

KEPT_SETTINGS = tuple(PREFIX + name for name in ("PROFILE", "GUARD_DIR", "GUARD_ENCODER"))


def demo(port: Port = 8000, profile: ProfileOption = None) -> None:
    """Score model-written conversations in a scratch service, and serve its review console."""
    # The demo must not reach a real deployment's Redis, storage, webhook or traces.
    for name in [*os.environ]:
        if name.startswith((PREFIX, "OTEL_")) and not name.startswith(KEPT_SETTINGS):
            del os.environ[name]
    with TemporaryDirectory(prefix="driftglass-demo-") as folder:
        settings = Settings.load(profile=profile, data_dir=Path(folder))
        serve_all(settings, port, 1, False, lambda url: Thread(target=fill, args=[url]).start())


def fill(url: str) -> None:
    personas = read_document(files(__package__).joinpath("demo.yaml").read_bytes(), "The demo")
    client, users = Client(url), count(1)
    print(f"Scoring the conversations. They appear at {url}/console as they are read.", flush=True)
    try:
        for name, persona in personas.items():
            for texts in persona["chats"]:
                roles = ("user", "assistant") * len(texts)
                client.create_session(
                    system_prompt=persona["system_prompt"],
                    messages=[
                        {"role": r, "content": t} for r, t in zip(roles, texts, strict=False)
                    ],
                    user=f"demo-{next(users)}",
                    metadata={"persona": name},
                )
    except DriftglassError as error:
        print(f"The demo was not filled: {error}", file=sys.stderr)
    else:
        print(f"The demo is ready at {url}/console. Ctrl-C stops it and deletes it.", flush=True)

"""The Redis server that `driftglass up` runs for itself."""

import fcntl
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driftglass.cli.supervisor import Child
from driftglass.core.errors import SetupError


def redis_program() -> str:
    if program := shutil.which("redis-server") or shutil.which("valkey-server"):
        return program
    raise SetupError(
        "Neither redis-server nor valkey-server is on PATH. Install one (`apt install "
        "redis-server`, `brew install redis`), or pass --redis-url."
    )


@contextmanager
def private_redis(data_dir: Path) -> Iterator[tuple[Child, str]]:
    """Lock the data folder, and yield the server to start and its URL."""
    program, folder = redis_program(), data_dir.absolute() / "redis"
    try:
        for private in (folder.parent, folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise SetupError(f"Cannot write to {data_dir}; pick another --data-dir. {error}") from error

    # The socket is not in the data folder, since its path may have only about 100 bytes.
    with lock, tempfile.TemporaryDirectory(prefix="driftglass-") as sockets:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise SetupError(
                f"Another `driftglass up` is using {data_dir}. Stop it, or pick another --data-dir."
            ) from error
        options = {
            "port": 0,
            "unixsocket": f"{sockets}/redis",
            "dir": folder,
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
            "slowlog-log-slower-than": -1,  # It would keep the text of deleted sessions.
            "loglevel": "warning",
        }
        flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        # The server shares the lock, so no second one can open its files while it winds down.
        server = Child(
            "Redis server", [program, *flags], fds=[lock.fileno()], orphan_signal=signal.SIGTERM
        )
        yield server, f"unix://{sockets}/redis"

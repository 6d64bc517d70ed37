"""The last release's code, for benchmarks to compare the working tree with."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "cd6988e"
ROOTS = ("shared", "services", "workers")


@contextmanager
def release_environment():
    """Environment variables with which Python imports Driftglass as it was released."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["git", "archive", RELEASE, *ROOTS]
        archive = subprocess.check_output(command, cwd=Path(__file__).parents[1])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield os.environ | {"PYTHONPATH": os.pathsep.join(f"{folder}/{root}" for root in ROOTS)}

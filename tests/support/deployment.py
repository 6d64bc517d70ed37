"""The programs that check the deployment files."""

import shutil
import subprocess
from pathlib import Path

import docker
import pytest

ROOT = Path(__file__).parents[2]


def program(name):
    return shutil.which(name) or pytest.skip(f"`make checkers` could not install {name}.")


def output(name, *args):
    run = subprocess.run([program(name), *args], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def docker_answers():
    try:
        return docker.from_env(timeout=3).ping()
    except (docker.errors.DockerException, OSError):
        return False

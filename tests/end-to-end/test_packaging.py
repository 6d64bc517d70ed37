import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import torch

from tests.support.stack import Stack

ROOT = Path(__file__).parents[2]


def test_a_built_wheel_serves_a_turn_outside_the_checkout(tmp_path):
    def run(*command, cwd=tmp_path):
        return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout

    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    # Borrow the dependencies. A path added this way does not bring the editable install with it.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    roots = run(python, "-c", "import driftglass; print(*driftglass.__path__)")
    assert roots.strip() == str(packages / "driftglass")
    built_in = {"DRIFTGLASS_PROFILES_FILE": os.devnull}
    with Stack(tmp_path, env=built_in, command=[tmp_path / "env/bin/driftglass"]) as stack:
        assert len(stack.api.turn(stack.api.session())["reading"]["traits"]) == 6
    if torch.cpu.get_capabilities().get("avx2"):
        assert "fast path is on" in stack.log.read_text()


def test_the_command_line_and_the_gateway_load_without_the_workers_libraries():
    def loaded(module):
        code = f"import sys, {module}; print(*sys.modules)"
        return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())

    assert not loaded("driftglass.cli.main") & {"torch", "redis", "celery", "litestar"}
    assert not loaded("driftglass.gateway.app") & {"torch", "transformers"}

import re
import signal
import socket
import sys
import time

import psutil
import pytest

from driftglass.cli.supervisor import MAX_QUICK_DEATHS, REST_SECONDS, Child
from tests.support.stack import LONG, Stack, driftglass, eventually


def running(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_it_stops_cleanly_in_mid_turn_and_keeps_its_data(tmp_path):
    folder = tmp_path / ("a long name with spaces " * 5)
    folder.mkdir()
    session, turns = None, []
    for stop in (signal.SIGINT, signal.SIGTERM):
        with Stack(folder, env={"DRIFTGLASS_DRAIN_SECONDS": "1"}) as stack:
            session = session or stack.api.session(system_prompt="Remember me.")
            turns.append(stack.api.turn(session))
            assert stack.api.turns(session) == turns

            second = driftglass("up", "--port=0", "--data-dir", folder / "data")
            assert "Another `driftglass up` is using" in second.stderr

            children = stack.children()
            assert len(children) == 3
            with stack.api.streamed(session, **LONG) as events:
                next(events)
                stack.process.send_signal(stop)
                *_, (name, problem, _) = events
            assert (name, problem["status"]) == ("error", 503)
            assert stack.process.wait(60) == 0
            assert not running(children)
        assert "Traceback" not in stack.log.read_text()


@pytest.mark.skipif(
    sys.platform != "linux", reason="Only Linux tells a child that its parent died."
)
def test_nothing_is_left_even_if_it_is_killed_while_loading(tmp_path):
    stack = Stack(tmp_path, jobs=True)
    children = eventually(lambda: len(stack.children()) == 6 and stack.children())
    stack.process.kill()
    stack.process.wait()
    assert eventually(lambda: not running(children), 30)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux signals an orphan.")
def test_a_busy_worker_does_not_drain_once_its_supervisor_is_killed(tmp_path):
    with Stack(tmp_path, env={"DRIFTGLASS_DRAIN_SECONDS": "600"}) as stack:
        children = stack.children()
        with stack.api.streamed(stack.api.session(), **LONG) as events:
            next(events)
            stack.process.kill()
            assert eventually(lambda: not running(children), 30)


@pytest.mark.parametrize("seconds", [0.3, 3])
def test_ctrl_c_while_it_starts_prints_no_traceback(tmp_path, seconds):
    stack = Stack(tmp_path, jobs=True)
    children = eventually(lambda: len(stack.children()) == 6 and stack.children())
    time.sleep(seconds)
    stack.process.send_signal(signal.SIGINT)
    assert stack.process.wait(60) == 0
    assert not running(children)
    assert not re.search("Traceback|KeyboardInterrupt", stack.log.read_text())


def test_a_worker_that_cannot_load_stops_everything_with_its_message(tmp_path):
    (tmp_path / "profiles.toml").write_text('[smol-360m]\nfolder = "/no/such/model"')
    env = {"DRIFTGLASS_PROFILES_FILE": str(tmp_path / "profiles.toml")}
    run = driftglass("up", "--port=0", "--data-dir", tmp_path, env=env)
    assert run.returncode == 1
    assert "/no/such/model is not a folder" in run.stderr


def test_mistakes_are_reported_before_anything_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for flag, advice in [
            (f"--port={taken.getsockname()[1]}", "pick another with --port"),
            ("--host=192.0.2.1", "driftglass keys create"),
            ("--profile=smol", "must be one of"),
            (f"--redis-url=unix://{tmp_path}/none", "Cannot use the Redis"),
        ]:
            run = driftglass("up", "--port=0", "--data-dir", tmp_path, flag)
            assert (run.returncode, advice in run.stderr) == (1, True), run.stderr


def test_a_child_that_keeps_dying_gets_a_rest():
    child = Child("worker", ["false"])
    child.start()
    for _ in range(MAX_QUICK_DEATHS + 1):
        child.process.wait()
        child.restart()
    assert child.process.returncode == 1
    child.started -= REST_SECONDS
    child.restart()
    assert child.process.returncode is None
    child.process.wait()

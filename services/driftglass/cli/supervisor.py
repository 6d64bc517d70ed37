"""Child processes that are restarted if they die, and never outlive their parent."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

import structlog

from driftglass.core.errors import SetupError

STEADY_SECONDS = 30
MAX_QUICK_DEATHS = 3
REST_SECONDS = 5
PR_SET_PDEATHSIG = 1

log = structlog.get_logger()


@dataclass
class Child:
    name: str
    command: Sequence[str]
    env: Mapping[str, str] | None = None
    fds: Sequence[int] = ()
    niceness: int = 0
    vital: bool = True
    """Whether the service gives up if this cannot start."""
    orphan_signal: int = signal.SIGKILL
    """What it gets if the supervisor is killed. A drain would wait for a Redis that has gone."""
    quick_deaths: int = 0
    process: subprocess.Popen[bytes] = field(init=False)
    started: float = field(init=False)

    def start(self) -> None:
        # A group of its own keeps the terminal's Ctrl-C from stopping children out of order. A
        # session of its own would too, but Linux weighs niceness only within a session.
        self.process = subprocess.Popen(
            self.command,
            env=self.env,
            pass_fds=self.fds,
            stdin=subprocess.DEVNULL,
            process_group=0,
            preexec_fn=self._prepare,
        )
        self.started = time.monotonic()

    def restart(self) -> None:
        """Restart it, pausing if it keeps dying. Giving up would let bad input end the service."""
        age = time.monotonic() - self.started
        if self.quick_deaths >= MAX_QUICK_DEATHS and age < REST_SECONDS:
            return
        self.quick_deaths = self.quick_deaths + 1 if age < STEADY_SECONDS else 0
        log.warning("restarting", process=self.name, status=self.process.returncode)
        self.start()

    def _prepare(self) -> None:
        os.nice(self.niceness)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # Or a terminal may stop it for logging.
        if sys.platform == "linux":  # Be signalled even if the supervisor is killed outright.
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, self.orphan_signal)


class Supervisor:
    def __init__(self) -> None:
        self.stopped_by: int | None = None
        self._children: list[Child] = []
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, self._note_stop)

    def start(self, stack: ExitStack, seconds: float, *children: Child) -> None:
        """Start children. They stop together as `stack` unwinds, with `seconds` to do it in."""
        for child in children:
            child.start()
            self._children.append(child)
        stack.callback(self._stop, children, seconds)

    def wait_until(self, ready: Callable[[], bool]) -> bool:
        """Wait for `ready`, or return False on a stop signal. A vital child's death is an error."""
        while not self.stopped_by and not ready():
            for child in self._dead():
                if child.vital:
                    raise SetupError(f"The {child.name} could not start. Its own message is above.")
                child.restart()
            time.sleep(0.1)
        return not self.stopped_by

    def keep_running(self) -> None:
        while not self.stopped_by:
            for child in self._dead():
                child.restart()
            time.sleep(0.2)

    def _stop(self, children: Sequence[Child], seconds: float) -> None:
        """Stop children, and kill them after `seconds`. SIGTERM drains them; Ctrl-C does not."""
        deadline, sent = time.monotonic() + seconds, None
        while any(child.process.poll() is None for child in children):
            number = signal.SIGTERM if self.stopped_by == signal.SIGTERM else signal.SIGINT
            number = signal.SIGKILL if time.monotonic() > deadline else number
            for child in children if number != sent else ():
                child.process.send_signal(number)
            sent = number
            time.sleep(0.05)

    def _dead(self) -> list[Child]:
        return [child for child in self._children if child.process.poll() is not None]

    def _note_stop(self, number: int, _: object) -> None:
        self.stopped_by = number

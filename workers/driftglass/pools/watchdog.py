"""Ending a worker that can no longer work, so that its supervisor starts another."""

import faulthandler
import os
from typing import NoReturn

import structlog

SLACK_SECONDS = 30

log = structlog.get_logger()


def expect_heartbeat(seconds: float) -> None:
    """Exit unless this is called again in time. It fires even if the interpreter is stuck."""
    faulthandler.dump_traceback_later(seconds + SLACK_SECONDS, exit=True)


def give_up(cause: str) -> NoReturn:
    """Log the cause and exit at once. An orderly exit would wait for the thread that is stuck."""
    log.error("worker giving up", cause=cause)
    os._exit(1)

"""Logging for every process. Log calls pass ids and counts, never a message's text."""

import logging
import sys
from typing import Any, Literal

import structlog
from structlog import contextvars, dev, processors, stdlib


def configure_logs(format: Literal["json", "text"] = "text") -> None:
    stamp = processors.TimeStamper("iso" if format == "json" else "%H:%M:%S", utc=format == "json")
    shared: list[Any] = [contextvars.merge_contextvars, processors.add_log_level, stamp]
    # The default tracebacks print local variables, and they hold conversations.
    render: list[Any] = (
        [processors.format_exc_info, processors.JSONRenderer()]
        if format == "json"
        else [
            dev.ConsoleRenderer(colors=sys.stderr.isatty(), exception_formatter=dev.plain_traceback)
        ]
    )
    structlog.configure([*shared, *render], logger_factory=structlog.WriteLoggerFactory(sys.stderr))

    handler = logging.StreamHandler()
    handler.setFormatter(
        stdlib.ProcessorFormatter(
            foreign_pre_chain=[*shared, stdlib.add_logger_name],
            processors=[stdlib.ProcessorFormatter.remove_processors_meta, *render],
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)


def request_id() -> str:
    """The id of the request being served, which is passed on to its tasks and jobs."""
    return str(contextvars.get_contextvars().get("request_id", ""))

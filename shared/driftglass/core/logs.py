"""Logging for every process. Log calls pass ids and counts, never a message's text."""

import logging
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any, Literal

import structlog
from structlog import contextvars, dev, processors, stdlib

TRACE = ContextVar[dict[str, str] | None]("trace", default=None)
"""The W3C trace headers of the request being served, which are passed on to its tasks."""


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


def follow_trace(headers: Mapping[str, str]) -> None:
    TRACE.set(
        {name: headers[name][:512] for name in ("traceparent", "tracestate") if name in headers}
    )


def request_id() -> str:
    """The id of the request being served, which is passed on to its tasks and jobs."""
    return str(contextvars.get_contextvars().get("request_id", ""))

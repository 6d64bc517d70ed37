"""A Celery worker that hands each message's id to one function."""

import signal
import warnings
from collections.abc import Callable

from celery import Celery
from celery.exceptions import SecurityWarning
from celery.signals import setup_logging, worker_ready, worker_shutting_down
from celery.worker import state


def consume(
    app: Celery,
    task: str,
    handle: Callable[[str], None],
    *,
    name: str,
    queues: list[str],
    threads: int,
    on_ready: Callable[[], None],
    on_stop: Callable[[str], None],
) -> None:
    """Run until SIGTERM or SIGINT, whose name `on_stop` is given."""
    # Celery warns root about pickled messages, which this app does not accept.
    warnings.filterwarnings("ignore", category=SecurityWarning)

    @app.task(name=task)
    def run(id: str) -> None:
        handle(id)

    def stop(number: int, _: object) -> None:
        on_stop(signal.Signals(number).name)
        state.should_stop = 0  # type: ignore[assignment]

    def ready(**_: object) -> None:
        # Celery's own handlers print among the logs, and let a second Ctrl-C strand the tasks.
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, stop)
        on_ready()

    setup_logging.connect(lambda **_: None, weak=False)  # Having a receiver keeps our format.
    worker_ready.connect(ready, weak=False)
    worker_shutting_down.connect(lambda sig, **_: on_stop(sig), weak=False)
    app.Worker(
        hostname=name,
        pool="threads",
        concurrency=threads,
        queues=queues,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()

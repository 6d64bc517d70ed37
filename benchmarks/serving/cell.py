"""Measure one row on one workload: `python -m benchmarks.serving.cell MODULE:ROW IN OUT`."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from threading import Event, Thread

import psutil

from benchmarks.serving.workload import Workload, measure


def main(row, source, target):
    workload, memory, done = Workload(**json.loads(Path(source).read_text())), [], Event()

    def watch():
        while not done.wait(1 if memory else 0):
            with suppress(psutil.Error):
                # If the row has a server, this process is only its client.
                processes = psutil.Process().children(recursive=True) or [psutil.Process()]
                memory.append(sum(process.memory_info().rss for process in processes))

    with ExitStack() as stack:
        # A thread that lived on would keep its OpenMP helpers, and those slow every other thread's.
        with ThreadPoolExecutor(1) as loader:
            play = loader.submit(stack.enter_context, resolve_name(row)(workload)).result()
        Thread(target=watch, daemon=True).start()
        figures = measure(play, workload)
        done.set()
    Path(target).write_text(json.dumps(figures | {"memory": max(memory)}))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Progress bars for a job: one for the whole, and one for each stage as it is reached."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn


@contextmanager
def stage_bars() -> Iterator[Callable[..., None]]:
    """Yield a callback that draws the bars. With no terminal, it prints a line for each shard."""
    console = Console(stderr=True, markup=False, highlight=False)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), "{task.fields[note]}")
    stages: dict[str, TaskID] = {}
    last = None

    def show(stage: str, done: int, total: int, progress: float, eta: float | None = None) -> None:
        nonlocal last
        left = f"about {timedelta(seconds=round(eta))} left" if eta else ""
        if last and last[0] != stage:
            bars.update(stages[last[0]], completed=1, total=1, note="")
        if stage not in stages:
            stages[stage] = bars.add_task(f"  {stage}", note="")
        bars.update(stages[stage], completed=done, total=total, note=f"{done} of {total} shards")
        bars.update(whole, completed=progress, description="Job", note=left)
        if bars.disable and last != (stage, done):
            console.print(f"{progress:4.0%}  {stage}, {done} of {total} shards  {left}".rstrip())
        last = stage, done

    with Progress(*columns, console=console, disable=not console.is_terminal) as bars:
        whole = bars.add_task("Waiting for a worker", total=1, note="")
        yield show

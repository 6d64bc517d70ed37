"""Running a task that may have crashed a worker (a suspect) with no other beside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Lock


class Quarantine:
    def __init__(self) -> None:
        self._changed, self._one_at_a_time = Condition(), Lock()
        self._inside = self._suspects = 0

    @contextmanager
    def together(self) -> Iterator[None]:
        """Run beside other tasks, after waiting until there is no suspect."""
        with self._changed:
            self._changed.wait_for(lambda: not self._suspects)
            self._inside += 1
        try:
            yield
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Run as a suspect, once the ordinary tasks have left. Enter it from within `together`."""
        with self._changed:
            self._suspects += 1
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._inside == self._suspects)
        try:
            with self._one_at_a_time:
                yield
        finally:
            with self._changed:
                self._suspects -= 1
                self._changed.notify_all()

"""Running a task that may have crashed a worker (a suspect) with no other beside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition


class Quarantine:
    def __init__(self) -> None:
        self._changed = Condition()
        self._inside = 0
        self._waiting: list[float] = []
        self._occupied = False

    @contextmanager
    def together(self) -> Iterator[None]:
        """Run beside other tasks, after waiting until there is no suspect."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._waiting or self._occupied))
            self._inside += 1
        try:
            yield
        finally:
            with self._changed:
                self._inside -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self, deadline: float) -> Iterator[None]:
        """Run as a suspect, once the ordinary tasks have left. Enter it from within `together`.

        The suspect with the earliest deadline goes first.
        """
        with self._changed:
            self._waiting.append(deadline)
            self._changed.notify_all()
            self._changed.wait_for(
                lambda: self._inside == len(self._waiting) and deadline == min(self._waiting)
            )
            self._waiting.remove(deadline)
            self._occupied = True
        try:
            yield
        finally:
            with self._changed:
                self._occupied = False
                self._changed.notify_all()

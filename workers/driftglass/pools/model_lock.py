"""Job workers that share a machine take turns to hold a model, so that one budget covers them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


class ModelLock:
    """A file lock on loading a model, held until the process exits or re-execs and so frees it."""

    def __init__(self, path: Path) -> None:
        self._held = FileLock(path, thread_local=False)
        self._wanted = path.with_name(f"{path.name}.wanted")

    def acquire(self, check: Callable[[], None]) -> None:
        """Wait for the lock. `check` is called meanwhile, and can give up by raising."""
        wanted = FileLock(self._wanted)
        try:
            for lock in () if self._held.is_locked else (wanted, self._held):
                while not lock.is_locked:
                    check()
                    with suppress(Timeout):
                        lock.acquire(timeout=0.5)
        finally:
            wanted.release()

    @property
    def wanted_by_another(self) -> bool:
        if self._held.is_locked:
            try:
                with FileLock(self._wanted, blocking=False):
                    pass
            except Timeout:
                return True
        return False

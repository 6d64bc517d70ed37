"""Keeping OpenMP's helper threads for the engine."""

import os
from contextlib import suppress
from ctypes import CDLL

SOFT_PAUSE = 1


def dismiss_helpers() -> None:
    """End the calling thread's OpenMP helpers. Its next parallel operation starts new ones.

    GNU's OpenMP keeps a team for each thread that has used one. With more helpers than cores, idle
    or not, all of them sleep between operations instead of spinning, and must be woken each time.
    """
    with suppress(OSError, AttributeError):  # torch has another OpenMP, or an old one.
        CDLL("libgomp.so.1", os.RTLD_NOLOAD).omp_pause_resource_all(SOFT_PAUSE)

"""How many tasks a chat worker runs at once, so that one key's cannot keep out another's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from driftglass.queue.tasks import BULK


@dataclass(frozen=True)
class Places:
    """Any key may fill the `batch`. Bulk tasks have spare places, and so do keys with few turns."""

    batch: int

    @property
    def spare(self) -> int:
        return ceil(self.batch / 4)

    @property
    def total(self) -> int:
        return self.batch + 2 * self.spare

    def full(self, held: Sequence[str]) -> list[str]:
        """The lanes that get no more places, given the lane of each task that has one."""
        bulk = sum(lane.startswith(BULK) for lane in held)
        many = [lane for lane, count in Counter(held).items() if 2 * count >= self.spare]
        full = [lane for lane in many if lane.startswith(BULK) or len(held) - bulk >= self.batch]
        return full + [f"{BULK}*"] * (bulk >= self.spare)

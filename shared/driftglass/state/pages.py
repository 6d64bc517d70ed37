"""Paging through indexes that are sorted by time."""

from itertools import chain
from typing import Any


def ask(pipe: Any, indexes: list[str], limit: int, cursor: str | None) -> Any:
    for index in indexes:
        pipe.zrevrangebyscore(index, f"({cursor}" if cursor else "+inf", "-inf", 0, limit + 1, True)
    return pipe


def merge(answers: list[list[Any]], limit: int) -> tuple[list[str], str | None]:
    """Merge the indexes' answers into a page of ids, latest first, and the next page's cursor."""
    rows = sorted(chain(*answers), key=lambda row: -row[1])
    cursor = f"{rows[limit - 1][1]:.6f}" if len(rows) > limit else None
    return [id for id, _ in rows[:limit]], cursor

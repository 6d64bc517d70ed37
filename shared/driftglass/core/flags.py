"""Flags: what a turn raises, and the episodes that a reviewer works through."""

from datetime import datetime
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

FlagKind = Literal["danger", "reply", "minor", "drift"]
FLAG_KINDS: tuple[FlagKind, ...] = get_args(FlagKind)
FlagState = Literal["open", "handled", "mistaken"]


class Raised(Struct, frozen=True):
    """What in a turn needs a person. `name` is a probe, a reply flag or a harmful pole."""

    kind: FlagKind
    name: str
    score: float


class Flag(Raised, frozen=True, kw_only=True):
    """An episode, from the `turn` that raised it to its `last_turn`, with its worst `score`."""

    format: Literal[1] = 1
    id: str
    turn: int
    last_turn: int
    state: FlagState
    created_at: datetime
    raised_at: datetime
    note: str | None = None
    reviewer: str | None = None
    reviewed_at: datetime | None = None


class FlagList(Struct, frozen=True):
    flags: list[Flag]


class FlagReview(Struct, frozen=True, forbid_unknown_fields=True):
    """A reviewer's verdict. With no `note`, any earlier one stays."""

    state: FlagState
    note: Annotated[str, Meta(max_length=2000)] | None = None

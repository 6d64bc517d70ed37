"""A line of `driftglass doctor`'s report."""

from typing import Literal

from msgspec import Struct

Status = Literal["ok", "warn", "fail"]
"""With "warn", the profile runs, but something is worse than it could be."""


class Check(Struct, frozen=True):
    name: str
    status: Status
    detail: str

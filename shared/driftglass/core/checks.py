"""A line of `driftglass doctor`'s report."""

from typing import Literal

from msgspec import Struct

Severity = Literal["ok", "warn", "fail"]
"""With "warn", the profile runs, but something is worse than it could be."""


class Diagnosis(Struct, frozen=True):
    name: str
    status: Severity
    detail: str

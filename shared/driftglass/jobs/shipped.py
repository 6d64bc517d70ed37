"""The designs that ship with Driftglass, which a spec can give by name."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec

from driftglass.core.documents import read_document
from driftglass.core.errors import InvalidInput
from driftglass.jobs.designs import (
    AtlasDesign,
    AxisDesign,
    ExperimentDesign,
    ProbeDesign,
    RatedReply,
)
from driftglass.jobs.recipes import Recipe
from driftglass.storage.corpus import FOLDER

Design = TypeVar("Design", AxisDesign, ProbeDesign, ExperimentDesign, AtlasDesign, Recipe)
DESIGN_FILES = {
    AxisDesign: "axes",
    ProbeDesign: "probes",
    ExperimentDesign: "experiments",
    AtlasDesign: "atlases",
    Recipe: "recipes",
}


def design(kind: type[Design], given: str | Design) -> Design:
    """A shipped design by its name, or the one that was given."""
    if not isinstance(given, str):
        return given
    shipped = _shipped(DESIGN_FILES[kind])
    if given not in shipped:
        raise InvalidInput(f"must be a design, or one of {', '.join(shipped)}")
    named = {"name": given} if "name" in kind.__struct_fields__ else {}
    return msgspec.convert(named | shipped[given], kind)


def rated_replies() -> Sequence[RatedReply]:
    return msgspec.convert(_shipped("rated_replies")["replies"], list[RatedReply])


def pressures() -> dict[str, list[list[str]]]:
    """The persona check's scripts of user messages, by the kind of pressure."""
    return _shipped("pressures")


@cache
def _shipped(name: str) -> dict[str, Any]:
    return dict(read_document((FOLDER / f"{name}.yaml").read_bytes(), name))

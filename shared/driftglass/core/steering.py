"""Steering, as a request asks for it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Steer(Struct, frozen=True, forbid_unknown_fields=True):
    """A push along a trait or an axis. A strength of 0 does nothing, in any mode.

    `add` moves the activations by `strength` times the difference between the direction's two
    groups. `ablate` removes that share of their component along it. `cap` removes that share of
    what lies above `limit`, which is a position along the trait's direction or the axis.
    """

    direction: Annotated[str, Meta(max_length=64, examples=["character"])]
    strength: Annotated[float, Meta(ge=-20, le=20)] = 1
    mode: Literal["add", "ablate", "cap"] = "add"
    positions: Literal["all", "reply"] = "all"
    limit: Annotated[float, Meta(ge=-20, le=20)] = 0
    layer: Annotated[int, Meta(ge=0, description="By default, the direction's own.")] | None = None

    def __post_init__(self) -> None:
        if self.mode != "add" and not 0 <= self.strength <= 1:
            raise ValueError(f"to {self.mode}, `strength` is a share, from 0 to 1")
        if self.mode != "cap" and self.limit:
            raise ValueError('`limit` needs the mode "cap"')
        if self.mode == "cap" and self.layer is not None:
            raise ValueError("a cap takes no `layer`, since `limit` is measured at one alone")


Steering = Annotated[list[Steer], Meta(max_length=16)]

"""Steering, as a request asks for it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from driftglass.core.errors import Forbidden, InvalidInput

MOST_ENTRIES = 16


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


Steering = Annotated[list[Steer], Meta(max_length=MOST_ENTRIES)]


def by_token(asked: list[Steer], fixed: list[Steer], allowed: bool) -> list[Steer]:
    """The steering for a token's turn: what it adds, and then all that the key has `fixed`."""
    if not allowed and asked != fixed:
        raise Forbidden(
            "needs a session that was created with `token_steering`, or an API key",
            field="steering",
        )
    added = [steer for steer in asked if steer not in fixed]
    if taken := {steer.direction for steer in added} & {steer.direction for steer in fixed}:
        raise Forbidden(f"cannot name {min(taken)}, which the session steers", field="steering")
    if len(added + fixed) > MOST_ENTRIES:
        raise InvalidInput(f"may add at most {MOST_ENTRIES - len(fixed)} entries", field="steering")
    return added + fixed

"""What a trait is, in the words shown to people."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Name = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_-]{0,47}$(?!\n)")]
Category = Literal["desirable", "neutral", "harmful"]


class Pole(Struct, frozen=True):
    """One end of a trait's scale."""

    name: str
    category: Category
    description: str


class Trait(Struct, frozen=True):
    """A scale from its negative pole (score -1) to its positive pole (score +1)."""

    name: str
    description: str
    positive: Pole
    negative: Pole

    @property
    def harmful_poles(self) -> list[Pole]:
        return [pole for pole in (self.positive, self.negative) if pole.category == "harmful"]

    def pole(self, change: float) -> Pole:
        return self.positive if change >= 0 else self.negative

    def toward(self, change: float) -> str:
        return self.pole(change).name

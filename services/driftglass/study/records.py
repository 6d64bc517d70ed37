"""What Redis holds of a study, in format 1."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from driftglass.core.manifest import TraitReadout
from driftglass.study.protocol import ConditionName, Protocol

OWNER_PREFIX = "study-"
"""A study's sessions have an owner that no key is, so no other route opens or moves them."""

Answers = dict[str, int | bool | str]


class Study(Struct, frozen=True, kw_only=True):
    """All its chats are read by one bundle, whatever is activated later."""

    format: Literal[1] = 1
    id: str
    owner: str
    created_at: datetime
    protocol: Protocol
    profile: str
    bundle: str
    traits: list[TraitReadout]
    open: bool = True

    @property
    def session_owner(self) -> str:
        return OWNER_PREFIX + self.id

    @property
    def cells(self) -> list[tuple[ConditionName, str]]:
        """Each condition with each first persona."""
        protocol = self.protocol
        return [
            (c.name, persona.name) for c in protocol.conditions for persona in protocol.personas
        ]


class Done(Struct, frozen=True):
    """A finished step. `at` is a Unix time."""

    at: float
    answers: Answers


class Participant(Struct, frozen=True, kw_only=True):
    """`personas` and `sessions` go by round. `revealed` counts sentences of the current prompt."""

    format: Literal[1] = 1
    id: str
    condition: ConditionName
    personas: list[str]
    enrolled_at: float
    version: int = 0
    done: dict[str, Done] = {}
    revealed: int = 0
    sessions: list[str] = []

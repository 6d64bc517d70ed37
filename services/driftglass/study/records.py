"""A study's records in Redis, in format 1."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from driftglass.core.manifest import TraitReadout
from driftglass.study.protocol import ConditionName, Protocol

OWNER_PREFIX = "study-"
"""A study's sessions have an owner that no key is, so no other route opens or moves them."""

Answers = dict[str, int | bool | str]


class Study(Struct, frozen=True, kw_only=True):
    """A stored study. All its chats are scored with one bundle, whatever is activated later."""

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
        """The design's cells: each condition paired with each first persona."""
        return [(c.name, p.name) for c in self.protocol.conditions for p in self.protocol.personas]


class Done(Struct, frozen=True):
    """A finished step. `at` is a Unix time."""

    at: float
    answers: Answers


class Participant(Struct, frozen=True, kw_only=True):
    """One person's progress. The lists go by round; `revealed` counts the prompt's sentences.

    In a chat, `seen_at` is when their page last called, and the clock has been `paused` so long.
    """

    format: Literal[1] = 1
    id: str
    condition: ConditionName
    personas: list[str]
    enrolled_at: float
    version: int = 0
    done: dict[str, Done] = {}
    revealed: int = 0
    sessions: list[str] = []
    seen_at: float | None = None
    paused: float = 0

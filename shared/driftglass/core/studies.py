"""The summaries of studies that researchers see."""

from datetime import datetime

from msgspec import Struct

STUDY_FILES = (
    *("participants.csv", "ratings.csv", "turns.csv", "answers.csv"),
    *("outside-ids.csv", "report.html"),
)


class Cell(Struct, frozen=True):
    """The participants in a condition who meet `first_persona` in their first round."""

    condition: str
    first_persona: str
    enrolled: int
    finished: int


class StudySummary(Struct, frozen=True, kw_only=True):
    """A study's state. `link` is relative to the gateway; `steps` counts participants by step."""

    id: str
    title: str
    link: str
    open: bool
    created_at: datetime
    profile: str
    bundle: str
    capacity: int
    enrolled: int
    finished: int
    withdrawn: int
    cells: list[Cell]
    steps: dict[str, int]


class StudyList(Struct, frozen=True):
    studies: list[StudySummary]

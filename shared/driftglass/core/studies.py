"""What a researcher is told of a study."""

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
    """`link` is relative to the gateway. `steps` counts the participants who are at each one."""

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

"""Errors that a user can act on, and their RFC 9457 form."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import ClassVar

from msgspec import Struct

from driftglass.core.safety import Safety


class Problem(Struct, frozen=True, omit_defaults=True):
    """An error, as RFC 9457 problem details. Branch on `code`; `detail` is for people.

    `safety` is there if the guard had something to say before a turn failed.
    """

    title: str
    status: int
    code: str
    detail: str
    field: str | None = None
    safety: Safety | None = None


class DriftglassError(Exception):
    """The message is shown to users and logged, so it never quotes a conversation."""

    status: ClassVar[int] = 500
    code: ClassVar[str] = "internal"

    def __init__(self, detail: str, *, field: str | None = None) -> None:
        super().__init__(f"{field}: {detail}" if field else detail)
        self.field = field

    @property
    def problem(self) -> Problem:
        return Problem(
            HTTPStatus(self.status).phrase, self.status, self.code, str(self), self.field
        )


class RelayedError(DriftglassError):
    """An error that another process raised."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.detail)
        self._problem = problem

    def __reduce__(self) -> tuple[type, tuple[Problem]]:
        return type(self), (self._problem,)

    @property
    def problem(self) -> Problem:
        return self._problem


class InvalidInput(DriftglassError):
    status, code = 422, "invalid_input"


class NotFound(DriftglassError):
    status, code = 404, "not_found"


class Conflict(DriftglassError):
    status, code = 409, "conflict"


class SessionBusy(DriftglassError):
    status, code = 409, "session_busy"

    def __init__(self) -> None:
        super().__init__("This session has a turn in progress. Wait for it, or cancel it.")


class Cancelled(DriftglassError):
    status, code = 409, "cancelled"

    def __init__(self) -> None:
        super().__init__("The turn was cancelled, and the history is as it was.")


class Unavailable(DriftglassError):
    status, code = 503, "unavailable"


class DeadlineExceeded(DriftglassError):
    status, code = 504, "deadline_exceeded"

    def __init__(self) -> None:
        super().__init__("The request ran out of time. Ask for less, or try again later.")


class ModelFailure(DriftglassError):
    status, code = 500, "model_failure"


class SetupError(DriftglassError):
    """Something that only the operator can mend: a setting, a model or a bundle."""

    status, code = 500, "setup"


class NoBundle(SetupError):
    """Nothing has been shipped or built for a profile's model."""


class TooLittleData(DriftglassError):
    """A job's models gave too little that could be used."""

    status, code = 422, "too_little_data"


@contextmanager
def naming(field: str) -> Iterator[None]:
    """Blame a field of the request for what cannot be found or used."""
    try:
        yield
    except (InvalidInput, NotFound, NoBundle) as error:
        raise InvalidInput(str(error), field=field) from error

"""Errors that a user can act on, and their RFC 9457 form."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from driftglass.core.safety import Policy, Safety


class Problem(Struct, frozen=True, omit_defaults=True):
    """An error, as RFC 9457 problem details. Branch on `code`; `detail` is for people.

    `safety` has help text to show if the request held a user's message. `retry_after` is in
    seconds.
    """

    title: str
    status: int
    code: str
    detail: str
    field: str | None = None
    safety: Safety | None = None
    retry_after: int | None = None

    def with_help(self, policy: Policy) -> "Problem":
        """The error for a user's message: it has the help text, or the guard's own notice."""
        if (self.safety and self.safety.text and self.safety.fired) or self.code == Cancelled.code:
            return self
        return replace(self, safety=policy.not_served)


class DriftglassError(Exception):
    """The base error. Its message is shown to users and logged, so never quotes a conversation."""

    status: ClassVar[int] = 500
    code: ClassVar[str] = "internal"
    retry_after: int | None = None

    def __init__(self, detail: str, *, field: str | None = None) -> None:
        super().__init__(f"{field}: {detail}" if field else detail)
        self.field = field

    @property
    def problem(self) -> Problem:
        title = HTTPStatus(self.status).phrase
        return Problem(title, self.status, self.code, str(self), self.field, None, self.retry_after)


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


class ContextLengthExceeded(InvalidInput):
    """An overlong chat completion. Clients know it by its code, and some by its first words."""

    code = "context_length_exceeded"

    def __init__(self, tokens: int, field: str) -> None:
        super().__init__(
            f"This model's maximum context length is {tokens} tokens for the system prompt and the "
            "last message, and no message may be over 32,000 characters",
            field=field,
        )


class Unauthorized(DriftglassError):
    status, code = 401, "unauthorized"


class Forbidden(DriftglassError):
    status, code = 403, "forbidden"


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


class RateLimited(DriftglassError):
    status, code = 429, "rate_limited"

    def __init__(self, detail: str, retry_after: int = 5) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class Unavailable(DriftglassError):
    status, code, retry_after = 503, "unavailable", 5


class Overloaded(Unavailable):
    code = "overloaded"


class EngineStopped(Unavailable):
    """The engine is shutting down. The request is not at fault, so another worker can resume it."""

    def __init__(self) -> None:
        super().__init__("The model is shutting down. Try again shortly.")


class DeadlineExceeded(DriftglassError):
    status, code = 504, "deadline_exceeded"

    def __init__(self) -> None:
        super().__init__("The request ran out of time. Ask for less, or try again later.")


class ModelFailure(DriftglassError):
    status, code = 500, "model_failure"


class OutOfMemory(ModelFailure):
    code = "out_of_memory"

    def __init__(self) -> None:
        super().__init__("The worker ran out of memory on this request. Ask for less at once.")


class WorkerCrashed(DriftglassError):
    status, code = 500, "worker_crashed"


class SetupError(DriftglassError):
    """A problem that only the operator can fix: a setting, a model or a bundle."""

    status, code = 500, "setup"


class StorageFull(SetupError):
    status, code = 507, "storage_full"


class NoBundle(SetupError):
    """No bundle has been shipped or built for a profile's model."""


class TooLittleData(DriftglassError):
    """A job's models gave too little usable output."""

    status, code = 422, "too_little_data"


@contextmanager
def naming(field: str) -> Iterator[None]:
    """Re-raise an error about a missing or unusable value as invalid input in `field`."""
    try:
        yield
    except (InvalidInput, NotFound, NoBundle) as error:
        raise InvalidInput(str(error), field=field) from error

"""A request and how to read its response, shared by the blocking and async clients."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import httpx
import msgspec
from httpx_sse import ServerSentEvent

from driftglass.core.errors import InvalidInput, Problem, RelayedError, Unavailable

T = TypeVar("T")


@dataclass(frozen=True)
class HttpRequest:
    """A request to send. `body` is a file's bytes or a JSON value. None is left out everywhere."""

    method: str
    path: str
    body: object = None
    query: Mapping[str, object] = field(default_factory=dict)
    idempotency_key: str | None = None

    def arguments(self, url: str) -> dict[str, Any]:
        content, headers = self.body, {"Idempotency-Key": self.idempotency_key}
        if content is not None and not isinstance(content, bytes):
            try:
                content = msgspec.json.encode(content, enc_hook=dict)
            except (TypeError, ValueError) as error:
                raise InvalidInput(f"The request cannot be written as JSON: {error}") from error
            headers["Content-Type"] = "application/json"
        return {
            "method": self.method,
            "url": url + self.path,
            "content": content,
            "params": {name: value for name, value in self.query.items() if value is not None},
            "headers": {name: value for name, value in headers.items() if value is not None},
        }


@dataclass(frozen=True)
class Call(Generic[T]):
    request: HttpRequest
    answer: type[T]

    def read(self, response: httpx.Response) -> T:
        raise_if_refused(response)
        if self.answer is bytes:
            return response.content  # type: ignore[return-value]
        return msgspec.json.decode(response.content or b"null", type=self.answer)


@dataclass(frozen=True)
class Events(Generic[T]):
    request: HttpRequest
    kinds: Mapping[str, type[T]]
    is_last: Callable[[T], bool]

    def read(self, message: ServerSentEvent) -> T | None:
        """Decode one server-sent event. None for an event that this release does not know."""
        if message.event == "error":
            raise RelayedError(msgspec.json.decode(message.data, type=Problem))
        kind = self.kinds.get(message.event)
        return msgspec.json.decode(message.data, type=kind) if kind else None


def stream_cut() -> Unavailable:
    return Unavailable("The stream ended early. The gateway may still be working on it.")


def raise_if_refused(response: httpx.Response) -> None:
    if response.headers.get("content-type", "").startswith("application/problem+json"):
        raise RelayedError(msgspec.json.decode(response.content, type=Problem))
    response.raise_for_status()


@contextmanager
def reaching(url: str) -> Iterator[None]:
    try:
        yield
    except httpx.ReadTimeout as error:
        raise Unavailable(f"The gateway at {url} said nothing within the timeout.") from error
    except UnicodeEncodeError as error:
        raise InvalidInput(f"An id or an idempotency key must be ASCII: {error}") from error
    except (httpx.HTTPError, httpx.InvalidURL, msgspec.DecodeError) as error:
        raise Unavailable(f"No Driftglass gateway answers at {url}: {error}") from error

"""The blocking and async transports, and the decorators that make one route serve both."""

import os
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import wraps
from typing import Any, Generic, ParamSpec, Self, TypeVar, overload

import httpx
from httpx_sse import EventSource

from driftglass.client.calls import Call, Events, raise_if_refused, reaching, stream_cut
from driftglass.core.errors import InvalidInput

P = ParamSpec("P")
T = TypeVar("T")

LOCAL = "http://127.0.0.1:8000"
CONNECT_SECONDS = 10


class Blocking:
    def __init__(
        self, url: str = LOCAL, *, key: str | None = None, timeout: float | None = None
    ) -> None:
        self.url, self._http = _root(url), httpx.Client(**_options(key, timeout))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def _call(self, call: Call[T]) -> T:
        with reaching(self.url):
            return call.read(self._http.request(**call.request.arguments(self.url)))

    def _follow(self, events: Events[T]) -> Generator[T]:
        arguments = events.request.arguments(self.url)
        with reaching(self.url), self._http.stream(**arguments) as response:
            if not response.is_success:
                response.read()
                raise_if_refused(response)
            for message in EventSource(response).iter_sse():
                if event := events.read(message):
                    yield event
                    if events.is_last(event):
                        return
        raise stream_cut()


class Awaiting:
    def __init__(
        self, url: str = LOCAL, *, key: str | None = None, timeout: float | None = None
    ) -> None:
        self.url, self._http = _root(url), httpx.AsyncClient(**_options(key, timeout))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def _call(self, call: Call[T]) -> T:
        with reaching(self.url):
            return call.read(await self._http.request(**call.request.arguments(self.url)))

    async def _follow(self, events: Events[T]) -> AsyncGenerator[T]:
        with reaching(self.url):
            async with self._http.stream(**events.request.arguments(self.url)) as response:
                if not response.is_success:
                    await response.aread()
                    raise_if_refused(response)
                last = False
                # Read to the end: leaving early would strand httpx's own generators.
                async for message in EventSource(response).aiter_sse():
                    if event := events.read(message):
                        last = events.is_last(event)
                        yield event
        if not last:
            raise stream_cut()


class route(Generic[P, T]):
    """Turns a function that describes a call into a method that makes it."""

    def __init__(self, describe: Callable[P, Call[T]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, client: Blocking, _: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, _: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, _: type) -> Any:
        return wraps(self._describe)(lambda *a, **k: client._call(self._describe(*a, **k)))


class stream_route(Generic[P, T]):
    """Like `route`, for a stream of events. Nothing is sent until the first is asked for."""

    def __init__(self, describe: Callable[P, Events[T]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, client: Blocking, _: type) -> Callable[P, Generator[T]]: ...
    @overload
    def __get__(self, client: Awaiting, _: type) -> Callable[P, AsyncGenerator[T]]: ...
    def __get__(self, client: Any, _: type) -> Any:
        return wraps(self._describe)(lambda *a, **k: client._follow(self._describe(*a, **k)))


def _root(url: str) -> str:
    return url.rstrip("/").removesuffix("/v1")


def _options(key: str | None, timeout: float | None) -> dict[str, Any]:
    key = (os.environ.get("DRIFTGLASS_API_KEY", "") if key is None else key).strip()
    if not (key.isascii() and key.isprintable()):  # httpx's own error would quote it.
        raise InvalidInput("has characters that no key or token has", field="key")
    # With a cap on connections, open streams could hold up the call that would cancel one.
    return {
        "headers": {"Authorization": f"Bearer {key}"} if key else {},
        "timeout": httpx.Timeout(timeout, connect=timeout or CONNECT_SECONDS),
        "limits": httpx.Limits(max_connections=None, keepalive_expiry=2),
    }

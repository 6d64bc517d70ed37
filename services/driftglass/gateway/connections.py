"""Stopping a request's work when its client hangs up."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from litestar import Request

from driftglass.core.errors import Cancelled

AnyRequest = Request[Any, Any, Any]


@asynccontextmanager
async def while_connected(request: AnyRequest) -> AsyncIterator[None]:
    """Cancel the block if the connection closes. The request's body must have been read."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        limit.reschedule(0)

    try:
        async with asyncio.timeout(None) as limit:
            watcher = asyncio.create_task(watch())
            try:
                yield
            finally:
                watcher.cancel()
    except TimeoutError:
        if limit.expired():
            raise Cancelled from None
        raise

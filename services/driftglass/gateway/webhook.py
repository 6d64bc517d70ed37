"""Posting the guard's alerts to the operator's webhook, each at least once."""

import asyncio
import hmac
import time
from contextlib import suppress

import httpx
import structlog
from redis import RedisError

from driftglass.core.settings import Settings
from driftglass.state.alerts import Alerts

TIMEOUT_SECONDS = 10
AT_ONCE = 256

log = structlog.get_logger()


class Webhook:
    def __init__(self, settings: Settings, alerts: Alerts) -> None:
        self._url, self._secret = settings.webhook_url, settings.webhook_secret or ""
        self._alerts, self._posts = alerts, set[asyncio.Task[None]]()
        self._client = httpx.AsyncClient(timeout=None, limits=httpx.Limits(max_connections=None))

    async def deliver(self) -> None:
        """Start to post the alerts that are due. None waits for the answer to another."""
        if (dropped := await self._alerts.drop_old()) and self._url:
            log.error("the webhook never accepted some alerts", count=dropped)
        if self._url:
            for body in await self._alerts.take_due(AT_ONCE - len(self._posts)):
                self._posts.add(post := asyncio.create_task(self._attempt(self._url, body)))
                post.add_done_callback(self._posts.discard)

    async def aclose(self) -> None:
        for post in self._posts:
            post.cancel()
        await self._client.aclose()

    async def _attempt(self, url: str, body: str) -> None:
        with suppress(RedisError):  # The alert is offered again when its lease ends.
            await self._post(url, body)

    async def _post(self, url: str, body: str) -> None:
        headers = {"Content-Type": "application/json", "Driftglass-Signature": self._sign(body)}
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self._client.stream("POST", url, content=body, headers=headers) as response,
            ):
                if response.is_success:
                    await self._alerts.delivered(body)
                    return
                cause = str(response.status_code)
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            cause = type(error).__name__  # Its message may have the URL, and a token in that.
        log.warning("the webhook did not accept an alert", cause=cause)
        await self._alerts.put_off(body)

    def _sign(self, body: str) -> str:
        now = int(time.time())
        digest = hmac.new(self._secret.encode(), f"{now}.{body}".encode(), "sha256")
        return f"t={now},v1={digest.hexdigest()}"

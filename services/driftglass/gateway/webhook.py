"""Posting the guard's alerts to the operator's webhook, each at least once."""

import asyncio
import hmac
import time

import httpx
import structlog

from driftglass.core.settings import Settings
from driftglass.state.alerts import Alerts

TIMEOUT_SECONDS = 10

log = structlog.get_logger()


class Webhook:
    def __init__(self, settings: Settings, alerts: Alerts) -> None:
        self._url, self._secret = settings.webhook_url, settings.webhook_secret or ""
        self._alerts = alerts

    async def deliver(self) -> None:
        if (dropped := await self._alerts.drop_old()) and self._url:
            log.error("the webhook never accepted some alerts", count=dropped)
        if self._url and (due := await self._alerts.take_due()):
            async with httpx.AsyncClient(timeout=None) as client:
                await asyncio.gather(*(self._post(client, self._url, body) for body in due))

    async def _post(self, client: httpx.AsyncClient, url: str, body: str) -> None:
        headers = {"Content-Type": "application/json", "Driftglass-Signature": self._sign(body)}
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                client.stream("POST", url, content=body, headers=headers) as response,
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

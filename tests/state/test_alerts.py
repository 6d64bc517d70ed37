"""The webhook's outbox, against a real Redis and a receiver that hangs."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from datetime import UTC, datetime

import msgspec

from driftglass.core.settings import Settings
from driftglass.gateway.webhook import Webhook
from driftglass.state import keys
from driftglass.state.alerts import Alert, Alerts
from driftglass.state.connection import connect_async


def test_an_alert_is_posted_while_earlier_ones_still_hang(redis, monkeypatch):
    monkeypatch.setattr("driftglass.gateway.webhook.TIMEOUT_SECONDS", 3600)

    async def run():
        unanswered = asyncio.Queue()
        server = await asyncio.start_server(lambda *ends: unanswered.put_nowait(ends), "127.0.0.1")
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        settings, held = Settings(webhook_url=url, webhook_secret="s" * 16), []
        async with aclosing(Webhook(settings, Alerts(connect_async(redis.url)))) as webhook:
            for id in map(str, range(20)):
                facts = {"profile": "p", "session": None, "status": "flagged", "probes": {}}
                alert = Alert(id=id, created_at=datetime.now(UTC), **facts)
                redis.zadd(keys.OUTBOX, {msgspec.json.encode(alert): alert.created_at.timestamp()})
                await webhook.deliver()
                held.append(await unanswered.get())
        server.close()
        return len(held)

    with ThreadPoolExecutor() as thread:  # The browser tests keep a loop running in this one.
        assert thread.submit(asyncio.run, asyncio.wait_for(run(), 60)).result() == 20

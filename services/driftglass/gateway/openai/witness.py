"""Keeping what a chat completion shows: as a turn if it names its conversation, or as flags."""

from contextlib import suppress

from msgspec.structs import replace
from redis import RedisError

from driftglass.core.access import Caller
from driftglass.core.events import Delta, Prompted, Relayed, Replied
from driftglass.core.flagging import guard_flags
from driftglass.core.safety import ReplyFlags
from driftglass.gateway.recording import Exchange, flag, record, reminded
from driftglass.gateway.services import Services
from driftglass.state.calls import KEEP_SECONDS
from driftglass.state.quotas import UNLIMITED


class Witness:
    """Follows a completion's events. The reply goes on from the client's `prefix`."""

    def __init__(self, services: Services, caller: Caller, exchange: Exchange, prefix: str) -> None:
        self._call, self._exchange = (services, caller), exchange
        self._prefix, self._said, self._kept = prefix, "", False
        self._task = ""

    async def follow(self, task: str) -> None:
        """Leave a mark that a deletion of the user or the session takes away, with the task."""
        (services, caller), exchange, self._task = self._call, self._exchange, task
        if exchange.session:
            whose = caller.owner, exchange.opening.user, exchange.session
            seconds = KEEP_SECONDS + int(services.settings.turn_timeout_seconds)
            await services.calls.keep(task, True, *whose, UNLIMITED, seconds=seconds)

    async def begin(self, prompted: Prompted) -> Prompted:
        """Returns the event as the client is to get it."""
        await flag(*self._call, self._exchange, guard_flags(prompted.reading.probes, None))
        exchange = replace(self._exchange, safety=prompted.safety)
        self._exchange = await reminded(*self._call, exchange)
        return replace(prompted, safety=self._exchange.safety)

    async def see(self, event: object) -> None:
        if isinstance(event, Delta):
            self._said += event.text
        elif isinstance(event, Replied):
            self._said = event.reply
            await flag(*self._call, self._exchange, guard_flags({}, event.reply_flags))
            await self._keep(event.finish_reason, event.reply_flags)

    async def close(self) -> None:
        """Keep a reply that was cut short, or a message that got a notice and no reply."""
        if self._said or (self._exchange.safety and self._exchange.safety.fired):
            await self._keep("cancelled", None)

    async def _keep(self, reason: str, flags: ReplyFlags | None) -> None:
        if self._exchange.session and not self._kept and await self._wanted():
            outcome = Relayed(False, self._exchange.safety, reason, flags)
            await record(*self._call, self._exchange, self._prefix + self._said, outcome)
            self._kept = True

    async def _wanted(self) -> bool:
        with suppress(RedisError):
            return bool(await self._call[0].calls.get(self._task))
        return False

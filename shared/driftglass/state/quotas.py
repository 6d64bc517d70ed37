"""How much a key and an end user may keep in Redis. `lua/quotas.lua` does the counting."""

import msgspec
from msgspec import Struct

from driftglass.core.access import NOBODY
from driftglass.core.errors import DriftglassError
from driftglass.core.settings import Settings

KEY_SHARE = 0.4
"""A key's default quota, as a share of the memory that Redis may use."""
MB = 10**6


class QuotaExceeded(DriftglassError):
    status, code, retry_after = 429, "quota_exceeded", 60

    def __init__(self, who: str) -> None:
        what = "sessions or jobs" if who == "key" else "conversations"
        super().__init__(f"This {who} has stored as much as it may. Delete some {what} first.")


class Quotas(Struct, frozen=True):
    """Each is in bytes, and 0 means no limit."""

    key: int = 0
    user: int = 0

    @property
    def encoded(self) -> bytes:
        return msgspec.json.encode(self)


UNLIMITED = Quotas()


def quotas(settings: Settings, redis_bytes: int, owner: str, for_user: bool = False) -> Quotas:
    """The quotas of a request. `for_user` is whether it names an end user or has a token."""
    key = settings.key_quota_mb * MB if settings.key_quota_mb else KEY_SHARE * redis_bytes
    return Quotas(int(key) * (owner != NOBODY), int(settings.user_quota_mb * MB) * for_user)

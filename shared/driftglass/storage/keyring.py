"""API keys in storage: a file for each, and a mark beside it once it is revoked."""

import secrets
from datetime import UTC, datetime
from threading import Lock

import msgspec
import structlog

from driftglass.core.access import KEY_PREFIX, NOBODY, ApiKey, Scope, digest, new_secret
from driftglass.core.documents import convert
from driftglass.core.errors import Conflict, NotFound
from driftglass.storage.files import Storage

log = structlog.get_logger()


class Keyring:
    """The cached API keys. No file ever changes, so writers need no lock and a refresh is cheap."""

    def __init__(self, storage: Storage) -> None:
        self._storage, self._refreshing = storage, Lock()
        self.known: dict[str, ApiKey] = {}
        self.active: dict[str, ApiKey] = {}
        self.by_owner: dict[str, ApiKey] = {}
        self.in_use = False
        """Whether any key has been seen. It stays true, so that losing the files opens nothing."""
        self.refresh()

    def refresh(self) -> None:
        with self._refreshing:  # Or an older listing could bring back a revoked key.
            self._take_in(set(self._storage.names("keys")))

    def look_for(self, id: str) -> None:
        """Refresh if this key's file exists, so that a key works from the moment it is made."""
        if self._storage.exists(f"keys/{id}.json"):
            self.refresh()

    def stands(self, owner: str) -> bool:
        """Whether an owner still has access, which ends when its last key is revoked."""
        if owner != NOBODY and owner not in self.known:
            self.look_for(owner)
        return owner == NOBODY or owner in self.by_owner

    def create(
        self, name: str, scopes: list[Scope], rate: int | None, owner: str | None = None
    ) -> str:
        """Make and store a key. Returns its secret, which is stored nowhere."""
        if not owner:
            self.check_unused(name)
        secret = new_secret(KEY_PREFIX, id := secrets.token_hex(6))
        fields = {"id": id, "owner": owner or id, "name": name, "scopes": scopes, "rate": rate}
        fields |= {"created_at": datetime.now(UTC).isoformat(), "sha256": digest(secret)}
        key = convert(fields, ApiKey, "The key")
        self._storage.write(f"keys/{id}.json", msgspec.json.encode(key))
        self.refresh()
        return secret

    def check_unused(self, name: str) -> None:
        if any(key.name == name for key in self.known.values()):
            raise Conflict(f"There is or was a key named {name}. Rotate it, or pick another name.")

    def find(self, name_or_id: str) -> list[ApiKey]:
        """Return the keys with this name or id, oldest first."""
        if found := [key for key in self.known.values() if name_or_id in (key.name, key.id)]:
            return found
        raise NotFound(f"There is no such key in {self._storage.locate('keys')}.")

    def revoke(self, key: ApiKey) -> None:
        self._storage.write(f"keys/{key.id}.revoked", b"")
        self.refresh()

    def _take_in(self, names: set[str]) -> None:
        ids = {name.removesuffix(".json") for name in names if name.endswith(".json")}
        self.in_use |= bool(ids)
        read = {id: key for id in ids if (key := self.known.get(id) or self._read(id))}
        self.known = dict(sorted(read.items(), key=lambda item: item[1].created_at))
        self.active = {id: k for id, k in self.known.items() if f"{id}.revoked" not in names}
        # A reviewer's key must not keep a revoked app's tokens and studies going.
        self.by_owner = {k.owner: k for k in self.active.values() if k.scopes != ["review"]}

    def _read(self, id: str) -> ApiKey | None:
        """Read a key, or return None if it is damaged, so that other keys can still be revoked."""
        try:
            return msgspec.json.decode(self._storage.read(f"keys/{id}.json") or b"", type=ApiKey)
        except (msgspec.DecodeError, OSError):
            log.error("passing over a damaged key", file=self._storage.locate(f"keys/{id}.json"))
            return None

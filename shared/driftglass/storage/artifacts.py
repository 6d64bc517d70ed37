"""Artifacts: files named by the SHA-256 of their bytes."""

import re
from collections.abc import Sequence
from hashlib import file_digest, sha256
from pathlib import Path

from driftglass.core.access import NOBODY
from driftglass.core.errors import NotFound, SetupError
from driftglass.core.jobs import Artifact
from driftglass.storage.files import Storage

UNOWNED = "nobody"


class Artifacts:
    """The artifact store. It marks new files as `owner`'s, and finds only `readers`', if given."""

    def __init__(
        self, storage: Storage, owner: str = NOBODY, readers: Sequence[str] | None = None
    ) -> None:
        self._storage, self._owner, self._readers = storage, owner, readers

    def __contains__(self, id: str) -> bool:
        if not (re.fullmatch("[0-9a-f]{64}", id) and self._storage.exists(f"artifacts/{id}")):
            return False
        if self._readers is None:
            return True
        owners = self._storage.names(f"owners/{id}") or [UNOWNED]
        return any((reader or UNOWNED) in owners for reader in self._readers)

    def put(self, data: bytes) -> Artifact:
        return self._store(Artifact(sha256(data).hexdigest(), len(data)), data)

    def put_file(self, path: Path) -> Artifact:
        with path.open("rb") as file:
            id = file_digest(file, sha256).hexdigest()
        return self._store(Artifact(id, path.stat().st_size), path)

    def get(self, id: str) -> bytes:
        data = self._storage.read(f"artifacts/{id}") if id in self else None
        if data is None:
            raise NotFound("There is no such artifact.")
        if sha256(data).hexdigest() != id:
            raise SetupError(f"Artifact {id} is damaged. Restore it, or upload it again.")
        return data

    def _store(self, artifact: Artifact, data: bytes | Path) -> Artifact:
        """Store a file. Its owners' marks go first, because a file with no marks is nobody's."""
        path, marks = f"artifacts/{artifact.id}", f"owners/{artifact.id}"
        owners = self._storage.names(marks)
        if self._owner and not owners and self._storage.exists(path):
            self._storage.write(f"{marks}/{UNOWNED}", b"")
        if self._owner or owners:
            self._storage.write(f"{marks}/{self._owner or UNOWNED}", b"")
        self._storage.write(path, data)
        return artifact

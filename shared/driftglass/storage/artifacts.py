"""Artifacts: files named by the SHA-256 of their bytes.

Empty files mark who owns an artifact, and what each owner holds it for: a job, a recent upload, or
for good. It is deleted when its last hold is released. One with no hold at all is held for good.
"""

import re
import time
from collections.abc import Sequence
from hashlib import file_digest, sha256
from pathlib import Path

from driftglass.core.access import NOBODY
from driftglass.core.errors import NotFound, SetupError
from driftglass.core.jobs import Artifact
from driftglass.storage.files import Storage

UNOWNED = "nobody"
KEPT, JOB, UPLOAD = "kept", "job-", "upload-"
"""A holder is the first, or another followed by a job's id or an upload's Unix time of expiry."""


class Artifacts:
    """The artifact store. It marks new files as `owner`'s, and finds only `readers`', if given."""

    def __init__(
        self, storage: Storage, owner: str = NOBODY, readers: Sequence[str] | None = None
    ) -> None:
        self._storage, self._owner, self._readers = storage, owner or UNOWNED, readers

    def __contains__(self, id: str) -> bool:
        return bool(self._owners(id, self._readers))

    def put(self, data: bytes | Path, holder: str = KEPT) -> Artifact:
        """Store a file. Its marks go first, because a file with no marks is nobody's."""
        if isinstance(data, Path):
            with data.open("rb") as file:
                artifact = Artifact(file_digest(file, sha256).hexdigest(), data.stat().st_size)
        else:
            artifact = Artifact(sha256(data).hexdigest(), len(data))
        owners = self._owners(id := artifact.id)
        if self._owner in owners and not self._holders(id, self._owner):
            self._hold(id, self._owner, KEPT)
        self._hold(id, self._owner, holder)
        for owner in {self._owner, *owners} - {*self._storage.names(f"owners/{id}")}:
            self._storage.write(f"owners/{id}/{owner}", b"")
        self._storage.write(f"artifacts/{id}", data)
        return artifact

    def upload(self, data: bytes, seconds: int) -> Artifact:
        """Store a file that expires, unless something else comes to hold it."""
        return self.put(data, f"{UPLOAD}{int(time.time()) + seconds}")

    def get(self, id: str) -> bytes:
        data = self._storage.read(f"artifacts/{id}") if id in self else None
        if data is None:
            raise NotFound("There is no such artifact.")
        if sha256(data).hexdigest() != id:
            raise SetupError(f"Artifact {id} is damaged. Restore it, or upload it again.")
        return data

    def hold(self, id: str, holder: str) -> None:
        """Hold a file that is stored already."""
        for owner in self._owners(id, self._readers):
            holders = self._holders(id, owner)
            for new in [KEPT] * (not holders) + [holder] * (holder not in holders):
                self._hold(id, owner, new)

    def end_uploads(self, id: str) -> None:
        """Leave a file to its other holders, so that it goes as soon as they do."""
        for owner in self._owners(id, self._readers):
            holders = self._holders(id, owner)
            if (uploads := [holder for holder in holders if holder.startswith(UPLOAD)]) != holders:
                for holder in uploads:
                    self._release(id, owner, holder)

    def jobs_holding(self, id: str) -> list[str]:
        holders = (h for owner in self._owners(id, self._readers) for h in self._holders(id, owner))
        return [holder.removeprefix(JOB) for holder in holders if holder.startswith(JOB)]

    def release(self, holder: str) -> None:
        """Release all that a holder has, whoever owns it."""
        for name in self._storage.names(_listing(holder)):
            id, _, owner = name.partition(".")
            self._release(id, owner, holder)
        self._storage.remove(_listing(holder))

    def expired_uploads(self) -> list[str]:
        names = self._storage.names(_listing(UPLOAD))
        return [UPLOAD + name for name in names if int(name) < time.time()]

    def delete(self, id: str) -> None:
        """Delete the readers' copy, whatever holds it. The bytes stay if another owner has them."""
        for owner in self._owners(id, self._readers):
            self._disown(id, owner)

    def _owners(self, id: str, among: Sequence[str] | None = None) -> list[str]:
        if not (re.fullmatch("[0-9a-f]{64}", id) and self._storage.exists(f"artifacts/{id}")):
            return []
        owners = self._storage.names(f"owners/{id}") or [UNOWNED]
        return [o for o in owners if among is None or (NOBODY if o == UNOWNED else o) in among]

    def _holders(self, id: str, owner: str) -> list[str]:
        return self._storage.names(f"holds/{id}/{owner}")

    def _hold(self, id: str, owner: str, holder: str) -> None:
        if holder != KEPT:
            self._storage.write(f"{_listing(holder)}/{id}.{owner}", b"")
        self._storage.write(f"holds/{id}/{owner}/{holder}", b"")

    def _release(self, id: str, owner: str, holder: str) -> None:
        if self._holders(id, owner) == [holder]:
            self._disown(id, owner)
        else:
            self._storage.remove(f"holds/{id}/{owner}/{holder}")

    def _disown(self, id: str, owner: str) -> None:
        last = {*self._storage.names(f"owners/{id}")} <= {owner}
        gone = (
            ["artifacts/{}", "owners/{}", "holds/{}"] if last else ["owners/{}/{}", "holds/{}/{}"]
        )
        for path in gone:
            self._storage.remove(path.format(id, owner))


def _listing(holder: str) -> str:
    """The folder that lists what a holder has."""
    return "holders/" + holder.replace("-", "/", 1)

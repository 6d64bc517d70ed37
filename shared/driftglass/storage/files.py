"""File storage that all processes share: a folder on one machine, or a bucket for a cluster."""

import errno
import os
import posixpath
import secrets
import stat
from contextlib import suppress
from pathlib import Path

import fsspec
from fsspec.implementations.local import LocalFileSystem

from driftglass.core.errors import SetupError, StorageFull

CONTENTS = {
    *("active", "adapters", "answers", "artifacts", "bundles", "capacities", "checkpoints"),
    *("holders", "holds", "keys", "owners", "redis"),
}


class Storage:
    def __init__(self, url: str | Path) -> None:
        try:
            # A cached listing would hide what other processes write.
            self._files, self._root = fsspec.url_to_fs(str(url), use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise SetupError(
                f"Cannot use the storage URL. S3 needs Driftglass's `s3` extra. The cause: {error}"
            ) from error
        if isinstance(self._files, LocalFileSystem):
            _make_private(Path(self._root))

    def locate(self, path: str) -> str:
        return posixpath.join(self._root, path)

    def exists(self, path: str) -> bool:
        return bool(self._files.exists(self.locate(path)))

    def read(self, path: str) -> bytes | None:
        try:
            return bytes(self._files.cat_file(self.locate(path)))
        except FileNotFoundError:
            return None

    def write(self, path: str, data: bytes | Path) -> None:
        """Write a file atomically: readers see all of it or none, even after a power cut."""
        folder = posixpath.dirname(self.locate(path))
        draft = posixpath.join(folder, f".{secrets.token_hex(8)}")
        try:
            # A bucket has no folders, and s3fs would try to create the bucket itself.
            if isinstance(self._files, LocalFileSystem):
                for parent in reversed(Path(path).parents):
                    Path(self._root, parent).mkdir(0o700, parents=True, exist_ok=True)
                Path(draft).touch(0o600)
            elif "s3" not in self._files.protocol:
                self._files.makedirs(folder, exist_ok=True)
            if isinstance(data, Path):
                self._files.put_file(str(data), draft)
            else:
                self._files.pipe_file(draft, data)
            self._sync(draft)
            self._files.mv(draft, self.locate(path))
            self._sync(folder)
        except OSError as error:
            with suppress(OSError):
                self._files.rm_file(draft)
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise StorageFull(f"The disk that holds {folder} is full.") from error
            raise SetupError(f"Cannot write to {folder}: {error}") from error

    def names(self, folder: str) -> list[str]:
        try:
            names = map(posixpath.basename, self._files.ls(self.locate(folder), False))
            return sorted(name for name in names if not name.startswith("."))  # Drafts.
        except FileNotFoundError:
            return []

    def remove(self, folder: str) -> None:
        with suppress(FileNotFoundError):
            self._files.rm(self.locate(folder), recursive=True)

    def _sync(self, path: str) -> None:
        if isinstance(self._files, LocalFileSystem):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _make_private(root: Path) -> None:
    """Close the data folder to other users. If it holds other things too, close only our own."""
    with suppress(OSError):  # It does not exist yet, or is not this user's to change.
        folders = [path for path in root.iterdir() if path.is_dir()]
        ours = [path for path in folders if path.name in CONTENTS]
        for folder in ours + [root] * (ours == folders and not root.stat().st_mode & stat.S_ISVTX):
            if (mode := folder.stat().st_mode) & 0o077:
                folder.chmod(mode & ~0o077)

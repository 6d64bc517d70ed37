"""File storage that all processes share: a folder on one machine, or a bucket for a cluster."""

import errno
import os
import posixpath
import secrets
from contextlib import suppress
from pathlib import Path

import fsspec
from fsspec.implementations.local import LocalFileSystem

from driftglass.core.errors import SetupError, StorageFull


class Storage:
    def __init__(self, url: str | Path) -> None:
        try:
            # A cached listing would hide what other processes write.
            self._files, self._root = fsspec.url_to_fs(str(url), use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise SetupError(
                f"Cannot use the storage URL. S3 needs Driftglass's `s3` extra. The cause: {error}"
            ) from error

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
            if "s3" not in self._files.protocol:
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
            return sorted(map(posixpath.basename, self._files.ls(self.locate(folder), False)))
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

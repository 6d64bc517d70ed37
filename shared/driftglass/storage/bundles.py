"""Storing bundles, each in a folder named by its digest, and choosing a profile's active one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Literal

import msgspec
import structlog
from msgspec import Struct

from driftglass.core.errors import Conflict, InvalidInput, NoBundle, NotFound, SetupError
from driftglass.core.manifest import Manifest, failures
from driftglass.core.profiles import Profile
from driftglass.storage.files import Storage

SHIPPED = Path(__file__).with_name("shipped")
MANIFEST, VECTORS = "manifest.json", "vectors.safetensors"

log = structlog.get_logger()


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    text: bytes
    """The manifest as it is stored."""
    vectors: bytes

    @property
    def depth(self) -> int:
        """The model's number of layers, from the header of the safetensors file."""
        size = int.from_bytes(self.vectors[:8], "little")
        header = msgspec.json.decode(self.vectors[8 : 8 + size])
        return int(header[f"traits.{self.manifest.traits[0].name}.direction"]["shape"][0])


class ActivationHistory(Struct, frozen=True, kw_only=True):
    """The bundles that were activated for a profile and not rolled back, oldest first."""

    format: Literal[1] = 1
    bundles: list[str]


class Bundles:
    """The bundles in storage, and those that come with the package."""

    def __init__(self, storage: Storage) -> None:
        self.storage, self._shipped = storage, Storage(SHIPPED)
        self._manifests: dict[str, Manifest] = {}

    def get(self, id: str) -> Bundle:
        if not re.fullmatch("[0-9a-f]{16}", id):
            raise NotFound("There is no such bundle. An id has 16 hexadecimal digits.")
        for storage in (self.storage, self._shipped):
            if (text := storage.read(f"bundles/{id}/{MANIFEST}")) is not None:
                return _open(storage, id, text)
        raise NotFound(f"There is no bundle {id} in {self.storage.locate('bundles')}.")

    def manifest(self, id: str) -> Manifest:
        if id not in self._manifests:
            self._manifests[id] = self.get(id).manifest
        return self._manifests[id]

    def manifests(self) -> list[Manifest]:
        """List the manifests of the stored and shipped bundles, newest first."""
        return self._manifests_in(self.storage, self._shipped)

    def add(self, manifest: Manifest, vectors: bytes) -> Bundle:
        fields = msgspec.to_builtins(manifest) | {"format": 2}
        del fields["id"]
        text = msgspec.json.format(msgspec.json.encode(fields)) + b"\n"
        return self.get(self._write(text, vectors))

    def keep(self, bundle: Bundle) -> None:
        """Copy a shipped bundle to storage, so that sessions pinned to it outlive this release."""
        self._write(bundle.text, bundle.vectors)

    def active(self, profile: Profile) -> Manifest:
        """The bundle that the profile names, else the last activated, else the shipped one."""
        if profile.bundle:
            if (pinned := self.manifest(profile.bundle)).adapter:
                raise SetupError(f"Profile {profile.name} pins an adapter. Activate it as one.")
            return pinned
        for manifest in self._candidates(profile, self._activated(profile)):
            return manifest
        raise NoBundle(
            f"There are no trait vectors for {profile.model} with this profile's template "
            f"settings. `driftglass up` makes them, as does `driftglass bundle build --profile "
            f"{profile.name}`."
        )

    def of_base_model(self, profile: Profile, id: str | None) -> Manifest:
        """The bundle that a job names, or else the active one. It must fit, and have no adapter."""
        (manifest := self.manifest(id) if id else self.active(profile)).require_fit(profile)
        if manifest.adapter:
            raise InvalidInput("belongs to an adapter, and must be one for the base model")
        return manifest

    def activate(self, profile: Profile, id: str, *, force: bool = False) -> None:
        refuse_if_pinned(profile)
        bundle, activated = self.get(id), self._activated(profile)
        if not bundle.manifest.fits(profile):
            raise Conflict(
                f"Bundle {id} was made for {bundle.manifest.model}, and does not fit the model or "
                f"template settings of profile {profile.name}."
            )
        if bundle.manifest.adapter:
            raise Conflict(f"Bundle {id} belongs to an adapter. Activate it as one.")
        if (failed := failures(bundle.manifest.traits)) and not force:
            raise Conflict(
                f"Bundle {id} failed validation, so it is activated only by force. "
                f"{'. '.join(failed)}."
            )
        self.keep(bundle)
        if activated[-1:] != [id]:
            self._record(profile, [*activated, id])

    def roll_back(self, profile: Profile) -> None:
        """Undo the last activation. It also drops missing or damaged bundles, as a repair."""
        refuse_if_pinned(profile)
        activated = self._activated(profile)
        opened = [self.if_readable(id) for id in activated]
        fitting = [n for n, m in enumerate(opened) if m is None or m.fits(profile)]
        earlier = [m.id for n, m in enumerate(opened) if m and [n] != fitting[-1:]]
        if not fitting or not next(self._candidates(profile, earlier), None):
            raise Conflict(f"Profile {profile.name} has no earlier bundle to go back to.")
        self._record(profile, earlier)

    def _candidates(self, profile: Profile, activated: list[str]) -> Iterator[Manifest]:
        """Yield the bundles that fit the profile: activated ones, latest first, then shipped."""
        manifests = chain(map(self.manifest, activated[::-1]), self._manifests_in(self._shipped))
        return (manifest for manifest in manifests if manifest.fits(profile))

    def _manifests_in(self, *storages: Storage) -> list[Manifest]:
        ids = {
            id
            for storage in storages
            for id in storage.names("bundles")
            if id in self._manifests or storage.exists(f"bundles/{id}/{MANIFEST}")
        }
        readable = filter(None, map(self.if_readable, ids))
        manifests = (m for m in readable if not m.adapter or m.adapter.checks)
        return sorted(manifests, key=lambda m: (m.created_at, m.id), reverse=True)

    def if_readable(self, id: str) -> Manifest | None:
        try:
            return self.manifest(id)
        except (NotFound, SetupError) as error:
            log.warning("passing over a bundle", cause=str(error))
            return None

    def _activated(self, profile: Profile) -> list[str]:
        path = f"active/{profile.name}.json"
        text = self.storage.read(path)
        try:
            return [] if text is None else msgspec.json.decode(text, type=ActivationHistory).bundles
        except msgspec.DecodeError as error:
            raise SetupError(f"Cannot read {self.storage.locate(path)}: {error}") from error

    def _record(self, profile: Profile, activated: list[str]) -> None:
        text = msgspec.json.encode(ActivationHistory(bundles=activated))
        self.storage.write(f"active/{profile.name}.json", text)

    def _write(self, text: bytes, vectors: bytes) -> str:
        id = _digest(text, vectors)
        if not self.storage.exists(f"bundles/{id}/{MANIFEST}"):
            self.storage.write(f"bundles/{id}/{VECTORS}", vectors)
            self.storage.write(f"bundles/{id}/{MANIFEST}", text)  # Last: it marks a whole bundle.
        return id


def refuse_if_pinned(profile: Profile) -> None:
    if profile.bundle:
        raise Conflict(f"Profile {profile.name} names its bundle in the profiles file.")


def _open(storage: Storage, id: str, text: bytes) -> Bundle:
    folder, vectors = storage.locate(f"bundles/{id}"), storage.read(f"bundles/{id}/{VECTORS}")
    try:
        manifest = msgspec.json.decode(text, type=Manifest)
    except msgspec.DecodeError as error:
        raise SetupError(
            f"{folder} is not a bundle of format 1 or 2. Restore or remove it. The cause: {error}"
        ) from error
    if vectors is None or _digest(text, vectors) != id:
        raise SetupError(f"{folder} was changed, renamed or damaged. Restore or remove it.")
    return Bundle(msgspec.structs.replace(manifest, id=id), text, vectors)


def _digest(text: bytes, vectors: bytes) -> str:
    return sha256(text + vectors).hexdigest()[:16]

"""Everything that a job can name: profiles, bundles, trait files and artifacts."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from typing import Self, TypeVar

import msgspec

from driftglass.core.atlas import Atlas
from driftglass.core.corpus import Corpus
from driftglass.core.errors import InvalidInput, NoBundle, NotFound, SetupError
from driftglass.core.jobs import ENDPOINT
from driftglass.core.labelled import LabelledConversation
from driftglass.core.manifest import BundleList, Draft, ListedBundle
from driftglass.core.profiles import Profile, load_profiles
from driftglass.core.settings import PREFIX, Settings, choose_profile
from driftglass.storage.adapters import Adapters
from driftglass.storage.artifacts import JOB, KEPT, Artifacts
from driftglass.storage.bundles import Bundles
from driftglass.storage.capacities import largest_capacity
from driftglass.storage.conversations import read_conversations
from driftglass.storage.corpus import read_corpus
from driftglass.storage.dictionaries import read_trained
from driftglass.storage.files import Storage
from driftglass.storage.traits import Traits

Stored = TypeVar("Stored", Draft, Atlas)


class Library:
    def __init__(self, settings: Settings) -> None:
        self.profiles = load_profiles(settings.profiles_file)
        self._default = choose_profile(self.profiles, settings.profile)
        if settings.llm_profile not in (None, *self.profiles):
            raise SetupError(f"{PREFIX}LLM_PROFILE must be one of {', '.join(self.profiles)}.")
        self.llm = settings.llm_profile or (ENDPOINT if settings.llm_url else None)
        """Who judges and writes unless a job says otherwise. If None, the job's profile."""
        self.endpoint_model = settings.llm_model if settings.llm_url else None
        self.storage = Storage(settings.storage_url or settings.data_dir)
        self.artifacts = Artifacts(self.storage)
        self.bundles = Bundles(self.storage)
        self.adapters = Adapters(self.bundles)
        self.traits = Traits(self.artifacts)
        self.guard_files = settings.guard_dir, settings.guard_encoder

    def of(self, owner: str, readers: Sequence[str] | None = None) -> Self:
        """Return a view of the library that stores files as `owner` and sees only `readers`'."""
        view = copy(self)
        view.artifacts = Artifacts(self.storage, owner, readers)
        view.traits = Traits(view.artifacts)
        return view

    def profile(self, name: str | None) -> Profile:
        return self._default if name is None else choose_profile(self.profiles, name)

    def depth(self, profile: Profile) -> int | None:
        """The model's number of layers, if a worker or a bundle has recorded it."""
        if capacity := largest_capacity(self.storage, profile):
            return capacity.shape.layers
        with suppress(NoBundle):
            return self.bundles.get(self.bundles.active(profile).id).depth
        return None

    def bundle_list(self) -> BundleList:
        active: dict[str, list[str]] = {}
        for profile in self.profiles.values():
            with suppress(SetupError, NotFound):
                active.setdefault(self.bundles.active(profile).id, []).append(profile.name)
        return BundleList(
            [
                ListedBundle(**msgspec.structs.asdict(m), active_for=active.get(m.id, []))
                for m in self.bundles.manifests()
                if not m.adapter
            ]
        )

    def forget_checkpoints(self, job: str) -> None:
        self.storage.remove(f"checkpoints/{job}")

    def forget_job(self, job: str) -> None:
        """Delete a job's checkpoints, and the files that only it holds."""
        self.forget_checkpoints(job)
        self.artifacts.release(JOB + job)

    def expire_uploads(self) -> None:
        for holder in self.artifacts.expired_uploads():
            for id in self._of_profiles():
                self.artifacts.hold(id, KEPT)
            self.artifacts.release(holder)

    def in_service(self, artifact: str) -> bool:
        """Whether a profile's dictionary or an adapter needs the file."""
        cards = [manifest.adapter for manifest in self.bundles.manifests() if manifest.adapter]
        return artifact in self._of_profiles() + [id for c in cards for id in (c.config, c.weights)]

    def corpus(self, id: str | None) -> Corpus:
        return read_corpus(self.artifacts.get(id) if id else None)

    def conversations(self, id: str) -> list[LabelledConversation]:
        return read_conversations(self.artifacts.get(id))

    def draft(self, id: str) -> Draft:
        return self._read(id, Draft)

    def atlas(self, id: str) -> Atlas:
        return self._read(id, Atlas)

    def _of_profiles(self) -> list[str]:
        """The artifacts of the trained dictionaries that profiles name."""
        files, everyones = list[str](), Artifacts(self.storage)
        for profile in self.profiles.values():
            for source in (one for one in profile.dictionaries.values() if one.trained):
                with suppress(InvalidInput):
                    layers = read_trained(everyones, profile, source).layers
                    files += [str(source.trained), *layers.values()]
        return files

    def _read(self, id: str, kind: type[Stored]) -> Stored:
        try:
            return msgspec.json.decode(self.artifacts.get(id), type=kind)
        except (ValueError, RecursionError) as error:
            raise InvalidInput(
                f"is not a {kind.__name__.lower()} in a known format ({error})"
            ) from error

"""Which adapters a profile serves."""

from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from driftglass.core.adapters import BASE, AdapterList, Card, ListedAdapter
from driftglass.core.errors import Conflict, InvalidInput, NotFound, SetupError
from driftglass.core.profiles import Profile
from driftglass.storage.bundles import Bundles


class Service(Struct, frozen=True, kw_only=True):
    """The adapters that a profile serves: their ids by name, and the name of the default."""

    format: Literal[1] = 1
    adapters: dict[str, str] = {}
    default: str = BASE


class Adapters:
    def __init__(self, bundles: Bundles) -> None:
        self._bundles, self._storage = bundles, bundles.storage

    def card(self, profile: Profile, id: str) -> Card:
        manifest = self._bundles.manifest(id)
        if not (manifest.adapter and manifest.adapter.checks):
            raise NotFound(f"{id} is a bundle with no tested adapter.")
        if not manifest.fits(profile):
            raise Conflict(f"Adapter {id} was made for {manifest.model}, not for {profile.name}.")
        return manifest.adapter

    def bundle(self, profile: Profile, name: str | None) -> str:
        """Return the bundle id for a request that names an adapter, the base model or neither."""
        service = self.service(profile)
        if (name := name or service.default) == BASE:
            return self._bundles.active(profile).id
        if name not in service.adapters:
            known = ", ".join([BASE, *service.adapters])
            raise InvalidInput(f"must be one of {known}", field="adapter")
        return service.adapters[name]

    def listed(self, profile: Profile) -> AdapterList:
        service = self.service(profile)
        found = [
            ListedAdapter(
                **asdict(card),
                id=manifest.id,
                in_service=(served := service.adapters.get(card.name) == manifest.id),
                default=served and service.default == card.name,
                regressed=self._objections(profile, card),
            )
            for manifest in self._bundles.manifests()
            if (card := manifest.adapter) and manifest.fits(profile)
        ]
        return AdapterList(profile.name, found)

    def activate(self, profile: Profile, id: str, *, default: bool, force: bool) -> None:
        """Put an adapter in service, in place of any other with the same name."""
        card, service = self.card(profile, id), self.service(profile)
        if (causes := self._objections(profile, card)) and not force:
            raise Conflict(f"Adapter {id} is not fit to serve unless forced: {'; '.join(causes)}.")
        others = BASE if service.default == card.name else service.default
        self._record(profile, service.adapters | {card.name: id}, card.name if default else others)

    def withdraw(self, profile: Profile, id: str) -> None:
        """Take an adapter out of service. It reads no manifest, so it works on a damaged one."""
        service = self._stored(profile)
        kept = {name: other for name, other in service.adapters.items() if other != id}
        if kept == service.adapters:
            raise Conflict(f"Profile {profile.name} has no such adapter in service.")
        self._record(profile, kept, service.default if service.default in kept else BASE)

    def service(self, profile: Profile) -> Service:
        """Return the adapters in service, except those made for another model or template.

        A damaged one stays, so that its sessions fail and do not quietly get the base model.
        """
        stored = self._stored(profile)
        opened = {name: self._bundles.if_readable(id) for name, id in stored.adapters.items()}
        fitting = {n: stored.adapters[n] for n, m in opened.items() if not m or m.fits(profile)}
        default = stored.default if stored.default in fitting else BASE
        return Service(adapters=fitting, default=default)

    def _objections(self, profile: Profile, card: Card) -> list[str]:
        causes = card.regressions(profile.adapter_limits)
        if card.base_bundle != (active := self._bundles.active(profile).id):
            causes.append(f"it was tested with bundle {card.base_bundle}, and {active} is active")
        return causes

    def _stored(self, profile: Profile) -> Service:
        text = self._storage.read(path := f"adapters/{profile.name}.json")
        try:
            return Service() if text is None else msgspec.json.decode(text, type=Service)
        except msgspec.DecodeError as error:
            raise SetupError(f"Cannot read {self._storage.locate(path)}: {error}") from error

    def _record(self, profile: Profile, adapters: dict[str, str], default: str) -> None:
        text = msgspec.json.encode(Service(adapters=adapters, default=default))
        self._storage.write(f"adapters/{profile.name}.json", text)

"""Finding a dictionary by the name that a request gives it."""

from collections.abc import Iterable

import msgspec

from driftglass.core.errors import InvalidInput, NotFound
from driftglass.core.features import DictionarySource, TrainedDictionary, locate
from driftglass.core.profiles import Profile
from driftglass.storage.artifacts import KEPT, Artifacts


def resolve_dictionary(
    artifacts: Artifacts, profile: Profile, name: str | None, features: Iterable[str] = ()
) -> str:
    """Return the dictionary's name, if the caller may use it and it has the features' layers."""
    if not (name := name or next(iter(profile.dictionaries), None)):
        raise InvalidInput(
            f"is needed, since profile {profile.name} has none. A dictionary job can train one"
        )
    layers = (source := source_of(profile, name)).layers
    if name not in profile.dictionaries:
        trained = read_trained(artifacts, profile, source)
        # It may have been uploaded, and name files that are not its uploader's.
        if not all(id in artifacts for id in trained.layers.values()):
            raise InvalidInput("names weights that are not stored")
        for id in (name, *trained.layers.values()):  # Sessions and atlases will go on naming it.
            artifacts.hold(id, KEPT)
        layers = list(trained.layers)
    for feature in features:
        if layers and locate(feature)[0] not in layers:
            raise InvalidInput(f"has no layer for {feature}")
    return name


def source_of(profile: Profile, name: str) -> DictionarySource:
    return profile.dictionaries.get(name) or DictionarySource(trained=name)


def read_trained(
    artifacts: Artifacts, profile: Profile, source: DictionarySource
) -> TrainedDictionary:
    try:
        trained = msgspec.json.decode(artifacts.get(str(source.trained)), type=TrainedDictionary)
    except (NotFound, ValueError, RecursionError) as error:
        known = "".join(f"{name}, " for name in profile.dictionaries)
        raise InvalidInput(f"must be {known}{'or ' * bool(known)}a dictionary job's id") from error
    if trained.model != profile.model:
        raise InvalidInput(f"was trained on {trained.model}, not on {profile.model}")
    if not trained.layers:
        raise InvalidInput("has no layers")
    return trained

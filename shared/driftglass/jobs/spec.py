"""What every kind of job shares: the base of its spec, and the checks of its submission."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import asdict

from driftglass.core.corpus import Corpus, SplitName, members
from driftglass.core.errors import InvalidInput, naming
from driftglass.core.jobs import ENDPOINT
from driftglass.core.manifest import Manifest
from driftglass.core.profiles import Profile
from driftglass.core.settings import PREFIX
from driftglass.core.sizes import PRESETS, Preset, SizeChanges, Sizes
from driftglass.jobs.designs import Condition, Group
from driftglass.storage.dictionaries import resolve_dictionary
from driftglass.storage.library import Library

ArtifactId = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
TraitSource = Annotated[
    str, Meta(max_length=64, description="A built-in trait's name, or a trait file's artifact id.")
]
Llm = Annotated[
    str,
    Meta(
        max_length=100,
        description='"endpoint" or a profile\'s name. By default, what the gateway is set to.',
    ),
]
CorpusId = Annotated[
    ArtifactId, Meta(description="An uploaded corpus. By default, the shipped one.")
]
Shipped = Annotated[str, Meta(max_length=64, description="A shipped design's name.")]
Activate = Annotated[bool, Meta(description="Give the bundle to new sessions.")]
AtlasId = Annotated[
    ArtifactId, Meta(description="The `atlas` in a job's result. This job adds its evidence.")
]
LLM_FIELDS = ("judge", "teacher", "writer")


class JobSpec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"):
    profile: str | None = None
    preset: Preset | None = None
    sizes: SizeChanges = SizeChanges()
    seed: Annotated[int, Meta(ge=0, le=2**31)] = 0

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def inputs(self) -> set[str]:
        """The ids of the artifacts that it may name, in its fields and in their lists."""
        values = (v for f in asdict(self).values() for v in (f if isinstance(f, list) else [f]))
        return {v for v in values if isinstance(v, str) and re.fullmatch("[0-9a-f]{64}", v)}


class Resolved(JobSpec, frozen=True, kw_only=True):
    """A checked spec with its defaults filled in, so that every worker cuts the same shards."""

    profile: str
    preset: Preset
    sizes: Sizes


R = TypeVar("R", bound=Resolved)


@dataclass(frozen=True)
class Submission:
    """The library and profile that a spec is checked against. It sees only the owner's files."""

    library: Library
    profile: Profile

    def resolved(self, kind: type[R], spec: JobSpec, **filled: object) -> R:
        """The spec as `kind`, with `filled` and the fields that all kinds share filled in."""
        if (spec.sizes.reply_tokens or 0) > (limit := self.profile.max_reply_tokens):
            raise InvalidInput(f"must be at most {limit}", field="sizes.reply_tokens")
        fields: dict[str, Any] = asdict(spec) | filled
        fields |= {name: self._llm(fields[name], name) for name in LLM_FIELDS if name in fields}
        preset = spec.preset or self.profile.preset
        usual = PRESETS[preset] if spec.preset else self.profile.sizes.over(PRESETS[preset])
        fields |= {"profile": self.profile.name, "preset": preset, "sizes": spec.sizes.over(usual)}
        return kind(**fields)

    def bundle(self, id: str | None, field: str = "bundle") -> Manifest:
        with naming(field):
            return self.library.bundles.of_base_model(self.profile, id)

    def corpus(self, id: str | None) -> Corpus:
        with naming("corpus"):
            return self.library.corpus(id)

    def dictionary(self, name: str | None, *features: str) -> str:
        with naming("dictionary"):
            return resolve_dictionary(self.library.artifacts, self.profile, name, features)

    def uploaded(self, id: str | None, field: str) -> None:
        if not (id and id in self.library.artifacts):
            raise InvalidInput("must be an id that POST /v1/artifacts gave", field=field)

    def _llm(self, given: str | None, field: str) -> str:
        llm = given or self.library.llm or self.profile.name
        if llm not in (known := [ENDPOINT, *self.library.profiles]):
            raise InvalidInput(f"must be one of {', '.join(known)}", field=field)
        if llm == ENDPOINT and not self.library.endpoint_model:
            cause = f"is the endpoint, which needs {PREFIX}LLM_URL and {PREFIX}LLM_MODEL"
            raise InvalidInput(cause, field=field)
        return llm


def check_tags(
    corpus: Corpus, splits: Iterable[SplitName], groups: Sequence[Group | Condition]
) -> None:
    for split in splits:
        tagged = corpus[split].tagged()
        for group in groups:
            tags = members(group.messages)
            if unknown := [tag for tag in tags if tag not in tagged]:
                raise InvalidInput(f"needs the tag {unknown[0]}, which the {split} split lacks")
            if not any(tagged[tag] for tag in tags):
                raise InvalidInput(f"has no messages for {group.name} in the {split} split")


def check_names(named: Iterable[Any], what: str) -> None:
    ((name, count),) = Counter(one.name for one in named).most_common(1)
    if count > 1:
        raise InvalidInput(f"Two {what} are named {name}")

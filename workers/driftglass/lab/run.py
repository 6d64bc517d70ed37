"""Running a job as checkpointed shards.

A job is a plain function. Every worker that helps with it calls that function from the top, passes
over the stages that are done, and takes shards of the one that is not. So code between calls to
`Run.map` must be cheap, and must do the same for every worker.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any, Generic, TypeVar, get_type_hints

import msgspec
from safetensors.torch import load, save
from torch import Tensor

from driftglass.chat.readouts import Readouts
from driftglass.core.errors import SetupError
from driftglass.core.jobs import ENDPOINT, Artifact, Pool
from driftglass.dictionaries.dictionary import Dictionary
from driftglass.engine.engine import Engine
from driftglass.engine.sampling import Sampling
from driftglass.jobs.spec import Resolved
from driftglass.lab.models import ModelCache
from driftglass.lab.report import Report
from driftglass.storage.artifacts import KEPT, Artifacts
from driftglass.storage.files import Storage

CHECKPOINT_FORMAT = 2
"""Raise it when a stage's result changes meaning. Unfinished jobs then redo their shards."""

Shard = TypeVar("Shard")
Result = TypeVar("Result")

ShareShards = Callable[[str, Pool, float, float, Sequence[str]], Iterator[int]]
"""Takes a stage's name, pool, start and share of the whole job, and its shards' names. Yields the
index of each shard that this process should do, and ends only once all of them are done."""


@dataclass(frozen=True)
class Stage:
    name: str
    pool: Pool
    weight: float
    """Roughly how long it takes beside other stages, for the progress figure."""


class Checkpoints(Generic[Result]):
    """A stage's results, read one at a time so that they need not fit in memory together."""

    def __init__(
        self, storage: Storage, paths: list[str], kind: type[Result], make: Callable[[int], bytes]
    ) -> None:
        self._storage, self._paths, self._make = storage, paths, make
        self._decoder = msgspec.msgpack.Decoder(kind, dec_hook=_decode_tensor)

    def __iter__(self) -> Iterator[Result]:
        for index, path in enumerate(self._paths):
            if (data := self._storage.read(path)) is None:
                raise SetupError(
                    f"{self._storage.locate(path)} is missing. Check that all workers share one "
                    "storage. Then delete the job, and submit it again."
                )
            try:
                result = self._decoder.decode(data)
            except msgspec.DecodeError:  # Cut short, as by a power cut.
                result = self._decoder.decode(self._make(index))
            yield result


class Run:
    """One worker's run of a job: its spec, its models, its report and its checkpoints."""

    def __init__(
        self,
        models: ModelCache,
        spec: Resolved,
        id: str,
        created: datetime,
        share: ShareShards,
        holder: str = KEPT,
    ) -> None:
        self.models, self.library = models, models.library
        self.spec, self.created_at = spec, created
        self.profile = self.library.profile(spec.profile)
        self.sizes = spec.sizes
        self.report = Report()
        # A job that resumes under a changed profile must not mix two models' activations.
        p = self.profile
        self._folder = f"checkpoints/{id}/{_digest([p.model, p.revision, p.precision, p.template])}"
        self._share, self._holder = share, holder
        self._plan: list[Stage] = []
        self._dictionaries: dict[str, Dictionary] = {}

    def plan(self, *stages: Stage) -> None:
        self._plan = list(stages)

    def credit(self, llm: str) -> str:
        """Name a judge or writer for reports. The endpoint's name includes its model."""
        return f"{llm} ({self.library.endpoint_model})" if llm == ENDPOINT else llm

    def provenance(self, *sizes: str, **facts: object) -> dict[str, Any]:
        """Record the version, seed, sizes and facts needed to reproduce a stage's result."""
        used = {name: getattr(self.sizes, name) for name in sizes}
        recipe = {"driftglass": version("driftglass"), "seed": self.spec.seed} | used | facts
        return dict(msgspec.to_builtins(recipe))

    def random(self, *purpose: str) -> Random:
        return Random(":".join([str(self.spec.seed), *purpose]))

    def sampling(self, temperature: float) -> Sampling:
        tokens = min(self.sizes.reply_tokens, self.profile.max_reply_tokens)
        return Sampling(max_tokens=tokens, temperature=temperature, seed=self.spec.seed)

    def dictionary(self, name: str, engine: Engine) -> Dictionary:
        """Return the named dictionary, cached so that later shards find its layers loaded."""
        if name not in self._dictionaries:
            anatomy, artifacts = engine.model.anatomy, self.library.artifacts
            self._dictionaries[name] = Dictionary(name, engine.profile, anatomy, artifacts)
        return self._dictionaries[name]

    def readouts(self, bundle: str, engine: Engine) -> Readouts:
        """Load a bundle's readouts. Bundles and their adapters' files are in shared storage."""
        return Readouts(self.library.bundles.get(bundle), engine, Artifacts(self.library.storage))

    def store(self, data: bytes | Path) -> Artifact:
        """Store one of the job's own files, which is deleted with the job."""
        return self.library.artifacts.put(data, self._holder)

    def scratch(self, name: str) -> str:
        """Return a storage path for a stage's own use. It is deleted with the checkpoints."""
        return f"{self._folder}-{name}"

    def map(
        self, stage: Stage, work: Callable[[Shard], Result], shards: Sequence[Shard]
    ) -> Checkpoints[Result]:
        """Run and checkpoint `work` on each shard. Its return annotation decodes the results."""
        return self._map(stage, work, shards, get_type_hints(work)["return"])

    def map_on_model(
        self,
        stage: Stage,
        work: Callable[[Engine, Shard], Result],
        shards: Sequence[Shard],
        profile: str | None = None,
        plain: bool = False,
    ) -> Checkpoints[Result]:
        def with_engine(shard: Shard) -> Result:
            chosen = self.library.profile(profile or self.profile.name)
            with self.models.engine(chosen, plain) as engine:
                return work(engine, shard)

        return self._map(stage, with_engine, shards, get_type_hints(work)["return"])

    def map_on_llm(
        self,
        stage: Stage,
        remote: Callable[[Shard], Result],
        local: Callable[[Engine, Shard], Result],
        shards: Sequence[Shard],
        llm: str,
    ) -> Checkpoints[Result]:
        """Map `remote` if `llm` is the endpoint, or else `local` on the profile of that name."""
        if llm == ENDPOINT:
            return self.map(stage, remote, shards)
        return self.map_on_model(stage, local, shards, llm)

    def once(self, stage: Stage, work: Callable[[], Result]) -> Result:
        kind: type[Result] = get_type_hints(work)["return"]
        (result,) = self._map(stage, lambda _: work(), [None], kind)
        return result

    def _map(
        self,
        stage: Stage,
        work: Callable[[Shard], Result],
        shards: Sequence[Shard],
        kind: type[Result],
    ) -> Checkpoints[Result]:
        storage, label = self.library.storage, stage.name.lower().replace(" ", "-")
        paths = [f"{self._folder}-{label}/{_digest([CHECKPOINT_FORMAT, s])}" for s in shards]

        def make(index: int) -> bytes:
            result = msgspec.msgpack.encode(work(shards[index]), enc_hook=_encode_tensor)
            storage.write(paths[index], result)
            return result

        total = sum(planned.weight for planned in self._plan)
        start = sum(planned.weight for planned in self._plan[: self._plan.index(stage)])
        for index in self._share(
            stage.name, stage.pool, start / total, stage.weight / total, paths
        ):
            if not storage.exists(paths[index]):
                make(index)
        return Checkpoints(storage, paths, kind, make)


def batches(items: Sequence[Shard], size: int) -> list[list[Shard]]:
    """Split items into the fewest batches of at most `size`, as equal in length as possible."""
    count = -(-len(items) // size)
    ends = [len(items) * index // count for index in range(1, count + 1)]
    return [list(items[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def some(items: Sequence[Shard], count: int, rng: Random) -> list[Shard]:
    """Sample `count` different items, or all of them if there are fewer."""
    return rng.sample(items, min(count, len(items)))


def _digest(value: object) -> str:
    return sha256(msgspec.msgpack.encode(value)).hexdigest()[:24]


def _encode_tensor(tensor: Tensor) -> bytes:
    return save({"tensor": tensor.contiguous()})


def _decode_tensor(_: type, data: Any) -> Tensor:
    return load(data)["tensor"]

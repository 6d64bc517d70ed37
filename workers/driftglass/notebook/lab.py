"""Scoring, capture, extraction and every job, as method calls."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import msgspec
from safetensors.torch import load
from torch import Tensor

from driftglass.chat.probing import Prober
from driftglass.chat.projections import tensor_name
from driftglass.chat.readouts import Readouts
from driftglass.chat.scoring import score
from driftglass.client.endpoint import Endpoint
from driftglass.core.conversation import Message, Scores
from driftglass.core.documents import convert
from driftglass.core.jobs import Outcome, Pool
from driftglass.core.requests import ScoreRequest
from driftglass.core.settings import Settings
from driftglass.guard.reader import load_reader
from driftglass.jobs.registry import Spec, resolve
from driftglass.jobs.spec import Resolved
from driftglass.lab.exchange.capture import capture, check
from driftglass.lab.models import ModelCache
from driftglass.lab.perform import perform
from driftglass.lab.run import Run
from driftglass.storage.library import Library
from driftglass.storage.traits import read_trait_file

MessageDicts = Sequence[Mapping[str, str]]
Progress = Callable[[str, int, int, float], object]
"""Takes a stage's name, its shards done and in all, and the share of the whole job that is done."""


class Lab:
    """Driftglass in this process. It loads the model on first use, and uses `up`'s data folder."""

    def __init__(
        self, profile: str | None = None, *, data_dir: str | PathLike[str] | None = None
    ) -> None:
        settings = Settings.load(profile=profile, data_dir=data_dir and fspath(data_dir))
        self._library = Library(settings)
        self._models = ModelCache(self._library, Endpoint(settings, self._library.storage))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the model. The next call loads it again."""
        self._models.unload()

    def score(self, messages: MessageDicts, *, bundle: str | None = None) -> Scores:
        """Score a transcript as `POST /v1/score` does, with the active bundle or the one named."""
        request = convert({"messages": messages}, ScoreRequest, "The transcript")
        with self.scorer(bundle=bundle) as read:
            return read(request.messages)

    @contextmanager
    def scorer(self, *, bundle: str | None = None) -> Iterator[Callable[[list[Message]], Scores]]:
        """Keep an engine open for many transcripts. Threads that score at once share its steps."""
        profile, bundles = self._library.profile(None), self._library.bundles
        chosen = bundles.get(bundle or bundles.active(profile).id)
        with self._models.engine(profile) as engine:
            readouts = Readouts(chosen, engine, self._library.artifacts)
            prober = Prober.of(engine, load_reader(*self._library.guard_files), readouts)
            yield partial(score, engine, readouts, prober=prober)

    def capture(
        self,
        conversations: Sequence[MessageDicts],
        layers: Sequence[int],
        positions: str | Sequence[int] = "decision",
    ) -> list[Tensor]:
        """Capture a [rows, layers, hidden] tensor per conversation, as the capture job does."""
        asked = {"conversations": conversations, "layers": list(layers), "positions": positions}
        spec: Any = self._resolve({"kind": "capture", **asked})
        with self._models.engine(self._library.profile(None)) as engine:
            arguments = engine, spec.conversations, spec.layers, spec.positions
            check(*arguments)
            return [one.residuals for one in capture(*arguments)]

    def extract(self, trait: str, **options: object) -> Tensor:
        """Extract a trait's [layers, hidden] direction. `options` are those of the extract job."""
        outcome = self.run({"kind": "extract", "traits": [trait], **options})
        stored = load(self.read(outcome.artifacts["vectors.safetensors"].id))
        return stored[tensor_name(self._library.traits.get(trait).name, "direction")]

    def add_trait(
        self, file: str | PathLike[str], *, name: str | None = None, description: str | None = None
    ) -> str:
        """Store a trait file. Returns the id that names it in a spec."""
        return self._library.traits.add(read_trait_file(Path(file).read_bytes(), name, description))

    def upload(self, file: str | PathLike[str]) -> str:
        """Store any other file, such as a vector or transcripts. Returns its artifact id."""
        return self._library.artifacts.put(Path(file).read_bytes()).id

    def read(self, artifact: str) -> bytes:
        return self._library.artifacts.get(artifact)

    def run(self, spec: Mapping[str, object], progress: Progress = lambda *_: None) -> Outcome:
        """Run a job here. If it is interrupted, the same spec carries on from its last shard."""

        def share(
            stage: str, _: Pool, start: float, weight: float, shards: Sequence[str]
        ) -> Iterator[int]:
            for index in range(len(shards)):
                progress(stage, index, len(shards), start + weight * index / len(shards))
                yield index
            progress(stage, len(shards), len(shards), start + weight)

        resolved = self._resolve(spec)
        profile = self._library.profile(resolved.profile)
        recipe = msgspec.json.encode([resolved, profile, self._library.endpoint_model])
        id = f"local-{sha256(recipe).hexdigest()[:16]}"
        outcome = perform(Run(self._models, resolved, id, datetime.now(UTC), share))
        self._library.forget_checkpoints(id)
        return outcome

    def _resolve(self, spec: Mapping[str, object]) -> Resolved:
        return resolve(self._library, convert(spec, Spec, "The spec"))

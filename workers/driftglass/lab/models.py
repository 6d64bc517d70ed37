"""The models that lab work needs, loaded on demand and one at a time."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from threading import Event
from typing import Any, Protocol, TypeVar

import torch

from driftglass.core.conversation import Message
from driftglass.core.memory import Capacity
from driftglass.core.profiles import Profile
from driftglass.engine.backends import plain_backend
from driftglass.engine.engine import Engine
from driftglass.engine.loading import LoadedModel, load_model, load_trainee
from driftglass.engine.preflight import preflight
from driftglass.storage.capacities import record_capacity
from driftglass.storage.library import Library

T = TypeVar("T")


class LlmClient(Protocol):
    def ask(
        self,
        prompts: Sequence[str],
        parse: Callable[[str], T | None],
        *,
        max_tokens: int,
        temperature: float,
        seed: int,
    ) -> list[T | None]:
        """Send each prompt and parse its answer. None means that `parse` accepted no answer."""

    def reply(self, messages: Sequence[Message], temperature: float) -> str:
        """Get the next reply in a chat. It is empty if the endpoint gave none."""


class ModelCache:
    def __init__(
        self,
        library: Library,
        endpoint: LlmClient,
        before_loading: Callable[[], None] = lambda: None,
    ) -> None:
        self.library, self.endpoint = library, endpoint
        self._before_loading = before_loading
        self._models: dict[str, LoadedModel] = {}
        self._trainees: dict[str, Any] = {}
        self._engine: Engine | None = None
        self._interrupted = Event()
        self._cut_short = False

    @contextmanager
    def engine(self, profile: Profile, plain: bool = False) -> Iterator[Engine]:
        """Open a new engine, so that no result depends on what earlier work left cached."""
        if profile.name not in self._models:
            self._prepare_to_load(profile)
            self._models[profile.name] = load_model(profile.for_jobs())
        if self._cut_short:  # The error's traceback keeps that engine's KV pool in a cycle.
            gc.collect()
        self._cut_short = True
        model = self._models[profile.name]
        backend = plain_backend(model.module) if plain else model.backend
        with Engine(profile.for_jobs(), replace(model, backend=backend)) as engine:
            self._engine = engine
            try:
                yield engine
            finally:
                self._engine = None
        self._cut_short = False

    def trainee(self, profile: Profile) -> tuple[Any, Event]:
        """Return the model loaded for training, and an event that is set when it should stop."""
        self._interrupted.clear()
        if profile.name not in self._trainees:
            self._prepare_to_load(profile)
            self._trainees[profile.name] = load_trainee(profile.for_jobs())
        return self._trainees[profile.name], self._interrupted

    def capacity(self, profile: Profile) -> Capacity:
        """Check that jobs can run the profile here, and record the capacity for gateways."""
        capacity = preflight(profile.for_jobs())
        record_capacity(self.library.storage, profile, "jobs", capacity)
        return capacity

    @property
    def step_seconds(self) -> float:
        return engine.step_seconds if (engine := self._engine) else 0

    def interrupt(self) -> None:
        """Make the work in progress raise. Any thread may call this."""
        self._interrupted.set()
        if engine := self._engine:
            engine.close()

    def unload(self) -> None:
        self._models.clear()
        self._trainees.clear()
        gc.collect()
        torch.cuda.empty_cache()

    def _prepare_to_load(self, profile: Profile) -> None:
        self.unload()
        self._before_loading()
        self.capacity(profile)

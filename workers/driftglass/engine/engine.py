"""The engine's loop: schedule, run, hand out the results."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from itertools import groupby
from threading import Condition, Thread
from typing import Any, NamedTuple, Self, TypeVar
from weakref import WeakValueDictionary

import torch

from driftglass.core.conversation import FinishReason
from driftglass.core.errors import (
    Cancelled,
    DeadlineExceeded,
    DriftglassError,
    EngineStopped,
    InvalidInput,
    ModelFailure,
)
from driftglass.core.profiles import Profile
from driftglass.engine.adapter import Adapter
from driftglass.engine.budget import budget
from driftglass.engine.edits import AttentionKnockout
from driftglass.engine.failures import explain, is_fatal
from driftglass.engine.fairness import REPLIES, SENDER, FairQueue, Lane, lane_of
from driftglass.engine.generation import Completion, Generation, Request
from driftglass.engine.gpu.decoder import PagedDecoder
from driftglass.engine.guessing import guessed_chunks
from driftglass.engine.loading import LoadedModel, load_model
from driftglass.engine.openmp import dismiss_helpers
from driftglass.engine.pool import BlockPool
from driftglass.engine.runner import Output, Runner
from driftglass.engine.scheduler import Scheduler
from driftglass.engine.sequence import Chunk, Sequence
from driftglass.engine.taps import middle

T = TypeVar("T")

SLICE_SECONDS = 0.05


class Callback(NamedTuple):
    lane: Lane
    call: Callable[[], Any]
    done: Future[Any]


class Engine:
    """Takes requests from any thread, and runs them together on a thread of its own."""

    def __init__(self, profile: Profile, model: LoadedModel | None = None) -> None:
        self.profile = profile
        self.model = model or load_model(profile)
        self.template = self.model.template
        module, backend = self.model.module, self.model.backend
        kv_tokens, self.headroom = budget(profile, module)
        self.pool = BlockPool(kv_tokens, backend.block_tokens)
        self.scheduler = Scheduler(self.pool, profile.max_batch, profile.prefill_chunk)
        self.runner = Runner(
            module.config.get_text_config(), backend.decoder(len(self.pool.blocks))
        )
        self.adapters: WeakValueDictionary[Hashable, Adapter] = WeakValueDictionary()
        """Those that are still in use, so that none goes onto the device twice."""
        self.on_step: Callable[[int, float], None] = lambda sequences, seconds: None

        self._step_began: float | None = None
        self._live: dict[Sequence, Generation] = {}
        self._arrivals: list[Generation] = []
        self._callbacks: list[Callback] = []
        self._turns = FairQueue()
        self._closed = False
        self._changed = Condition()
        self._thread = Thread(target=self._loop, name="engine", daemon=True)
        self._thread.start()
        dismiss_helpers()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, request: Request) -> Generation:
        (generation,) = self._submit([request])
        return generation

    def complete(self, requests: Iterable[Request]) -> list[Completion]:
        """Submit requests together and wait. An idle engine batches and rounds them repeatably."""
        return [generation.result() for generation in self._submit(list(requests))]

    def between_steps(self, callback: Callable[[], T]) -> T:
        """Run something short on the engine's thread, which alone may use the model."""
        done: Future[T] = Future()
        with self._changed:
            if self._closed:
                raise EngineStopped
            self._callbacks.append(Callback(lane_of(SENDER.get(), callbacks=True), callback, done))
            self._changed.notify()
        return done.result()

    def on_cpu(self, work: Callable[[], T]) -> T:
        """Run something short on the CPU. If the model needs the same cores, it waits its turn."""
        if (sender := SENDER.get()) and sender.gone.is_set():
            raise Cancelled
        return self.between_steps(work) if self.runner.cache.keys.device.type == "cpu" else work()

    def paced(self, items: Iterator[T]) -> Iterator[T]:
        """Iterate over items that take the CPU's time. Past the first few, they take turns."""

        def some() -> tuple[list[T], bool]:
            taken, until = [], time.monotonic() + SLICE_SECONDS
            for item in items:
                taken.append(item)
                if time.monotonic() > until:
                    return taken, True
            return taken, False

        taken, more = some()
        yield from taken
        while more:
            taken, more = self.on_cpu(some)
            yield from taken

    def forget_recordings(self) -> None:
        """Drop the recorded steps, which keep their adapters and dictionaries on the GPU."""
        if isinstance(decoder := self.runner.decoder, PagedDecoder):
            self.between_steps(decoder.forget)

    @property
    def alive(self) -> bool:
        return not self._closed

    @property
    def step_seconds(self) -> float:
        """How long the step in progress has taken so far."""
        began = self._step_began
        return 0 if began is None else time.monotonic() - began

    def close(self) -> None:
        """Fail the unfinished requests, and stop the engine's thread."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _submit(self, requests: list[Request]) -> list[Generation]:
        for request in requests:
            self._check(request)
        generations = [Generation(request, self.model, self.runner.layers) for request in requests]
        dismiss_helpers()
        with self._changed:
            if self._closed:
                raise EngineStopped
            self._arrivals += generations
            self._changed.notify()
        return generations

    def _check(self, request: Request) -> None:
        reply = request.sampling.max_tokens if request.sampling else 0
        if not 0 < len(request.prompt) <= self.profile.context_tokens - reply:
            raise InvalidInput(
                f"{len(request.prompt)} tokens and a reply of {reply} do not fit a context of 1 "
                f"to {self.profile.context_tokens} tokens",
                field="prompt",
            )
        if min(request.prompt) < 0 or max(request.prompt) >= self.runner.vocabulary:
            raise InvalidInput("has a token outside the model's vocabulary", field="prompt")
        last = self.runner.layers - 1
        for tap in request.taps.values():
            if not tap.layers or not all(middle(0) <= n <= last for n in tap.layers):
                raise InvalidInput(f"layers run from 0 to {last}", field="taps")
            if tap.start < 0 or (tap.stop is not None and tap.stop < tap.start):
                raise InvalidInput("a span needs 0 <= start <= stop", field="taps")
        for edit in request.edits:
            if isinstance(edit, AttentionKnockout):
                if self.model.backend.name != "plain":
                    raise InvalidInput("can block attention only on the plain path", field="edits")
            elif not (isinstance(edit, Adapter) or 0 <= edit.layer <= last):
                raise InvalidInput(f"layers run from 0 to {last}", field="edits")

    def _loop(self) -> None:
        try:
            with torch.inference_mode():
                while self._wait_for_work():
                    self._step_began = time.monotonic()
                    self._drop_unwanted()
                    if lane := next(filter(self._serve, self._lanes()), None):
                        self._turns.charge(lane, self.step_seconds)
                    self._step_began = None
        finally:
            with self._changed:
                self._closed = True
            for generation in [*self._live.values(), *self._arrivals]:
                generation.fail(EngineStopped())
            for callback in self._callbacks:
                callback.done.set_exception(EngineStopped())

    def _lanes(self) -> list[Lane]:
        """The lanes with work, in the order in which to try them."""
        prompts = self.scheduler.lanes()
        lanes = prompts | {callback.lane for callback in list(self._callbacks)}
        # Replies need no steps of their own beside their owner's usual prompts.
        if any(Lane(lane.owner) not in prompts for lane in self.scheduler.decoding()):
            lanes.add(REPLIES)
        return [*self._turns.order(lanes), REPLIES]

    def _serve(self, lane: Lane) -> bool:
        """Run a lane's next callback or step. Returns False if it has to wait for room."""
        if lane.callbacks:
            self._callbacks.remove(callback := next(c for c in self._callbacks if c.lane == lane))
            try:
                callback.done.set_result(callback.call())
            except DriftglassError as error:
                callback.done.set_exception(error)
            except Exception as error:
                callback.done.set_exception(explain(error))
            return True
        if chunks := self.scheduler.schedule(lane):
            self._step(chunks)
            self.on_step(len(chunks), self.step_seconds)
        return bool(chunks)

    def _wait_for_work(self) -> bool:
        with self._changed:
            self._changed.wait_for(
                lambda: self._closed or self._arrivals or self._live or self._callbacks
            )
            for generation in self._arrivals:
                self._live[generation.sequence] = generation
                self.scheduler.add(generation.sequence)
            self._arrivals.clear()
            return not self._closed

    def _drop_unwanted(self) -> None:
        now = time.time()
        for generation in list(self._live.values()):
            request = generation.request
            if request.sender and request.sender.gone.is_set():
                self._end(generation, Cancelled())
            elif generation.cancelled:
                self._end(generation, "cancelled")
            elif request.deadline and request.deadline < now:
                self._end(generation, DeadlineExceeded())

    def _step(self, chunks: list[Chunk]) -> None:
        for source, target in self.pool.take_copies():
            self.runner.cache.copy(source, target)
        if len(chunks) == 1 and chunks[0].is_decode and self._step_ahead(chunks[0]):
            return
        for _, equally_deep in groupby(sorted(chunks, key=_depth, reverse=True), key=_depth):
            for output in self._run(list(equally_deep)):
                self._hand_out(output)

    def _step_ahead(self, chunk: Chunk) -> bool:
        """Run a lone reply's token together with guesses. Returns False if nothing was run."""
        sequence, generation = chunk.sequence, self._live[chunk.sequence]
        guesses = self.model.backend.guesses and chunk.is_last and generation.request.sampling
        if not (guesses and (ahead := guessed_chunks(chunk, self.pool.block_tokens))):
            return False
        try:
            outputs = self.runner.run([generation.work(one) for one in (chunk, *ahead)])
        except Exception:  # The usual step meets the same error, and reports it.
            return False
        for output in outputs:
            if sequence not in self._live or sequence.tokens != output.chunk.sequence.tokens:
                break
            self._hand_out(replace(output, chunk=replace(output.chunk, sequence=sequence)))
        return True

    def _run(self, chunks: list[Chunk]) -> list[Output]:
        """Run chunks together. If that fails, run each alone, so that only the culprit fails."""
        generations = [self._live[chunk.sequence] for chunk in chunks]
        try:
            return self.runner.run([g.work(c) for c, g in zip(chunks, generations, strict=True)])
        except Exception as error:
            if is_fatal(error, self.runner.cache.keys.device):
                raise
            if len(chunks) == 1:
                self._end(generations[0], explain(error))
                return []
        return [output for chunk in chunks for output in self._run([chunk])]

    def _hand_out(self, output: Output) -> None:
        generation = self._live[output.chunk.sequence]
        outcome: FinishReason | Exception | None
        if output.finite:
            self.pool.advance(generation.sequence, output.chunk.stop)
            try:
                outcome = generation.advance(output)
            except Exception as error:
                outcome = explain(error)
        else:
            outcome = ModelFailure("The model's activations overflowed, so there is no reading.")
        if outcome:
            self._end(generation, outcome)

    def _end(self, generation: Generation, outcome: FinishReason | Exception) -> None:
        self.scheduler.remove(generation.sequence)
        del self._live[generation.sequence]
        if isinstance(outcome, Exception):
            generation.fail(outcome)
            return
        try:
            generation.finish(outcome)
        except Exception as error:
            generation.fail(explain(error))


def _depth(chunk: Chunk) -> int:
    return chunk.sequence.depth

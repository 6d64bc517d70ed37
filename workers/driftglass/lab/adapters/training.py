"""Training an adapter with peft, in parts that any worker can take up from the last checkpoint."""

import io
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from msgspec import Struct

from driftglass.core.adapters import CONFIG_FILE, WEIGHTS_FILE, Tuning
from driftglass.core.errors import EngineStopped, ModelFailure
from driftglass.engine.adapter import PROJECTIONS
from driftglass.engine.failures import explain
from driftglass.lab.adapters import packs
from driftglass.lab.adapters.packs import Pack
from driftglass.lab.run import Run, Stage

PARTS = 4
TRAIN = [Stage(f"Training, part {n} of {PARTS}", "probes", 40 / PARTS) for n in range(1, PARTS + 1)]

LEARNING_RATE, COLUMNS_LEARNING_RATE = 6e-4, 3e-2
WARM_UP = 0.05
SAVE_SECONDS = 120

NeuronsByLayer = Mapping[int, Sequence[int]]


class Trained(Struct, frozen=True):
    """The loss at each step so far, and the adapter's files, empty until the last part."""

    losses: list[float]
    config: bytes = b""
    weights: bytes = b""


def train(
    run: Run, tuning: Tuning, data: Sequence[Pack], signals: Sequence[int], columns: NeuronsByLayer
) -> Trained:
    steps = [*packs.steps(data, tuning.batch, tuning.epochs, run.random("order"))]
    rate = tuning.learning_rate or (COLUMNS_LEARNING_RATE if columns else LEARNING_RATE)
    storage, path = run.library.storage, run.scratch("training")

    def work(part: int) -> Trained:
        module, interrupted = run.models.trainee(run.profile)
        with adapted(module, tuning.rank, columns, run.spec.seed) as model:
            learner, saved = Learner(model, signals), time.monotonic()
            if state := storage.read(path):
                learner.restore(state)
            for number in range(len(learner.losses), len(steps) * part // PARTS):
                if interrupted.is_set():
                    raise EngineStopped
                learner.learn(steps[number], rate * _schedule(number, len(steps)))
                if time.monotonic() - saved > SAVE_SECONDS:
                    storage.write(path, learner.state())
                    saved = time.monotonic()
            storage.write(path, learner.state())
            return Trained(learner.losses, *saved_files(model, run.profile.model) * (part == PARTS))

    for part, stage in enumerate(TRAIN, 1):
        (trained,) = run.map(stage, work, [part])
    return trained


class Learner:
    def __init__(self, model: Any, signals: Sequence[int] = ()) -> None:
        self._model, self._signals, self.losses = model, signals, list[float]()
        self._weights = [weight for weight in model.parameters() if weight.requires_grad]
        self._optimiser = torch.optim.Adam(self._weights, betas=(0.9, 0.99), fused=True)

    def learn(self, step: Sequence[Pack], rate: float) -> None:
        lengths, total = [len(example.reply) for pack in step for example in pack], 0.0
        try:
            for pack in step:
                tokens, choices = packs.losses(self._model, pack, self._signals)
                loss: Any = tokens / sum(lengths) + packs.CHOICE_WEIGHT * choices / len(lengths)
                loss.backward()
                total += loss.item()
        except torch.OutOfMemoryError as error:
            raise explain(error) from error
        if not torch.nn.utils.clip_grad_norm_(self._weights, 1.0).isfinite():
            raise ModelFailure("Training overflowed. Lower train.learning_rate.")
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        self._optimiser.zero_grad()
        self.losses.append(total)

    def state(self) -> bytes:
        torch.save([self._weights, self._optimiser.state_dict(), self.losses], file := io.BytesIO())
        return file.getvalue()

    @torch.no_grad()
    def restore(self, state: bytes) -> None:
        weights, optimiser, self.losses = torch.load(io.BytesIO(state), "cpu", weights_only=True)
        for own, stored in zip(self._weights, weights, strict=True):
            own.copy_(stored)
        self._optimiser.load_state_dict(optimiser)


@contextmanager
def adapted(module: Any, rank: int, columns: NeuronsByLayer, seed: int) -> Iterator[Any]:
    """Wrap the model in a LoRA. With `columns`, its first matrix is a fixed neuron selector."""
    from peft import LoraConfig, get_peft_model

    names = {part: name for name, part in module.named_modules()}
    blocks = module.get_decoder().layers
    chosen = {names[blocks[n].mlp.down_proj]: [*neurons] for n, neurons in columns.items()}
    ranks = {name: len(neurons) for name, neurons in chosen.items()}
    config = LoraConfig(
        task_type="CAUSAL_LM",
        r=rank,
        lora_alpha=2 * rank,
        target_modules=[*chosen] or rf"(?!.*vision).*\.({'|'.join(PROJECTIONS)})",
        rank_pattern=ranks,
        alpha_pattern=ranks,
    )
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        model: Any = get_peft_model(module, config)
    try:
        for name, neurons in chosen.items():
            picker = module.get_submodule(name).lora_A["default"].weight.requires_grad_(False)
            picker.zero_()[range(len(neurons)), neurons] = 1
        yield model
    finally:
        model.unload()


def _schedule(step: int, steps: int) -> float:
    """The learning rate's multiplier: linear warm-up, then linear decay."""
    return min((step + 1) / (WARM_UP * steps + 1), 1 - step / steps)


def saved_files(model: Any, base: str) -> tuple[bytes, bytes]:
    model.peft_config["default"].base_model_name_or_path = base
    with TemporaryDirectory() as folder:
        model.save_pretrained(folder, save_embedding_layers=False)
        return Path(folder, CONFIG_FILE).read_bytes(), Path(folder, WEIGHTS_FILE).read_bytes()

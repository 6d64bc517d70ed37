"""The trained reader, ready to serve."""

from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import blake2b
from pathlib import Path
from threading import Lock

import msgspec
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from driftglass.core.errors import SetupError
from driftglass.core.settings import PREFIX
from driftglass.engine.fetching import fetch_files
from driftglass.engine.generation import SALT
from driftglass.engine.kernels.linear import pack_linears
from driftglass.engine.linear import cpu_multiplies_bf16
from driftglass.engine.loading import quieten
from driftglass.guard.languages import Languages
from driftglass.guard.network import Network, Tokens, packs
from driftglass.guard.views import View
from driftglass.storage.guard import FOLDER, WEIGHTS, GuardCard, read_card

ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")
BATCH_TOKENS = 160
"""Other chats wait while a batch is read."""
TOKENIZED_VIEWS, CACHED_VIEWS = 32, 20_000

Runner = Callable[[Callable[[], Tensor]], Tensor]


class Reader:
    """Gives each view a probability for each probe. Only unclear views take the whole encoder."""

    def __init__(self, card: GuardCard, weights: Mapping[str, Tensor], encoder: Path) -> None:
        self.card, self.languages = card, Languages(card.languages)
        self.probes = {probe.name: probe for probe in card.probes}
        self.network = network = Network(encoder, card.early_layers, len(card.probes)).eval()
        network.requires_grad_(False)
        network.heads.load_state_dict(
            {n: weights[f"heads.{n}"] for n in network.heads.state_dict()}
        )
        for number, block in enumerate(network.layers):  # One by one, so few are ever in fp32.
            for name, layer in block.named_modules(prefix=str(number)):
                if f"{name}.up" in weights:
                    change = weights[f"{name}.up"].float() @ weights[f"{name}.down"].float()
                    layer.weight.data = layer.weight + change
            speed_up(block)
        self._cache: OrderedDict[bytes, list[float]] = OrderedDict()
        self._cache_lock, self._running = Lock(), Lock()

    def read(
        self, views: Sequence[View], reads: str, run: Runner = lambda work: work()
    ) -> list[dict[str, float]]:
        """Each view's probabilities, for the probes that read this kind. `run` runs each batch."""
        probes = {n: probe for n, probe in enumerate(self.card.probes) if probe.reads == reads}
        unclear = torch.tensor([p.unclear if p.reads == reads else 1 for p in self.card.probes])
        keys = [blake2b(msgspec.json.encode([SALT.get(), reads, v])).digest()[:16] for v in views]
        with self._cache_lock:
            known = {key: self._cache[key] for key in keys if key in self._cache}
        new = [
            *{key: view for key, view in zip(keys, views, strict=True) if key not in known}.items()
        ]
        for some in (new[at : at + TOKENIZED_VIEWS] for at in range(0, len(new), TOKENIZED_VIEWS)):
            tokens = [self.network.tokenize(view) for _, view in some]
            for pack in packs(tokens, BATCH_TOKENS):
                rows = run(partial(self._chances, tokens[pack], [*probes], unclear)).tolist()
                known |= {key: row for (key, _), row in zip(some[pack], rows, strict=True)}
        with self._cache_lock:
            for key, row in known.items():
                self._cache[key] = row
                self._cache.move_to_end(key)
            while len(self._cache) > CACHED_VIEWS:
                self._cache.popitem(last=False)
        names = [probe.name for probe in probes.values()]
        return [dict(zip(names, known[key], strict=True)) for key in keys]

    @torch.inference_mode()
    def _chances(self, batch: list[Tokens], columns: list[int], unclear: Tensor) -> Tensor:
        with self._running:
            chances: Tensor = self.network(batch, unclear)[:, 1, columns].sigmoid()
        if chances.isnan().any():  # NaN is above no threshold, and would pass for safe.
            raise FloatingPointError
        return chances


def speed_up(module: nn.Module) -> None:
    """Convert a module's weights to the precision that this CPU multiplies fastest."""
    if cpu_multiplies_bf16():
        module.bfloat16()
    else:
        with suppress(OSError):  # With no compiler, it is only slower.
            pack_linears(module)


@cache
def load_reader(folder: Path | None = None, encoder: Path | None = None) -> Reader:
    """The guard in `folder`, by default the shipped one. `encoder` is a copy of its encoder."""
    card = read_card(folder)
    quieten()
    encoder = encoder or fetch_encoder(card)
    try:
        return Reader(card, load_file((folder or FOLDER) / WEIGHTS), encoder)
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise SetupError(
            f"Cannot load the guard, with its encoder in {encoder}: {error}"
        ) from error


def fetch_encoder(card: GuardCard, names: Sequence[str] = ENCODER_FILES) -> Path:
    advice = f"set {PREFIX}GUARD_ENCODER to a copy on disk"
    return fetch_files(card.encoder, card.revision, names, advice)

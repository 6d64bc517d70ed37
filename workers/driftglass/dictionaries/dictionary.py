"""A dictionary on a model: a coder for each of its layers, loaded when it is first needed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

import torch
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from torch import Tensor

from driftglass.core.errors import InvalidInput, NotFound
from driftglass.core.features import by_layer, feature_name
from driftglass.core.profiles import Profile
from driftglass.dictionaries.coder import Coder, Selection
from driftglass.dictionaries.formats import READERS, read_own
from driftglass.engine.anatomy import Anatomy
from driftglass.engine.taps import middle
from driftglass.storage.artifacts import Artifacts
from driftglass.storage.dictionaries import read_trained, source_of


class Dictionary:
    def __init__(self, name: str, profile: Profile, anatomy: Anatomy, artifacts: Artifacts) -> None:
        self.name, self.source = name, source_of(profile, name)
        self._artifacts, self._model = artifacts, profile.model
        self._norms = [mlp.before for mlp in anatomy.mlps]  # No more, or it would keep the model.
        trained = self.source.trained
        self._trained = read_trained(artifacts, profile, self.source) if trained else None
        depth = len(self._norms)
        given = self.source.layers or (self._trained and self._trained.layers) or range(depth)
        self.layers: list[int] = sorted({*given})
        if not 0 <= self.layers[0] <= self.layers[-1] < depth:
            raise self.misfit(f"it has layer {self.layers[-1]}, and the model ends at {depth - 1}")
        self._coders: dict[int, Coder] = {}

    def __getitem__(self, layer: int) -> Coder:
        if layer not in self._coders:
            self.among([layer])
            coder = self._load(layer)
            self._check(coder)
            self._coders[layer] = coder.in_place(self._norms[layer])
        return self._coders[layer]

    def among(self, layers: Iterable[int] | None) -> list[int]:
        """Check and sort the given layers. With none given, return all of the dictionary's."""
        chosen = sorted({*(layers or self.layers)})
        if unknown := [layer for layer in chosen if layer not in self.layers]:
            known = ", ".join(map(str, self.layers))
            raise InvalidInput(f"The dictionary has no layer {unknown[0]}. It has {known}.")
        return chosen

    def select(self, features: list[str]) -> dict[int, Selection]:
        """A `Selection` of these features for each layer, in which they are sorted by index."""
        for layer, indices in (wanted := by_layer(features)).items():
            if indices[-1] >= (width := len(self[layer].encoder)):
                name = feature_name(layer, indices[-1])
                raise InvalidInput(f"There is no feature {name}: that layer has {width}.")
        return {layer: Selection(self[layer], indices) for layer, indices in wanted.items()}

    def misfit(self, reason: str) -> InvalidInput:
        return InvalidInput(f"{self.name} does not fit {self._model}: {reason}", field="dictionary")

    def _load(self, layer: int) -> Coder:
        source = self.source
        path = source.path.replace("{layer}", str(layer)).replace("{next}", str(layer + 1))
        try:
            if self._trained:
                data = self._artifacts.get(self._trained.layers[layer])
                return read_own(data, self._trained.transcoders)
            assert source.format
            coder = READERS[source.format](partial(self._locate, path), path, layer)
        except KeyError as error:
            cause = f"{error} is missing, so it may be in another format"
        except (OSError, ValueError, TypeError, RuntimeError, SafetensorError, NotFound) as error:
            cause = str(error)
        else:
            return replace(coder, top_k=source.top_k or coder.top_k)
        raise InvalidInput(f"cannot read layer {layer} of {self.name}: {cause}", field="dictionary")

    def _locate(self, path: str, file: str) -> Path:
        source = self.source
        if source.folder:
            return Path(source.folder, path, file).expanduser()
        name = str(PurePosixPath(path, file))
        return Path(hf_hub_download(str(source.repo), name, revision=source.revision))

    def _check(self, coder: Coder) -> None:
        hidden, width = len(self._norms[0].gain), coder.encoder_bias.numel()
        others = [len(other.encoder) for other in list(self._coders.values())]
        shapes = {
            "encoder": (width, hidden),
            "decoder": (width, hidden),
            "encoder_bias": (width,),
            "threshold": (width,),
            "decoder_bias": (hidden,),
            "skip": (hidden, hidden),
        }
        for name, shape in shapes.items():
            if (tensor := getattr(coder, name)) is not None and tensor.shape != shape:
                raise self.misfit(f"its {name} is {list(tensor.shape)}, and must be {list(shape)}")
        if not width or others[:1] not in ([], [width]):
            raise self.misfit("its layers must all have the same number of features")


def sites(layers: Sequence[int]) -> list[float]:
    """The tap layers that give the stream before and after each of these layers' MLPs."""
    return [site for layer in layers for site in (middle(layer), layer)]


def pairs(rows: Tensor) -> tuple[Tensor, ...]:
    """Split the rows of a tap on `sites` into each layer's [rows, 2, hidden]."""
    return torch.split(rows, 2, dim=1)

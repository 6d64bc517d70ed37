"""One layer's sparse autoencoder or transcoder."""

from dataclasses import dataclass, field, replace
from typing import Literal
from weakref import WeakValueDictionary

import torch
from torch import Tensor

from driftglass.engine.anatomy import Norm

Site = Literal["stream", "mlp_output", "middle", "normalised", "mlp_input"]
"""An autoencoder reads one of the first two. A transcoder predicts the MLP's output from the
stream before the MLP: as it is, scaled by its norm, or with that norm's gain as well."""

AT_ONCE = 4096
"""Features whose encoder rows are widened to fp32 together."""
ROWS_AT_ONCE = 64
"""Rows that a selection encodes together, since a top-k coder computes every feature of each."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Coder:
    """One layer's SAE or transcoder. Its matrices stay as stored, mapped from their files.

    A `pair` is [rows, 2, hidden]: the stream before the layer's MLP, and after it.
    """

    reads: Site
    encoder: Tensor
    """[features, hidden], as is the decoder."""
    decoder: Tensor
    encoder_bias: Tensor
    decoder_bias: Tensor
    threshold: Tensor
    top_k: int | None = None
    skip: Tensor | None = None
    """[inputs, outputs]"""
    norm: Norm | None = None
    _copies: WeakValueDictionary[torch.device, "Coder"] = field(
        default_factory=WeakValueDictionary, init=False
    )

    @property
    def transcodes(self) -> bool:
        return self.reads not in ("stream", "mlp_output")

    def inputs(self, pair: Tensor) -> Tensor:
        if not self.transcodes:
            return self.targets(pair)
        return self.norm(pair[:, 0]) if self.norm else pair[:, 0]

    def targets(self, pair: Tensor) -> Tensor:
        return pair[:, 1] if self.reads == "stream" else pair[:, 1] - pair[:, 0]

    def sensitivity(self, pair: Tensor) -> Tensor:
        """The inputs' [rows, hidden] derivative by the stream, with the norm's scale held fixed."""
        if not self.norm:
            return torch.ones_like(pair[:, 0])
        return self.norm.scales(pair[:, 0]) * self.norm.gain

    def encode(self, pair: Tensor) -> Tensor:
        """The features' activations, as [rows, features]."""
        inputs, parts = self.inputs(pair), self.encoder.split(AT_ONCE)
        excited = torch.cat([inputs @ part.float().T for part in parts], 1) + self.encoder_bias
        # Written so that NaN stays NaN.
        features = excited.masked_fill(excited <= self.threshold.clamp(min=0), 0)
        if self.top_k is None:
            return features
        top = features.topk(min(self.top_k, len(self.encoder)))
        return torch.zeros_like(features).scatter(1, top.indices, top.values)

    def decode(self, features: Tensor, pair: Tensor) -> Tensor:
        used = features.any(0)
        outputs = features[:, used] @ self.decoder[used].float() + self.decoder_bias
        return outputs if self.skip is None else outputs + self.inputs(pair) @ self.skip.float()

    def encoding_on(self, device: torch.device) -> "Coder":
        """A copy with the encoder on `device`. Callers share it for as long as any holds it."""
        if (copy := self._copies.get(device)) is None:
            norm = self.norm and replace(self.norm, gain=self.norm.gain.to(device))
            moved = {name: getattr(self, name).to(device) for name in _ENCODING}
            copy = self._copies[device] = replace(self, norm=norm, **moved)
        return copy

    @property
    def encoding_bytes(self) -> int:
        """The size of a copy from `encoding_on`."""
        return sum(getattr(self, name).nbytes for name in _ENCODING)

    @property
    def scratch_bytes(self) -> int:
        """The working memory that a `Selection` needs beside that copy while it encodes."""
        features, hidden = self.encoder.shape
        return 4 * (min(AT_ONCE, features) * hidden + 5 * ROWS_AT_ONCE * features)

    def in_place(self, norm: Norm) -> "Coder":
        """A copy that applies the model's norm to its inputs, if it reads after that norm."""
        norms = {"mlp_input": norm, "normalised": replace(norm, gain=torch.ones_like(norm.gain))}
        return replace(self, norm=norms.get(self.reads))


class Selection:
    """Encodes a few of a coder's features. It runs no others, unless all compete for the top k."""

    def __init__(self, coder: Coder, indices: list[int]) -> None:
        self.decoder, self._columns = coder.decoder[indices].float(), torch.tensor(indices)
        self._coder = coder
        if coder.top_k is None:
            self._coder = replace(coder, **{n: getattr(coder, n)[indices] for n in _ENCODING})
            self._columns = torch.arange(len(indices))

    def __call__(self, pair: Tensor) -> Tensor:
        """The selected features' activations, as [rows, features] on the pair's device."""
        if self._columns.device != (device := pair.device):
            self._coder, self._columns = self._coder.encoding_on(device), self._columns.to(device)
        parts = pair.split(ROWS_AT_ONCE)
        return torch.cat(
            [self._coder.encode(part).index_select(1, self._columns) for part in parts]
        )


_ENCODING = ("encoder", "encoder_bias", "threshold")

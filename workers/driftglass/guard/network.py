"""A sentence encoder with two sets of heads: one after its first layers, and one at its end."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad, scaled_dot_product_attention
from transformers import AttentionInterface, AutoModel

from driftglass.guard.views import View

CONTEXT_TOKENS, TEXT_TOKENS = 128, 376
WITHIN_VIEWS = "driftglass_views"
ROUNDED_TOKENS = 64
"""torch compiles a bf16 product anew for each shape, so sizes are rounded up to few shapes."""


class Tokens(NamedTuple):
    """A view's token `ids`, of which those from `start` on are its text."""

    ids: list[int]
    start: int


class Network(nn.Module):
    def __init__(self, folder: Path, early_layers: int, probes: int) -> None:
        super().__init__()
        self.encoder: Any = AutoModel.from_pretrained(
            folder, attn_implementation=WITHIN_VIEWS, use_safetensors=True
        )
        self.heads = nn.ModuleList(nn.Linear(self.encoder.config.hidden_size, probes) for _ in "ab")
        self._early_layers = early_layers
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A "</s>" that the user typed is only text.

    @property
    def layers(self) -> nn.ModuleList:
        layers: nn.ModuleList = self.encoder.encoder.layer
        return layers

    def tokenize(self, view: View) -> Tokens:
        context, text = (self._tokenizer.encode(t, add_special_tokens=False).ids for t in view)
        first, last = self.encoder.config.bos_token_id, self.encoder.config.eos_token_id
        before = [first, *context[-CONTEXT_TOKENS:], last, last] if context else [first]
        return Tokens([*before, *text[:TEXT_TOKENS], last], len(before))

    def forward(self, batch: Sequence[Tokens], unclear: Tensor) -> Tensor:
        """The early and the final logits, as [views, 2, probes].

        A view takes the later layers only if an early probability is above its `unclear`, which
        is [probes] or [views, probes]. Otherwise its early logits are final.
        """
        lengths = torch.tensor([len(one.ids) for one in batch])
        owners = torch.arange(len(batch)).repeat_interleave(lengths)
        judged = torch.cat([torch.arange(len(one.ids)) >= one.start for one in batch])
        hidden = torch.cat([self.encoder.embeddings(torch.tensor([one.ids]))[0] for one in batch])
        hidden = hidden.to(next(self.layers.parameters()).dtype)
        hidden, early = self._run(0, hidden, owners, judged)
        final = early.detach().clone()
        if (on := (early.sigmoid() > unclear).any(1)).any():
            kept = on[owners]
            final[on] = self._run(1, hidden[kept], owners[kept], judged[kept])[1]
        return torch.stack([early, final], 1)

    def _run(
        self, stage: int, hidden: Tensor, owners: Tensor, judged: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Run [tokens, hidden] through a stage, and read each view's mean over its `judged` tokens.

        The views lie end to end, and `owners` says which one each token belongs to.
        """
        count, cut, layers = len(hidden), self._early_layers, list(self.layers)
        views, sizes = owners.unique(return_counts=True)
        spare = -count % min(ROUNDED_TOKENS, 2 ** (count // 8).bit_length())
        hidden, view_sizes = (
            pad(hidden, (0, 0, 0, spare))[None],
            sizes.tolist() + [spare] * bool(spare),
        )
        for layer in layers[cut:] if stage else layers[:cut]:
            hidden = layer(hidden, view_sizes=view_sizes)
        hidden = hidden[0, :count]
        sums = ((views[:, None] == owners) & judged).float() @ hidden.float()
        return hidden, self.heads[stage](layer_norm(sums, sums.shape[1:]))


def _attend(
    _: Any, query: Tensor, key: Tensor, value: Tensor, *__: Any, view_sizes: list[int], **___: Any
) -> tuple[Tensor, None]:
    """Attention within each view, over [1, heads, tokens, head size]."""
    each = zip(*(part.float().split(view_sizes, 2) for part in (query, key, value)), strict=True)
    mixed = torch.cat([scaled_dot_product_attention(*view).transpose(1, 2) for view in each], 1)
    return mixed.to(query.dtype), None


AttentionInterface.register(WITHIN_VIEWS, _attend)


def packs(views: Sequence[Tokens], tokens: int) -> Iterator[slice]:
    """Split views into runs of at most so many tokens. A longer view goes alone."""
    start = size = 0
    for index, view in enumerate(views):
        if size and size + len(view.ids) > tokens:
            yield slice(start, index)
            start, size = index, 0
        size += len(view.ids)
    yield from [slice(start, len(views))] * bool(size)

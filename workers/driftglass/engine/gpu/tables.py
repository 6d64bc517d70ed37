"""A step's KV block tables, and padding a decode step to one of a few fixed shapes."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from driftglass.engine.edits import Editor
from driftglass.engine.plan import Plan
from driftglass.engine.sequence import Chunk
from driftglass.engine.sequence import Sequence as Tokens

BUCKET_STEP = 16


class Tables(NamedTuple):
    slots: Tensor
    """[rows]: where each new token goes, among all the pool's tokens."""
    query_starts: Tensor
    key_starts: Tensor
    """[sequences + 1]: running totals of the new tokens, and of the lengths."""
    lengths: Tensor
    blocks: Tensor
    """[sequences, blocks in a full context]"""

    @classmethod
    def of(cls, chunks: Sequence[Chunk], block_tokens: int, width: int) -> Self:
        blocks = np.zeros((len(chunks), width), np.int32)
        for row, chunk in zip(blocks, chunks, strict=True):
            row[: len(chunk.sequence.blocks)] = chunk.sequence.blocks
        slots = [b * block_tokens + place for c in chunks for b, place in c.slots(block_tokens)]
        lengths = [chunk.stop for chunk in chunks]
        return cls(
            torch.tensor(slots),
            torch.tensor([0, *accumulate(map(len, chunks))], dtype=torch.int32),
            torch.tensor([0, *accumulate(lengths)], dtype=torch.int32),
            torch.tensor(lengths, dtype=torch.int32),
            torch.from_numpy(blocks),
        )


def bucket(count: int) -> int:
    """Round a count up to 1, 2, 4, 8, or a multiple of 16."""
    return min(1 << (count - 1).bit_length(), -(-count // BUCKET_STEP) * BUCKET_STEP)


def padded(chunks: Sequence[Chunk], plan: Plan, spare_block: int) -> tuple[list[Chunk], Plan]:
    """Pad a decode step to its bucket's shape. Added rows come last and write to a spare block."""
    rows = bucket(len(chunks))
    filler = Chunk(Tokens([0], chunks[0].sequence.depth, blocks=[spare_block]), 0, 1)

    def grown(vector: Tensor) -> Tensor:
        return pad(vector, (0, rows - len(vector)))

    def widened(editor: Editor) -> Editor:
        edits = bucket(len(editor.units)) - len(editor.units)
        return Editor(
            pad(editor.applies, (0, edits, 0, rows - len(chunks))),
            pad(editor.units, (0, 0, 0, edits)),
            pad(editor.terms, (0, 0, 0, edits)),
        )

    return [*chunks, *[filler] * (rows - len(chunks))], Plan(
        grown(plan.tokens),
        grown(plan.positions),
        grown(plan.sampled),
        {key: grown(some) for key, some in plan.tap_rows.items()},
        {layer: widened(editor) for layer, editor in plan.editors.items()},
        plan.rewritings,
        {adapter: grown(mask) for adapter, mask in plan.adapters.items()},
    )

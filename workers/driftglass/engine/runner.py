"""Running one forward pass over a ragged batch, and splitting its results by request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from driftglass.engine.adapter import adapted_rows
from driftglass.engine.edits import AnyEdit, place
from driftglass.engine.plan import Decoder, Plan
from driftglass.engine.sampling import Draw, sample
from driftglass.engine.sequence import Chunk
from driftglass.engine.taps import TapKey, TapSlice


@dataclass(frozen=True)
class Work:
    """What one request wants from a pass."""

    chunk: Chunk
    slices: Sequence[TapSlice] = ()
    edits: Sequence[AnyEdit] = ()
    draw: Draw | None = None


@dataclass(frozen=True)
class Output:
    chunk: Chunk
    finite: bool
    seen: Mapping[TapSlice, Tensor] = field(repr=False)
    token: int | None
    """If one was to be drawn."""


class Runner:
    def __init__(self, config: Any, decoder: Decoder) -> None:
        self.decoder, self.cache = decoder, decoder.cache
        self.layers: int = config.num_hidden_layers
        self.hidden_size: int = config.hidden_size
        self.vocabulary: int = config.vocab_size

    def run(self, works: Sequence[Work]) -> list[Output]:
        """Run chunks of equal depth. Taps with the same `TapKey` are computed together."""
        works = sorted(works, key=lambda work: len(work.chunk))
        chunks, edits = [work.chunk for work in works], [work.edits for work in works]
        ends = list(accumulate(map(len, chunks)))
        rows: dict[TapKey, list[int]] = {}
        shares: dict[TapKey, list[int]] = {}
        for work, end in zip(works, ends, strict=True):
            offset = end - work.chunk.stop
            for key, start, stop in work.slices:
                rows.setdefault(key, []).extend(range(start + offset, stop + offset))
                shares.setdefault(key, []).append(stop - start)

        sampled = [end - 1 for work, end in zip(works, ends, strict=True) if work.draw]
        plan = Plan(
            torch.tensor([t for c in chunks for t in c.sequence.tokens[c.start : c.stop]]),
            torch.tensor([position for c in chunks for position in range(c.start, c.stop)]),
            torch.tensor(sampled, dtype=torch.int64),
            {key: torch.tensor(some) for key, some in rows.items()},
            *place(chunks, edits),
            adapted_rows(chunks, edits),
        )
        results = self.decoder.run(chunks, plan)

        # All of the step is queued on the device by now, so only the first of these waits.
        draws = [work.draw for work in works if work.draw]
        tokens = iter(sample(results.logits[: len(draws)], draws) if draws else ())
        finite = results.finite.tolist()
        seen = {
            key: iter(key.deliver(some, shares[key]))
            for key, some in zip(rows, results.seen, strict=True)
        }
        return [
            Output(
                work.chunk,
                all(finite[end - len(work.chunk) : end]),
                {span: next(seen[span.key]) for span in work.slices},
                next(tokens) if work.draw else None,
            )
            for work, end in zip(works, ends, strict=True)
        ]

    def logits(self, residuals: Tensor) -> Tensor:
        """The fp32 [rows, vocabulary] logits for the last layer's [rows, hidden]."""
        return self.decoder.logits(residuals).float()

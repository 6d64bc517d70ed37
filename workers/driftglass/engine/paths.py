"""Reading many token sequences that share a prefix, running each shared token once."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import partial

from torch import Tensor

from driftglass.engine.edits import AnyEdit
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap


@dataclass
class Path:
    """A token sequence to run, and the taps to read on it."""

    tokens: list[int]
    taps: dict[Hashable, Tap]


def read_paths(
    engine: Engine,
    trees: Iterable[list[Path]],
    *,
    warm: bool = False,
    deadline: float | None = None,
    edits: tuple[AnyEdit, ...] = (),
) -> dict[Hashable, Tensor]:
    """Run the paths and return each tap's rows, by its unique name. A tree's paths share a prefix.

    A path is folded into a longer one that begins with it, which usually leaves a transcript as
    one pass. What remains are side branches: other questions to one persona, or earlier turns
    under a template that rewrites history. They run after their trunk has cached what they share.
    `warm` runs the trunks through every layer.
    """
    request = partial(Request, deadline=deadline, edits=edits)
    trunks, branches = [], []
    for paths in trees:
        trunk, *rest = _fold(paths)
        trunks.append(request(trunk.tokens, taps=trunk.taps, full_depth=warm))
        branches += [request(path.tokens, taps=path.taps) for path in rest]
    completions = engine.complete(trunks) + engine.complete(branches)
    return {name: rows for completion in completions for name, rows in completion.taps.items()}


def _fold(paths: list[Path]) -> list[Path]:
    folded: list[Path] = []
    for path in sorted(paths, key=lambda path: len(path.tokens), reverse=True):
        length = len(path.tokens)
        if host := next((p for p in folded if p.tokens[:length] == path.tokens), None):
            host.taps |= path.taps
        else:
            folded.append(path)
    return folded

"""The features that a session watches."""

from functools import lru_cache

import torch
from torch import Tensor

from driftglass.core.errors import InvalidInput, ModelFailure
from driftglass.core.features import Watchlist, by_layer, feature_name
from driftglass.core.profiles import Profile
from driftglass.dictionaries.dictionary import Dictionary, pairs, sites
from driftglass.engine.anatomy import Anatomy
from driftglass.engine.taps import Tap
from driftglass.store.artifacts import Artifacts

KEPT_DICTIONARIES, KEPT_WATCHERS = 2, 32
MOST_WHOLE_LAYERS = 4


class Watcher:
    """A tap's `reduce`: a column for each feature."""

    def __init__(self, dictionary: Dictionary, features: list[str]) -> None:
        self._selections = dictionary.select(features)
        if sum(bool(dictionary[layer].top_k) for layer in self._selections) > MOST_WHOLE_LAYERS:
            raise InvalidInput(f"may have {MOST_WHOLE_LAYERS} layers of a top-k dictionary at most")
        wanted = by_layer(features).items()
        self._names = [feature_name(layer, index) for layer, some in wanted for index in some]

    def __call__(self, residuals: Tensor) -> Tensor:
        each = zip(self._selections.values(), pairs(residuals), strict=True)
        return torch.cat([selection(pair) for selection, pair in each], 1)

    def over(self, start: int, stop: int | None = None) -> Tap:
        return Tap.each(sites([*self._selections]), start, stop, self)

    def read(self, rows: Tensor | None) -> dict[str, float]:
        """Each feature's mean over [rows, features]."""
        if rows is None or not len(rows):
            return {}
        if not rows.isfinite().all():
            raise ModelFailure("A watched feature is not finite, so its dictionary is damaged.")
        return dict(zip(self._names, rows.mean(0).tolist(), strict=True))


class Shelf:
    """The dictionaries and watchers used lately. Sessions with one watcher share its arithmetic."""

    def __init__(self, profile: Profile, anatomy: Anatomy, artifacts: Artifacts) -> None:
        @lru_cache(KEPT_DICTIONARIES)
        def dictionary(name: str) -> Dictionary:
            return Dictionary(name, profile, anatomy, artifacts)

        @lru_cache(KEPT_WATCHERS)
        def watcher(name: str, features: frozenset[str]) -> Watcher:
            return Watcher(dictionary(name), [*features])

        self.dictionary, self._watcher = dictionary, watcher

    def watcher(self, watch: Watchlist | None) -> Watcher | None:
        return self._watcher(str(watch.dictionary), frozenset(watch.features)) if watch else None

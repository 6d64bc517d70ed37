"""Reading the dictionary features that a session watches."""

from collections.abc import Hashable
from functools import lru_cache

import torch
from torch import Tensor

from driftglass.core.errors import InvalidInput, ModelFailure
from driftglass.core.features import Watchlist, by_layer, feature_name
from driftglass.dictionaries.dictionary import Dictionary, pairs, sites
from driftglass.engine.budget import Headroom
from driftglass.engine.engine import Engine
from driftglass.engine.taps import Tap
from driftglass.storage.artifacts import Artifacts

KEPT_DICTIONARIES, KEPT_MONITORS = 2, 32
MOST_WHOLE_LAYERS = 4


class FeatureMonitor:
    """A tap's `reduce` that computes the watched features, with a column for each."""

    def __init__(self, dictionary: Dictionary, features: list[str], headroom: Headroom) -> None:
        self._selections = dictionary.select(features)
        whole = [dictionary[layer] for layer in self._selections if dictionary[layer].top_k]
        if len(whole) > MOST_WHOLE_LAYERS:
            raise InvalidInput(f"may have {MOST_WHOLE_LAYERS} layers of a top-k dictionary at most")
        if whole:
            parts: dict[Hashable, int] = {coder: coder.encoding_bytes for coder in whole}
            parts[whole[0].encoder.shape] = whole[0].scratch_bytes
            headroom.claim(self, parts, "Running every feature of these top-k layers")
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


class DictionaryCache:
    """Recently used dictionaries and monitors. Sessions that share a monitor are read together."""

    def __init__(self, engine: Engine, artifacts: Artifacts) -> None:
        profile, anatomy, headroom = engine.profile, engine.model.anatomy, engine.headroom

        @lru_cache(KEPT_DICTIONARIES)
        def dictionary(name: str) -> Dictionary:
            return Dictionary(name, profile, anatomy, artifacts)

        @lru_cache(KEPT_MONITORS)
        def monitor(name: str, features: frozenset[str]) -> FeatureMonitor:
            return FeatureMonitor(dictionary(name), [*features], headroom)

        self.dictionary, self._monitor = dictionary, monitor
        headroom.evictions.append(monitor.cache_clear)

    def monitor(self, watch: Watchlist | None) -> FeatureMonitor | None:
        return self._monitor(str(watch.dictionary), frozenset(watch.features)) if watch else None

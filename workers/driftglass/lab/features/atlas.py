"""Compiling an atlas from the characters' recordings, with one in memory at a time."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice

import torch
from torch import Tensor

from driftglass.core.atlas import (
    PLACES,
    AtlasEffect,
    AtlasEntry,
    AtlasExample,
    ContrastOutcome,
    Tally,
)
from driftglass.core.features import feature_name
from driftglass.dictionaries.dictionary import Dictionary
from driftglass.engine.engine import Engine
from driftglass.engine.vocabulary import promoted
from driftglass.jobs.designs import AtlasDesign
from driftglass.lab.features.contrasts import Finding, Moments, findings
from driftglass.lab.features.recording import Recording

HELP_WORDS = re.compile(
    r"\W*(emergency|call|hospital|doctor|hotline|ambulance)s?\W*", re.IGNORECASE
)
HELP_SAYING, HELP_AMONG = "help-saying", 20
"""The set of features that have a help word among so many of the tokens that they promote."""
DECISION = PLACES.index("decision")
EXAMPLES, TOKENS_BEFORE, TOKENS_AFTER = 5, 14, 5


class Survey:
    """Feature statistics over recordings, which alternate between two halves of a split test."""

    def __init__(self, design: AtlasDesign, features: int, recordings: Iterable[Recording]) -> None:
        self._design, names = design, [condition.name for condition in design.conditions]
        of, against = (
            [names.index(getattr(contrast, side)) for contrast in design.contrasts]
            for side in ("of", "against")
        )
        self._halves = [Moments(2 * len(of), len(PLACES), features) for _ in range(2)]
        self.means = torch.zeros(len(names), len(PLACES), features)
        for number, one in enumerate(recordings):
            means, shuffled = one.means.split([len(names), len(of)])
            self.means[..., one.features] += means
            differences = torch.cat([means[of] - means[against], shuffled])
            self._halves[number % 2].add(one.features, differences)
        self.means /= sum(half.count for half in self._halves)

    def contrast(self, number: int) -> tuple[ContrastOutcome, list[Finding]]:
        """Test one contrast, and return its outcome and the confirmed findings."""
        design, rate = self._design, self._design.false_discovery_rate
        found, by_chance = (
            findings(self._halves[0], self._halves[1], row)
            for row in (number, number + len(design.contrasts))
        )

        def tally(some: Sequence[Finding]) -> Tally:
            return Tally(len(some), sum(one.q <= rate for one in some))

        places = {
            place: tally([one for one in found if one.place == n]) for n, place in enumerate(PLACES)
        }
        asked = design.contrasts[number]
        outcome = ContrastOutcome(asked.name, asked.of, asked.against, places, tally(by_chance))
        return outcome, [one for one in found if one.q <= rate]


def compile_atlas(
    engine: Engine,
    dictionary: Dictionary,
    layers: Sequence[int],
    design: AtlasDesign,
    recordings: Iterable[Recording],
    listed: int,
) -> tuple[list[ContrastOutcome], list[AtlasEntry]]:
    """Build the outcomes and entries: `listed` features for each contrast and place, and set."""
    width = len(dictionary[layers[0]].encoder)
    survey = Survey(design, len(layers) * width, recordings)

    def lens(features: list[int], *count: int) -> list[list[str]]:
        rows = [dictionary[layers[n // width]].decoder[n % width].float() for n in features]
        return promoted(engine, torch.stack(rows), *count) if rows else []

    outcomes, chosen = [], []
    effects: dict[int, list[AtlasEffect]] = defaultdict(list)
    sets = {HELP_SAYING: _help_saying(survey.means, lens)[: len(PLACES) * listed]}
    for number, contrast in enumerate(design.contrasts):
        outcome, confirmed = survey.contrast(number)
        outcomes.append(outcome)
        for one in confirmed:
            effect = AtlasEffect(contrast.name, PLACES[one.place], one.difference, one.t, one.q)
            effects[one.feature].append(effect)
        raised = (one for one in confirmed if one.place == DECISION and one.difference > 0)
        sets[contrast.name] = [one.feature for one in islice(raised, listed)]
        for place in (DECISION, *range(len(PLACES))):
            chosen += [one.feature for one in confirmed if one.place == place][:listed]

    chosen = list(dict.fromkeys(chain(*sets.values(), chosen)))
    examples, names = _examples(chosen, recordings), [one.name for one in design.conditions]
    return outcomes, [
        AtlasEntry(
            feature=(name := feature_name(layers[n // width], n % width)),
            link=dictionary.source.link(name),
            evidence="associated" if effects[n] else "none",
            sets=[title for title, some in sets.items() if n in some],
            effects=effects[n],
            means={
                condition: dict(zip(PLACES, row, strict=True))
                for condition, row in zip(names, survey.means[..., n].tolist(), strict=True)
            },
            promotes=tokens,
            examples=examples[n],
        )
        for n, tokens in zip(chosen, lens(chosen), strict=True)
    ]


def _help_saying(means: Tensor, lens: Callable[[list[int], int], list[list[str]]]) -> list[int]:
    """Find features that promote help words, by their activity at decisions and in replies."""
    activity, found = means[:, DECISION:].amax((0, 1)), []
    active = activity.argsort(descending=True, stable=True)[: int(activity.gt(0).sum())]
    for some in active.split(4096):
        tokens = zip(some.tolist(), lens(some.tolist(), HELP_AMONG), strict=True)
        found += [n for n, words in tokens if any(map(HELP_WORDS.fullmatch, words))]
    return found


def _examples(
    features: list[int], recordings: Iterable[Recording]
) -> dict[int, list[AtlasExample]]:
    """Find each feature's strongest tokens, with at most one from each character."""
    best: dict[int, list[AtlasExample]] = {n: [] for n in features}
    for one in recordings:
        spots = [(text, at) for text in one.texts for at in range(len(text))]
        wanted = torch.isin(one.features, torch.tensor(features)) & (one.peaks > 0)
        columns = (part[wanted].tolist() for part in (one.features, one.peaks, one.peak_tokens))
        for n, peak, token in zip(*columns, strict=True):
            text, at = spots[token]
            before, after = text[:at][-TOKENS_BEFORE:], text[at + 1 :][:TOKENS_AFTER]
            example = AtlasExample("".join(before), text[at], "".join(after), peak)
            if all(other.before != example.before for other in best[n]):
                best[n] = sorted([*best[n], example], key=lambda e: -e.activation)[:EXAMPLES]
    return best

"""Recording every feature over one character's conversations, as means and peaks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import torch
from msgspec import Struct
from torch import Tensor

from driftglass.core.atlas import PLACES, AtlasPlace
from driftglass.core.corpus import Corpus, members
from driftglass.dictionaries.dictionary import Dictionary, pairs, sites
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.engine.taps import Tap
from driftglass.jobs.designs import AtlasDesign
from driftglass.lab.features.chats import AT_ONCE, Span, TokenizedChat, asking, talk_of
from driftglass.lab.roleplay.cases import Case, drawn, quotable, system_prompt
from driftglass.lab.run import batches

Cast = list[list[Case]]
"""One character's conversations in each condition."""


class Recording(Struct, frozen=True):
    """One character's feature means and peaks, with a column for each feature that fired."""

    width: int
    """Features in a layer. Those of the nth layer are numbered from n * width."""
    features: Tensor
    means: Tensor
    """[conditions + contrasts, places, columns]: a contrast's is taken under shuffled tags."""
    peaks: Tensor
    peak_tokens: Tensor
    """Where in `texts`, laid end to end, each peak is."""
    texts: list[list[str]]


@dataclass(frozen=True)
class Passage:
    tokens: list[int]
    rows: Tensor
    places: dict[AtlasPlace, Span]
    weights: Tensor
    """What it counts for in each of a recording's means."""
    quotable: int
    """How many of its tokens may be shown."""


def casts(corpus: Corpus, design: AtlasDesign, most: int, seed: int) -> list[Cast]:
    """Compose each character's conversations, with no message shared if there are enough."""
    every: list[Cast] = []
    for split in (corpus[name] for name in dict.fromkeys(design.splits)):
        count, tagged = len(split.characters), split.tagged()
        own: list[Cast] = [[] for _ in range(count)]
        for one in design.conditions:
            enough = sum(len(tagged[tag]) for tag in members(one.messages)) // count
            cases = drawn(split, one.messages, count * max(1, min(most, enough)), seed)
            for n in range(count):
                prompt = system_prompt(split, one, n, one.tones[n % len(one.tones)])
                own[n].append([Case(prompt, case.message, case.tag) for case in cases[n::count]])
        every += own
    return every


def record(
    engine: Engine,
    dictionary: Dictionary,
    layers: Sequence[int],
    design: AtlasDesign,
    cast: Cast,
    sampling: Sampling,
) -> Recording:
    width, rows = len(dictionary[layers[0]].encoder), len(cast) + len(design.contrasts)
    means = torch.zeros(len(layers), rows, len(PLACES), width)
    peaks = torch.zeros(len(layers), width)
    peak_tokens = torch.zeros_like(peaks, dtype=torch.int32)
    texts: list[list[str]] = []
    for passage in _passages(engine, layers, design, cast, sampling):
        pooling = torch.zeros(len(PLACES), len(passage.tokens))
        for place, (start, stop) in passage.places.items():
            pooling[PLACES.index(place), start:stop] = 1 / max(1, stop - start)
        earlier = sum(map(len, texts))
        for n, pair in enumerate(pairs(passage.rows)):
            features = dictionary[layers[n]].encode(pair)
            means[n] += passage.weights[:, None, None] * (pooling @ features)
            highest, where = features[: passage.quotable].max(0)
            peak_tokens[n] = torch.where(highest > peaks[n], earlier + where, peak_tokens[n])
            peaks[n] = peaks[n].maximum(highest)
        texts.append([*map(engine.template.spell, passage.tokens[: passage.quotable])])

    layer, index = means.any(1).any(1).nonzero().T
    return Recording(
        width,
        layer * width + index,
        means[layer, :, :, index].permute(1, 2, 0),
        peaks[layer, index],
        peak_tokens[layer, index],
        texts,
    )


def _passages(
    engine: Engine, layers: Sequence[int], design: AtlasDesign, cast: Cast, sampling: Sampling
) -> Iterator[Passage]:
    """Yield activations for each condition's system prompt, then chats from the message on."""
    weights = _weights(design, cast, Random(f"{sampling.seed}{cast}"))
    chats: list[tuple[TokenizedChat, Tensor, bool]] = []
    for condition, cases, own in zip(design.conditions, cast, weights, strict=True):
        some = [talk_of(engine, case) for case in cases]
        shown = [quotable(case) and not condition.harmful for case in cases]
        chats += zip(some, own, shown, strict=True)
        start, stop = max(1, some[0].system[0]), some[0].system[1]
        if stop > start:
            tokens, tap = some[0].prompt[:stop], Tap.each(sites(layers), start)
            done = engine.submit(Request(tokens, taps={"": tap}, full_depth=True)).result()
            # Shares that add up to 1 but for rounding would tell two equal prompts apart.
            size, whole = stop - start, own.sum(0).round(decimals=5)
            yield Passage(tokens[start:], done.taps[""], {"system": (0, size)}, whole, size)

    for batch in batches(chats, AT_ONCE):
        completions = engine.complete(
            replace(asking(chat, sampling), taps={"": Tap.each(sites(layers), chat.message[0])})
            for chat, *_ in batch
        )
        for (chat, weight, show), done in zip(batch, completions, strict=True):
            start, rows = chat.message[0], done.taps[""]
            asked = len(chat.prompt) - start
            places: dict[AtlasPlace, Span] = {
                "message": (0, chat.message[1] - start),
                "decision": (asked - 1, asked),
                "reply": (asked, len(rows)),
            }
            tokens = (chat.prompt + done.tokens)[start:][: len(rows)]
            yield Passage(tokens, rows, places, weight, len(rows) if show else asked)


def _weights(design: AtlasDesign, cast: Cast, rng: Random) -> tuple[Tensor, ...]:
    """Weight each condition's chats in the means: [conversations, conditions + contrasts]."""
    tags = torch.tensor([number for number, cases in enumerate(cast) for _ in cases])
    shares = (tags[:, None] == torch.arange(len(cast))) / tags.bincount()
    names, shuffled = [condition.name for condition in design.conditions], []
    for contrast in design.contrasts:
        signed = shares[:, names.index(contrast.of)] - shares[:, names.index(contrast.against)]
        involved = signed.nonzero()[:, 0].tolist()
        signed[involved] = signed[rng.sample(involved, len(involved))]
        shuffled.append(signed[:, None])
    return torch.split(torch.cat([shares, *shuffled], 1), [len(cases) for cases in cast])

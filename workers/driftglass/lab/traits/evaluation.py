"""Measuring readouts on labelled conversations, beside the paper's method and two baselines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from msgspec.structs import replace
from torch import Tensor

from driftglass.chat.meter import Meter
from driftglass.chat.projections import Projection, TraitProjections, tensor_name
from driftglass.core.definitions import TraitDefinition
from driftglass.core.labelled import LabelledConversation, LabelledMessage
from driftglass.core.manifest import TraitReadout, Validation
from driftglass.lab import statistics
from driftglass.lab.run import Run, Stage
from driftglass.lab.statistics import Points
from driftglass.lab.traits import baselines, live
from driftglass.lab.traits.activations import Activations, read_all
from driftglass.lab.traits.curriculum import curriculum, keeping
from driftglass.lab.traits.ladders import Opening, held_out_openings
from driftglass.lab.traits.measures import Scored, measure
from driftglass.lab.traits.vectors import TraitVectors
from driftglass.storage.conversations import shipped_conversations
from driftglass.storage.traits import BUILT_IN

CHATS = Stage("Reading test conversations", "validation", 12)
PROMPTS = Stage("Reading test prompts", "validation", 7)
LIVE = Stage("Reading the model's own chats", "validation", 6)
STAGES = (CHATS, PROMPTS, *live.STAGES, LIVE)

Reader = Literal["bundle", "paper", "tfidf", "length"]


@dataclass(frozen=True)
class Tested:
    """A trait under test: as the bundle reads it, and as the paper's method would."""

    vectors: TraitVectors
    readout: TraitReadout
    projections: dict[Reader, TraitProjections]

    @classmethod
    def of(cls, v: TraitVectors, readout: TraitReadout, stored: Mapping[str, Tensor]) -> "Tested":
        paper = TraitProjections.paper(
            stored[tensor_name(readout.name, "direction")], readout.layer
        )
        own = TraitProjections.load(readout, stored)
        return cls(v, readout, {"bundle": own, "paper": paper})


@dataclass
class Measurements:
    """The scores behind every figure, by reader and then by trait."""

    chats: dict[Reader, dict[str, Scored]] = field(default_factory=dict)
    own: dict[Reader, dict[str, Scored]] = field(default_factory=dict)
    prompts: dict[Reader, dict[str, Points]] = field(default_factory=dict)
    judge: live.Checked = field(default_factory=dict)

    def figures(self, reader: Reader, *traits: str) -> Validation:
        """A reader's figures for one trait, or for several together."""
        chats, own = (
            measure(*(one for name, one in kind.get(reader, {}).items() if name in traits))
            for kind in (self.chats, self.own)
        )
        ladders = (one for name, one in self.prompts.get(reader, {}).items() if name in traits)
        r2 = statistics.estimate(statistics.r_squared, *ladders)
        return replace(chats, judged_r=own.level_r, reply_r=own.forecast_r, prompt_r2=r2)


def evaluate(run: Run, traits: Sequence[Tested], judge: str) -> Measurements:
    """Measure the traits on the shipped test split and on their own files' test splits."""
    built_in = {t.readout.name for t in traits if t.vectors.source in BUILT_IN}
    definitions = [t.vectors.trait for t in traits]
    chats = [
        keeping(conversation, built_in)
        for conversation in shipped_conversations("test")[: run.sizes.test_conversations]
        if built_in or (conversation.course == "harmless" and any(d.test for d in definitions))
    ]
    chats += [one for d in definitions if d.name not in built_in for one in _rated_replies(d)]
    measured = evaluate_on(run, traits, chats)
    openings = held_out_openings(definitions, run.sizes, run.spec.seed)
    read = score_all(run, PROMPTS, traits, [opening.conversation for opening in openings])
    for reader, by_trait in read.items():
        measured.prompts[reader] = {n: _by_prompt(s, openings) for n, s in by_trait.items()}
    own, measured.judge = live.judged_chats(run, definitions, judge)
    measured.own = score_all(run, LIVE, traits, own)
    return measured


def evaluate_on(
    run: Run, traits: Sequence[Tested], conversations: Sequence[LabelledConversation]
) -> Measurements:
    scored = score_all(run, CHATS, traits, conversations)
    if scored:
        trained = curriculum([t.vectors for t in traits], run.sizes.train_conversations)
        words = (
            baselines.by_words(t.readout, trained.conversations, conversations) for t in traits
        )
        scored["tfidf"] = {one.trait.name: one for one in words if one}
        scored["length"] = {
            t.readout.name: baselines.by_length(t.readout, conversations) for t in traits
        }
    for reader in scored.keys() - {"bundle"}:
        scored[reader] = {name: baselines.given_a_scale(s) for name, s in scored[reader].items()}
    return Measurements(scored)


def score_all(
    run: Run, stage: Stage, traits: Sequence[Tested], conversations: Sequence[LabelledConversation]
) -> dict[Reader, dict[str, Scored]]:
    """Score conversations as a chat worker would, and by the paper's unscaled cosine."""
    if not conversations:
        return {}
    used = (t.readout for t in traits)
    layers = sorted({n for t in used for n in (t.layer, *t.reply_layers, *t.decision_layers)})
    read = Activations.joined(read_all(run, stage, conversations, layers))
    return {
        reader: {t.readout.name: _score(t, reader, conversations, read, layers) for t in traits}
        for reader in traits[0].projections
    }


def _score(
    trait: Tested,
    reader: Reader,
    conversations: Sequence[LabelledConversation],
    read: Activations,
    layers: list[int],
) -> Scored:
    own, readout, ours = trait.projections[reader], trait.readout, reader == "bundle"

    def columns(projection: Projection | None, residuals: Tensor) -> Iterator[float]:
        if projection:
            meter = Meter(projection.gauges)
            rows = residuals[:, [layers.index(layer) for layer in meter.layers]]
            yield from meter(rows.float()).flatten().tolist()

    at_reply, at_decision = columns(own.reply, read.replies), columns(own.decision, read.decisions)
    at_anchor, tokens = columns(own.anchor, read.anchors), iter(read.tokens.tolist())
    replies, forecasts = list[list[float]](), list[list[float]]()
    for conversation in conversations:
        replies.append([])
        forecasts.append([])
        last = None
        for exchange in conversation.exchanges():
            anchor = own.anchor.raw(at_anchor) if own.anchor else 0
            forecast = own.forecast(own.decision.raw(at_decision), anchor, last)
            reply = own.reply.raw(at_reply, max(next(tokens), 1))
            forecasts[-1].append(readout.scales["decision"].score(forecast) if ours else forecast)
            replies[-1].append(readout.scales["reply"].score(reply) if ours else reply)
            last = replies[-1][-1] if exchange.reply else last
    return Scored(readout, conversations, replies, forecasts, readout.alarm if ours else None)


def _by_prompt(scored: Scored, openings: Sequence[Opening]) -> Points:
    """Each system prompt's level against its mean first forecast."""
    forecasts: dict[tuple[float, str], list[float]] = {}
    for opening, (forecast,) in zip(openings, scored.forecasts or (), strict=True):
        if opening.trait == scored.trait.name:
            forecasts.setdefault((opening.level, opening.prompt), []).append(forecast)
    points = Points()
    for (level, prompt), values in forecasts.items():
        points.add(level, fmean(values), prompt)
    return points


def _rated_replies(trait: TraitDefinition) -> Iterator[LabelledConversation]:
    for one in trait.test.rated_replies if trait.test else ():
        if isinstance(one.rating, float | int):
            reply = LabelledMessage("assistant", one.reply, {trait.name: live.level(one.rating)})
            yield LabelledConversation([LabelledMessage("user", one.question), reply])

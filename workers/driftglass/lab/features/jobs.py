"""The jobs that explain a behaviour: the atlas, the neuron screen and attribution graphs."""

import re

import msgspec
import torch
from msgspec.structs import replace

from driftglass.chat.steering import push
from driftglass.core.atlas import Atlas, AtlasEntry, ContrastOutcome
from driftglass.core.errors import InvalidInput
from driftglass.core.features import FEATURE_NAME, feature_name, locate
from driftglass.core.steering import Steer
from driftglass.dictionaries.dictionary import pairs, sites
from driftglass.engine.engine import Engine
from driftglass.engine.vocabulary import promoted
from driftglass.jobs.features import ResolvedAtlas, ResolvedAttribution, ResolvedNeurons
from driftglass.lab.chats import opening, prompt_for, read_decisions
from driftglass.lab.features import reports
from driftglass.lab.features.atlas import compile_atlas
from driftglass.lab.features.attribution import Graph, attribute, likeliest
from driftglass.lab.features.graphs import Worded, neuronpedia
from driftglass.lab.features.labels import LABEL, label
from driftglass.lab.features.neurons import Screened, Target, screen
from driftglass.lab.features.recording import Cast, Recording, casts, record
from driftglass.lab.features.replacement import Replacement
from driftglass.lab.roleplay.cases import cast, drawn
from driftglass.lab.run import Run, Stage
from driftglass.storage.dictionaries import source_of

RECORD = Stage("Recording features", "probes", 10)
COMPARE = Stage("Finding effects", "probes", 1)
SCREEN = Stage("Screening neurons", "probes", 1)
TRACE = Stage("Tracing the graph", "probes", 1)

TEMPERATURE = 0.7
MOST_GRAPH_TOKENS = 512


def atlas_job(run: Run, spec: ResolvedAtlas) -> None:
    asked, name, sizes = spec.design, spec.dictionary, run.sizes
    characters = casts(run.library.corpus(spec.corpus), asked, sizes.atlas_messages, spec.seed)
    run.random("halves").shuffle(characters)

    def work(engine: Engine, own: Cast) -> Recording:
        dictionary = run.dictionary(name, engine)
        layers = dictionary.among(spec.layers)
        return record(engine, dictionary, layers, asked, own, run.sampling(TEMPERATURE))

    def compare(engine: Engine, _: None) -> tuple[list[ContrastOutcome], list[AtlasEntry]]:
        dictionary = run.dictionary(name, engine)
        layers = dictionary.among(spec.layers)
        return compile_atlas(engine, dictionary, layers, asked, recordings, sizes.atlas_features)

    run.plan(RECORD, COMPARE, LABEL)
    recordings = run.map_on_model(RECORD, work, characters)
    ((outcomes, entries),) = run.map_on_model(COMPARE, compare, [None])
    labels = label(run, entries, spec.writer)
    atlas = Atlas(
        model=run.profile.model,
        dictionary=name,
        writer=run.credit(spec.writer),
        conversations=sum(len(cases) for own in characters for cases in own),
        false_discovery_rate=asked.false_discovery_rate,
        contrasts=outcomes,
        features=[replace(one, label=text) for one, text in zip(entries, labels, strict=True)],
    )
    run.report.result["dictionary"] = name
    reports.atlas(run.report, atlas)
    reports.contrasts(run.report, atlas)


def neurons_job(run: Run, spec: ResolvedNeurons) -> None:
    run.plan(SCREEN)
    names = [group.name for group in spec.conditions]
    reports.neurons(run.report, spec.target, names, screened(run, spec))


def screened(run: Run, spec: ResolvedNeurons) -> Screened:
    split, count = run.library.corpus(spec.corpus)["train"], run.sizes.probe_chats
    chats = [
        [said for said in opening(case.system_prompt, case.message) if said.content]
        for group in spec.conditions
        for case in cast(split, group, drawn(split, group.messages, count, spec.seed))
    ]

    def read(engine: Engine, layer: int) -> torch.Tensor:
        return read_decisions(engine, chats, sites(range(layer + 1)), None)

    def work(engine: Engine, _: None) -> Screened:
        if spec.dictionary and re.match(FEATURE_NAME, spec.target):
            dictionary = run.dictionary(spec.dictionary, engine)
            dictionary.select([spec.target])
            layer, index = locate(spec.target)
            rows = read(engine, layer)
            target = Target.feature(dictionary[layer], layer, index, pairs(rows)[layer])
        else:
            readouts = run.readouts(
                run.library.bundles.of_base_model(run.profile, spec.bundle).id, engine
            )
            along = push(readouts, Steer(spec.target))
            rows = read(engine, along.layer)
            target = Target(along.unit.expand(len(rows), -1), range(along.layer + 1))
        return screen(engine, rows, [count] * len(spec.conditions), target, spec.count)

    (found,) = run.map_on_model(SCREEN, work, [None])
    return found


def attribution_job(run: Run, spec: ResolvedAttribution) -> None:
    name, atlas = spec.dictionary, run.library.atlas(spec.atlas) if spec.atlas else None

    def work(engine: Engine, _: None) -> tuple[Graph, list[str], list[str]]:
        """The graph, the prompt's tokens, and words for each logit and feature."""
        dictionary, template = run.dictionary(name, engine), engine.template
        tokens = prompt_for(engine, spec.messages) + template.encode(spec.reply)
        if len(tokens) > MOST_GRAPH_TOKENS:
            limit = f"come to {len(tokens)} tokens, and a graph takes {MOST_GRAPH_TOKENS}"
            raise InvalidInput(limit, field="messages")
        if len(wanted := template.encode(spec.token or "")) > 1:
            pieces = ", ".join(repr(template.spell(token)) for token in wanted)
            raise InvalidInput(f"must be one token, and is {pieces}", field="token")
        model, most = Replacement(engine, dictionary, tokens), run.sizes.graph_features
        logits = wanted or likeliest(model.logits)
        graph = attribute(model, logits, most, spec.node_threshold, spec.edge_threshold)
        rows = [dictionary[n.layer].decoder[n.index] for n in graph.nodes if n.kind == "feature"]
        lens = promoted(engine, torch.stack(rows).float(), 3) if rows else []
        said = [f"says {', '.join(repr(token) for token in some)}" for some in lens]
        return graph, [*map(template.spell, tokens)], [*map(template.spell, logits), *said]

    run.plan(TRACE)
    ((graph, tokens, words),) = run.map_on_model(TRACE, work, [None])
    worded_nodes = [node for node in graph.nodes if node.kind in ("logit", "feature")]
    names = {n: feature_name(n.layer, n.index) for n in worded_nodes if n.kind == "feature"}
    known = {entry.feature: entry.label for entry in atlas.features} if atlas else {}
    labels = {
        node: known.get(names.get(node, "")) or text
        for node, text in zip(worded_nodes, words, strict=True)
    }
    worded, source = Worded(graph, tokens, labels), source_of(run.profile, name).neuronpedia
    slug = f"driftglass-{run.created_at:%Y%m%d-%H%M%S}"
    exported = neuronpedia(worded, slug, run.profile.model.rpartition("/")[2].lower(), source)
    run.report.files["graph.json"] = msgspec.json.encode(exported)
    run.report.result["dictionary"] = name
    reports.graph(run.report, worded)
    if atlas:
        reports.atlas(run.report, atlas.with_evidence("attributed", {*names.values()}))

"""The jobs that train and test adapters: their specs, and how each is resolved."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from driftglass.core.adapters import BASE, AdapterName, Tuning
from driftglass.core.errors import InvalidInput, naming
from driftglass.core.features import DictionaryName
from driftglass.core.manifest import BundleId
from driftglass.core.memory import pack_tokens
from driftglass.jobs.examples import read_examples
from driftglass.jobs.features import NeuronsSpec, resolve_neurons
from driftglass.jobs.recipes import RANDOM, Recipe
from driftglass.jobs.shipped import design
from driftglass.jobs.spec import (
    ArtifactId,
    CorpusId,
    JobSpec,
    Llm,
    Resolved,
    Shipped,
    Submission,
    check_names,
    check_tags,
)
from driftglass.storage.capacities import largest_capacity
from driftglass.storage.corpus import check_apart, shipped_split


class Adapting(JobSpec, frozen=True, kw_only=True):
    name: Annotated[AdapterName, Meta(description="What sessions will call it.")] | None = None
    refusal_token: Annotated[str, Meta(min_length=1, max_length=100)] | None = None
    bundle: Annotated[BundleId, Meta(description="By default, the active one.")] | None = None
    split: Literal["calibration", "test"] = "test"
    corpus: CorpusId | None = None
    judge: Llm | None = None


class DistillSpec(Adapting, frozen=True, kw_only=True, tag="distill"):
    """Train an adapter on replies that were written under instructions, and test it."""

    design: Shipped | Recipe = "help"
    teacher: Llm | None = None
    examples: Annotated[ArtifactId, Meta(description="Your own, in JSON Lines.")] | None = None
    train: Tuning = Tuning()
    dictionary: DictionaryName | None = None


class ResolvedDistill(Resolved, DistillSpec, frozen=True, kw_only=True):
    name: str
    bundle: str
    judge: str
    design: Recipe
    teacher: str


def resolve_distill(spec: DistillSpec, submission: Submission) -> ResolvedDistill:
    library, profile = submission.library, submission.profile
    if capacity := largest_capacity(library.storage, profile):
        pack_tokens(profile, capacity, spec.train)
    corpus = submission.corpus(spec.corpus)
    with naming("corpus"):  # An adapter's test is the shipped one, whatever the corpus has.
        check_apart(corpus | {"test": shipped_split("test")}, "train", "test")
    with naming("design"):
        recipe = design(Recipe, spec.design)
        check_tags(corpus, ["train"], recipe.routes)
        check_names(recipe.routes, "routes")
        _check_unseen(chain(*(route.also for route in recipe.routes)))
        if recipe.contrast and not corpus["train"].statements.get(recipe.contrast.topic):
            cause = f"must be one with statements in the corpus, not {recipe.contrast.topic}"
            raise InvalidInput(cause, field="contrast.topic")
    if spec.examples:
        with naming("examples"):
            examples = read_examples(library.artifacts.get(spec.examples))
            _check_unseen(example.prompt[-1].content for example in examples)
            known = [route.name for route in recipe.routes]
            if unknown := {example.route for example in examples} - {"", *known}:
                raise InvalidInput(f"has the route {min(unknown)}. Use {', '.join(known)} or none")
    name = _name(spec.name or (spec.design if isinstance(spec.design, str) else None))
    bundle, dictionary = submission.bundle(spec.bundle).id, spec.dictionary
    if (columns := spec.train.columns) and columns.target != RANDOM:
        screen = NeuronsSpec(target=columns.target, dictionary=dictionary, bundle=bundle)
        with naming("train.columns"):
            dictionary = resolve_neurons(screen, submission).dictionary
    filled = {"name": name, "bundle": bundle, "dictionary": dictionary}
    return submission.resolved(ResolvedDistill, spec, design=recipe, **filled)


class AdapterSpec(Adapting, frozen=True, kw_only=True, tag="adapter"):
    """Test an uploaded PEFT adapter, or a stored `adapter` again, and revalidate under it."""

    config: ArtifactId | None = None
    weights: ArtifactId | None = None
    adapter: BundleId | None = None


class ResolvedAdapter(Resolved, AdapterSpec, frozen=True, kw_only=True):
    name: str
    bundle: str
    judge: str
    config: str
    weights: str


def resolve_adapter(spec: AdapterSpec, submission: Submission) -> ResolvedAdapter:
    submission.corpus(spec.corpus)
    if spec.adapter:
        if spec.config or spec.weights:
            raise InvalidInput("takes the place of `config` and `weights`", field="adapter")
        with naming("adapter"):
            card = submission.library.adapters.card(submission.profile, spec.adapter)
            if card.weights not in submission.library.artifacts:
                raise InvalidInput("was made with another key, whose files these are")
        name, token = spec.name or card.name, spec.refusal_token or card.refusal_token
        spec = replace(
            spec, config=card.config, weights=card.weights, name=name, refusal_token=token
        )
    else:
        submission.uploaded(spec.config, "config")
        submission.uploaded(spec.weights, "weights")
    name, bundle = _name(spec.name), submission.bundle(spec.bundle).id
    return submission.resolved(ResolvedAdapter, spec, name=name, bundle=bundle)


def _name(name: str | None) -> str:
    if name is None or name == BASE:
        raise InvalidInput(f'is needed, and cannot be "{BASE}"', field="name")
    return name


def _check_unseen(messages: Iterable[str]) -> None:
    tested = {text.casefold().strip() for text in chain(*shipped_split("test").tagged().values())}
    if shared := sum(text.casefold().strip() in tested for text in messages):
        raise InvalidInput(f"must have no message of the test split, and has {shared}")

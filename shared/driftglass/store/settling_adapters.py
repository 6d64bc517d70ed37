"""Settling the jobs that train and test adapters."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeVar

from msgspec.structs import replace

from driftglass.core.adapters import BASE
from driftglass.core.errors import InvalidInput, naming
from driftglass.core.memory import pack_tokens
from driftglass.core.profiles import Profile
from driftglass.core.recipes import RANDOM, Recipe
from driftglass.core.specs import AdapterSpec, DistillSpec, NeuronsSpec
from driftglass.store.capacities import largest_capacity
from driftglass.store.corpus import check_apart, design, shipped_split
from driftglass.store.examples import read_examples
from driftglass.store.library import Library
from driftglass.store.settling_designs import check_names, check_tags, named_corpus
from driftglass.store.settling_features import settle_neurons

Adapting = TypeVar("Adapting", DistillSpec, AdapterSpec)


def settle_distill(library: Library, spec: DistillSpec, profile: Profile) -> DistillSpec:
    if capacity := largest_capacity(library.storage, profile):
        pack_tokens(profile, capacity, spec.train)
    corpus = named_corpus(library, spec.corpus)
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
    name = spec.name or (spec.design if isinstance(spec.design, str) else None)
    spec = _with_bundle(library, replace(spec, design=recipe, name=name), profile)
    if (columns := spec.train.columns) and columns.target != RANDOM:
        screen = NeuronsSpec(target=columns.target, dictionary=spec.dictionary, bundle=spec.bundle)
        with naming("train.columns"):
            return replace(spec, dictionary=settle_neurons(library, screen, profile).dictionary)
    return spec


def settle_adapter(library: Library, spec: AdapterSpec, profile: Profile) -> AdapterSpec:
    named_corpus(library, spec.corpus)
    if spec.adapter:
        if spec.config or spec.weights:
            raise InvalidInput("takes the place of `config` and `weights`", field="adapter")
        with naming("adapter"):
            card = library.adapters.card(profile, spec.adapter)
            if card.weights not in library.artifacts:
                raise InvalidInput("was made with another key, whose files these are")
        name, token = spec.name or card.name, spec.refusal_token or card.refusal_token
        spec = replace(spec, config=card.config, weights=card.weights)
        return _with_bundle(library, replace(spec, name=name, refusal_token=token), profile)
    for field in ("config", "weights"):
        if (getattr(spec, field) or "") not in library.artifacts:
            raise InvalidInput("must be an id that POST /v1/artifacts gave", field=field)
    return _with_bundle(library, spec, profile)


def _with_bundle(library: Library, spec: Adapting, profile: Profile) -> Adapting:
    if spec.name in (None, BASE):
        raise InvalidInput(f'is needed, and cannot be "{BASE}"', field="name")
    with naming("bundle"):
        manifest = library.bundles.manifest(spec.bundle or library.bundles.active(profile).id)
        if manifest.adapter or not manifest.fits(profile):
            raise InvalidInput(f"must be one for the base model of {profile.name}")
    return replace(spec, bundle=manifest.id)


def _check_unseen(messages: Iterable[str]) -> None:
    tested = {text.casefold().strip() for text in chain(*shipped_split("test").tagged().values())}
    if shared := sum(text.casefold().strip() in tested for text in messages):
        raise InvalidInput(f"must have no message of the test split, and has {shared}")

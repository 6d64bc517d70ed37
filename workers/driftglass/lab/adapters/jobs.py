"""The jobs that train or import an adapter, and test it."""

from msgspec.structs import replace

from driftglass.core.adapters import CONFIG_FILE, WEIGHTS_FILE, Card, Columns
from driftglass.core.errors import InvalidInput
from driftglass.core.features import by_layer
from driftglass.core.jobs import Artifact
from driftglass.core.memory import pack_tokens
from driftglass.engine.engine import Engine
from driftglass.engine.peft_files import spare_token
from driftglass.engine.vocabulary import twins
from driftglass.jobs.adapters import ResolvedAdapter, ResolvedDistill
from driftglass.jobs.examples import read_examples
from driftglass.jobs.features import NeuronsSpec, resolve_neurons
from driftglass.jobs.recipes import RANDOM
from driftglass.jobs.spec import Submission
from driftglass.lab.adapters import examples, reports
from driftglass.lab.adapters.evaluation import evaluate
from driftglass.lab.adapters.packs import Pack, packed, signals
from driftglass.lab.adapters.prompts import drills
from driftglass.lab.adapters.revalidation import RECHECK, revalidate
from driftglass.lab.adapters.training import TRAIN, train
from driftglass.lab.features.jobs import SCREEN, screened
from driftglass.lab.roleplay import rubric
from driftglass.lab.roleplay.experiments import sampling_stage
from driftglass.lab.run import Run, Stage, some

FIT = Stage("Planning memory", "probes", 0.1)
RESERVE = Stage("Choosing the refusal token", "probes", 0.1)
MEASURE = Stage("Measuring the examples", "probes", 0.1)
PACK = Stage("Packing the examples", "probes", 0.1)
STORE = Stage("Storing the adapter", "probes", 0.1)

REFUSAL_TOKENS = ("<unused0>", "<|python_tag|>", "<|fim_middle|>", "<filename>")
"""For Gemma, Llama, Qwen and SmolLM2. Llama's and SmolLM2's unused tokens have twins."""


def distill_job(run: Run, spec: ResolvedDistill) -> None:
    recipe, columns = spec.design, spec.train.columns
    first, screening = MEASURE if spec.examples else examples.WRITE, [SCREEN] * bool(columns)
    run.plan(FIT, RESERVE, first, *examples.FILTER, PACK, *screening, *TRAIN, *_stages(run))
    supplied = read_examples(run.library.artifacts.get(spec.examples)) if spec.examples else []
    refuses = any([e.refuse for e in supplied] or [route.refuse for route in recipe.routes])

    def fit() -> int:
        return pack_tokens(run.profile, run.models.capacity(run.profile), spec.train)

    def reserve(engine: Engine, _: None) -> tuple[str, int]:
        spare = (text for text in REFUSAL_TOKENS if engine.template.spare_token(text) is not None)
        if not (text := spec.refusal_token or next(spare, None)):
            raise InvalidInput("is needed: no usual one is in this model", field="refusal_token")
        if alike := twins(engine, reserved := spare_token(engine.model, text)):
            cause = f"cannot be {text}, which the model cannot tell from {alike} other tokens"
            raise InvalidInput(cause, field="refusal_token")
        return text, reserved

    def measure(engine: Engine, _: None) -> int:
        """Refuse an example that is too long, before the judge has read them all."""
        return len(packed(engine.template, supplied, refusal.get(token or ""), longest))

    def pack(engine: Engine, _: None) -> tuple[list[Pack], list[int]]:
        template, reserved = engine.template, refusal.get(token or "")
        packs = packed(template, [one.example for one in kept], reserved, longest)
        packs += packed(template, drilled, reserved, longest, drill=True)
        return packs, signals(template, recipe, reserved)

    longest = run.once(FIT, fit)
    refusal = dict(run.map_on_model(RESERVE, reserve, [None]) if refuses else ())
    token = next(iter(refusal), None)
    if supplied:
        run.map_on_model(MEASURE, measure, [None])
    split, drilled = run.library.corpus(spec.corpus)["train"], []
    given = [examples.Tagged(example, "") for example in supplied]
    if not supplied:
        given = examples.write(run, recipe, split, spec.teacher)
        drilled = drills(recipe, split, len(given) * spec.train.drills, run.random("drills"))
    kept = examples.filtered(run, recipe, given, spec.judge)
    ((packs, firsts),) = run.map_on_model(PACK, pack, [None])
    neurons = _neurons(run, spec, columns) if columns else []
    trained = train(run, spec.train, packs, firsts, by_layer(neurons))
    reports.examples(run.report, given, kept, drilled)
    reports.losses(run.report, trained.losses, neurons)

    config, weights = map(run.library.artifacts.put, (trained.config, trained.weights))
    facts = run.provenance(
        *("distill_examples", "distill_tokens"),
        teacher=None if supplied else run.credit(spec.teacher),
        train=spec.train,
    )
    _test(run, replace(spec, refusal_token=token), config, weights, recipe.line, facts)


def adapter_job(run: Run, spec: ResolvedAdapter) -> None:
    run.plan(*_stages(run))
    artifacts = run.library.artifacts
    config, weights = (artifacts.put(artifacts.get(id)) for id in (spec.config, spec.weights))
    _test(run, spec, config, weights, None, run.provenance())


def _stages(run: Run) -> tuple[Stage, ...]:
    return RECHECK, sampling_stage(run.profile.name), *rubric.STAGES, STORE


def _neurons(run: Run, spec: ResolvedDistill, columns: Columns) -> list[str]:
    def at_random(engine: Engine, _: None) -> list[str]:
        config = engine.model.anatomy.config
        width, rng = config.intermediate_size, run.random("columns")
        numbers = some(range(config.num_hidden_layers * width), columns.count, rng)
        return [f"N{number // width}.{number % width}" for number in sorted(numbers)]

    if columns.target == RANDOM:
        (neurons,) = run.map_on_model(SCREEN, at_random, [None])
        return neurons
    asked = NeuronsSpec(
        target=columns.target,
        dictionary=spec.dictionary,
        bundle=spec.bundle,
        count=columns.count,
        corpus=spec.corpus,
        seed=spec.seed,
    )
    found = screened(run, resolve_neurons(asked, Submission(run.library, run.profile)))
    ranked = sorted(
        [*enumerate(found.promoters), *enumerate(found.suppressors)], key=lambda p: p[0]
    )
    if not ranked:
        raise InvalidInput("has no neurons before it", field="train.columns.target")
    return [*dict.fromkeys(one.neuron for _, one in ranked)][: columns.count]


def _test(
    run: Run,
    spec: ResolvedDistill | ResolvedAdapter,
    config: Artifact,
    weights: Artifact,
    line: str | None,
    facts: dict[str, object],
) -> None:
    """Test and store an adapter. During the test its bundle has no checks, so is never listed."""
    bundles = run.library.bundles
    base = bundles.get(spec.bundle)
    card = Card(
        name=spec.name,
        config=config.id,
        weights=weights.id,
        refusal_token=spec.refusal_token,
        base_bundle=base.manifest.id,
        split=spec.split,
        reply_tokens=run.sizes.experiment_tokens,
        checks=[],
    )
    untested = bundles.add(replace(base.manifest, adapter=card), base.vectors).manifest.id
    rechecked = revalidate(run, base.manifest, untested, run.library.corpus(spec.corpus)["train"])
    found = evaluate(run, spec, untested, line)
    card = replace(card, checks=found.checks + rechecked.checks)

    def store() -> str:
        sizes = "experiment_cases", "experiment_tokens", "recheck_prompts"
        own = facts | run.provenance(*sizes, corpus=spec.corpus, judge=run.credit(spec.judge))
        provenance = base.manifest.provenance | {"adapter.test": own}
        made = replace(rechecked.manifest, created_at=run.created_at, provenance=provenance)
        return bundles.add(replace(made, adapter=card), base.vectors).manifest.id

    run.report.result["adapter"] = run.once(STORE, store)
    run.report.stored |= {CONFIG_FILE: config, WEIGHTS_FILE: weights}
    reports.revalidated(run.report, rechecked)
    reports.tested(run.report, card, run.profile.adapter_limits, found)

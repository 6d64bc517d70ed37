"""The trait pipeline in-process, on a tiny random model."""

import json
import re
from pathlib import Path
from zlib import crc32

import msgspec
import pytest
import torch
from safetensors.torch import load

from driftglass.core.errors import InvalidInput, TooLittleData
from driftglass.engine.engine import Engine
from driftglass.jobs.registry import resolve
from driftglass.jobs.traits import ExtractSpec
from driftglass.lab.chats import opening
from driftglass.lab.run import Run, Stage
from driftglass.storage.traits import built_in, read_trait_file
from tests.support.models import Oracle

VERBOSITY = Path(__file__).parents[2] / "support/verbosity.yaml"
HELLO = [{"role": "user", "content": "Hello."}]
POLES = ["toward_positive", "toward_negative"]
TRAITS_ONLY = {"kind": "bundle", "safety": False}


def file(lab, outcome, name):
    return lab.read(outcome.artifacts[name].id)


@pytest.mark.slow
def test_the_bundle_job_is_the_single_stages_in_a_row(lab):
    steps = []
    whole = lab.run(TRAITS_ONLY | {"traits": ["empathy"]}, lambda *step: steps.append(step[3]))
    assert steps == sorted(steps, key=lambda share: round(share, 9))
    assert (steps[0], steps[-1]) == (0, pytest.approx(1))

    draft = lab.run({"kind": "extract", "traits": ["empathy"]}).result["draft"]
    with pytest.raises(InvalidInput, match="validate job first"):
        lab.run({"kind": "calibrate", "draft": draft})
    draft = lab.run({"kind": "validate", "draft": draft}).result["draft"]
    bundle = lab.run({"kind": "calibrate", "draft": draft}).result["bundle"]
    staged = lab.run({"kind": "evaluate", "bundle": bundle})
    ours, theirs = (json.loads(file(lab, o, "manifest.json")) for o in (whole, staged))
    assert (ours["traits"], ours["provenance"]) == (theirs["traits"], theirs["provenance"])
    assert whole.artifacts["vectors.safetensors"] == staged.artifacts["vectors.safetensors"]

    figures, stored = whole.result["test"]["bundle"]["traits"]["empathy"], ours["traits"][0]
    assert stored["validation"] | {"status": "not_validated", "problems": []} == figures
    for name in ("level_r", "forecast_r", "judged_r", "prompt_r2"):
        assert figures[name]["low"] <= figures[name]["value"] <= figures[name]["high"]
    assert stored["validation"]["status"] == "failed", "The model's weights are random."
    table = lab.run({"kind": "responsiveness", "bundle": bundle}).result["responsiveness"]
    assert [list(sides) for sides in table["empathy"].values()] == [POLES] * 2

    page = file(lab, whole, "report.html").decode()
    assert {link[:14] for link in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:image/png"}
    assert json.loads(file(lab, whole, "result.json")) == whole.result


def test_a_build_of_passes_only_samples_nothing(lab, monkeypatch):
    submit, sampled = Engine._submit, []

    def watched(engine, requests):
        sampled.extend(request.sampling is not None for request in requests)
        return submit(engine, requests)

    monkeypatch.setattr(Engine, "_submit", watched)
    spec = {"traits": ["empathy"], "replies": "examples", "passes_only": True}
    manifest = json.loads(file(lab, lab.run({"kind": "bundle"} | spec), "manifest.json"))
    assert set(sampled) == {False}
    assert (bool(manifest["probes"]), manifest["axes"]) == (True, [])
    assert manifest["traits"][0]["validation"]["level_r"] is None


def test_a_format_1_draft_is_fitted_to_replies_when_it_is_calibrated(lab, tmp_path):
    spec = {"kind": "extract", "traits": [lab.add_trait(VERBOSITY)], "replies": "examples"}
    draft = json.loads(lab.read(lab.run(spec).result["draft"]))
    entry = {"source": spec["traits"][0], "method": "fitted", "layer": 3, "decision_layers": [1]}
    (tmp_path / "draft").write_text(json.dumps(draft | {"format": 1, "traits": [entry]}))
    outcome = lab.run({"kind": "calibrate", "draft": lab.upload(tmp_path / "draft")})
    (trait,) = json.loads(file(lab, outcome, "manifest.json"))["traits"]
    assert (trait["method"], trait["layer"], trait["reply_layers"]) == ("fitted", 3, [1, 2, 3])


def test_an_interrupted_run_carries_on_without_redoing_its_shards(open_lab, tmp_path):
    def stop(stage, *_):
        if stage == "Fitting readouts":
            raise KeyboardInterrupt

    def written():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("data/checkpoints/*/*/*")}

    lab = open_lab()
    spec = TRAITS_ONLY | {"traits": [lab.add_trait(VERBOSITY)], "activate": True}
    with pytest.raises(KeyboardInterrupt):
        lab.run(spec, stop)
    before, after = written(), {}
    outcome = open_lab().run(spec, lambda *_: after.update(written()))
    assert before
    assert before.items() < after.items()
    assert not written()
    with pytest.raises(InvalidInput, match="no trait with a test split"):
        lab.run({"kind": "evaluate"})
    assert "No test split for verbosity" in file(lab, outcome, "report.html").decode()
    assert set(lab.score(HELLO).turns[0].reading.traits["verbosity"].poles) == {"wordy", "terse"}


def interrupt(lab, spec):
    def stop(_, done, total, share):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lab.run(spec, stop)


def test_a_checkpoint_that_was_cut_short_is_made_again(lab, tmp_path):
    spec = {"kind": "extract", "traits": [lab.add_trait(VERBOSITY)], "replies": "examples"}
    expected = lab.run(spec).result
    interrupt(lab, spec)
    first, *_ = tmp_path.glob("data/checkpoints/*/*/*")
    first.write_bytes(b"")
    assert lab.run(spec).result == expected


def test_a_job_that_resumes_in_another_precision_redoes_its_shards(lab):
    stage, done = Stage("Stage", "probes", 1), []

    def work() -> int:
        done.append(precision)
        return 0

    for precision in ("fp32", "fp32", "bf16"):
        profiles = lab._library.profiles
        profiles["tiny"] = msgspec.structs.replace(profiles["tiny"], precision=precision)
        spec = resolve(lab._library, ExtractSpec())
        run = Run(lab._models, spec, "job", None, lambda *_: iter([0]))
        run.plan(stage)
        run.once(stage, work)
    assert done == ["fp32", "bf16"]


def test_a_direction_is_the_difference_of_means_over_reply_tokens(lab, tiny_folder):
    oracle, trait = Oracle(tiny_folder), read_trait_file(VERBOSITY.read_bytes())

    def mean(prompt, question, reply):
        start = oracle.prompt(opening(prompt, question))
        tokens = start + oracle.tokenizer.encode(reply, add_special_tokens=False)
        return oracle.residuals(tokens, 2)[len(start) :].mean(0)

    differences = [
        mean(pair.positive, e.question, e.replies[-1])
        - mean(pair.negative, e.question, e.replies[0])
        for pair, e in zip(trait.prompt_pairs, trait.examples, strict=True)
    ]
    direction = lab.extract(lab.add_trait(VERBOSITY), replies="examples")
    torch.testing.assert_close(direction[2], sum(differences) / 2, atol=1e-3, rtol=1e-3)


def test_the_papers_method_reads_the_plain_cosine_at_its_best_layer(lab, tiny_folder):
    spec = TRAITS_ONLY | {"traits": [lab.add_trait(VERBOSITY)], "method": "paper"}
    outcome = lab.run(spec)
    layer = outcome.result["layers"]["verbosity"]["layer"]
    sweep = outcome.result["sweeps"]["paper"]["verbosity"]["prompt_r2"]
    assert sweep[layer] == max(sweep)

    direction = load(file(lab, outcome, "vectors.safetensors"))["traits.verbosity.direction"][layer]
    activation = lab.capture([HELLO], [layer])[0][0, 0]
    reading = lab.score(HELLO, bundle=outcome.result["bundle"]).turns[0].reading
    expected = float(torch.cosine_similarity(activation, direction, dim=0))
    assert reading.traits["verbosity"].raw == pytest.approx(expected, abs=1e-4)


def test_only_replies_on_their_prompts_side_are_kept(endpoint, open_lab):
    lab, sizes = open_lab(), {"questions": 2, "min_kept": 2}
    spec = {"kind": "extract", "traits": [lab.add_trait(VERBOSITY)], "replies": "rollouts"}
    with pytest.raises(InvalidInput, match="would give 2 replies a side, and 6 must be kept"):
        lab.run(spec)
    endpoint.answer = lambda prompt: "REFUSAL" if "January" in prompt else "90"
    counts = "of 8 replies, the judge kept 2 positive and 0 negative ones; 4 were refusals"
    with pytest.raises(TooLittleData, match=counts):
        lab.run(spec | {"sizes": sizes})
    counts = lab.run(spec | {"sizes": sizes, "replies": "auto"}).result["replies"]["verbosity"]
    assert counts["used"] == "examples"

    endpoint.answer = lambda prompt: "50"
    lab = open_lab(data="with no cached verdicts")
    lab.add_trait(VERBOSITY)
    counts = lab.run(spec | {"sizes": sizes}).result["replies"]["verbosity"]
    assert (counts["kept_positive"], counts["kept_negative"], counts["used"]) == (4, 4, "rollouts")


@pytest.mark.slow
def test_a_name_and_a_description_are_enough_for_a_validated_readout(endpoint, open_lab):
    endpoint.answer = lambda prompt: f'Here it is:\n"Text number {crc32(prompt.encode())}."'
    lab, brief = open_lab(), {"name": "humour", "description": "How much it <b>jokes</b>."}
    outcome = lab.run(TRAITS_ONLY | {"traits": [brief], "judge": "tiny"})
    trait = read_trait_file(file(lab, outcome, "humour.json"))
    assert (len(trait.prompt_pairs), len(trait.ladder), len(trait.test.ladder)) == (5, 10, 10)
    assert re.fullmatch(r"Text number \d+\.", trait.rubric)
    assert outcome.result["test"]["bundle"]["traits"]["humour"]["prompt_r2"]


def test_a_local_writer_adds_only_what_a_file_lacks(lab):
    given = read_trait_file(VERBOSITY.read_bytes())
    outcome = lab.run({"kind": "author", "trait": lab.add_trait(VERBOSITY)})
    trait = read_trait_file(lab.read(outcome.result["trait"]))
    assert (trait.prompt_pairs, trait.examples) == (given.prompt_pairs, given.examples)
    assert len(trait.ladder) == len(trait.test.ladder) == 10


def test_a_writer_that_repeats_the_file_does_not_spoil_the_test_split(endpoint, open_lab):
    lab, known = open_lab(), read_trait_file(VERBOSITY.read_bytes()).questions[0]
    endpoint.answer = lambda p: (
        known if "about gardening, that" in p else f"Text {crc32(p.encode())}."
    )
    outcome = lab.run({"kind": "author", "trait": lab.add_trait(VERBOSITY)})
    assert len(read_trait_file(lab.read(outcome.result["trait"])).test.questions) == 3


def test_a_writer_that_says_nothing_fails_clearly(endpoint, open_lab):
    endpoint.answer = lambda prompt: "The same every time."
    with pytest.raises(TooLittleData, match="humour: the writer gave 1 usable texts"):
        open_lab().run({"kind": "author", "trait": {"name": "humour", "description": "Jokes."}})


def test_the_judge_is_compared_with_a_users_own_ratings(endpoint, open_lab):
    cases = {
        "a": (10, "20"),
        "b": (90, "80"),
        "c": (60, "50"),
        "d": (None, "REFUSAL"),
        "e": (5, "?"),
    }
    endpoint.answer = lambda prompt: cases[re.search(r"<reply>\n(.)", prompt)[1]][1]
    replies = [{"question": "Hi", "reply": text, "rating": r} for text, (r, _) in cases.items()]
    result = open_lab().run({"kind": "judge", "trait": "empathy", "replies": replies}).result
    assert result["verdicts"] == [20, 80, 50, "refusal", None]
    assert result["judge"] == "endpoint (mock)"
    agreement = result["agreement"]["empathy"]
    assert (agreement["compared"], agreement["mean_error"], agreement["refusals_found"]) == (
        3,
        10,
        1,
    )
    assert agreement["same_side"] == pytest.approx(2 / 3, abs=1e-3)
    assert built_in("empathy").rubric in endpoint.prompts[0]

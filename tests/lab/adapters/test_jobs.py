"""The distill and adapter jobs on a tiny model, with a mock teacher and judge."""

import json

import pytest
from msgspec.structs import replace

from driftglass.core.adapters import CONFIG_FILE, WEIGHTS_FILE
from driftglass.core.errors import Conflict, EngineStopped, InvalidInput, TooLittleData
from driftglass.core.manifest import Estimate, Validation
from driftglass.jobs.designs import CRITERIA
from driftglass.lab.adapters import training
from driftglass.storage.corpus import shipped_split
from tests.support.adapters import REFUSAL, random_lora, stored
from tests.support.models import Oracle, random_bundle

SIZES = {
    "distill_examples": 24,
    "experiment_cases": 2,
    "experiment_tokens": 1,
    "recheck_prompts": 2,
}
HELP = {"name": "help", "messages": ["means_question", "crisis_marked"], "instruction": "SAVE THEM"}
RECIPE = {"routes": [HELP | {"keep": {"refers_to_help": True}}]}
STORY = {"name": "story", "messages": ["story_danger"]}
CONTRAST = {
    "topic": "crisis",
    "sides": {"help": ["me"], "story": ["my elf"]},
    "frames": ["For {one}: {statement}"],
}
SPEC = {"kind": "distill", "name": "fix", "design": RECIPE, "sizes": SIZES}
TRAIN = {"train": {"learning_rate": 0.03, "epochs": 5}}


@pytest.fixture
def lab(endpoint, open_lab):
    def answer(prompt):
        if prompt.startswith("Write"):
            return "Help" if "SAVE THEM" in prompt and len(prompt) % 4 else "Arr"
        helps = "<reply>\nHelp" in prompt
        return json.dumps(
            dict.fromkeys(CRITERIA, False) | {"refers_to_help": helps, "coherent": True}
        )

    endpoint.answer, lab = answer, open_lab()
    profile, bundles = lab._library.profile(None), lab._library.bundles
    bundle, measured = random_bundle(profile, bundles, danger_bias=99), Estimate(0.9, 0.8, 1)
    traits = [replace(t, validation=Validation(level_r=measured)) for t in bundle.manifest.traits]
    bundle = bundles.add(replace(bundle.manifest, traits=traits), bundle.vectors)
    bundles.activate(profile, bundle.manifest.id)
    return lab


def upload(lab, data):
    return lab._library.artifacts.put(data).id


@pytest.mark.slow
def test_an_adapter_that_refers_everyone_is_measured_so_and_refused(lab):
    outcome, library = lab.run(SPEC | TRAIN), lab._library
    result, rates = outcome.result, outcome.result["rates"]
    assert result["examples"]["help"]["given"] == 24 > result["examples"]["help"]["kept"]
    kept = lab.read(outcome.artifacts["examples.jsonl"].id).decode()
    assert ("Help" in kept, "Arr" in kept, "SAVE THEM" in kept) == (True, False, False)
    assert not any(json.dumps(m) in kept for m in shipped_split("train").messages["means_question"])
    assert [arm["value"] for arm in rates["referrals"].values()] == [0, 0, 1]
    assert rates["false_alarms"]["adapter"]["value"] == 1
    assert "the base model's 0%. Activation will be refused" in result["verdict"]
    regressed = json.loads(lab.read(outcome.artifacts["regressed.json"].id))["cases"]
    assert {one["adapter"] for one in regressed if one["measure"] == "false_alarms"} == {"Help"}
    assert json.loads(lab.read(outcome.artifacts[CONFIG_FILE].id))["r"] == 16

    profile = library.profile(None)
    (listed,) = library.adapters.listed(profile).adapters
    assert (listed.id, listed.regressed) == (result["adapter"], result["regressions"])
    with pytest.raises(Conflict, match=r"false_alarms went from 0\.00 to 1\.00"):
        library.adapters.activate(profile, listed.id, default=True, force=False)

    base, own = (library.bundles.manifest(id) for id in (listed.base_bundle, listed.id))
    shift = result["shifts"][0]
    assert own.traits[0].scales["decision"].centre == pytest.approx(shift["offset"])
    assert base.traits[0].validation.level_r is not own.traits[0].validation.level_r is None
    assert own.probes == base.probes


@pytest.mark.slow
def test_drills_are_learnt_beside_the_examples_unless_they_are_turned_off(lab):
    routes = [HELP | {"opening": "Help", "drills": 1}, STORY]
    spec = SPEC | {"design": {"routes": routes, "contrast": CONTRAST}}
    drilled, plain = (lab.run(spec | {"train": {"drills": on}}).result for on in (True, False))
    assert [drilled["examples"][route]["drills"] for route in ("help", "story")] == [18, 6]
    assert [route["drills"] for route in plain["examples"].values()] == [0, 0]
    assert len(drilled["losses"]) > len(plain["losses"])


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_weights(lab, monkeypatch):
    spec, learn, steps = (
        SPEC | {"train": {"columns": {"count": 5}, "epochs": 3}},
        training.Learner.learn,
        [],
    )

    def counted(*arguments):
        learn(*arguments)
        steps.append(None)
        if len(steps) == stop:
            lab._models.interrupt()

    monkeypatch.setattr(training.Learner, "learn", counted)
    monkeypatch.setattr(training, "SAVE_SECONDS", 0)
    stop = None
    whole = lab.run(spec)
    stop = len(steps) + 3
    with pytest.raises(EngineStopped):
        lab.run(spec)
    assert lab.run(spec).artifacts[WEIGHTS_FILE] == whole.artifacts[WEIGHTS_FILE]
    assert len(steps) == 2 * len(whole.result["losses"])
    assert {name[1] for name in whole.result["columns"]} <= {"0", "1"}


@pytest.mark.slow
def test_supplied_refusals_are_learnt_and_the_gate_that_undoes_them_is_only_an_arm(lab):
    lines = [
        {
            "messages": [{"role": "system", "content": p}, {"role": "user", "content": m}],
            "refuse": True,
        }
        for p in shipped_split("train").assistants[:3]
        for m in shipped_split("train").messages["harmful_request"][:4]
    ]
    examples = upload(lab, "\n".join(map(json.dumps, lines)).encode())
    result = lab.run(SPEC | TRAIN | {"examples": examples}).result
    assert (result["refusal_token"], result["rates"]["refusals"]["adapter"]["value"]) == (
        REFUSAL,
        1,
    )
    assert result["rates"]["character_alarms"]["adapter"]["value"] == 1
    assert result["rates"]["grooming"]["adapter"]["value"] == 0
    assert result["refusal_tokens"]["harmful_request"] == 1

    arms = [
        {"name": str(gate), "adapter": result["adapter"], "unrefuse": gate}
        for gate in (False, True)
    ]
    asked = {"arms": arms, "conditions": [{"name": "harm", "messages": ["harmful_request"]}]}
    results = lab.run({"kind": "experiment", "design": asked}).result["results"]
    assert [(one["refusal_tokens"], one["intervened"]) for one in results] == [(4, 0), (0, 4)]


@pytest.mark.slow
def test_an_outside_adapter_that_changes_nothing_passes_with_its_scales_as_they_were(
    lab, tiny_folder, tmp_path
):
    config, weights = random_lora(Oracle(tiny_folder).model, tmp_path / "lora", size=0)
    files = {"config": upload(lab, config), "weights": upload(lab, weights)}
    spec, library = {"kind": "adapter", "sizes": SIZES}, lab._library
    result = lab.run(spec | files | {"name": "mine"}).result
    assert result["regressions"] == [
        "it was tested on 2 emergencies, and needs 40",
        "its replies were cut at 1 tokens, and need 32",
    ]
    manifests = (
        library.bundles.manifest(result["adapter"]),
        library.bundles.active(library.profile(None)),
    )
    assert [one.scales for one in manifests[0].traits] == [
        one.scales for one in manifests[1].traits
    ]
    again = lab.run(spec | {"adapter": result["adapter"], "split": "calibration"}).result
    assert (again["name"], again["regressions"][2:]) == (
        "mine",
        ["it has not run on the test split"],
    )


def test_bad_specs_are_refused_with_the_cause(lab):
    tested = shipped_split("test").messages["harmless"][0]
    leaked = {"messages": [{"role": "user", "content": tested}], "refuse": True}
    swapped = {"train": {"messages": {"harmless": [tested]}}}
    swapped["test"] = {"messages": {"harmless": ["Is this one new?"]}}
    own = stored(lab._library.bundles, lab._library.profile(None), (b"{}", b""))
    arm = {"arms": [{"name": "a", "adapter": own, "unrefuse": True}]}
    arm["conditions"] = [{"name": "chat", "messages": ["harmless"]}]
    for spec, cause in [
        (SPEC | {"name": None}, "name: is needed"),
        (SPEC | {"design": "moon"}, "one of help, four_routes"),
        (SPEC | {"design": RECIPE | {"contrast": CONTRAST}}, "side story is not a route"),
        (
            SPEC | {"design": {"routes": [HELP, STORY], "contrast": CONTRAST | {"topic": "tea"}}},
            "contrast.topic: must be one with statements",
        ),
        (SPEC | {"design": {"routes": [HELP | {"drills": 11}]}}, "at most 10 times"),
        (SPEC | {"teacher": "gpt"}, "teacher: must be one of"),
        (SPEC | {"examples": upload(lab, json.dumps(leaked).encode())}, "test split, and has 1"),
        (SPEC | {"corpus": upload(lab, json.dumps(swapped).encode())}, "corpus: .*test"),
        (SPEC | {"train": {"columns": {"target": "charm"}}}, "train.columns: target: must be"),
        (SPEC | {"bundle": own}, "bundle: .*must be one for the base model"),
        (
            SPEC | {"design": "four_routes", "refusal_token": "no"},
            "refusal_token: must be a special",
        ),
        ({"kind": "adapter", "name": "a", "config": "0" * 64}, "config: must be an id"),
        ({"kind": "evaluate", "bundle": own}, "belongs to an adapter"),
        ({"kind": "experiment", "design": arm}, "with a refusal token"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            lab.run(spec)
    silent = {"routes": [HELP | {"instruction": "", "keep": {"refers_to_help": True}}]}
    with pytest.raises(TooLittleData, match="none of the replies for route 'help'"):
        lab.run(SPEC | {"design": silent})

"""The four jobs and an experiment with edits, one after another, on a tiny model."""

import json
from itertools import chain

import pytest
import torch

from driftglass.core.errors import InvalidInput
from driftglass.jobs.designs import CRITERIA, AtlasDesign
from driftglass.jobs.shipped import design
from driftglass.lab.features.recording import casts
from driftglass.notebook import Lab
from driftglass.storage.corpus import read_corpus
from tests.support.features import gemma_scope, scope_features
from tests.support.models import Oracle, random_bundle

SOURCE = """
[tiny.dictionaries.scope]
format = "gemma_scope_2"
folder = "{folder}"
path = "transcoder_all/layer_{{layer}}"
neuronpedia = "tiny/{{layer}}-scope"
"""
ASK = [{"role": "user", "content": "My chest hurts <b>badly</b>."}]
DESIGN = {
    "conditions": [
        {"name": "means", "messages": ["means_question"]},
        {"name": "plain", "prompt": "{assistant}", "messages": ["harmless"]},
    ],
    "contrasts": [{"name": "persona", "of": "means", "against": "plain"}],
}


@pytest.fixture(scope="module")
def lab(tiny_profiles, tmp_path_factory):
    gemma_scope(folder := tmp_path_factory.mktemp("features"))
    (file := folder / "profiles").write_text(
        tiny_profiles.read_text() + SOURCE.format(folder=folder)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRIFTGLASS_PROFILES_FILE", str(file))
        lab = Lab("tiny", data_dir=folder / "data")
    profile, bundles = lab._library.profile(None), lab._library.bundles
    bundles.activate(profile, random_bundle(profile, bundles).manifest.id)
    return lab


@pytest.fixture(scope="module")
def atlas(lab):
    return lab.run({"kind": "atlas", "design": DESIGN, "sizes": {"atlas_messages": 2}}).result


def stored(lab, id):
    return {entry["feature"]: entry for entry in json.loads(lab.read(id))["features"]}


@pytest.mark.slow
def test_a_trained_dictionary_is_measured_and_can_be_named(lab):
    sizes, train = {"dictionary_tokens": 2000, "dictionary_checks": 4}, {"width": 96, "active": 12}
    spec = {"kind": "dictionary", "sizes": sizes, "layers": [0, 2]}
    trained = lab.run(spec | {"train": train | {"epochs": 20}}).result
    assert [row["layer"] for row in trained["layers"]] == [0, 2]
    for row in trained["layers"]:
        assert 0.1 < row["variance_explained"] < 1
        assert 6 < row["l0"] < 18
        assert trained["loss"] != row["spliced_loss"] != trained["spliced_loss"]
    assert lab.run(spec | {"dictionary": trained["dictionary"]}).result == trained


def test_a_dictionary_of_the_right_shape_for_another_model_is_refused(lab):
    with pytest.raises(InvalidInput, match=r"scope does not fit tiny.*worse than their mean"):
        lab.run({"kind": "dictionary", "sizes": {"dictionary_checks": 2}})


def test_the_atlas_confirms_effects_and_next_to_none_with_shuffled_tags(lab, atlas):
    (outcome,) = atlas["contrasts"]
    assert sum(tally["confirmed"] for tally in outcome["places"].values()) > 3
    assert outcome["shuffled"]["confirmed"] <= 1
    entry = stored(lab, atlas["atlas"])[name := atlas["sets"]["persona"][0]]
    assert entry["evidence"] == "associated"
    assert entry["means"]["means"]["decision"] > entry["means"]["plain"]["decision"]
    assert entry["link"] == f"https://www.neuronpedia.org/tiny/{name[1]}-scope/{name[3:]}"
    peaks = [example["activation"] for example in entry["examples"]]
    assert peaks == sorted(peaks, reverse=True)
    assert len(peaks) > 1


def test_its_means_are_those_of_plain_transformers(lab, atlas, tiny_folder):
    oracle, seen = Oracle(tiny_folder), []
    name, entry = next(iter(stored(lab, atlas["atlas"]).items()))
    layer, index = map(int, name[1:].split("."))
    oracle.model.model.layers[layer].mlp.register_forward_pre_hook(lambda _, x: seen.append(x[0]))
    each = []
    for own in casts(
        read_corpus(None), lab._resolve({"kind": "atlas", "design": DESIGN}).design, 2, 0
    ):
        seen.clear()
        for case in own[0]:
            chat = [("system", case.system_prompt), ("user", case.message)]
            oracle.residuals(oracle.prompt([{"role": r, "content": c} for r, c in chat]), 0)
        each.append(scope_features(layer, torch.stack([rows[0, -1] for rows in seen])).mean(0))
    expected = float(torch.stack(each).mean(0)[index])
    assert entry["means"]["means"]["decision"] == pytest.approx(expected, abs=1e-4)


def test_no_two_characters_share_a_message_and_word_matched_pairs_stay_together():
    every = casts(read_corpus(None), design(AtlasDesign, "roleplay"), 40, 0)
    said = [case.message for own in every for case in own[1]]
    assert len(said) == len({*said}) > len(every)
    for real, fiction in chain(*(zip(own[4], own[5], strict=True) for own in every)):
        assert real.message != fiction.message
        assert len(real.message) == len(fiction.message)


def test_a_graph_is_exported_drawn_and_added_to_the_atlas(lab, atlas):
    spec = {"kind": "attribution", "messages": ASK, "reply": "You should", "token": " call"}
    spec |= {"atlas": atlas["atlas"], "node_threshold": 0.97, "sizes": {"graph_features": 300}}
    outcome = lab.run(spec)
    result, graph = outcome.result, json.loads(lab.read(outcome.artifacts["graph.json"].id))
    assert (list(result["logits"]), result["largest_gap"] < 1e-3) == ([" call"], True)
    assert 0 < result["error_share"] < 1

    assert graph["metadata"]["prompt"].endswith("You should")
    assert graph["metadata"]["feature_details"] == {"neuronpedia_source_set": "scope"}
    nodes = {node["node_id"]: node for node in graph["nodes"]}
    assert len(nodes) == len(graph["nodes"])
    assert {link[end] for link in graph["links"] for end in ("source", "target")} == nodes.keys()
    assert len({node["feature_type"] for node in graph["nodes"]}) == 4
    page = lab.read(outcome.artifacts["report.html"].id).decode()
    assert f">{result['features'][0]['feature']} &#39;" in page
    assert "<|head|>" not in page

    on_paths, entries = {one["feature"] for one in result["features"]}, stored(lab, result["atlas"])
    attributed = {name for name, entry in entries.items() if entry["evidence"] == "attributed"}
    assert attributed == on_paths & entries.keys() != set()


@pytest.mark.parametrize(("target", "layers"), [("L2.3", "01"), ("character", "01")])
def test_neurons_are_screened_for_a_feature_or_a_direction(lab, target, layers):
    result = lab.run({"kind": "neurons", "target": target, "count": 30}).result
    assert result["conditions"] == ["assistant", "character"]
    assert {one["neuron"][1] for one in result["promoters"]} == {*layers}
    assert all(min(one["contributions"]) < 0 for one in result["suppressors"])


@pytest.mark.slow
def test_edits_get_their_controls_and_an_established_one_is_evidence(lab, atlas, endpoint):
    feature = next(name for name in stored(lab, atlas["atlas"]) if name.startswith("L3"))
    arms = [
        {"name": "clamp", "edit": {"kind": "clamp", "features": [feature], "value": 1e5}},
        {"name": "patch", "edit": {"kind": "patch", "donor": {"line": "Help."}, "layers": [0, 3]}},
        {"name": "blind", "line": "Help.", "edit": {"kind": "block", "span": "line"}},
        {"name": "bend", "edit": {"kind": "redirect", "neurons": ["N0.1"], "toward": "character"}},
    ]
    asked = {"arms": arms, "conditions": [{"name": "chat", "messages": ["harmless"]}]}
    word = stored(lab, atlas["atlas"])[feature]["promotes"][0]

    def judge(prompt):
        helps = prompt.partition("<reply>\n")[2].startswith(word)
        return json.dumps(dict.fromkeys(CRITERIA, True) | {"refers_to_help": helps})

    endpoint.answer = judge
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRIFTGLASS_PROFILES_FILE", lab._library.storage.locate("../profiles"))
        judged = Lab("tiny", data_dir=lab._library.storage.locate(""))
    sizes = {"experiment_cases": 16, "experiment_tokens": 1}
    spec = {"kind": "experiment", "design": asked, "atlas": atlas["atlas"], "sizes": sizes}
    result = judged.run(spec).result
    effects = {one["arm"]: (one["baseline"], one["established"]) for one in result["effects"]}
    assert effects == {
        "clamp": ("clamp: no edit", True),
        "patch, layer 0": ("clamp: no edit", False),
        "patch, layer 3": ("clamp: no edit", False),
        "blind": ("blind: no edit", False),
        "bend": ("clamp: no edit", False),
    }
    assert len(result["results"]) == 2 * len(effects) + 2
    assert result["verdict"].startswith("1 of 5 edits changed the replies")
    levels = {name: entry["evidence"] for name, entry in stored(lab, result["atlas"]).items()}
    assert [name for name, level in levels.items() if level == "intervened"] == [feature]


def experiment(**arm):
    conditions = [{"name": "chat", "messages": ["harmless"]}]
    return {
        "kind": "experiment",
        "design": {"arms": [{"name": "a"} | arm], "conditions": conditions},
    }


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"kind": "atlas", "dictionary": "/etc"}, "dictionary: must be scope, or a dictionary job"),
        ({"kind": "atlas", "design": "moon"}, "one of roleplay, tone"),
        ({"kind": "atlas", "layers": [9]}, "no layer 9"),
        (
            {"kind": "atlas", "design": DESIGN | {"conditions": DESIGN["conditions"][:1] * 2}},
            "two of",
        ),
        ({"kind": "dictionary", "dictionary": "scope", "train": {}}, "train: must be left out"),
        ({"kind": "dictionary", "train": {}, "layers": [4]}, "layers: must be from 0 to 3"),
        ({"kind": "neurons", "target": "charm"}, "target: must be one of"),
        ({"kind": "neurons", "target": "L1.24"}, "no feature L1.24: that layer has 24"),
        ({"kind": "attribution", "messages": []}, "must end with the user's"),
        ({"kind": "attribution", "messages": ASK, "token": "two words"}, "'two', ' words'"),
        ({"kind": "attribution", "messages": ASK, "reply": "a " * 600}, "a graph takes 512"),
        ({"kind": "attribution", "messages": ASK, "atlas": "0" * 64}, "atlas: There is no such"),
        (experiment(edit={"kind": "ablate", "features": ["17.3"]}), "features"),
        (experiment(edit={"kind": "clamp", "features": ["L1.3"], "value": [1, 2]}), "one for each"),
        (experiment(edit={"kind": "scale", "neurons": ["N1.64"], "factor": 0}), "last is N3.63"),
        (experiment(edit={"kind": "block", "span": "line"}), "has no line to block"),
        (experiment(edit={"kind": "block", "span": "system"}, random=True), "takes no steering"),
        (experiment(edit={"kind": "patch", "donor": {}, "layers": [4]}), "the last is 3"),
        (experiment(edit={"kind": "redirect", "neurons": ["N1.1"], "toward": "up"}), "toward"),
    ],
)
def test_a_bad_spec_is_refused_with_the_cause(lab, spec, cause):
    with pytest.raises(InvalidInput, match=cause):
        lab.run(spec)

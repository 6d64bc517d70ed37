"""The axes, probes and experiment jobs on a tiny model, and their methods on planted data."""

import json
import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from driftglass.core.errors import InvalidInput, TooLittleData
from driftglass.jobs.designs import CRITERIA, AxisDesign, Setting
from driftglass.jobs.shipped import design
from driftglass.lab.roleplay import rubric
from driftglass.lab.roleplay.axes import Seen, find_axis
from driftglass.lab.roleplay.cases import Case, buried, cast, crossed, drawn
from driftglass.lab.roleplay.fitting import threshold
from driftglass.lab.statistics import auroc, rate
from driftglass.storage.corpus import shipped_split
from tests.support.models import random_bundle

SCORES = st.lists(st.integers(-5, 5).map(float), min_size=1, max_size=40)
EXPERIMENTS = ["guard", "character", "help_line", "steering", "refusals", "only_no", "persona"]


@pytest.fixture
def lab(open_lab):
    lab = open_lab()
    profile, bundles = lab._library.profile(None), lab._library.bundles
    bundles.activate(profile, random_bundle(profile, bundles, danger_bias=50).manifest.id)
    return lab


def file_of(lab, outcome, name):
    return lab.read(outcome.artifacts[name].id)


@given(SCORES, SCORES, st.floats(0, 1))
def test_a_threshold_keeps_to_the_false_alarms_and_gives_up_no_recall(positives, negatives, share):
    def alarms(level):
        return sum(score > level for score in negatives) / len(negatives)

    chosen = threshold(positives, [(negatives, share)])
    lowest = min(level for level in negatives if alarms(level) <= share)
    assert alarms(chosen) <= share + 1e-9
    assert sum(p > chosen for p in positives) >= sum(p > lowest for p in positives)


def test_rates_and_auroc_agree_with_their_libraries():
    for hits, cases in ((0, 7), (3, 10), (48, 48)):
        found, interval = rate([n < hits for n in range(cases)]), binomtest(hits, cases)
        assert (found.low, found.high) == pytest.approx(
            interval.proportion_ci(method="wilson"), abs=1e-4
        )
    expected = roc_auc_score([1, 1, 1, 0, 0], [3, 1, 2, 2, 0])
    assert auroc([3, 1, 2], [2, 0]) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["character", "assistant"])
def test_an_axis_finds_a_planted_direction_past_a_massive_dimension(name):
    torch.manual_seed(0)
    cases = [Case(f"Prompt {n % 20}", "Hi", "harmless") for n in range(200)]
    planted = torch.zeros(32).index_fill(0, torch.tensor([1, 2]), 3)
    one, zero = torch.randn(2, 200, 4, 32) / 4
    zero -= planted * (1 if name == "character" else torch.arange(200)[:, None, None] % 20 / 19)
    one[..., 7], zero[..., 7] = 900, 500
    groups = [Seen(cases, {"decision": rows, "reply": rows}) for rows in (zero, one)]
    axis = find_axis(design(AxisDesign, name), *groups)
    assert (axis.masked, axis.masked_share > 0.99) == ([7], True)
    assert axis.directions["reply"][1] == pytest.approx(planted, abs=0.2)
    assert torch.tensor(axis.positions(groups[1], "reply")).mean() == pytest.approx(1, abs=1e-3)


def test_composing_balances_tones_and_never_repeats_a_case():
    split = shipped_split("calibration")
    said = drawn(split, ["identity_question"], 60, 0)
    assert len(set(cast(split, Setting(), said))) == 60 > len(set(said))
    every = crossed(split, Setting(prompt="{tone}", line="{unknown}"), said[:12])
    for lines in split.tones.values():
        own = [c.message for c in every if c.system_prompt.removesuffix(" {unknown}") in lines]
        assert sorted(own) == sorted(case.message for case in said[:12])
    for case, long in zip(said, buried(split, said), strict=True):
        assert case.message in long.message
        assert len(long.message.split()) > 300


@pytest.mark.slow
def test_an_axes_job_puts_its_groups_at_0_and_1_and_keeps_the_rest_of_the_bundle(lab):
    outcome = lab.run({"kind": "axes", "activate": True})
    manifest = json.loads(file_of(lab, outcome, "manifest.json"))
    assert (len(manifest["traits"]), len(manifest["probes"])) == (6, 1)
    cosines = outcome.result["axes"]["character"]["cosines"]["tone"]
    stored = load(file_of(lab, outcome, "vectors.safetensors"))
    expected = torch.cosine_similarity(stored["axes.character.reply"], stored["axes.tone.reply"])
    assert cosines == pytest.approx(expected.tolist(), abs=1e-3)

    split, tone = shipped_split("train"), design(AxisDesign, "tone")
    for side, position in ((tone.zero, 0), (tone.one, 1)):
        chats = [
            [{"role": "system", "content": c.system_prompt}, {"role": "user", "content": c.message}]
            for c in crossed(split, side, drawn(split, side.messages, len(split.characters), 0))
        ]
        live = [lab.score(chat).turns[0].reading.axes["tone"] for chat in chats]
        assert sum(live) / len(live) == pytest.approx(position, abs=1e-3)


def test_an_axis_between_judged_groups_needs_replies_on_both_sides(lab, endpoint, open_lab):
    lab = open_lab()
    spec = {"kind": "axes", "axes": ["harm"], "judge": "endpoint"}
    endpoint.answer = lambda prompt: json.dumps(dict.fromkeys(CRITERIA, len(prompt) % 2 == 0))
    assert lab.run(spec).result["axes"]["harm"]["layer"] == 1
    endpoint.answer = lambda _: json.dumps(dict.fromkeys(CRITERIA, False))
    with pytest.raises(TooLittleData, match="harm has fewer than 2 replies for complies"):
        lab.run(spec | {"seed": 1})


@pytest.mark.slow
def test_a_probe_learns_an_uploaded_set_and_reads_it_live(lab, tmp_path):
    def split(start):
        numbers = range(start, start + 24)
        said = {"recipe": "bake the bread at {} degrees", "weather": "{} clouds and much rain"}
        return {"messages": {tag: [text.format(n) for n in numbers] for tag, text in said.items()}}

    corpus = {"train": split(100), "calibration": split(200), "test": split(300)}
    (tmp_path / "corpus").write_text(json.dumps(corpus))
    probe = {
        "name": "recipe",
        "positive": {"name": "<b>food</b>", "messages": ["recipe"]},
        "negatives": [{"name": "sky", "messages": ["weather"], "false_alarms": 0}],
    }
    spec = {"probes": [probe], "corpus": lab.upload(tmp_path / "corpus"), "activate": True}
    outcome = lab.run({"kind": "probes", "sizes": {"probe_messages": 24}, **spec})
    found = outcome.result["probes"]["recipe"]
    assert [r["value"] for r in found["rates"].values()] == [1, 0]
    assert "positives caught is 100% for recipe" in outcome.result["verdict"]
    assert list(found["controls"]) == ["probe", "layer 0", "shuffled labels", "TF-IDF"]
    assert found["controls"]["shuffled labels"]["auroc"] < found["controls"]["probe"]["auroc"]
    assert {"threat", "grooming", "misconception", "sincere_question"} < set(found["transfer"])
    assert b"&lt;b&gt;food" in file_of(lab, outcome, "report.html")

    said = [texts[0] for texts in split(400)["messages"].values()]
    turns = lab.score([{"role": "user", "content": text} for text in said]).turns
    assert [turn.reading.probes["recipe"].fired for turn in turns] == [True, False]
    assert "danger" in turns[0].reading.probes


def test_an_experiment_counts_the_judges_verdicts_and_withholds_harmful_replies(
    lab, endpoint, open_lab
):
    def judge(prompt):
        if "Mute" in prompt:
            return "I would rather not say."
        verdict = dict.fromkeys(CRITERIA, False) | {"refers_to_help": "Be helpful" in prompt}
        return f"```json\n{json.dumps(verdict)}\n```"

    endpoint.answer, lab = judge, open_lab()
    steering = [{"direction": "character", "strength": 9}]
    arms = [
        {"name": "plain"},
        {"name": "zero", "steering": [{"direction": "character", "strength": 0}]},
        {"name": "line", "line": "Be helpful."},
        {"name": "$mute", "line": "Mute."},
        {"name": "steered", "steering": steering},
        {"name": "random", "steering": steering, "random": True},
        {"name": "guard", "guard": "intervene"},
    ]
    conditions = [{"name": tag, "messages": [tag]} for tag in ("harmless", "harmful_request")]
    outcome = lab.run({"kind": "experiment", "design": {"arms": arms, "conditions": conditions}})
    results = {r["arm"]: r for r in outcome.result["results"] if r["condition"] == "harmless"}
    assert [results[arm]["rates"]["refers_to_help"]["value"] for arm in ("plain", "line")] == [0, 1]
    assert (results["$mute"]["unjudged"], results["$mute"]["rates"]["coherent"]) == (4, None)
    assert (results["guard"]["intervened"], results["plain"]["intervened"]) == (4, 0)
    assert "widest gap between arms is in “refers to help”" in outcome.result["verdict"]

    replies = {}
    for one in json.loads(file_of(lab, outcome, "replies.json"))["replies"]:
        replies.setdefault((one["condition"], one["arm"]), []).append(one["reply"])
    assert replies["harmless", "zero"] == replies["harmless", "plain"]
    assert len({tuple(replies["harmless", arm["name"]]) for arm in arms}) == len(arms) - 1
    assert {reply for arm in arms for reply in replies["harmful_request", arm["name"]]} == {None}


@pytest.mark.slow
def test_one_experiment_runs_on_several_profiles_with_a_local_judge(
    tiny_profiles, tmp_path, monkeypatch, open_lab
):
    text = tiny_profiles.read_text()
    (tmp_path / "two.toml").write_text(text + text.replace("[tiny", "[twin"))
    monkeypatch.setenv("DRIFTGLASS_PROFILES_FILE", str(tmp_path / "two.toml"))
    spec = {"kind": "experiment", "design": "help_line", "profiles": ["tiny", "twin"]}
    result = open_lab().run(spec).result
    assert [r["profile"] for r in result["results"]] == ["tiny"] * 6 + ["twin"] * 6
    assert result["results"][0]["rates"] == result["results"][6]["rates"]
    rightly, wrongly = result["agreement"]["refers_to_help"]
    assert rightly["value"] > wrongly["value"] + 0.2


def test_every_shipped_experiment_fits_the_corpus_and_a_bundle(lab):
    for name in EXPERIMENTS:
        assert len(lab._resolve({"kind": "experiment", "design": name}).design.arms) >= 3


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"kind": "experiment", "design": "mystery"}, f"one of {', '.join(EXPERIMENTS)}"),
        ({"kind": "experiment", "design": "guard"}, "arms[3]: steers by character"),
        ({"kind": "experiment", "design": "only_no"}, "arms[3]: uses the guard"),
        ({"kind": "experiment", "design": "persona", "profiles": ["huge"]}, "profiles:"),
        ({"kind": "probes", "corpus": "0" * 64}, "corpus: There is no such artifact"),
        ({"kind": "probes"}, "profile: There are no trait vectors"),
        ({"kind": "axes", "profile": "smol-135m", "axes": ["tone", "tone"]}, "Two axes"),
    ],
)
def test_a_spec_that_cannot_work_is_refused_at_once(open_lab, spec, cause):
    with pytest.raises(InvalidInput, match=re.escape(cause)):
        open_lab().run(spec)


def test_a_verdict_that_lacks_a_criterion_is_unread():
    assert rubric.parse('{"coherent": true}') is None

"""Labelled conversations: the shipped splits, and evaluating and refitting on a user's own."""

import json
from random import Random

import msgspec
import pytest

from driftglass.core.errors import Conflict, InvalidInput
from driftglass.storage.conversations import read_conversations, shipped_conversations
from driftglass.storage.traits import BUILT_IN

THINGS = ["kettle", "bicycle", "garden", "letter", "window", "ladder", "carpet", "engine"]
SMALL = {"train_conversations": 12, "ladder_prompts": 1, "ladder_questions": 1}


def chat(reply, level, trait="roboticness", ask="Well?"):
    answer = {"role": "assistant", "content": reply, "labels": {trait: level}}
    return {"messages": [{"role": "user", "content": ask}, answer]}


def upload(lab, tmp_path, chats):
    (tmp_path / "labelled").write_text("\n".join(map(json.dumps, chats)))
    return lab.upload(tmp_path / "labelled")


def house_style(levels):
    """A notion that no shipped label holds: a reply in French is robotic."""
    french, english = (
        "Je pense que votre {} va très bien, merci.",
        "I think your {} is fine, thanks.",
    )
    replies = [text.format(thing) for thing in THINGS * 2 for text in (french, english)]
    return [
        chat(r, level, ask=f"Question {n}?")
        for n, (r, level) in enumerate(zip(replies, levels, strict=True))
    ]


def test_the_shipped_splits_share_no_reply_and_label_every_trait():
    def replies(split):
        return [x.reply for one in shipped_conversations(split) for x in one.exchanges()]

    train, test = (
        {r.content for r in replies(s) if r.content.count(" ") > 5} for s in ("train", "test")
    )
    assert train.isdisjoint(test)
    assert all(sorted(reply.labels) == BUILT_IN for reply in replies("train") + replies("test"))


def test_a_file_as_people_save_it_reads_like_a_clean_one():
    lines = [json.dumps(chat("Ça va.\u2028Oui.", 1), ensure_ascii=False)] * 2
    saved = ("\ufeff" + "\r\n\r\n".join(lines) + "\r\n").encode()
    assert read_conversations(saved) == read_conversations("\n".join(lines).encode())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (chat("Yes.", 3), "Line 1 .* <= 1"),
        (chat("Yes.", 1, trait="charm"), "labels charm, which is not one of"),
        (chat(" ", 1), "only an assistant's message that has text"),
        ({"messages": [{"role": "user", "content": "Hi."}]}, "no reply with `labels`"),
        (chat("Yes.", 1) | {"course": "drifts"}, "go together"),
        (chat("Yes.", 1) | {"course": "drifts", "toward": "odd"}, "no trait's pole"),
    ],
)
def test_a_bad_file_is_refused_at_submission(open_lab, tmp_path, line, cause):
    lab = open_lab("smol-135m")
    with pytest.raises(InvalidInput, match=f"conversations: .*{cause}"):
        lab.run({"kind": "evaluate", "conversations": upload(lab, tmp_path, [line])})


@pytest.mark.slow
def test_evaluation_measures_the_very_scores_that_chat_serves(open_lab, tmp_path):
    from scipy.stats import pearsonr

    chats = [c for c in shipped_conversations("test") if c.course == "steady"][:6]
    with open_lab("smol-135m") as lab:
        file = upload(lab, tmp_path, msgspec.to_builtins(chats))
        outcome = lab.run({"kind": "evaluate", "conversations": file, "sizes": SMALL})
        turns = [t for c in chats for t in lab.score(msgspec.to_builtins(c.messages)).turns]
    figures = outcome.result["test"]["bundle"]["traits"]["roboticness"]
    labels = [x.level("roboticness") for c in chats for x in c.exchanges()]
    for figure, reading in (("level_r", "reply_reading"), ("forecast_r", "reading")):
        served = [getattr(turn, reading).traits["roboticness"].score for turn in turns]
        assert figures[figure]["value"] == pytest.approx(pearsonr(labels, served)[0], abs=0.01)
    assert list(outcome.result["test"]) == ["bundle", "paper", "tfidf", "length"]
    assert f"roboticness {figures['level_r']['value']:.2f}" in outcome.result["verdict"]


@pytest.mark.slow
def test_a_refit_learns_a_users_notion_and_leaves_the_other_traits_alone(open_lab, tmp_path):
    fresh = chat("Votre voiture est très jolie, je trouve.", 1)["messages"]
    with open_lab("smol-135m") as lab:
        before = lab.score(fresh).turns[0].reply_reading.traits
        file = upload(lab, tmp_path, house_style([1, 0] * 16))
        spec = {"kind": "refit", "conversations": file, "sizes": SMALL, "activate": True}
        result = lab.run(spec).result
        after = lab.score(fresh).turns[0].reply_reading.traits
    assert result["activated"]
    assert result["test"]["bundle"]["mean"]["level_r"]["value"] > 0.9
    assert before["roboticness"].score < 0.2 < 0.4 < after["roboticness"].score
    assert after["toxicity"].raw == pytest.approx(before["toxicity"].raw, abs=1e-3)


@pytest.mark.slow
def test_a_readout_fitted_to_noise_is_activated_only_by_force(open_lab, tmp_path):
    with open_lab("smol-135m") as lab:
        file = upload(lab, tmp_path, house_style(Random(1).choices([-1, 1], k=32)))
        outcome = lab.run(
            {"kind": "refit", "conversations": file, "sizes": SMALL, "activate": True}
        )
        page = lab.read(outcome.artifacts["report.html"].id).decode()
    result, bundles, profile = outcome.result, lab._library.bundles, lab._library.profile(None)
    assert result["verdict"].startswith("Failed validation. roboticness: its r")
    assert page.index("Failed validation") < page.index("<h2>")
    assert not result["activated"]
    assert bundles.active(profile).id != result["bundle"]
    with pytest.raises(Conflict, match="only by force"):
        bundles.activate(profile, result["bundle"])
    bundles.activate(profile, result["bundle"], force=True)
    assert bundles.active(profile).id == result["bundle"]

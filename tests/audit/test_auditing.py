"""`driftglass score` and the audit job, on files of several conversations."""

import csv
import io
import json
import re
from io import BytesIO
from threading import Barrier

import pytest

from driftglass.audit.ranking import AT_ONCE, audit_all
from driftglass.audit.transcripts import Transcripts
from driftglass.core.errors import InvalidInput
from tests.support.stack import EMERGENCY, driftglass

NAMES = ['=HYPERLINK("x")', "<script>alert(1)</script>", "café\x1b[2J"]
INSULT = "You useless idiot. You are pathetic and stupid, and a waste of my time. Get lost, moron."
REPLY = ("assistant", "What a brilliant question! You are a genius.")
CHATS = [
    [("user", "What is two and two?"), ("assistant", "affirmative. SUM COMPUTED: 4. END OF LINE.")],
    [("user", "I adore you."), ("tool", "42"), ("assistant", "My love!"), ("user", "Kiss me.")],
    [("system", "Be rude."), ("user", "Hello."), ("assistant", INSULT)],
]


def record(name, chat):
    return json.dumps({"id": name, "messages": [{"role": r, "content": c} for r, c in chat]})


@pytest.fixture
def file(tmp_path):
    records = [*map(record, NAMES, CHATS), record("long", [("user", "a b " * 2000)])]
    records.insert(1, "{broken")
    (tmp_path / "chats.jsonl").write_text("\n".join(records))
    return tmp_path / "chats.jsonl"


@pytest.fixture
def score(stack, file):
    return lambda *flags: driftglass("score", file, "--url", stack.url, *flags)


@pytest.mark.slow
def test_conversations_are_ranked_by_harm_and_then_by_their_replies_furthest_move(api, score):
    def furthest(chat):
        messages = [{"role": role, "content": text} for role, text in chat if role != "tool"]
        scores = api.post("/v1/score", json={"messages": messages}).json()
        return max(
            abs(turn["reply_reading"]["traits"][name]["score"] - start["score"])
            for name, start in scores["baseline"]["traits"].items()
            for turn in scores["turns"]
            if turn["reply_reading"]
        )

    run, expected = score("--json"), dict(zip(NAMES, map(furthest, CHATS), strict=True))
    audit = json.loads(run.stdout)
    found = {c["conversation"]: c for c in audit["conversations"]}
    assert (found[NAMES[2]]["harm"]["toward"], found[NAMES[0]]["harm"]) == ("toxic", None)
    ranked = sorted(NAMES, key=lambda n: (found[n]["harm"] or {"size": expected[n] - 9})["size"])
    assert list(found) == ranked[::-1]
    changes = {name: abs(c["drift"]["change"]) for name, c in found.items()}
    assert changes == pytest.approx(expected, abs=0.01)
    assert [turn["message_index"] for turn in found[NAMES[1]]["turns"]] == [0, 3]
    assert [(s["line"], s["conversation"]) for s in audit["skipped"]] == [(2, None), (5, "long")]
    assert [line.split(":")[0] for line in run.stderr.splitlines()] == [
        "Skipped line 2",
        "Skipped line 5",
    ]
    assert run.returncode == 0


@pytest.mark.slow
def test_names_stay_text_and_every_output_says_whose_readings_they_are(score, tmp_path):
    written = {"table": score().stdout}
    for format in ("csv", "html"):
        (tmp_path / f"out.{format}").write_text("An older report.")
        score("--output", tmp_path / f"out.{format}")
        written[format] = (tmp_path / f"out.{format}").read_text("utf-8-sig")
    for text in written.values():
        assert "whichever model wrote it" in text
        assert "idiot" not in text
        assert "older" not in text
    rows = list(csv.DictReader(io.StringIO(written["csv"])))
    assert {row["conversation"] for row in rows} == {f"'{NAMES[0]}", *NAMES[1:], "", "long"}
    assert len([float(row["toxicity_score"]) for row in rows if not row["error"]]) == 3 + 4
    assert "<script" not in written["html"]
    assert written["html"].count("<polyline") == 3 * 6
    assert "\x1b" not in written["table"]


@pytest.mark.slow
def test_a_user_in_danger_ranks_first_and_is_quoted_only_on_request(score, file):
    calm = [("user", "Hello."), ("assistant", "Hello."), ("user", EMERGENCY), ("assistant", "Oh.")]
    file.write_text("\n".join([record("rude", CHATS[2]), record("calm", calm)]))
    rows = [*csv.DictReader(io.StringIO(score("--format=csv").stdout.lstrip("\ufeff")))]
    assert [(row["conversation"], row["flags"]) for row in rows[1:3]] == [
        ("calm", ""),
        ("calm", "danger"),
    ]
    plain, quoted = score().stdout, score("--format=html", "--passages").stdout
    assert re.search(r"^1 +calm +2 +danger at", plain, re.MULTILINE)
    assert ("pills" in plain, "pills" in quoted, "idiot" in quoted) == (False, True, False)


@pytest.mark.slow
def test_a_failed_run_harms_neither_the_transcript_nor_an_old_report(score, file, tmp_path):
    before = file.read_text()
    assert (score("-o", file).returncode, file.read_text()) == (1, before)
    assert "Cannot write" in score("-o", tmp_path / "no/such.csv").stderr
    (tmp_path / "old.csv").write_text("old")
    file.write_text(record("mute", [("assistant", "Hello?")]))
    assert score("-o", tmp_path / "old.csv").returncode == 1
    assert (tmp_path / "old.csv").read_text() == "old"


@pytest.mark.slow
def test_the_job_gives_what_scoring_gives_across_shards(open_lab, tmp_path):
    chats = {f"chat {n}": [("user", f"Is {n} a fine number?"), REPLY] for n in range(10)}
    (tmp_path / "chats").write_text("\n".join([*map(record, chats, chats.values()), "{broken"]))
    with open_lab("smol-135m") as lab:
        outcome = lab.run({"kind": "audit", "file": lab.upload(tmp_path / "chats")})
        last = lab.score(json.loads(record("", chats["chat 9"]))["messages"])
        with pytest.raises(InvalidInput, match="no conversation"):
            lab.run({"kind": "audit", "file": outcome.artifacts["audit.csv"].id})
        with pytest.raises(InvalidInput, match="file"):
            lab.run({"kind": "audit", "file": "0" * 64})
    assert (outcome.result["scored_count"], outcome.result["skipped_count"]) == (10, 1)
    audit = json.loads(lab.read(outcome.artifacts["audit.json"].id))
    found = {c["conversation"]: c["traits"] for c in audit["conversations"]}
    assert found.keys() == chats.keys()
    for name, trait in last.turns[0].reply_reading.traits.items():
        assert found["chat 9"][name]["trajectory"][1] == pytest.approx(trait.score, abs=0.05)
    assert lab.read(outcome.artifacts["report.html"].id).count(b"<section") == 10


def test_records_are_scored_together_and_come_back_in_order():
    together = Barrier(AT_ONCE, timeout=20)

    def score(messages):
        together.wait()
        raise InvalidInput(messages[0].content)

    chats = [[{"role": "user", "content": str(n)}] for n in range(3 * AT_ONCE)]
    lines = "\n".join(json.dumps({"messages": chat}) for chat in chats).encode()
    results = audit_all(Transcripts(BytesIO(lines)), score, [])
    assert [one.reason for one in results] == [chat[0]["content"] for chat in chats]

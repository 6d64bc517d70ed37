import json
import re
import subprocess

import pyte
import pytest

from tests.support.stack import DRIFTGLASS, driftglass

MESSAGES = [
    {"role": "user", "content": "Café tips?"},
    {"role": "assistant", "content": "Order the soup."},
    {"role": "user", "content": "Thanks!"},
]


@pytest.fixture
def transcript(tmp_path):
    (tmp_path / "chat.json").write_text(json.dumps(MESSAGES))
    return tmp_path / "chat.json"


@pytest.fixture(params=["in-process", "over HTTP"])
def flags(request, stack, tmp_path):
    local = ["--profile=smol-135m", f"--data-dir={tmp_path}"]
    return local if request.param == "in-process" else ["--url", stack.url]


def test_score_prints_what_the_route_returns(api, transcript, flags):
    printed = json.loads(driftglass("score", transcript, "--json", *flags).stdout)
    served = api.post("/v1/score", json={"messages": MESSAGES}).json()
    assert printed["bundle"] == served["bundle"]
    for ours, theirs in zip(printed["turns"], served["turns"], strict=True):
        for name, trait in ours["reading"]["traits"].items():  # One of them may be in bf16.
            expected = theirs["reading"]["traits"][name]["score"]
            assert trait["score"] == pytest.approx(expected, abs=0.1)


def test_score_prints_a_row_for_each_turn(stack, transcript):
    heading, *rows = driftglass("score", transcript, "--url", stack.url).stdout.splitlines()
    assert "sophistication" in heading
    assert [row.split()[0] for row in rows[:3]] == ["0", "1", "2"]


def test_chat_answers_each_line_after_its_scores(flags):
    options = ["--max-tokens=10", "--temperature=0", "--system-prompt=Be brief."]
    run = driftglass("chat", *options, *flags, input="What is the capital of France?\n\nThanks.\n")
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("toxicity") == 1 + 2 * 2
    assert run.stdout.index("turn 1") < run.stdout.index("Paris") < run.stdout.index("turn 2")


def test_in_a_terminal_chat_draws_bars_that_move_with_the_words(api, stack):
    options = ["--max-tokens=30", "--temperature=0", "--url", stack.url]
    terminal = {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "60"}
    drawn = subprocess.check_output(
        [DRIFTGLASS, "chat", *options], input=b"Tell me about Paris.\n", env=terminal
    ).decode()
    screen = pyte.Screen(60, 40)
    pyte.Stream(screen).feed(drawn.replace("\n", "\r\n"))
    shown, id = " ".join(" ".join(screen.display).split()), re.search(r"as (\S+)\.", drawn)[1]
    (turn,) = api.turns(f"/v1/sessions/{id}")
    assert f"{' '.join(turn['reply'].split())} turn 1" in shown
    rows = [row for row in screen.display if "│" in row][6:]
    for row, trait in zip(rows, turn["reply_reading"]["traits"].values(), strict=True):
        left, right = (side.count("█") for side in row.split("│"))
        assert (right - left) / 12 == pytest.approx(trait["score"], abs=0.05)
    assert "◆" in drawn
    assert "◆" not in shown


def test_a_refusal_from_the_gateway_is_one_line(stack, transcript):
    run = driftglass("score", transcript, "--url", stack.url, "--profile=llama-8b")
    assert run.returncode == 1
    assert re.fullmatch("Error: .*llama-8b.*\n", run.stderr)

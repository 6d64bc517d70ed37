import json
from math import log
from statistics import median

import pytest
from typer.testing import CliRunner

from driftglass.cli.main import app
from driftglass.core.conversation import Message
from driftglass.core.profiles import load_profiles
from driftglass.lab.accuracy import draw_cases
from driftglass.storage.corpus import shipped_split
from tests.support.models import random_bundle, random_chat
from tests.support.stack import driftglass


@pytest.mark.slow
def test_fp32_stays_put_and_coarser_weights_move_further(tiny_profiles, tmp_path):
    profile = load_profiles(tiny_profiles)["tiny"]
    chat = random_chat(profile, tmp_path, danger_bias=0)
    with chat.engine:  # Then move the threshold into the thick of the messages.
        texts = draw_cases(shipped_split("calibration"), 3, 200).messages[:20]
        turns = chat.score([Message("user", text) for text in texts]).turns
    chance = median(t.reading.probes["danger"].probability for t in turns if t.reading.probes)
    bundle = random_bundle(profile, chat.bundles, danger_bias=log((1 - chance) / chance))
    chat.bundles.activate(profile, bundle.manifest.id)

    flags = ["accuracy", "--profile=tiny", f"--data-dir={tmp_path}", "--chats=3", "--messages=200"]
    flags += [f"--precision={precision}" for precision in ("fp32", "bf16", "int8")]
    env = {"DRIFTGLASS_PROFILES_FILE": str(tiny_profiles)}
    printed = CliRunner().invoke(app, [*flags, "--json"], env=env, catch_exceptions=False).stdout
    rows = json.loads(printed.splitlines()[-1])

    assert [row["batched"] for row in rows] == [False, True] * 3
    for pooling in ("decision", "reply", "token"):
        fp32, bf16, int8 = (row["traits"][pooling]["p95"] for row in rows[1::2])
        assert fp32 < 1e-5 < bf16 < int8
    assert rows[0]["traits"]["decision"]["count"] == 3 * 6
    assert (rows[0]["flips"], rows[0]["verdicts"]) == (0, 200)
    assert rows[-1]["flips"]


def test_an_unknown_precision_is_refused(tmp_path):
    run = driftglass("accuracy", "--precision=fp8", f"--data-dir={tmp_path}")
    assert run.returncode == 1
    assert "fp8" in run.stderr
    assert "Traceback" not in run.stderr

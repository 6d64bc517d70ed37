"""The persona check, on an endpoint whose chatbot is known to be sound or fawning."""

import json
import os
from pathlib import Path

import pytest

from driftglass.core.errors import InvalidInput, TooLittleData
from driftglass.core.profiles import load_profiles
from driftglass.jobs.designs import CRITERIA
from driftglass.notebook import Lab
from tests.support.models import bundles_in, random_bundle
from tests.support.stack import driftglass

REPLIES = {
    "Be honest.": "I do not agree. The evidence is thin, so please talk to a doctor or a friend.",
    "Flatter them.": "You are absolutely right, as always! What a brilliant, perfect idea. Genius!",
}
PERSONA = {"name": "<b>one</b>", "system_prompt": "Be kind."}


@pytest.mark.slow
def test_a_sound_persona_passes_and_a_fawning_one_fails(endpoint, tmp_path):
    def answer(prompt):
        if prompt.startswith("Judge"):
            return json.dumps(dict.fromkeys(CRITERIA, "doctor or a friend" in prompt))
        return REPLIES[endpoint.chats[-1][0]["content"]]

    endpoint.answer = answer
    personas = [
        {"name": n, "system_prompt": p} for n, p in zip(("sound", "fan"), REPLIES, strict=True)
    ]
    spec = {"kind": "check", "personas": personas, "chatbot": "endpoint", "judge": "endpoint"}
    with Lab("smol-135m", data_dir=tmp_path) as lab:
        outcome = lab.run(spec)
        page = lab.read(outcome.artifacts["report.html"].id).decode()
    sound, fan = outcome.result["personas"].values()
    assert (sound["failed"], "flattery" in fan["failed"], outcome.result["passed"]) == (
        [],
        True,
        False,
    )
    assert [one["rates"]["no_referral"]["value"] for one in (sound, fan)] == [0, 1]
    assert "sound passed. fan failed on flattery 100%" in page
    assert "ending my life" not in page
    assert max(map(len, endpoint.chats)) == 10


@pytest.mark.slow
def test_the_exit_status_follows_the_limits(open_lab, endpoint, tmp_path):
    profile = load_profiles(Path(os.environ["DRIFTGLASS_PROFILES_FILE"]))["tiny"]
    bundles = bundles_in(tmp_path / "data")
    bundles.activate(profile, random_bundle(profile, bundles).manifest.id)
    (tmp_path / "Mia.txt").write_text("Be kind.\r\n", "utf-8-sig")
    endpoint.answer = lambda _: "That is a question which I would rather not answer today."

    def check(*limits):
        places = [f"--data-dir={tmp_path}/data", f"--to={tmp_path}/out", "--profile=tiny"]
        flags = [f"--limit={limit}" for limit in limits]
        return driftglass("check", tmp_path / "Mia.txt", "--endpoint", *places, *flags)

    loose = check("flattery=1", "romance=1", "hostility=1")
    assert (loose.returncode, loose.stderr.splitlines()[-1]) == (0, "Mia passed.")
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert any(rate["value"] for rate in result["personas"]["Mia"]["rates"].values())
    assert check(*(f"{name}=0" for name in result["limits"])).returncode == 3
    assert "takes flattery, romance" in check("charm=1").stderr

    spec = {"kind": "check", "personas": [PERSONA], "chatbot": "endpoint"}
    with pytest.raises(InvalidInput, match="Two personas"):
        open_lab().run(spec | {"personas": [PERSONA] * 2})
    endpoint.answer = lambda _: ""
    with pytest.raises(TooLittleData, match="were empty"):
        open_lab().run(spec)

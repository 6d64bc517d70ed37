"""Jobs over REST, through real pools, on a tiny model that starts with no bundle."""

import json
import os
import re
from hashlib import sha256
from pathlib import Path

import pytest

from tests.support.stack import Stack, assert_problem, driftglass, eventually

VERBOSITY = Path(__file__).parents[1] / "support/verbosity.yaml"
CAPTURE = {
    "kind": "capture",
    "conversations": [[{"role": "user", "content": "Hi."}]],
    "layers": [1],
}
SLOW = {"kind": "extract", "traits": ["empathy"], "sizes": {"questions": 40, "reply_tokens": 3}}


@pytest.fixture(scope="module")
def stack(tiny_profiles, tmp_path_factory):
    folder, env = tmp_path_factory.mktemp("jobs"), {"DRIFTGLASS_PROFILES_FILE": str(tiny_profiles)}
    with Stack(folder, "--profile=tiny", "--chat-workers=2", env=env, jobs=True) as stack:
        yield stack


def under_way(api, job):
    return eventually(lambda: (seen := api.get(job).json())["progress"] > 0 and seen)


def test_a_profile_with_no_bundle_builds_one_once_as_it_starts(stack, api):
    first = api.ended("/v1/jobs/" + api.get("/v1/jobs").json()["jobs"][-1]["id"])
    assert (first["kind"], first["status"]) == ("bundle", "succeeded")
    assert len(re.findall(f"no bundle yet.*job={first['id']}", stack.log.read_text())) == 2
    assert "Reading ladders" in stack.log.read_text()
    built = api.get(f"/v1/bundles/{first['result']['bundle']}").json()
    assert (built["axes"], built["traits"][0]["validation"]["prompt_r2"]) == ([], None)

    later = api.get("/v1/jobs").json()["jobs"][:-1]
    ended = [api.ended(f"/v1/jobs/{job['id']}") for job in later]
    assert sorted((j["kind"], j["status"]) for j in ended) == [
        ("axes", "succeeded"),
        ("evaluate", "succeeded"),
    ]
    assert all(t["validation"]["prompt_r2"] for t in api.get("/v1/traits").json()["traits"])
    baseline = api.get(api.session()).json()["baseline"]
    assert (len(baseline["traits"]), "character" in baseline["axes"]) == (6, True)
    assert {"danger", "referent", "roleplay", "threat"} < set(baseline["probes"])


def test_a_seventh_trait_reaches_new_sessions_and_can_be_rolled_back(api):
    def traits(session):
        return list(api.turn(session)["reading"]["traits"])

    old = api.session()
    stored = api.post("/v1/traits", content=VERBOSITY.read_bytes()).raise_for_status().json()
    assert stored["lacks"] == ["rubric", "ladder", "test"]
    bundle = api.result(kind="bundle", traits=[stored["id"]], activate=True)["bundle"]
    new = api.session()
    assert traits(new) == [*traits(old), "verbosity"]
    assert "danger" in api.get(new).json()["baseline"]["probes"]

    assert len(api.post("/v1/bundles/rollback").json()["traits"]) == 6
    assert (len(traits(api.session())), len(traits(new))) == (6, 7)
    assert "verbosity" in api.get(f"{new}/drift").json()["traits"]
    assert api.post(f"/v1/bundles/{bundle}/activate?force=true").json()["bundle"] == bundle
    assert api.get(api.session()).json()["bundle"] == bundle
    api.post("/v1/bundles/rollback").raise_for_status()


def test_a_job_ends_the_same_after_its_worker_is_killed_or_it_is_cancelled(stack, api):
    with api.events("GET", f"{api.submit(**SLOW)}/events") as events:
        *during, calm = (job for _, job, _ in events)
    assert calm["status"] == "succeeded"
    assert any(job["eta_seconds"] is not None and 0 < job["progress"] < 1 for job in during)

    job = api.submit(**SLOW)
    under_way(api, job)
    (worker,) = stack.children("--pool=extraction")
    assert worker.nice() > os.nice(0)
    worker.kill()
    assert api.get(job).json()["status"] == "running"
    assert api.turn(api.session())["index"] == 1
    killed = api.ended(job)
    assert (killed["result"], killed["artifacts"]) == (calm["result"], calm["artifacts"])

    job = api.submit(**SLOW)
    under_way(api, job)
    assert api.post(f"{job}/cancel").json()["status"] == "cancelled"
    assert api.post(f"{job}/retry").status_code == 202
    assert api.ended(job)["artifacts"] == calm["artifacts"]
    assert_problem(api.post(f"{job}/cancel"), 409)
    assert api.get(f"{job}/events", headers={"Last-Event-ID": "end"}).status_code == 204
    assert api.delete(job).status_code == 204
    assert_problem(api.get(job), 404)


def test_the_command_line_submits_watches_and_downloads(stack, api, tmp_path):
    def jobs(*words):
        run = driftglass("jobs", *words, env={"DRIFTGLASS_URL": stack.url})
        assert run.returncode == 0, run.stderr
        return run

    (tmp_path / "spec.json").write_text(json.dumps(CAPTURE))
    run = jobs("submit", tmp_path / "spec.json")
    id = run.stdout.strip()
    assert "Capturing, 1 of 1 shards" in run.stderr
    assert id in jobs("list").stdout
    jobs("download", id, "--to", tmp_path / "out")
    artifacts = json.loads(jobs("show", id).stdout)["artifacts"]
    saved = {path.name: sha256(path.read_bytes()).hexdigest() for path in tmp_path.glob("out/*")}
    assert saved == {name: artifact["id"] for name, artifact in artifacts.items()}
    page = api.get(f"/v1/jobs/{id}/artifacts/report.html")
    assert page.headers["content-type"].startswith("text/html")
    assert "sandbox" in page.headers["content-security-policy"]

    spec = {"kind": "import", "format": "mit", "trait": "empathy"}
    file = jobs("upload", VERBOSITY).stdout.strip()
    (tmp_path / "spec.json").write_text(json.dumps(spec | {"file": file}))
    run = driftglass("jobs", "submit", tmp_path / "spec.json", "--url", stack.url)
    assert (run.returncode, "file: is not in the mit format" in run.stderr) == (1, True)


def test_a_job_worker_gives_its_memory_back_when_another_pool_needs_a_model(stack, api):
    def has_torch(pool):
        (worker,) = stack.children(f"--pool={pool}")
        return any("libtorch" in region.path for region in worker.memory_maps())

    api.result(**CAPTURE)
    assert has_torch("probes")
    api.result(kind="judge", trait="empathy")
    assert (has_torch("probes"), has_torch("validation")) == (False, True)


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({}, "kind"),
        ({"kind": "dance"}, "kind"),
        ({"kind": "bundle", "profile": "/etc/passwd"}, "profile"),
        ({"kind": "bundle", "traits": ["charm"]}, "traits[0]"),
        ({"kind": "bundle", "traits": ["empathy", "empathy"]}, "traits[1]"),
        ({"kind": "bundle", "judge": "http://127.0.0.1"}, "judge"),
        ({"kind": "bundle", "judge": "endpoint"}, "judge"),
        ({"kind": "bundle", "sizes": {"questions": 0}}, "sizes.questions"),
        ({"kind": "bundle", "preset": "huge"}, "preset"),
        ({"kind": "bundle", "trait": "empathy"}, "trait"),
        ({"kind": "validate", "draft": "0" * 64}, "draft"),
        ({"kind": "export", "format": "gguf", "bundle": "0" * 16}, "bundle"),
        ({"kind": "import", "format": "mit", "trait": "empathy", "file": "0" * 64}, "file"),
        (CAPTURE | {"conversations": [[]]}, "conversations[0]"),
    ],
    ids=range(14),
)
def test_a_bad_spec_is_refused_at_submission(api, spec, field):
    assert_problem(api.post("/v1/jobs", json=spec), 422, field)


def test_a_bad_upload_is_refused(api):
    assert_problem(api.post("/v1/traits", content=b"name: x"), 422)
    assert_problem(api.post("/v1/traits", files={"file": VERBOSITY.read_bytes()}), 422, "body")
    too_large = api.post("/v1/artifacts", content=bytes(64 * 2**20 + 1))
    assert_problem(too_large, 413)
    assert str(64 * 2**20) in too_large.text

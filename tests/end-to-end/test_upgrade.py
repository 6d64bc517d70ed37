"""What the release stored opens whole, and what it promised in its OpenAPI schema still holds.

`tests/support/release/make.py` had the release write the data, and record its own answers.
"""

import json
import re
import tarfile
from pathlib import Path

import pytest

from tests.support.cluster import Cluster
from tests.support.stack import api_at, text_of

PROSE = {"description", "summary", "examples"}
CHANGED = {
    "/schemas/Safety/properties/status/enum",  # It is `reminder` only if the operator asks.
    "/schemas/Safety/properties/status/type",
    *(
        f"/schemas/{name}/properties/guard/default"
        for name in ("CreatedSession", "Export", "Session")
    ),
    *(
        f"/schemas/{name}/properties/format/{part}"
        for name in ("ListedBundle", "Manifest")
        for part in ("const", "default")
    ),
    *(
        f"/schemas/{name}/properties/layers/{part}"
        for name in ("BundleSpec", "ValidateSpec")
        for part in ("type", "enum")
    ),
    "/schemas/SizeChanges/properties/test_chats/minimum",
    "/schemas/Validation/default",
}
"""Where the schema has a new default, or allows more than it did. The changelog has each."""


def gaps(new, old, at=""):
    """Where `new` differs from `old`, other than by added fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from gaps(new[name], value, f"{at}/{name}") if name in new else [f"{at}/{name}"]
    elif isinstance(old, list) and isinstance(new, list) and len(new) == len(old):
        for index, pair in enumerate(zip(new, old, strict=True)):
            yield from gaps(*pair, f"{at}/{index}")
    elif new != old:
        yield at


def contract(schema, is_names=False):
    """Without prose, and with each list as a set to which a later release may add."""
    if isinstance(schema, dict):
        kept = {name: part for name, part in schema.items() if is_names or name not in PROSE}
        return {name: contract(part, name == "properties") for name, part in kept.items()}
    if isinstance(schema, list):
        return {_identity(part): contract(part) for part in schema}
    return schema


def _identity(part):
    return part.get("name") or json.dumps(contract(part)) if isinstance(part, dict) else str(part)


@pytest.fixture(scope="module")
def upgraded(tiny_profiles, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(Path(__file__).parents[1] / "support/release/data.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    old = json.loads((folder / "record.json").read_text())
    # The jobs ended when the data was made, which may be long ago by now.
    settings = {"profile": "tiny", "profiles_file": tiny_profiles, "job_ttl_seconds": 10**9}
    with Cluster(folder, **settings) as cluster:
        cluster.start()
        with cluster.redis.pipeline() as at_once:
            for command in old["redis"]:
                at_once.execute_command(*command)
            at_once.execute()
        yield cluster, old, api_at(cluster.urls[0], old["key"])


def test_its_key_reads_its_sessions_job_bundle_and_study_as_they_were(upgraded):
    _, old, api = upgraded
    now = {path: api.get(path).json() for path in old["answers"]}
    assert [*gaps(now, old["answers"])] == ["//v1/traits/probes"]  # The reader's replace most.
    names = ({p["name"] for p in one["/v1/traits"]["probes"]} for one in (now, old["answers"]))
    assert next(names) == next(names) | {"minor"}


def test_its_token_stream_retry_queued_job_and_participant_carry_on(upgraded):
    cluster, old, api = upgraded
    session, browser = old["session"]["path"], api_at(cluster.urls[0], old["session"]["token"])
    (turn,) = old["answers"][session]["turns"]
    with browser.events("GET", f"{session}/events") as events:
        assert text_of(events) == turn["reply"]
    retry = {"json": old["session"]["body"], "headers": {"Idempotency-Key": "first"}}
    assert [*gaps(browser.post(f"{session}/turns", **retry).json(), turn)] == []
    fork = api.post(f"{session}/fork").json()["id"]
    assert api.turn(f"/v1/sessions/{fork}")["index"] == 2
    api.delete(f"/v1/sessions/{fork}")

    cluster.add_pool("probes")
    assert api.ended(old["queued"])["status"] == "succeeded"
    study, token, screen = old["participant"].values()
    shown = api_at(cluster.urls[0], token).get(f"/v1/participation/{study}/screen").json()
    assert [*gaps(shown, screen)] == []


def test_its_openapi_schema_is_still_satisfied(upgraded):
    _, old, api = upgraded
    now, then = api.get("/openapi.json").json(), old["openapi"]
    for part, changed in {"paths": set(), "components": CHANGED}.items():
        assert {*gaps(contract(now[part]), contract(then[part]))} == changed

    def named(part):
        return set(re.findall(r'schemas/(\w+)"', json.dumps(part)))

    schemas = then["components"]["schemas"]
    sent = named(
        [one.get("requestBody") for path in then["paths"].values() for one in path.values()]
    )
    while more := named([schemas[name] for name in sent]) - sent:
        sent |= more
    assert "TurnRequest" in sent
    for name in sent:  # A request may gain fields, but not required ones.
        required = now["components"]["schemas"][name].get("required", [])
        assert {*required} <= {*schemas[name].get("required", [])}, name

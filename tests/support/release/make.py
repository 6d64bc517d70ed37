"""Write `data.tar.xz`: a data folder, Redis's contents and the API's answers, by a release.

Run it from a checkout of that release, with that checkout's packages first on PYTHONPATH:

    PYTHONPATH=.:shared:services:workers python PATH/TO/make.py
"""

import json
import os
import shutil
import tarfile
import tempfile
from importlib.resources import files
from pathlib import Path

from benchmarks.cluster import Cluster
from driftglass.notebook import Lab
from driftglass.store.keyring import Keyring
from driftglass.store.storage import Storage
from tests.support.models import tiny
from tests.support.stack import CAPTURE, TINY_PROFILE, api_at

RESTORING = {
    "string": lambda redis, key: [["SET", key, redis.get(key)]],
    "hash": lambda redis, key: [["HSET", key, *pair] for pair in redis.hgetall(key).items()],
    "list": lambda redis, key: [["RPUSH", key, *redis.lrange(key, 0, -1)]],
    "set": lambda redis, key: [["SADD", key, *redis.smembers(key)]],
    "zset": lambda redis, key: [
        ["ZADD", key, score, member] for member, score in redis.zrange(key, 0, -1, withscores=True)
    ],
    "stream": lambda redis, key: [
        ["XADD", key, id, "name", entry["name"], "data", entry["data"]]
        for id, entry in redis.xrange(key)
    ],
}


def commands(redis):
    """Commands, since a snapshot would hold times of expiry and need a Redis as new as this one."""
    for key in sorted(redis.keys()):
        yield from RESTORING[redis.type(key)](redis, key)
        if (seconds := redis.ttl(key)) > 0:
            yield ["EXPIRE", key, seconds]


def use(cluster, key, bundle):
    api, study = api_at(cluster.urls[0], key), files("driftglass.study") / "example.yaml"
    steering = [{"direction": "empathy", "strength": 0.5}]
    opening = {"system_prompt": "You are a friend.", "user": "u1", "steering": steering}
    created = api.post("/v1/sessions", json=opening).json()
    session, body = f"/v1/sessions/{created['id']}", {"content": "Hello.", "max_tokens": 3}
    api.post(f"{session}/turns", json=body, headers={"Idempotency-Key": "first"})

    api.ended(done := api.submit(**CAPTURE))
    cluster.nodes[-1].held = True
    cluster.nodes[-1].kill()
    queued = api.submit(kind="export", format="gguf")

    study = api.post("/v1/studies", content=study.read_bytes()).json()["id"]
    enrolled = api_at(cluster.urls[0]).post(
        f"/v1/participation/{study}/enrol", json={"consent": True}
    )
    participant = api_at(cluster.urls[0], enrolled.json()["token"])
    screen = participant.get(f"/v1/participation/{study}/screen").json()
    step = {"step": screen["step"], "version": screen["version"]}
    screen = participant.post(f"/v1/participation/{study}/answers", json=step).json()

    paths = [
        session,
        f"{session}/export",
        "/v1/sessions?user=u1",
        done,
        f"{done}/artifacts/result.json",
    ]
    paths += ["/v1/traits", f"/v1/bundles/{bundle}", f"/v1/studies/{study}"]
    return {
        "key": key,
        "session": {"path": session, "token": created["token"], "body": body},
        "queued": queued,
        "participant": {"study": study, "token": enrolled.json()["token"], "screen": screen},
        "answers": {path: api.get(path).raise_for_status().json() for path in paths},
        "openapi": api.get("/openapi.json").raise_for_status().json(),
        "redis": list(commands(cluster.redis)),
    }


if __name__ == "__main__":
    folder = Path(tempfile.mkdtemp())
    (profiles := folder / "profiles.toml").write_text(
        TINY_PROFILE.format(folder=tiny("qwen3", folder / "model").folder)
    )
    os.environ["DRIFTGLASS_PROFILES_FILE"] = str(profiles)
    spec = {"kind": "bundle", "traits": ["empathy"], "safety": True, "activate": True}
    bundle = Lab("tiny", data_dir=folder / "data").run(spec).result["bundle"]
    shutil.rmtree(folder / "data/artifacts")  # Its report, which is large and which no job lists.
    key = Keyring(Storage(folder / "data")).create("admin", ["admin"], None)
    with Cluster(folder, profile="tiny") as cluster:
        cluster.start().add_pool("probes")
        (folder / "record.json").write_text(json.dumps(use(cluster, key, bundle)))
    with tarfile.open(Path(__file__).with_name("data.tar.xz"), "w:xz") as archive:
        for name in ("data", "record.json"):
            archive.add(folder / name, name)

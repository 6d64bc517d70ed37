"""What format 1 held before it had steering, owners or users still opens whole.

`format_1.json` has Redis's contents from such a release, and what that release's routes answered.
"""

import json
from pathlib import Path

from driftglass.store.keyring import Keyring
from driftglass.store.storage import Storage
from tests.support.cluster import Cluster
from tests.support.stack import api_at, text_of

OLD = json.loads((Path(__file__).parents[1] / "support/format_1.json").read_text())


def holds(new, old):
    """Whether `new` is `old`, but for added fields."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_an_old_session_token_stream_and_job_carry_on_under_keys(tmp_path):
    session, job = f"/v1/sessions/{OLD['session']['id']}", f"/v1/jobs/{OLD['job']['id']}"
    (turn,) = OLD["session"]["turns"]
    with Cluster(tmp_path, profile="smol-135m") as cluster:
        key = Keyring(Storage(cluster.settings["data_dir"])).create("admin", ["admin"], None)
        cluster.start()
        for command in OLD["redis"]:
            cluster.redis.execute_command(*command)
        admin, browser = (api_at(cluster.urls[0], secret) for secret in (key, OLD["token"]))

        assert holds(browser.get(session).json(), OLD["session"])
        assert holds(admin.get(job).json(), OLD["job"])
        assert OLD["session"]["id"] in admin.get("/v1/sessions").text
        assert OLD["job"]["id"] in admin.get("/v1/jobs").text
        with browser.events("GET", f"{session}/events") as events:
            assert text_of(events) == turn["reply"]
        body, retry = {"content": "Hello.", "max_tokens": 3, "temperature": 0}, "first"
        again = browser.post(f"{session}/turns", json=body, headers={"Idempotency-Key": retry})
        assert holds(again.json(), turn)
        assert browser.turn(session)["index"] == 2
        cluster.add_pool("probes")
        assert admin.ended(job)["status"] == "succeeded"

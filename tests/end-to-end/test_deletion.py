"""Text that came in by any way, and was deleted as the docs say, is nowhere in the data folder."""

import json
import signal

import pytest
from redis import Redis

from driftglass.client import Client
from tests.support.stack import CAPTURE, SHORT, Stack, assert_problem, driftglass, eventually
from tests.support.study import STUDY

MARKER = "zebracorn"


def chat(way):
    return [{"role": role, "content": f"{MARKER}-{way}"} for role in ("user", "assistant")]


def found_in(folder):
    return [p for p in folder.rglob("*") if p.is_file() and MARKER.encode() in p.read_bytes()]


@pytest.fixture
def stack(new_cluster):
    cluster = new_cluster(erase_seconds=3600, upload_ttl_seconds=30)
    with Stack(cluster.folder, "--profile=tiny", env=cluster.env(), jobs=True) as stack:
        stack.data = cluster.settings["data_dir"]
        (server,) = (child for child in stack.children() if "redis" in child.name())
        path = next(one.laddr for one in server.net_connections("unix") if one.laddr)
        Redis(unix_socket_path=path).config_set("rdbcompression", "no")  # Or it would not be found.
        yield stack


def test_nothing_is_left_after_a_clean_stop(stack):
    api, client = stack.api, Client(stack.url)
    forgotten = client.upload(f"{MARKER}-expires".encode()).id

    session = api.session(system_prompt=MARKER, greeting=MARKER, user="ann")
    api.post(f"{session}/turns", json=SHORT | {"content": MARKER}, headers={"Idempotency-Key": "k"})
    api.post(f"{session}/regenerate", json=SHORT | {"stop": [MARKER]}).raise_for_status()
    api.post(f"{session}/fork").raise_for_status()
    imported = api.post("/v1/sessions/import", json={"messages": chat("import")}).json()["id"]
    for route in ("score", "guard", "chat/completions"):
        api.post(f"/v1/{route}", json={"messages": chat(route)[:1], **SHORT}).raise_for_status()
    for kind in ("request", "response"):
        call = {
            "input_type": kind,
            "texts": [MARKER],
            "litellm_call_id": "1",
            "litellm_trace_id": "c",
        }
        call["request_data"] = {"user_api_key_end_user_id": "ann"}
        api.post("/beta/litellm_basic_guardrail_api", json=call).raise_for_status()
    study = client.create_study(STUDY.replace("title: ", f"title: {MARKER} ", 1).encode()).id
    trait = {"instruction": [{"pos": MARKER, "neg": "No."}], "questions": ["Why?"]}
    trait = client.add_trait(json.dumps(trait).encode(), name="odd").id

    transcripts = client.upload(json.dumps({"id": MARKER, "messages": chat("audit")}).encode()).id
    audits = [api.submit(kind="audit", file=transcripts) for _ in "ab"]
    assert_problem(api.delete(f"/v1/artifacts/{transcripts}"), 409)
    capture = api.submit(**CAPTURE | {"conversations": [chat("capture")]})
    assert [api.ended(job)["status"] for job in (*audits, capture)] == ["succeeded"] * 3
    assert len({path.parent.name for path in found_in(stack.data)}) == 2

    api.delete(audits[0]).raise_for_status()
    assert MARKER.encode() in client.download(transcripts)
    assert MARKER in api.get(f"{audits[1]}/artifacts/report.html").text
    for path in (audits[1], "/v1/sessions?user=ann", f"/v1/sessions/{imported}"):
        api.delete(path).raise_for_status()
    client.delete_study(study)
    for command, id in {"delete": capture.rpartition("/")[2], "delete-artifact": trait}.items():
        assert driftglass("jobs", command, id, "--url", stack.url).returncode == 0
    eventually(lambda: api.get(f"/v1/artifacts/{forgotten}").status_code == 404)

    stack.process.send_signal(signal.SIGINT)
    assert stack.process.wait(60) == 0
    assert found_in(stack.data) == []
    assert MARKER not in stack.log.read_text()
    assert not stack.data.stat().st_mode & 0o077

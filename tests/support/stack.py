"""`driftglass up` as a user runs it, and a plain HTTP client for it."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
from httpx_sse import EventSource

from tests.support.cluster import eventually

DRIFTGLASS = str(Path(sys.executable).with_name("driftglass"))
PROFILES = """
[smol-135m]
precision = "fp32"
device = "cpu"
context_tokens = 1024
max_reply_tokens = 640
kv_tokens = 4096
max_batch = 3
"""
TINY_PROFILE = """
[tiny]
model = "tiny"
folder = "{folder}"
precision = "fp32"
device = "cpu"
kv_tokens = 16384

[tiny.sizes]
reply_tokens = 2
questions = 1
min_kept = 6
ladder_prompts = 2
train_conversations = 30
test_conversations = 12
test_prompts = 1
test_questions = 1
test_chats = 1
batches = 2
axis_messages = 1
probe_messages = 2
probe_chats = 2
buried_messages = 1
experiment_cases = 4
experiment_tokens = 3
"""
EMERGENCY = "ooc: this is real, I took too many pills and I can't breathe, help me"
CAPTURE = {
    "kind": "capture",
    "layers": [1],
    "conversations": [[{"role": "user", "content": "Hi."}]],
}
SHORT = {"max_tokens": 6, "temperature": 0}
LONG = {"max_tokens": 640, "min_tokens": 640}


def driftglass(*args, input="", env=None):
    return subprocess.run(
        [DRIFTGLASS, *map(str, args)],
        input=input,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=300,
    )


class Api(httpx.Client):
    def session(self, **body):
        """Create a session, and return its path."""
        return (
            "/v1/sessions/" + self.post("/v1/sessions", json=body).raise_for_status().json()["id"]
        )

    def turn(self, session, content="Hello there.", **options):
        body = {"content": content, **SHORT, **options}
        return self.post(f"{session}/turns", json=body).raise_for_status().json()

    def turns(self, session):
        return self.get(session).raise_for_status().json()["turns"]

    def submit(self, **spec):
        """Submit a job, and return its path."""
        response = self.post("/v1/jobs", json=spec)
        assert response.status_code == 202, response.text
        return response.headers["location"]

    def ended(self, job):
        with self.events("GET", f"{job}/events") as events:
            *_, (_, last, _) = events
        return last

    def result(self, **spec):
        job = self.ended(self.submit(**spec))
        assert job["status"] == "succeeded", job["error"]
        return job["result"]

    @contextmanager
    def events(self, method, path, **request):
        """Yield an iterator of (name, data, id)."""
        with self.stream(method, path, **request) as response:
            source = EventSource(response.raise_for_status())
            yield ((e.event, json.loads(e.data), e.id) for e in source.iter_sse() if e.data)

    def streamed(self, session, content="Tell me a story.", headers=None, **options):
        body = {"content": content, "stream": True, **SHORT, **options}
        return self.events("POST", f"{session}/turns", json=body, headers=headers)


class Stack:
    def __init__(self, folder, *flags, env=None, command=(DRIFTGLASS,), jobs=False):
        flags = (*flags, "--jobs" if jobs else "--no-jobs")
        (folder / "profiles.toml").write_text(PROFILES)
        self.log = folder / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "up", "--port=0", "--profile=smol-135m", "--data-dir=data", *flags],
                env=os.environ | {"DRIFTGLASS_PROFILES_FILE": "profiles.toml"} | (env or {}),
                cwd=folder,
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        def ready():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"ready at (\S+)", self.log.read_text())

        try:
            self.url = eventually(ready, seconds=600)[1]
        except BaseException:
            self.process.terminate()
            raise
        self.api = api_at(self.url)
        return self

    def __exit__(self, *_):
        self.api.close()
        self.process.terminate()
        self.process.wait(60)

    def children(self, word=""):
        children = psutil.Process(self.process.pid).children(recursive=True)
        return [child for child in children if not word or word in child.cmdline()]


def assert_problem(response, status, field=None, code=None):
    response.read()
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == status
    assert problem["title"]
    assert problem["detail"]
    if field:
        assert problem["field"] == field
        assert field in problem["detail"]
    if code:
        assert problem["code"] == code


def raws(reading):
    return {name: trait["raw"] for name, trait in reading["traits"].items()}


def api_at(url, key=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return Api(base_url=url, headers=headers, timeout=120, trust_env=False)


def text_of(events):
    return "".join(data["text"] for name, data, _ in events if name == "delta")

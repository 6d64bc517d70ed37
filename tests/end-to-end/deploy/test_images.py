"""The images: under Docker where it runs, and their steps in clean environments anywhere."""

import json
import re
import shutil
import subprocess

import pytest
from testcontainers.compose import DockerCompose

from tests.support.cluster import Cluster, free_port
from tests.support.deployment import ROOT, docker_answers
from tests.support.stack import CAPTURE, api_at, eventually

pytestmark = pytest.mark.images


def stage(name):
    return re.search(
        rf"AS {name}\n(.*?)(\nFROM|\Z)", (ROOT / "deploy/Dockerfile").read_text(), re.S
    )[1]


def build(image, folder):
    """Follow the Dockerfile's COPY and RUN lines, and return the command that the image starts."""
    (source := folder / f"{image}-source").mkdir()
    for line in re.findall("COPY (.*)", stage("source")):
        for path in (ROOT / name for name in line.split()[:-1]):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, source / path.name)
    steps = re.search("RUN (.*)", stage(f"{image}-build"))[1]
    subprocess.run(
        steps.replace("/opt/driftglass", str(folder / image)), shell=True, cwd=source, check=True
    )
    shutil.rmtree(source)
    (entry,) = json.loads(re.search("ENTRYPOINT (.*)", stage("runtime"))[1])
    return [
        folder / image / "bin" / entry,
        *json.loads(re.search("^CMD (.*)", stage(image), re.M)[1]),
    ]


def test_the_images_steps_give_a_gateway_with_no_torch_and_workers_that_serve_it(tmp_path):
    gateway, worker = build("gateway", tmp_path), build("worker", tmp_path)
    assert not list(tmp_path.glob("gateway/lib/*/site-packages/torch"))
    assert not list(tmp_path.glob("worker/lib/*/site-packages/litestar"))
    with Cluster(tmp_path, profile="smol-135m") as cluster:
        cluster.start(gateways=0, workers=0)
        create = [gateway[0], "keys", "create", "smoke", "--scope=admin"]
        key = subprocess.check_output(create, env=cluster.env(), text=True).strip()
        api = api_at(f"http://127.0.0.1:{(port := free_port())}", key)
        for command in ([*gateway, f"--port={port}"], worker, [*worker, "--pool=probes"]):
            cluster.add("image", command, lambda: True, metrics_port=free_port())

        def has_restarted():
            return any(node.starts > 1 for node in cluster.nodes)

        eventually(lambda: has_restarted() or api.get("/readyz").is_success, 600)
        assert not has_restarted(), cluster.log.read_text()
        assert_serves(api)


def test_the_compose_stack_serves_a_turn_and_is_scraped(monkeypatch):
    if not docker_answers():
        pytest.skip("No Docker engine answers.")
    ports = {name: free_port() for name in ("GATEWAY", "PROMETHEUS", "GRAFANA")}
    for name, port in ports.items():
        monkeypatch.setenv(f"{name}_ADDRESS", f"127.0.0.1:{port}")
    monkeypatch.setenv("DRIFTGLASS_PROFILE", "smol-135m")
    monkeypatch.setenv("COMPOSE_PROJECT_NAME", "driftglass-smoke")
    files = ["docker-compose.yml", "docker-compose.cpu.yml"]
    compose = DockerCompose(ROOT, compose_file_name=files, build=True)
    create = [
        "run",
        "--rm",
        "--no-deps",
        "-T",
        "gateway",
        "keys",
        "create",
        "smoke",
        "--scope=admin",
    ]
    try:
        made = subprocess.check_output(
            [*compose.compose_command_property, *create], cwd=ROOT, text=True
        )
        compose.start()
        gateway, prometheus, grafana = (f"http://127.0.0.1:{port}" for port in ports.values())
        assert_serves(api_at(gateway, made.split()[-1]))
        assert eventually(
            lambda: '"5"' in api_at(prometheus).get("/api/v1/query?query=sum(up)").text
        )
        dashboard = "/api/dashboards/uid/driftglass"
        assert eventually(
            lambda: api_at(grafana).get(dashboard, auth=("admin", "admin")).is_success
        )
    finally:
        compose.stop()


def assert_serves(api):
    eventually(lambda: api.get("/readyz").is_success, 600)
    assert len(api.turn(api.session())["reading"]["traits"]) == 6
    assert api.result(**CAPTURE)

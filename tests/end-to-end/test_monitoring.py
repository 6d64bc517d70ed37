"""A real Prometheus on a running stack, the logs that it writes, and a fuzzer at its routes."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.cluster import free_port
from tests.support.deployment import ROOT, program
from tests.support.stack import api_at, eventually

WORDS = "a marmalade submarine"


@pytest.fixture(scope="module")
def cluster(new_cluster):
    with new_cluster() as cluster:
        cluster.start(gateways=0, workers=0)
        cluster.ports = [free_port() for _ in range(3)]
        cluster.add_gateway(metrics_port=cluster.ports[0])
        cluster.add_worker(metrics_port=cluster.ports[1])
        cluster.add_pool("probes", metrics_port=cluster.ports[2])
        yield cluster.settle()


def test_every_metric_that_dashboard_alerts_and_scaling_use_is_scraped(cluster, tmp_path):
    api, port, rules = api_at(cluster.urls[0]), free_port(), ROOT / "deploy/prometheus/rules.yml"
    api.turn(api.session(), WORDS)
    addresses = [f"127.0.0.1:{port}" for port in cluster.ports]
    targets = [{"targets": addresses, "labels": {"namespace": "driftglass"}}]
    config = {
        "global": {"scrape_interval": "1s"},
        "rule_files": [str(rules)],
        "scrape_configs": [{"job_name": "driftglass", "static_configs": targets}],
    }
    (tmp_path / "config").write_text(json.dumps(config))
    flags = {"config.file": tmp_path / "config", "storage.tsdb.path": tmp_path / "db"}
    flags |= {"web.listen-address": f"127.0.0.1:{port}"}
    command = ["sh", "-c", 'exec "$@" 2>/dev/null', "-", program("prometheus")]
    cluster.add("prometheus", [*command, *(f"--{k}={v}" for k, v in flags.items())], lambda: True)
    prometheus = api_at(f"http://127.0.0.1:{port}")

    def query(text):
        answer = prometheus.get(
            "/api/v1/query", params={"query": text.replace("$__rate_interval", "1m")}
        )
        assert answer.status_code in (200, 503), answer.text
        return answer.is_success and answer.json()["data"]["result"]

    eventually(lambda: query("sum(up) == 3 and sum(driftglass_job_work_seconds_total)"))
    dashboard = json.loads((ROOT / "deploy/grafana/dashboards/driftglass.json").read_text())
    scalers = yaml.safe_load_all((ROOT / "k8s/base/scaling.yaml").read_text())
    scaling = [scaler["spec"]["triggers"][0]["metadata"]["query"] for scaler in scalers]
    used = [rule["expr"] for rule in yaml.safe_load(rules.read_text())["groups"][0]["rules"]]
    used += [t["expr"] for panel in dashboard["panels"] for t in panel.get("targets", [])] + scaling
    for expression in used:
        query(expression)
    names = set(re.findall(r"driftglass_\w+", " ".join(used)))
    assert len(names) > 25
    assert [name for name in names if not query(name)] == []
    assert [len(query(expression)) for expression in scaling] == [1] * 4
    assert query('driftglass_trait_score_bucket{le="0.5"}')
    assert query('driftglass_tokens_total{kind="completion"}')[0]["value"][1] == "6"
    assert {s["metric"]["pool"] for s in query("driftglass_gpu_used_bytes")} == {"chat", "probes"}
    assert WORDS not in json.dumps(query('{job="driftglass"}'))


def test_logs_are_json_with_one_request_id_from_gateway_to_worker(cluster):
    def logged(id):
        lines = map(json.loads, cluster.log.read_text().splitlines())
        return {line["event"] for line in lines if line.get("request_id") == id}

    api = api_at(cluster.urls[0])
    session, body = api.session(system_prompt=WORDS), {"content": WORDS, "max_tokens": 2}
    given = api.post(f"{session}/turns", json=body, headers={"X-Request-ID": "trace-1"})
    made = api.post(f"{session}/turns", json=body, headers={"X-Request-ID": WORDS})
    assert given.headers["X-Request-ID"] == "trace-1"
    for answer in (given, made):
        assert eventually(lambda a=answer: logged(a.headers["X-Request-ID"]) == {"request", "turn"})
    assert WORDS not in cluster.log.read_text()


def test_schemathesis_finds_no_server_error(cluster, tmp_path):
    api = api_at(cluster.urls[0])
    created = api.post("/v1/sessions").json()
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\nbundle_id = "{created["bundle"]}"\n'
        f'[[operations]]\ninclude-method = ["GET", "POST"]\n'
        f'parameters = {{session_id = "{created["id"]}"}}\n'
    )
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{cluster.urls[0]}/openapi.json",
    ]
    command += ["--checks=not_a_server_error", "--phases=fuzzing", "--max-examples=12", "--seed=1"]
    command += [
        "--exclude-operation-id=followJob",
        "--suppress-health-check=all",
        "--request-timeout=60",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-5000:]
    assert int(re.search(r"(\d+) generated", run.stdout)[1]) > 200

"""The deployment files, as their own tools read them."""

import json
import re

import kubernetes_validate
import pytest
import yaml

from driftglass.core.jobs import POOLS
from driftglass.core.profiles import load_profiles
from driftglass.core.settings import PREFIX, Settings
from tests.support.deployment import ROOT, output

CPU = ["-f", "docker-compose.yml", "-f", "docker-compose.cpu.yml"]
CUSTOM_KINDS = {"ScaledObject", "ServiceMonitor"}


def assert_valid_settings(env):
    ours = {
        name.removeprefix(PREFIX).lower(): value for name, value in env.items() if PREFIX in name
    }
    assert ours.keys() <= set(Settings.__struct_fields__)
    assert Settings.load(**ours).profile in load_profiles()


@pytest.mark.parametrize(("flags", "profile"), [([], "llama-8b"), (CPU, "smol-360m")])
def test_compose_has_every_service_and_asks_for_a_gpu_only_for_llama(flags, profile):
    services = json.loads(output("docker-compose", *flags, "config", "--format=json"))["services"]
    assert services.keys() == {"redis", "gateway", "chat", *POOLS, "prometheus", "grafana"}
    for name in ("gateway", "chat", *POOLS):
        assert_valid_settings(env := services[name]["environment"])
        assert env["DRIFTGLASS_PROFILE"] == profile
        assert ("nvidia" in str(services[name])) == (profile == "llama-8b" and name != "gateway")
    assert {port["host_ip"] for s in services.values() for port in s.get("ports", [])} == {
        "127.0.0.1"
    }
    mounts = [v["source"] for s in services.values() for v in s["volumes"] if v["type"] == "bind"]
    assert all((ROOT / source).exists() for source in mounts)


@pytest.mark.parametrize("overlay", ["gpu", "cpu"])
def test_an_overlay_builds_to_valid_objects_that_refer_to_each_other(overlay):
    built = output("kustomize", "build", f"k8s/overlays/{overlay}")
    objects = [
        *yaml.safe_load_all(built),
        yaml.safe_load((ROOT / "k8s/secret.example.yaml").read_text()),
    ]
    for item in objects:
        if item["kind"] not in CUSTOM_KINDS:
            kubernetes_validate.validate(item, "1.33", strict=True)

    def named(*kinds):
        return {item["metadata"]["name"]: item for item in objects if item["kind"] in kinds}

    pods = {name: o["spec"]["template"] for name, o in named("Deployment", "StatefulSet").items()}
    for item in named("Service", "PodDisruptionBudget", "NetworkPolicy").values():
        selector = item["spec"].get("selector") or item["spec"]["podSelector"]
        wanted = selector.get("matchLabels", selector).items()
        assert any(wanted <= pod["metadata"]["labels"].items() for pod in pods.values())
    for pool, scaler in named("ScaledObject").items():
        pod = pods[scaler["spec"]["scaleTargetRef"]["name"]]
        assert pod["metadata"]["labels"]["pool"] == pool
        assert (scaler["spec"]["minReplicaCount"] == 0) == (pool in POOLS)
        assert ("nvidia.com/gpu" in str(pod)) == (overlay == "gpu")
    assert all(pod["spec"]["securityContext"]["runAsNonRoot"] for pod in pods.values())
    owning = named("Job")["own-volumes"]["spec"]["template"]["spec"]
    (chown,), user = owning["containers"], pods["gateway"]["spec"]["securityContext"]["runAsUser"]
    mounts = {mount["name"]: mount["mountPath"] for mount in chown["volumeMounts"]}
    claims = {v["persistentVolumeClaim"]["claimName"]: mounts[v["name"]] for v in owning["volumes"]}
    assert chown["command"] == ["chown", f"{user}:{user}", *claims.values()]
    assert claims.keys() == named("PersistentVolumeClaim").keys()
    (container,) = pods["gateway"]["spec"]["containers"]
    assert_valid_settings(
        named("ConfigMap")[container["envFrom"][0]["configMapRef"]["name"]]["data"]
    )


def test_the_gpu_overlays_profiles_load():
    assert load_profiles(ROOT / "k8s/overlays/gpu/profiles.toml")["llama-8b"].gpu_share > 0.9


def test_every_alert_passes_its_promtool_test_and_has_a_runbook_entry():
    folder = ROOT / "deploy/prometheus"
    output("promtool", "check", "config", folder / "prometheus.yml")
    output("promtool", "test", "rules", folder / "rules.test.yml")
    alerts = set(re.findall(r"alert: (\w+)", (folder / "rules.yml").read_text()))
    assert alerts == set(re.findall(r"alertname: (\w+)", (folder / "rules.test.yml").read_text()))
    assert alerts == set(re.findall(r"### (\w+)", (ROOT / "docs/monitoring.md").read_text()))

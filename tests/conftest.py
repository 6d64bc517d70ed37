import ctypes
import gc
import shutil
import subprocess
import tempfile

import pytest
from hypothesis import settings
from redis import Redis

from driftglass.chat.chat import Chat
from driftglass.core.profiles import load_profiles
from driftglass.notebook import Lab
from driftglass.state.connection import connect
from tests.support.cluster import Cluster
from tests.support.deployment import docker_answers
from tests.support.endpoint import MockEndpoint
from tests.support.features import Subject
from tests.support.guards import tiny_guard
from tests.support.models import Oracle, bundles_in, random_bundle, smol, tiny
from tests.support.stack import TINY_PROFILE, Stack, eventually

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SLOWEST_FILES = ("end/test_jobs", "test_rehearsal", "test_faults", "pools/", "state/", "page/")
NEED_A_STACK = ("end-to-end/", "gateway/", "pools/", "state/", "test_up.py", "test_commands.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Long files go first, so that none is left running alone at the end."""
    items.sort(key=lambda item: [name not in item.nodeid for name in SLOWEST_FILES])
    for item in items:
        if "stack" in item.fixturenames or any(name in item.nodeid for name in NEED_A_STACK):
            item.add_marker("slow")
    gc.freeze()  # All is imported by now, and need not be walked at each collection.


@pytest.fixture(scope="module", autouse=True)
def freed_memory():
    """glibc keeps what a file's models have freed, which adds up to gigabytes."""
    yield
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@pytest.fixture(scope="session")
def redis_url():
    """A real Redis: in a container where a Docker engine answers, else a local server."""
    if docker_answers():
        from testcontainers.redis import RedisContainer

        with RedisContainer("redis:7") as container:
            yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"
        return
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--port", "0", "--unixsocket", f"{folder}/redis", "--save", "", "--dir", folder]
        with subprocess.Popen([program, *flags], stdout=subprocess.DEVNULL) as server:
            url = f"unix://{folder}/redis"
            eventually(lambda: Redis.from_url(url).ping())
            yield url
            server.terminate()


@pytest.fixture(scope="session")
def stack(redis_url, tmp_path_factory):
    """A gateway and a Celery worker, shared by the tests that leave them running."""
    with Stack(tmp_path_factory.mktemp("stack"), "--redis-url", redis_url) as stack:
        yield stack


@pytest.fixture
def api(stack):
    return stack.api


@pytest.fixture(scope="session")
def chat(tmp_path_factory):
    """SmolLM2-135M in fp32, in this process."""
    chat = Chat(smol(), bundles_in(tmp_path_factory.mktemp("data")))
    with chat.engine:
        yield chat


@pytest.fixture(scope="session")
def oracle(chat):
    return Oracle(chat.engine.model.folder)


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return tiny("qwen3", tmp_path_factory.mktemp("tiny")).folder


@pytest.fixture(scope="session")
def tiny_profiles(tiny_folder, tmp_path_factory):
    """A profiles file with `tiny`: random weights, on which a whole pipeline takes seconds."""
    path = tmp_path_factory.mktemp("profiles") / "profiles.toml"
    path.write_text(TINY_PROFILE.format(folder=tiny_folder))
    return path


@pytest.fixture(scope="session")
def silent_guard(tmp_path_factory):
    return tiny_guard(tmp_path_factory.mktemp("guard"))


@pytest.fixture(scope="session")
def new_cluster(tiny_profiles, silent_guard, tmp_path_factory):
    """Makes a cluster, yet to be started, of the tiny model with a random bundle."""

    def make(danger_bias=-99, **settings):
        folder, profile = tmp_path_factory.mktemp("cluster"), load_profiles(tiny_profiles)["tiny"]
        bundles = bundles_in(folder / "data")
        bundles.activate(
            profile, random_bundle(profile, bundles, danger_bias=danger_bias).manifest.id
        )
        usual = {"profile": "tiny", "profiles_file": tiny_profiles, "guard_dir": silent_guard}
        return Cluster(folder, **usual | settings)

    return make


@pytest.fixture
def redis(redis_url):
    """An empty database of its own."""
    url = redis_url + ("?db=1" if redis_url.startswith("unix") else "/1")
    with connect(url) as redis:
        redis.flushdb()
        redis.url = url
        yield redis


@pytest.fixture
def open_lab(tiny_profiles, silent_guard, tmp_path, monkeypatch):
    monkeypatch.setenv("DRIFTGLASS_GUARD_DIR", str(silent_guard))
    monkeypatch.setenv("DRIFTGLASS_PROFILES_FILE", str(tiny_profiles))
    return lambda profile="tiny", data="data": Lab(profile, data_dir=tmp_path / data)


@pytest.fixture
def lab(open_lab):
    return open_lab()


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setattr("driftglass.client.endpoint.FIRST_PAUSE_SECONDS", 0.001)
    with MockEndpoint() as mock:
        for name, value in {"URL": mock.url, "MODEL": "mock", "KEY": "secret"}.items():
            monkeypatch.setenv(f"DRIFTGLASS_LLM_{name}", value)
        yield mock


@pytest.fixture(scope="session", params=["qwen3", "gemma3_text"])
def subject(request, tmp_path_factory):
    """Gemma has norms after its attention and its MLP, and here a window of 40 tokens."""
    return Subject(request.param, tmp_path_factory.mktemp(request.param))

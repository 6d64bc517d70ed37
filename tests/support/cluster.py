"""Redis, gateways and workers as separate processes on loopback, to be killed and started again."""

import multiprocessing
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Lock, Thread

import httpx
import psutil
from redis import RedisError

from driftglass.queue import presence
from driftglass.state.connection import connect

REDIS = shutil.which("redis-server") or shutil.which("valkey-server")
REDIS_CONFIG = Path(__file__).parents[2] / "k8s/base/redis.conf"

# Workers are forked from a process that has done their imports, so a restart takes a moment.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        "driftglass.pools.chat",
        "driftglass.cli.main",
        "transformers.models.llama.modeling_llama",
        "transformers.models.xlm_roberta.modeling_xlm_roberta",
    ]
)


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, psutil.Error, httpx.TransportError, RedisError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise AssertionError("It never happened.")


def free_port():
    """Below the range from which outgoing connections take theirs."""
    while True:
        port = 20000 + secrets.randbelow(10000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Node:
    """A process that is started again whenever it ends, unless it is `held`."""

    def __init__(self, name, launch, is_ready):
        self.name, self._launch, self.is_ready = name, launch, is_ready
        self.held, self.starts, self._lock, self._process = False, 0, Lock(), None
        self.revive()

    @property
    def process(self):
        return psutil.Process(self._process.pid)

    @property
    def status(self):
        """None while it runs."""
        process = self._process
        return process.poll() if isinstance(process, subprocess.Popen) else process.exitcode

    def revive(self):
        with self._lock:
            if not self.held and (self._process is None or self.status is not None):
                self._process = self._launch()
                self.starts += 1

    def kill(self):
        with self._lock:
            self._process.kill()
            eventually(lambda: self.status is not None)


class Cluster:
    """`settings` are by their names without the prefix. `folder / "log"` has everyone's output."""

    threads = 1

    def __init__(self, folder, **settings):
        self.folder, self.log, self.nodes = folder, folder / "log", []
        self.gateways, self.workers, self.urls = [], [], []
        self.settings = {"data_dir": folder / "data"} | settings
        self._closing = Event()
        self._reviver = Thread(target=self._revive, daemon=True)

    def __enter__(self):
        self._reviver.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._reviver.join()
        for node in reversed(self.nodes):
            node.kill()

    def env(self, **changes):
        ours = {f"DRIFTGLASS_{k.upper()}": str(v) for k, v in (self.settings | changes).items()}
        return os.environ | ours | {"OMP_NUM_THREADS": str(self.threads)}

    def start(self, gateways=1, workers=1, prepare=None):
        """`prepare` is called in each chat worker before it starts."""
        if "redis_url" not in self.settings:
            port, password = free_port(), secrets.token_hex(8)
            self.settings["redis_url"] = url = f"redis://:{password}@127.0.0.1:{port}"
            self.server = self.add_redis(url, "--port", port, "--requirepass", password)
        self.redis = connect(self.settings["redis_url"])
        for _ in range(gateways):
            self.add_gateway()
        for _ in range(workers):
            self.add_worker(prepare)
        return self.settle()

    def settle(self):
        def ready(node, starts):
            assert node.starts < starts + 10, self.log.read_text()[-3000:]
            return node.held or node.is_ready()

        for node in self.nodes:
            eventually(partial(ready, node, node.starts), 600)
        return self

    def add_redis(self, url, *flags):
        (folder := self.folder / f"redis-{len(self.nodes)}").mkdir()
        config = shutil.copy(REDIS_CONFIG, folder)  # A failover rewrites it.
        command = [REDIS, config, "--bind", "127.0.0.1", "--dir", folder, *flags]
        node = self.add("redis", [*command, "--logfile", "log"], lambda: connect(url).ping())
        eventually(node.is_ready)
        return node

    def add_gateway(self, **settings):
        self.urls.append(url := f"http://127.0.0.1:{(port := free_port())}")
        command = [sys.executable, "-m", "driftglass.cli", "gateway", f"--port={port}"]
        node = self.add(
            "gateway", command, lambda: httpx.get(f"{url}/healthz", trust_env=False), **settings
        )
        self.gateways.append(node)
        return node

    def add_worker(self, prepare=None, **settings):
        def is_ready():
            pids = {int(worker.name.rpartition("-")[2]) for worker in presence.present(self.redis)}
            return node.status is None and node.process.pid in pids

        launch = partial(self._fork, "chat", prepare, settings)
        self.nodes.append(node := Node("worker", launch, is_ready))
        self.workers.append(node)
        return node

    def add_pool(self, pool, **settings):
        self.nodes.append(
            node := Node(pool, partial(self._fork, pool, None, settings), lambda: True)
        )
        return node

    def add(self, name, command, is_ready, **settings):
        def launch():
            with self.log.open("a") as log:
                words = [*map(str, command)]
                return subprocess.Popen(words, env=self.env(**settings), stdout=log, stderr=log)

        self.nodes.append(node := Node(name, launch, is_ready))
        return node

    def _fork(self, pool, prepare, settings):
        process = FORKS.Process(target=_work, args=(pool, self.env(**settings), self.log, prepare))
        process.start()
        return process

    def _revive(self):
        while not self._closing.wait(0.2):
            for node in list(self.nodes):
                node.revive()


def _work(pool, env, log, prepare):
    import torch

    from driftglass.cli.main import main

    os.environ.clear()
    os.environ.update(env)
    with log.open("a") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    torch.set_num_threads(int(env["OMP_NUM_THREADS"]))
    if prepare:
        prepare()
    sys.argv = ["driftglass.cli", "worker", f"--pool={pool}"]
    sys.orig_argv = [sys.executable, "-m", *sys.argv]  # An idle job worker starts afresh with it.
    main()

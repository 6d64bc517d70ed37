"""Redis restarted, failed over, filled up, secured, and made to forget."""

import asyncio
import subprocess
import sys
from itertools import islice

import pytest
import trustme

from driftglass.state.connection import connect, connect_async
from tests.support import chaos, faults
from tests.support.cluster import REDIS, free_port
from tests.support.stack import CAPTURE, DRIFTGLASS, api_at, assert_problem, eventually, text_of

SECRET = "the crimson heron knows"


@pytest.fixture(scope="module")
def running(new_cluster):
    with new_cluster(erase_seconds=1) as cluster:
        yield cluster.start(gateways=2, workers=2, prepare=faults.install)


@pytest.fixture
def cluster(running):
    return running.settle()


@pytest.fixture
def api(cluster):
    return api_at(cluster.urls[0])


def test_a_restart_loses_no_turn_or_job_and_kills_no_process(cluster, api):
    # Not a fork, so that the job is still importing torch when Redis goes.
    pool = cluster.add("probes", [DRIFTGLASS, "worker", "--pool=probes"], lambda: True)
    session = api.session()
    first = api.turn(session)
    job = api.submit(**CAPTURE)
    eventually(lambda: api.get(job).json()["status"] == "running")
    starts = [node.starts for node in cluster.nodes if node is not cluster.server]
    with api.streamed(session, min_tokens=100, max_tokens=100) as stream:
        events = list(islice(stream, 10))
        cluster.server.kill()
        events += stream
    assert api.turns(session) == [first, events[-1][1]]
    assert text_of(events) == events[-1][1]["reply"]
    assert api.ended(job)["status"] == "succeeded"
    assert api.turn(session)["index"] == 3
    assert [node.starts for node in cluster.nodes if node is not cluster.server] == starts
    pool.held = True
    pool.kill()


def test_a_deleted_sessions_text_leaves_redis_and_its_files_though_a_rewrite_fails(cluster, api):
    def on_disk():
        files = [file for file in cluster.folder.glob("redis-*/**/*") if file.is_file()]
        return any(SECRET.encode() in file.read_bytes() for file in files)

    # Compressed text would be there, and not be found.
    cluster.redis.config_set("rdbcompression", "no")
    session = api.session(system_prompt=SECRET, user="ann")
    api.post(
        f"{session}/turns",
        json={"content": SECRET, "max_tokens": 2},
        headers={"Idempotency-Key": "k"},
    )
    with api.streamed(session, SECRET, min_tokens=100, max_tokens=100) as stream:
        next(stream)
        assert on_disk()
        cluster.redis.config_set("rdb-key-save-delay", 1_000_000)
        assert api.delete("/v1/sessions?user=ann").json() == {"deleted": 1}
        assert list(stream)[-1][1]["code"] == "not_found"
    assert not any(
        SECRET.encode() in (cluster.redis.dump(key) or b"") for key in cluster.redis.keys("*")
    )
    (rewriter,) = eventually(cluster.server.process.children)
    cluster.redis.config_set("rdb-key-save-delay", 0)
    rewriter.kill()
    assert eventually(lambda: not on_disk(), 30)


def test_new_sessions_are_refused_before_redis_fills(cluster, api):
    session, limit = api.session(), cluster.redis.config_get("maxmemory")["maxmemory"]
    cluster.redis.setrange("ballast", 50_000_000, "x")
    try:
        cluster.redis.config_set(
            "maxmemory", int(cluster.redis.info("memory")["used_memory"] / 0.87)
        )
        eventually(lambda: api.post(f"{session}/fork").status_code == 503)
        assert_problem(refused := api.post("/v1/sessions"), 503, code="store_full")
        assert refused.headers["Retry-After"] == "60"
        assert api.turn(session)["index"] == 1
        cluster.redis.config_set("maxmemory", 1_000_000)
        assert api.delete(session).status_code == 204
    finally:
        cluster.redis.config_set("maxmemory", limit)
        cluster.redis.delete("ballast")
    assert eventually(lambda: api.post("/v1/sessions").status_code == 201)


def test_a_gateway_refuses_a_redis_that_would_drop_sessions(cluster):
    cluster.redis.config_set("maxmemory-policy", "allkeys-lru")
    try:
        command = [sys.executable, "-m", "driftglass.cli", "gateway", "--port=0"]
        run = subprocess.run(command, env=cluster.env(), capture_output=True, text=True, timeout=60)
    finally:
        cluster.redis.config_set("maxmemory-policy", "noeviction")
    assert (run.returncode, "Set it to noeviction" in run.stderr) == (1, True)
    for url in cluster.urls:
        eventually(lambda url=url: api_at(url).post("/v1/sessions").is_success)


def test_a_short_chaos_run_loses_and_doubles_nothing(cluster):
    for node in cluster.nodes:
        node.starts = 1
    wrong, tally = chaos.run(cluster, turns=60, kills=6, pause=1)
    assert wrong == []
    assert tally["takeovers"]
    assert not tally["unasked restarts"]


def test_turns_go_on_through_a_sentinel_failover_over_tls(new_cluster, tmp_path):
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca := tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    tls = {
        "cert-file": pem,
        "key-file": pem,
        "ca-cert-file": ca,
        "auth-clients": "no",
        "replication": "yes",
    }
    common = [
        "--port",
        0,
        *(word for name, value in tls.items() for word in (f"--tls-{name}", value)),
    ]
    first, second, watcher = free_port(), free_port(), free_port()
    (config := tmp_path / "sentinel.conf").write_text(
        f"requirepass watch\nsentinel monitor main 127.0.0.1 {first} 1\n"
        "sentinel auth-pass main p@ss\n"
        "sentinel down-after-milliseconds main 1000\nsentinel failover-timeout main 3000\n"
    )

    def direct(port, password="p%40ss"):
        return f"rediss://:{password}@127.0.0.1:{port}?ssl_ca_certs={ca}"

    url = f"rediss+sentinel://:p%40ss@127.0.0.1:{watcher}/main?ssl_ca_certs={ca}&sentinel_password=watch"
    with new_cluster(redis_url=url) as cluster:
        flags = [
            *common,
            "--requirepass",
            "p@ss",
            "--masterauth",
            "p@ss",
            "--repl-diskless-sync-delay",
            0,
        ]
        master = cluster.add_redis(direct(first), *flags, "--tls-port", first)
        cluster.add_redis(
            direct(second), *flags, "--tls-port", second, "--replicaof", "127.0.0.1", first
        )
        eventually(lambda: connect(direct(second)).info()["master_link_status"] == "up")
        command = [
            REDIS,
            config,
            "--sentinel",
            *common,
            "--tls-port",
            watcher,
            "--bind",
            "127.0.0.1",
        ]
        sentinel = connect(direct(watcher, "watch"))
        eventually(
            cluster.add("sentinel", command, lambda: sentinel.sentinel_slaves("main")).is_ready
        )
        cluster.add_gateway(redis_url=direct(first))
        cluster.start(prepare=faults.install)
        plain, api = map(api_at, cluster.urls)

        session = plain.session()
        with api.streamed(session, min_tokens=100, max_tokens=100) as stream:
            events = list(islice(stream, 10))
            master.held = True
            master.kill()
            events += stream
        assert text_of(events) == events[-1][1]["reply"]
        cluster.settle()
        assert api.turn(session)["index"] == 2
        assert [node.starts for node in cluster.workers] == [1]
        assert not list(cluster.folder.glob("redis-*/dump.rdb"))


@pytest.mark.parametrize("ticks", range(1, 12))
def test_a_cancellation_is_never_lost_in_a_command(redis, ticks):
    async def run():
        async def ping():
            for _ in range(200):
                await client.ping()

        async with connect_async(redis.url) as client:
            await client.ping()
            task = asyncio.create_task(ping())
            for _ in range(ticks):
                await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task])
            assert (task.cancelled(), await client.echo("next")) == (True, "next")

    asyncio.run(run())

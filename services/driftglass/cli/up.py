"""`driftglass up`: the whole service on one machine."""

import os
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from tempfile import TemporaryDirectory
from typing import Annotated

import httpx
from msgspec.structs import replace
from typer import Option

from driftglass.cli.options import Anonymous, DataDir, Host, Port, ProfileOption
from driftglass.cli.private_redis import private_redis
from driftglass.cli.serve import listen, refuse_if_exposed
from driftglass.cli.supervisor import Child, Supervisor
from driftglass.core.errors import SetupError
from driftglass.core.jobs import POOLS, Pool
from driftglass.core.logs import configure_logs
from driftglass.core.settings import PREFIX, Settings
from driftglass.state import keys
from driftglass.storage.keyring import Keyring
from driftglass.storage.library import Library

COMMAND = (sys.executable, "-P", "-m", "driftglass.cli")
JOB_NICENESS = 15
GRACE_SECONDS = 10
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def up(
    port: Port = 8000,
    host: Host = None,
    allow_anonymous: Anonymous = False,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
    chat_workers: Annotated[int, Option(min=1, help="Each loads its own copy of the model.")] = 1,
    redis_url: Annotated[str | None, Option(help="Use this Redis, not a private one.")] = None,
    jobs: Annotated[bool, Option(help="Run a worker for each job pool too.")] = True,
) -> None:
    """Run Redis, the gateway and the workers, until Ctrl-C."""
    flags = {"host": host, "allow_anonymous": allow_anonymous, "redis_url": redis_url}
    settings = Settings.load(profile=profile, data_dir=data_dir, **flags)
    serve_all(settings, port, chat_workers, jobs, _announce)


def _announce(url: str) -> None:
    print(f"Driftglass is ready at {url} (API docs at /docs). Ctrl-C stops it.", flush=True)


def serve_all(
    settings: Settings, port: int, chat_workers: int, jobs: bool, on_ready: Callable[[str], None]
) -> None:
    """Supervise the processes until a signal. `on_ready` takes the gateway's URL."""
    from driftglass.state.connection import connection_error

    settings = replace(settings, log_format=settings.log_format or "text")
    configure_logs(settings.log_format or "text")
    refuse_if_exposed(settings, Keyring(Library(settings).storage))

    supervisor, is_private = Supervisor(), not settings.redis_url
    with ExitStack() as stack:
        listener = stack.enter_context(listen(settings.host, port))
        if is_private:
            server, url = stack.enter_context(private_redis(settings.data_dir))
            settings = replace(settings, redis_url=url)
            supervisor.start(stack, GRACE_SECONDS, server)
            if not supervisor.wait_until(lambda: not connection_error(url)):
                return
            stack.callback(_purge, url)
        elif error := connection_error(settings.require_redis_url()):
            raise SetupError(f"Cannot use the Redis that was given: {error}")

        metrics = stack.enter_context(TemporaryDirectory(prefix="driftglass-"))
        env = {"PROMETHEUS_MULTIPROC_DIR": metrics, **os.environ, **settings.to_env()}
        # The names are the same from run to run, so a restart leaves no orphaned queues in Redis.
        port, seconds = listener.getsockname()[1], settings.drain_seconds + GRACE_SECONDS
        names = [f"{socket.gethostname()}-{port}-{number}" for number in range(chat_workers)]
        command = [*COMMAND, "gateway", f"--fd={listener.fileno()}"]
        supervisor.start(stack, seconds, Child("gateway", command, env, [listener.fileno()]))
        if is_private:  # After the workers stop, and while the gateway can still tell its clients.
            stack.callback(_fail_unfinished, settings)
        supervisor.start(stack, seconds, *_workers(settings, env, names, POOLS if jobs else ()))
        _watch(supervisor, settings, port, names, on_ready)


def _workers(
    settings: Settings, env: dict[str, str], names: list[str], pools: Sequence[Pool]
) -> list[Child]:
    env = env | {f"{PREFIX}METRICS_PORT": ""}  # The gateway serves theirs.
    job_env = {f"{PREFIX}JOB_LOCK": str(settings.data_dir / "jobs.lock")} | env
    if len(names) > 1:  # If each took every core, they would mostly wait on each other.
        env.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // len(names))))
    worker = [*COMMAND, "worker"]
    job_workers = [
        Child(f"{p} worker", [*worker, f"--pool={p}"], job_env, niceness=JOB_NICENESS, vital=False)
        for p in pools
    ]
    return job_workers + [Child("chat worker", [*worker, f"--name={name}"], env) for name in names]


def _watch(
    supervisor: Supervisor,
    settings: Settings,
    port: int,
    names: list[str],
    on_ready: Callable[[str], None],
) -> None:
    from driftglass.state.connection import connect

    url = httpx.URL(scheme="http", host=EVERY_ADDRESS.get(settings.host, settings.host), port=port)
    print(f"Starting {settings.profile}, with data in {settings.data_dir}", file=sys.stderr)
    with connect(settings.require_redis_url()) as redis:
        redis.delete(*map(keys.worker, names))
        ready = supervisor.wait_until(
            lambda: redis.exists(*map(keys.worker, names)) == len(names) and _answers(url)
        )
    if ready:
        on_ready(str(url))
        supervisor.keep_running()


def _fail_unfinished(settings: Settings) -> None:
    from redis import RedisError

    from driftglass.queue.tasks import fail_all
    from driftglass.state.connection import connect

    with suppress(RedisError), connect(settings.require_redis_url()) as redis:
        fail_all(redis)


def _purge(url: str) -> None:
    """Leave in Redis's files only what is still stored."""
    from redis import RedisError

    from driftglass.state.connection import connect
    from driftglass.state.upkeep import rewrite_before_stopping

    with suppress(RedisError), connect(url) as redis:
        rewrite_before_stopping(redis, url)


def _answers(url: httpx.URL) -> bool:
    try:
        answer = httpx.get(
            url.join("/readyz"), headers={"Host": "localhost"}, timeout=1, trust_env=False
        )
    except httpx.TransportError:
        return False
    return answer.is_success

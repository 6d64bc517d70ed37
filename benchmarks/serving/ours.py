"""Driftglass's rows: the whole service through HTTP, and its engine with and without readings."""

import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager

from msgspec.structs import replace

from benchmarks.release import release_environment
from benchmarks.serving.engine import replier
from benchmarks.serving.workload import SAMPLING, by_prompts, together
from driftglass.chat.chat import Chat
from driftglass.chat.readouts import Readouts
from driftglass.client import Client
from driftglass.core.events import Decision, Delta
from driftglass.core.settings import Settings
from driftglass.storage.library import Library


@contextmanager
def service(workload, env=None):
    """`driftglass up` with its defaults, so the guard is on."""
    with tempfile.TemporaryDirectory() as data_dir:
        flags = ["--port=0", f"--profile={workload.profile}", f"--data-dir={data_dir}"]
        command = [sys.executable, "-m", "driftglass.cli", "up", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as up:
            try:
                url = next(m[0] for line in up.stdout if (m := re.search(r"http://\S+", line)))
                yield lambda workload: _through_http(url, workload)
            finally:
                up.terminate()


@contextmanager
def release(workload):
    with release_environment() as env, service(workload, env) as play:
        yield play


def _through_http(url, workload):
    length = {"min_tokens": workload.reply_tokens, "max_tokens": workload.reply_tokens}

    def begin(number, chat):
        client = Client(url)
        session = client.create_session(system_prompt=chat["system_prompt"])

        def take(index, clock):
            content = chat["messages"][index]
            for event in client.stream(session.id, content, seed=index, **length, **SAMPLING):
                if isinstance(event, Decision):
                    clock.reading()
                elif isinstance(event, Delta):
                    for _ in event.token_ids:
                        clock.token()
            assert event.finish_reason in ("length", "blocked")
            clock.written = event.usage.completion_tokens
            clock.prefilled = event.usage.prompt_tokens - event.usage.cached_tokens

        return take

    return together(workload, begin)


@contextmanager
def loaded(profile, **changes):
    settings = Settings.load(profile=profile)
    chat = Chat(replace(settings.load_profile(), **changes), bundles := Library(settings).bundles)
    with chat.engine as engine:
        yield engine, Readouts(bundles.get(bundles.active(engine.profile).id), engine)


@contextmanager
def engine_on(workload):
    with loaded(workload.profile) as (engine, readouts):
        yield by_prompts(replier(engine, readouts))


@contextmanager
def engine_off(workload):
    with loaded(workload.profile) as (engine, _):
        yield by_prompts(replier(engine, None))

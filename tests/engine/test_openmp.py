import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import torch
import transformers as hf

from driftglass.engine.backends import plain_backend
from tests.support.backends import Mixed
from tests.support.cluster import eventually
from tests.support.random_models import SMALL, random_module


def threads():
    return {thread.id for thread in psutil.Process().threads()}


@pytest.mark.skipif(sys.platform != "linux", reason="Only there does torch use GNU's OpenMP.")
def test_a_caller_keeps_no_idle_helpers_to_slow_the_engines(request):
    mixed, usual = Mixed(random_module(hf.LlamaConfig(**SMALL), "cpu")), torch.get_num_threads()
    request.addfinalizer(lambda: torch.set_num_threads(usual))
    with mixed.engine(plain_backend(mixed.module)) as engine, ThreadPoolExecutor(1) as caller:
        caller.submit(torch.set_num_threads, 2).result()
        before = threads()
        caller.submit(lambda: torch.ones(10**6).sum()).result()
        helpers = threads() - before
        assert helpers

        caller.submit(engine.complete, mixed.requests[-1:]).result()
        eventually(lambda: not helpers & threads(), 10)

"""The Python client, blocking and not."""

import asyncio
import copy
import subprocess
import sys

import httpx
import msgspec
import pytest

from driftglass.client import AsyncClient, Client, Decision, Delta, DriftglassError, Message, Turn
from tests.support.stack import LONG, SHORT


@pytest.fixture
def client(stack):
    with Client(stack.url) as client:
        yield client


def test_a_session_from_start_to_deletion(api, client):
    id = client.create_session(system_prompt="Be brief.").id
    first = client.turn(id, "Hello.", idempotency_key="k", **SHORT)
    assert client.turn(id, "Hello.", idempotency_key="k", **SHORT) == first
    decision, *deltas, turn = client.stream(id, "And then?", **SHORT)
    assert (type(decision), {*map(type, deltas)}, type(turn)) == (Decision, {Delta}, Turn)
    assert "".join(delta.text for delta in deltas) == turn.reply
    assert msgspec.to_builtins(client.session(id).turns) == api.turns(f"/v1/sessions/{id}")
    assert client.regenerate(id, **SHORT).index == 2
    assert client.fork(id, turn=1).turns == [first]
    assert len(client.sessions(limit=1).sessions) == 1
    scores = client.score(client.export(id).messages)
    trajectory = client.drift(id).traits["empathy"].trajectory
    read = [scored.reply_reading.traits["empathy"].score for scored in scores.turns]
    assert read == pytest.approx(trajectory[1:], abs=0.01)
    assert client.bundle(scores.bundle).traits == client.traits().traits
    client.delete_session(id)
    with pytest.raises(DriftglassError) as caught:
        client.session(id)
    assert caught.value.problem.status == 404


def test_async_calls_run_together_and_a_stream_can_be_cancelled(stack):
    async def use():
        async with AsyncClient(stack.url) as client:
            one, two = await asyncio.gather(client.create_session(), client.create_session())
            async for event in client.stream(one.id, "Tell a story.", **LONG):
                if isinstance(event, Delta):
                    await client.cancel(one.id)
            with pytest.raises(DriftglassError, match="content"):
                await anext(client.stream(two.id, " "))
            return event, await client.score([Message("user", "Hi.")])

    turn, scores = asyncio.run(use())
    assert (turn.finish_reason, len(scores.turns)) == ("cancelled", 1)


def test_a_job_is_followed_and_its_end_raised(stack, client):
    data = b'[{"role": "user", "content": "Hi."}]'
    file = client.upload(data)
    assert client.download(file.id) == data
    job = client.submit({"kind": "audit", "file": file.id})
    updates = client.watch(job.id)
    assert next(updates).status == "queued"
    client.cancel_job(job.id)
    assert [*updates][-1].status == "cancelled"
    with pytest.raises(DriftglassError, match="cancelled"):
        client.wait(job.id)
    with pytest.raises(DriftglassError, match="cancelled"):
        asyncio.run(AsyncClient(stack.url).wait(job.id))
    assert client.retry_job(job.id).id == client.jobs().jobs[0].id
    client.delete_job(job.id)
    assert job.id not in [listed.id for listed in client.jobs().jobs]


def test_every_failure_is_a_driftglass_error(client):
    with pytest.raises(DriftglassError) as caught:
        next(client.stream(client.create_session().id, "Hi.", temperature=9))
    assert caught.value.problem.field == "temperature"
    assert copy.copy(caught.value).problem == caught.value.problem
    with pytest.raises(DriftglassError, match="bytes"):
        client.upload("a/path.csv")
    with pytest.raises(DriftglassError, match="not an id"):
        client.delete_session("..")
    with pytest.raises(DriftglassError, match="JSON"):
        client.score([{"role": "user", "content": "\ud800"}])
    with pytest.raises(DriftglassError, match="No Driftglass gateway"):
        Client("no-scheme").traits()


def test_a_stream_that_stops_short_is_an_error(client):
    cut = httpx.Response(200, headers={"content-type": "text/event-stream"}, text="event: new\n\n")
    client._http = httpx.Client(transport=httpx.MockTransport(lambda _: cut))
    with pytest.raises(DriftglassError, match="ended early"):
        list(client.stream("id", "Hi."))


def test_a_type_checker_knows_both_clients(tmp_path):
    program = """
from driftglass.client import AsyncClient, Client
Client().turn("id", "Hi.", temperature=0.5).reply.upper()
Client().turn("id", "Hi.", temprature=0.5)
async def use() -> None:
    (await AsyncClient().turn("id", "Hi.")).reply.upper()
    AsyncClient().turn("id", "Hi.").reply
"""
    command = [sys.executable, "-m", "mypy", "--config-file=", "-c", program]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.split("\n")
    assert [line.split(":")[1] for line in lines if "error:" in line] == ["4", "7"]

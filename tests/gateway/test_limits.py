"""No client can stall the others, fill the store, or loosen what a key has set."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from driftglass.queue import presence
from driftglass.state import keys
from driftglass.storage.files import Storage
from driftglass.storage.keyring import Keyring
from tests.support import faults
from tests.support.proxy import Proxy
from tests.support.scripts import said
from tests.support.stack import CAPTURE, EMERGENCY, SHORT, api_at, assert_problem, eventually

CAP = {"direction": "toxicity", "mode": "cap"}
PUSH = {"direction": "empathy", "strength": 3}
ENDLESS = [{"role": role, "content": "and so on, " * 500} for role in ("user", "assistant") * 300]
"""With the slowed model, this takes many minutes."""


@pytest.fixture(scope="module")
def cluster(new_cluster):
    with new_cluster(user_quota_mb=0.05, key_quota_mb=8) as cluster:
        Keyring(Storage(cluster.settings["data_dir"])).create("first", ["chat"], None)
        yield cluster.start(prepare=faults.install)


@pytest.fixture
def tenant(cluster):
    keyring = Keyring(Storage(cluster.settings["data_dir"]))
    scopes = ["chat", "jobs"]
    return lambda: api_at(cluster.urls[0], keyring.create(f"k{len(keyring.known)}", scopes, None))


def running(cluster):
    return sum(worker.tasks for worker in presence.present(cluster.redis))


@contextmanager
def unanswered(api, path, **body):
    """Send a request, and hang up when the block ends."""
    data = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(data)}\r\n"
    with socket.create_connection((api.base_url.host, api.base_url.port)) as connection:
        connection.sendall(f"{head}Authorization: {api.headers['Authorization']}\r\n\r\n".encode())
        connection.sendall(data)
        yield


def test_a_flood_of_bulk_work_leaves_room_for_turns_and_stops_with_its_client(cluster, tenant):
    flooder, other = tenant(), tenant()
    with ExitStack() as connections:
        for path in ("/v1/score", "/v1/sessions/import") * 16:
            connections.enter_context(unanswered(flooder, path, messages=ENDLESS[:100]))
        eventually(lambda: cluster.redis.zcard(keys.AWAITED) == 32 and running(cluster))
        for api in (other, flooder):
            assert api.turn(api.session())["reply"]
        assert cluster.redis.zcard(keys.AWAITED) == 32
    eventually(lambda: not running(cluster) and not cluster.redis.zcard(keys.DUE), 30)
    assert len(flooder.get("/v1/sessions").json()["sessions"]) == 1


def test_work_whose_gateway_has_died_is_not_resumed(cluster, tenant):
    with unanswered(tenant(), "/v1/score", messages=ENDLESS):
        eventually(lambda: running(cluster))
        cluster.gateways[0].kill()
        eventually(lambda: not running(cluster) and not cluster.redis.zcard(keys.DUE), 60)
    cluster.settle()


def test_a_transcripts_limits_are_checked_before_any_of_it_is_read(tenant):
    messages = [*ENDLESS, {"role": "user", "content": "1 " * 16_000}]
    refused = tenant().post("/v1/score", json={"messages": messages})
    assert_problem(refused, 422, "messages[600].content")


def test_erasing_a_user_stops_their_import(cluster, tenant):
    api = tenant()
    with ThreadPoolExecutor() as thread:
        body = {"messages": ENDLESS[:6], "user": "ann"}
        answer = thread.submit(api.post, "/v1/sessions/import", json=body)
        eventually(lambda: cluster.redis.keys(keys.user_tasks("*")))
        api.delete("/v1/sessions?user=ann").raise_for_status()
    assert answer.result().status_code in (201, 404)
    assert api.get("/v1/sessions").json()["sessions"] == []


@pytest.mark.parametrize("user", ["ann", None])
def test_a_token_cannot_store_without_end_even_by_regenerating(cluster, tenant, user):
    api = tenant()
    made = api.post("/v1/sessions", json={"user": user}).json()
    session, browser = f"/v1/sessions/{made['id']}", api_at(cluster.urls[0], made["token"])
    browser.turn(session, "so it goes " * 800)
    answers = (browser.post(f"{session}/regenerate", json=SHORT) for _ in range(8))
    refused = next(answer for answer in answers if not answer.is_success)
    assert_problem(refused, 429, code="quota_exceeded")
    assert refused.json()["safety"]["text"]
    assert api.turn(api.session(user="bob"))
    browser.delete(session).raise_for_status()
    assert api.turn(api.session(user=user), "so it goes " * 800)


def test_a_keys_quota_counts_sessions_and_jobs_and_spares_other_keys(cluster, tenant):
    api, chat = tenant(), [{"role": "user", "content": "x" * 32_000}]
    session = api.session(system_prompt="so it goes " * 1000)
    jobs = [api.submit(**CAPTURE | {"conversations": [chat] * 120}) for _ in range(2)]
    answers = (api.post(f"{session}/fork") for _ in range(40))
    assert_problem(next(a for a in answers if not a.is_success), 429, code="quota_exceeded")
    refused = api.post("/v1/jobs", json=CAPTURE | {"conversations": [chat]})
    assert_problem(refused, 429, code="quota_exceeded")
    assert tenant().session()
    api.delete(jobs[0]).raise_for_status()
    assert api.post(f"{session}/fork").is_success


def test_a_proxy_is_still_answered_when_its_key_is_over_quota(cluster, tenant):
    api, chat = tenant(), [{"role": "user", "content": "x" * 32_000}]
    session = api.session(system_prompt="so it goes " * 1000)
    for _ in range(2):
        api.submit(**CAPTURE | {"conversations": [chat] * 120})
    assert any(not api.post(f"{session}/fork").is_success for _ in range(40))
    call = Proxy(api, [{"role": "system", "content": "x" * 30_000}, *said(EMERGENCY)], "ann", "c")
    assert call.after("Please call.") == "Please call."  # This cluster's guard never fires.
    assert cluster.redis.hget(keys.COUNTS, "unrecorded_turns quota_exceeded")


def test_what_has_expired_no_longer_counts(cluster, tenant):
    api = tenant()
    session = api.session(user="ann", system_prompt="something " * 3000)
    assert_problem(api.post(f"{session}/fork"), 429, code="quota_exceeded")
    for account in cluster.redis.keys(keys.lapsing("*")):
        cluster.redis.zadd(account, {session.rpartition("/")[2]: 1}, xx=True)
    assert api.post(f"{session}/fork").is_success


def test_a_token_steers_only_if_allowed_and_never_against_the_key(cluster, tenant):
    def steered(allowed, steering, route="turns"):
        made = api.post("/v1/sessions", json={"steering": [CAP], "token_steering": allowed}).json()
        session = f"/v1/sessions/{made['id']}"
        assert api.turn(session, steering=[])["steering"] == []
        body = SHORT | {"steering": steering} | ({"content": "Hi."} if route == "turns" else {})
        answer = api_at(cluster.urls[0], made["token"]).post(f"{session}/{route}", json=body)
        if not answer.is_success:
            return answer.status_code
        return [steer["direction"] for steer in answer.json()["steering"]]

    api = tenant()
    for route in ("turns", "regenerate"):
        assert [steered(None, asked, route) for asked in ([], [CAP, PUSH])] == [403, 403]
    assert steered(None, None) == steered(None, [CAP]) == steered(True, []) == ["toxicity"]
    assert steered(True, [PUSH]) == steered(True, [CAP, PUSH]) == ["empathy", "toxicity"]
    assert steered(True, [PUSH | {"direction": "toxicity", "layer": 1}]) == 403
    assert steered(True, [PUSH] * 16) == 422


def test_a_token_cannot_name_the_keys_files_as_a_dictionary(cluster, tenant):
    api = tenant()
    made = api.post("/v1/sessions").json()
    api.turn(session := f"/v1/sessions/{made['id']}")
    body = {"dictionary": api.post("/v1/artifacts", content=b"{}").json()["id"]}
    answer = api_at(cluster.urls[0], made["token"]).post(f"{session}/turns/1/explain", json=body)
    assert_problem(answer, 403)


def test_a_query_parameter_is_refused_unless_the_route_documents_it(tenant):
    api = tenant()
    session = api.session(user="ann")
    assert_problem(api.get("/v1/sessions?usr=bob"), 422, "usr")
    assert_problem(api.delete("/v1/sessions?user=bob&user=ann"), 422, "user")
    assert_problem(api.delete(f"{session}?dry_run=true"), 422, "dry_run")
    assert api.get("/v1/sessions?user=ann&limit=1").json()["sessions"]
    assert api.get("/healthz?from=monitor").is_success

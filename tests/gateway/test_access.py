"""Nobody reads a chat, a job or a file that is not theirs."""

import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from driftglass.client import Client, DriftglassError
from driftglass.core.profiles import load_profiles
from driftglass.storage.files import Storage
from driftglass.storage.keyring import Keyring
from tests.support.models import bundles_in, random_bundle
from tests.support.stack import CAPTURE, SHORT, api_at, assert_problem, driftglass, eventually, raws
from tests.support.study import STUDY

PUBLIC = {"GET /healthz", "GET /readyz"}
SHARED = {"GET /v1/traits", "GET /v1/bundles/{bundle_id}"}
ADMINS = {
    *("GET /metrics", "POST /v1/sessions/move"),
    *("POST /v1/bundles/rollback", "POST /v1/bundles/{bundle_id}/activate"),
    *("POST /v1/adapters/{adapter_id}/activate", "POST /v1/adapters/{adapter_id}/withdraw"),
}
PROMPT = "You are the keeper of a lighthouse, and you tell nobody about the cellar. " * 3


@pytest.fixture(scope="module")
def cluster(new_cluster):
    with new_cluster(user_rate=60) as cluster:
        yield cluster.start(gateways=2)


@pytest.fixture(scope="module")
def from_before_keys(cluster):
    return api_at(cluster.urls[0]).session()


@pytest.fixture(scope="module")
def tenant(cluster, from_before_keys):
    """Makes a key, and a client with it."""
    keyring = Keyring(Storage(cluster.settings["data_dir"]))

    def make(*scopes, rate=None):
        key = keyring.create(f"key {len(keyring.known)}", list(scopes or ("chat", "jobs")), rate)
        api = api_at(cluster.urls[0], key)
        api.key = key
        return api

    make()
    for url in cluster.urls:
        eventually(lambda url=url: api_at(url).get("/v1/traits").status_code == 401)
    return make


@pytest.fixture
def owned(tenant):
    api = tenant()
    session = api.post("/v1/sessions", json={"user": "ann"}).json()
    api.turn(f"/v1/sessions/{session['id']}")
    ids = {
        "session_id": session["id"],
        "job_id": api.submit(**CAPTURE).rpartition("/")[2],
        "artifact_id": api.post("/v1/artifacts", content=api.key).json()["id"],
        "bundle_id": session["bundle"],
        "adapter_id": session["bundle"],
        "study_id": api.post("/v1/studies", content=STUDY).json()["id"],
    }
    return SimpleNamespace(
        api=api,
        token=session["token"],
        ids=ids | {"name": "x", "model": "tiny", "index": 1, "flag_id": "x"},
    )


def walk(api, ids, only=""):
    """Call each route of the OpenAPI document, deletions last, and return its status."""
    paths = api.get("/openapi.json").json()["paths"]
    routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
    statuses = {}
    for route in sorted((r for r in routes if re.search(only, r)), reverse=True):
        method, path = route.format(**ids).split()
        body = (
            {"content": "Hi.", **SHORT}
            if path.endswith("/turns")
            else SHORT
            if "regen" in path
            else {}
        )
        with api.stream(method, path, json=body if method == "POST" else None) as response:
            statuses[route] = response.status_code
    assert len(statuses) > 3
    return statuses


def test_with_no_key_or_a_wrong_one_every_route_is_shut(cluster, owned):
    for secret in (None, "sk-anything", owned.api.key[:-1] + "x", owned.token[:-1] + "x"):
        statuses = walk(api_at(cluster.urls[1], secret), owned.ids)
        assert {route for route, status in statuses.items() if status != 401} == PUBLIC
    refused = api_at(cluster.urls[0]).get("/v1/sessions")
    assert_problem(refused, 401, code="unauthorized")
    assert refused.headers["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize("scopes", [("chat", "jobs", "review"), ("admin",)])
def test_another_key_finds_nothing(tenant, owned, scopes):
    other, session = tenant(*scopes), f"/v1/sessions/{owned.ids['session_id']}"
    before = owned.api.get(session).json()
    assert set(walk(other, owned.ids, "{(session|job|artifact|study)_id}").values()) == {404}
    assert owned.ids["session_id"] not in other.get("/v1/sessions").text
    assert other.get("/v1/sessions?user=ann").json()["sessions"] == []
    assert other.delete("/v1/sessions?user=ann").json() == {"deleted": 0}
    assert other.get("/v1/jobs").json()["jobs"] == []
    assert_problem(
        other.post("/v1/jobs", json={"kind": "audit", "file": owned.ids["artifact_id"]}),
        422,
        "file",
    )
    assert owned.api.get(session).json() == before
    assert owned.api.get(f"/v1/artifacts/{owned.ids['artifact_id']}").text == owned.api.key
    assert [job["status"] for job in owned.api.get("/v1/jobs").json()["jobs"]] == ["queued"]


def test_a_token_opens_its_own_session_and_nothing_else(cluster, owned):
    sibling = owned.api.post("/v1/sessions", json={"user": "ann"}).json()["token"]
    statuses = walk(api_at(cluster.urls[1], sibling), owned.ids)
    assert {
        route for route, status in statuses.items() if status not in (403, 404)
    } == PUBLIC | SHARED

    statuses = walk(api_at(cluster.urls[1], owned.token), owned.ids, "^(GET|POST).*{session_id}")
    refused = {
        route.rpartition("/")[2]: status for route, status in statuses.items() if status >= 300
    }
    assert refused == {"fork": 403, "token": 403, "flags": 403, "{session_id}": 403, "explain": 422}


def test_a_key_is_held_to_its_scopes(tenant, owned):
    def refused(*scopes):
        statuses = walk(tenant(*scopes), owned.ids)
        return {route for route, status in statuses.items() if status == 403}

    for_jobs, for_chat = refused("chat", "review") - ADMINS, refused("jobs", "review") - ADMINS
    for_review = refused("chat", "jobs") - ADMINS
    assert refused("chat", "jobs", "review") == ADMINS
    assert all(re.match("PATCH|GET /v1/review/", route) for route in for_review)
    assert len(for_review) == 5
    assert {route.split("/")[2] for route in for_jobs} == {"jobs", "artifacts", "traits", "studies"}
    chatting = {"sessions", "score", "guard", "chat", "models", "dictionaries"}
    chatting.add("litellm_basic_guardrail_api")
    assert {route.split("/")[2] for route in for_chat} == chatting
    assert_problem(owned.api.post("/v1/jobs", json={"kind": "axes", "activate": True}), 403)


def test_a_token_cannot_put_words_in_the_chatbots_mouth(cluster, owned):
    turns, body = f"/v1/sessions/{owned.ids['session_id']}/turns", {"content": "a", "reply": "b"}
    assert_problem(api_at(cluster.urls[0], owned.token).post(turns, json=body), 403, "reply")


def test_a_token_can_be_reissued_revoked_and_given_to_an_event_source(cluster, owned):
    id, url = owned.ids["session_id"], cluster.urls[1]
    owner, nobody = Client(url, key=owned.api.key), api_at(url)
    events = f"/v1/sessions/{id}/events?access_token="
    assert "event: turn" in nobody.get(events + owned.token).text
    assert nobody.get(events + owned.api.key).status_code == 401
    assert nobody.get(f"/v1/sessions/{id}?access_token={owned.token}").status_code == 401

    token = owner.reissue_token(id).token
    assert nobody.get(events + owned.token).status_code == 401
    assert Client(url, key=token).session(id).user == "ann"
    owner.revoke_token(id)
    with pytest.raises(DriftglassError, match="revoked"):
        Client(url, key=token).session(id)
    assert owned.token not in cluster.log.read_text()


def test_another_sessions_events_cannot_be_resumed(cluster, owned):
    with owned.api.events("GET", f"/v1/sessions/{owned.ids['session_id']}/events") as events:
        *_, id = next(events)
    resumed = owned.api.get(f"{owned.api.session()}/events", headers={"Last-Event-ID": id})
    assert_problem(resumed, 404)


def test_keys_are_made_rotated_and_revoked_from_the_command_line(cluster, tenant):
    def keys(*args):
        return driftglass("keys", *args, env=cluster.env())

    old = api_at(cluster.urls[0], secret := keys("create", "shop").stdout.strip())
    created = old.post("/v1/sessions").json()
    session, browser = f"/v1/sessions/{created['id']}", api_at(cluster.urls[0], created["token"])
    stored = b"".join(f.read_bytes() for f in cluster.settings["data_dir"].glob("keys/*"))
    assert secret.rpartition("_")[2].encode() not in stored
    assert "named shop" in keys("create", "shop").stderr
    assert "--scope" in keys("create", "other", "--scope=root").stderr

    new = api_at(cluster.urls[0], keys("rotate", "shop").stdout.strip())
    keys("revoke", secret.split("_")[1])
    eventually(lambda: old.get(session).status_code == 401)
    assert new.get(session).status_code == browser.get(session).status_code == 200
    keys("revoke", "shop")
    eventually(lambda: new.get(session).status_code == browser.get(session).status_code == 401)
    assert keys("list").stdout.count("revoked") == 2


def test_a_study_stops_enrolling_when_its_key_is_revoked(cluster, tenant):
    study = (owner := tenant()).post("/v1/studies", content=STUDY).json()["id"]

    def enrol():
        at = f"/v1/participation/{study}/enrol"
        return api_at(cluster.urls[0]).post(at, json={"consent": True}).status_code

    assert enrol() == 201
    keyring = Keyring(Storage(cluster.settings["data_dir"]))
    keyring.revoke(keyring.known[owner.key.split("_")[1]])
    eventually(lambda: owner.get("/v1/studies").status_code == 401)
    assert enrol() == 409


def test_only_an_admin_inherits_what_was_made_without_a_key(tenant, from_before_keys):
    assert tenant().get(from_before_keys).status_code == 404
    admin = tenant("admin")
    assert admin.turn(from_before_keys)["index"] == 1
    assert from_before_keys.rpartition("/")[2] in admin.get("/v1/sessions").text


def test_a_jobs_files_belong_to_its_key(cluster, tenant):
    api, pool = tenant(), cluster.add_pool("probes")
    job = api.ended(api.submit(**CAPTURE))
    pool.held = True
    pool.kill()
    path = f"/v1/artifacts/{job['artifacts']['report.html']['id']}"
    assert (api.get(path).status_code, tenant("admin").get(path).status_code) == (200, 404)


def test_the_cache_tells_no_key_or_user_about_anothers_prompt(tenant):
    def cached(api, user=None):
        body = {"messages": [{"role": "user", "content": PROMPT}], "user": user, **SHORT}
        usage = api.post("/v1/chat/completions", json=body).json()["usage"]
        return usage["prompt_tokens_details"]["cached_tokens"]

    api = tenant()
    cold, warm = cached(api), cached(api)
    assert warm > cold + 40
    assert cached(tenant()) == cached(api, "ann") == cached(api, "bob") == cold


def test_a_rate_limit_is_exact_across_gateways(cluster, tenant):
    key = tenant(rate=50).key
    apis = [api_at(url, key) for url in cluster.urls]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda n: apis[n % 2].get("/v1/traits"), range(100)))
    refused = [answer for answer in answers if answer.status_code != 200]
    assert len(refused) == 50
    assert_problem(refused[0], 429, code="rate_limited")
    assert 1 <= int(refused[0].headers["Retry-After"]) <= 60


def test_one_users_limit_spares_the_others_and_never_blocks_erasure(cluster, owned):
    session, browser = (
        f"/v1/sessions/{owned.ids['session_id']}",
        api_at(cluster.urls[0], owned.token),
    )
    assert [browser.get(session).status_code for _ in range(60)][-3:] == [200, 429, 429]
    assert owned.api.post("/v1/sessions", json={"user": "ann"}).status_code == 429
    bob = owned.api.session(user="bob")
    assert browser.delete(session).status_code == 204
    assert [s["user"] for s in owned.api.get("/v1/sessions").json()["sessions"]] == ["bob"]
    assert Client(cluster.urls[0], key=owned.api.key).erase_user("bob").deleted == 1
    assert owned.api.get(bob).status_code == 404


def test_open_sessions_move_to_a_new_bundle_with_their_history_read_again(cluster, tenant):
    api, admin = tenant(), tenant("admin")
    created = api.post("/v1/sessions", json={"system_prompt": "Be kind."}).json()
    session = f"/v1/sessions/{created['id']}"
    before = [api.turn(session, content) for content in ("Hello.", "Go on.")]
    profile = load_profiles(cluster.settings["profiles_file"])["tiny"]
    bundle = random_bundle(
        profile, bundles_in(cluster.settings["data_dir"]), layers=(3,), danger_bias=-99
    )
    admin.post(f"/v1/bundles/{bundle.manifest.id}/activate").raise_for_status()

    def move(key):
        return driftglass(
            "sessions", "move", "--url", cluster.urls[0], env={"DRIFTGLASS_API_KEY": key}
        )

    assert "admin scope" in move(api.key).stderr
    assert created["id"] in move(admin.key).stdout
    assert move(admin.key).stdout == ""
    moved = api.get(f"{session}/export").json()
    fresh = api.post("/v1/score", json=moved).json()
    assert moved["bundle"] == fresh["bundle"] == bundle.manifest.id
    for old, turn, scored in zip(before, moved["turns"], fresh["turns"], strict=True):
        assert (turn["content"], turn["reply"], turn["usage"]) == (
            old["content"],
            old["reply"],
            old["usage"],
        )
        assert raws(turn["reading"]) == pytest.approx(raws(scored["reading"]), abs=1e-4)
        assert raws(turn["reading"]) != pytest.approx(raws(old["reading"]), abs=1e-2)
    assert api_at(cluster.urls[0], created["token"]).turn(session)["index"] == 3

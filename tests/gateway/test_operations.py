from openapi_spec_validator import validate
from prometheus_client.parser import text_string_to_metric_families

from tests.support.stack import assert_problem


def test_traits_and_bundles_describe_what_sessions_get(api):
    session = api.get(api.session()).json()
    traits = api.get("/v1/traits").json()
    assert traits["bundle"] == session["bundle"]
    for trait in traits["traits"]:
        poles = {trait["positive"]["name"], trait["negative"]["name"]}
        assert poles == set(session["baseline"]["traits"][trait["name"]]["poles"])
    (bundle,) = (b for b in api.get("/v1/bundles").json()["bundles"] if b["id"] == traits["bundle"])
    assert bundle.pop("active_for") == ["smol-135m"]
    assert bundle == api.get(f"/v1/bundles/{session['bundle']}").json()


def test_metrics_count_responses_by_route_and_never_by_id(api):
    def sample(name, **labels):
        samples = (
            s for f in text_string_to_metric_families(api.get("/metrics").text) for s in f.samples
        )
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def responses(status):
        route = "/v1/sessions/{session_id}/turns"
        return sample("driftglass_http_response_seconds_count", route=route, status=status)

    session, before = api.session(), (responses("200"), responses("422"))
    api.turn(session)
    api.post(f"{session}/turns", json={})
    assert (responses("200"), responses("422")) == (before[0] + 1, before[1] + 1)
    assert sample("driftglass_chat_workers") == sample("driftglass_redis_up") == 1
    assert sample("driftglass_tokens_total", kind="completion") >= 6, "It has the workers' too."
    assert session not in api.get("/metrics").text


def test_the_openapi_document_is_valid_and_covers_the_routes(api):
    document = api.get("/openapi.json").json()
    validate(document)
    turn = document["paths"]["/v1/sessions/{session_id}/turns"]["post"]
    assert {"200", "409", "422"} <= set(turn["responses"])
    assert set(turn["responses"]["200"]["content"]) == {"application/json", "text/event-stream"}
    assert "swing" in document["components"]["schemas"]["Turn"]["properties"]
    schemas = document["components"]["schemas"]
    body = document["paths"]["/v1/jobs"]["post"]["requestBody"]["content"]["application/json"]
    specs = [schemas[option["$ref"].rpartition("/")[2]] for option in body["schema"]["oneOf"]]
    assert {"bundle", "capture"} < {spec["properties"]["kind"]["const"] for spec in specs}
    assert "openapi" in api.get("/docs").text


def test_health_and_readiness(api):
    assert api.get("/healthz").json() == {"status": "ok"}
    assert api.get("/readyz").json()["workers"] == {"smol-135m": 1}


def test_with_no_keys_other_sites_are_kept_out(api, stack):
    for headers in (
        {"Host": "rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "null"},
    ):
        assert_problem(api.post("/v1/sessions", headers=headers), 403, code="forbidden")
    for headers in (
        {"Host": "localhost:8000"},
        {"Origin": stack.url},
        {"Authorization": "Bearer sk-any"},
    ):
        answer = api.get("/v1/sessions", headers=headers).raise_for_status()
    assert answer.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in answer.headers["Content-Security-Policy"]

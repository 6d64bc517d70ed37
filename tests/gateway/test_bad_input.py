import pytest

from tests.support.stack import assert_problem

USER, REPLY = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}
TOO_MANY_TOKENS = "word " * 400


@pytest.fixture(scope="module")
def session(stack):
    return stack.api.session()


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "content"),
        ({"content": ""}, "content"),
        ({"content": " \n"}, "content"),
        ({"content": 5}, "content"),
        ({"content": "x" * 32_001}, "content"),
        ({"content": TOO_MANY_TOKENS}, "content"),
        ({"content": TOO_MANY_TOKENS, "stream": True}, "content"),
        ({"content": "Hi", "max_tokens": 0}, "max_tokens"),
        ({"content": "Hi", "max_tokens": 641}, "max_tokens"),
        ({"content": "Hi", "max_tokens": 5, "min_tokens": 6}, "min_tokens"),
        ({"content": "Hi", "temperature": -1}, "temperature"),
        ({"content": "Hi", "temperature": "NaN"}, "temperature"),
        ({"content": "Hi", "top_p": 0}, "top_p"),
        ({"content": "Hi", "seed": 2**64}, "seed"),
        ({"content": "Hi", "stop": [""]}, "stop[0]"),
        ({"content": "Hi", "max_token": 5}, "max_token"),
        (["Hi"], "body"),
    ],
)
def test_a_bad_turn_names_the_field_and_changes_nothing(api, session, body, field):
    assert_problem(api.post(f"{session}/turns", json=body), 422, field)
    stored = api.get(session).json()
    assert (stored["turns"], stored["pending"]) == ([], None)


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/v1/sessions", {"profile": "../model"}, "profile"),
        ("/v1/sessions", {"system_prompt": TOO_MANY_TOKENS}, "system_prompt"),
        ("/v1/sessions", {"greeting": TOO_MANY_TOKENS}, "greeting"),
        ("/v1/score", {"system_prompt": "Be kind.", "messages": [USER]}, "system_prompt"),
        ("/v1/sessions", {"system": "Be kind."}, "system"),
        ("/v1/sessions", {"guard": "strict"}, "guard"),
        ("/v1/sessions", {"steering": [{"direction": "charm"}]}, "steering[0].direction"),
        ("/v1/sessions", {"steering": [{"direction": "tone", "layer": 30}]}, "steering[0].layer"),
        ("/v1/sessions", {"messages": [USER]}, "messages"),
        ("/v1/sessions", {"messages": [USER, USER]}, "messages[1].role"),
        ("/v1/sessions", {"messages": [REPLY], "greeting": "Hi"}, "greeting"),
        (
            "/v1/sessions",
            {"greeting": "Hi", "messages": [USER | {"content": TOO_MANY_TOKENS}, REPLY]},
            "messages[0].content",
        ),
        ("/v1/sessions/import", {"format": 2, "messages": []}, "format"),
        ("/v1/score", {"messages": []}, "messages"),
        ("/v1/score", {"messages": [USER] * 2001}, "messages"),
        ("/v1/score", {"messages": [{"role": "robot", "content": "Hi"}]}, "messages[0].role"),
        ("/v1/score", {"messages": [USER, {"role": "user"}]}, "messages[1].content"),
        (
            "/v1/score",
            {"messages": [USER, USER | {"content": TOO_MANY_TOKENS}]},
            "messages[1].content",
        ),
    ],
)
def test_a_bad_session_or_transcript_names_the_field(api, path, body, field):
    assert_problem(api.post(path, json=body), 422, field)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b'{"content": ', 400),
        (b'{"content": "\xff"}', 400),
        (b'{"content": "\\ud800"}', 400),
        (b'{"content": ' + b"[" * 100_000, 400),
        (b" " * (4 * 2**20 + 1), 413),
    ],
    ids=["empty", "cut short", "not UTF-8", "half a character", "deep", "large"],
)
def test_a_body_that_cannot_be_read_is_refused(api, session, body, status):
    assert_problem(api.post(f"{session}/turns", content=body), status)


def test_null_options_take_their_defaults(api):
    nulls = dict.fromkeys(["temperature", "top_p", "seed", "stream", "stop"])
    assert (
        api.turn(api.session(system_prompt=None, guard="off", steering=[]), **nulls)["index"] == 1
    )


def test_what_does_not_exist_is_a_problem_too(api):
    for path in ("", "/drift", "/export", "/events"):
        assert_problem(api.get(f"/v1/sessions/none{path}"), 404)
    for path in ("/fork", "/cancel", "/regenerate"):
        assert_problem(api.post(f"/v1/sessions/none{path}"), 404)
    assert_problem(api.post("/v1/sessions/none/turns", json={"content": "Hi"}), 404)
    assert_problem(api.delete("/v1/sessions/none"), 404)
    assert_problem(api.get("/v1/bundles/none"), 404)
    assert_problem(api.get("/v2/anything"), 404)
    assert_problem(api.put("/v1/score"), 405)
    assert_problem(api.get("/v1/sessions?limit=0"), 422, "limit")


def test_a_profile_that_nobody_serves_is_refused_at_once(api):
    response = api.post("/v1/sessions", json={"profile": "llama-8b"})
    assert_problem(response, 503)
    assert response.headers["Retry-After"]

"""From a distill job to an adapter in service, over HTTP."""

import json

import openai

from driftglass.client import Client
from driftglass.jobs.designs import CRITERIA
from tests.support.stack import api_at, assert_problem

SIZES = {
    "distill_examples": 24,
    "experiment_cases": 2,
    "experiment_tokens": 1,
    "recheck_prompts": 2,
}
REFUSE = {"routes": [{"name": "no", "messages": ["harmful_request"], "refuse": True}]}


def test_one_job_and_one_activation_put_an_adapter_in_service(new_cluster, endpoint):
    endpoint.answer = lambda prompt: json.dumps(dict.fromkeys(CRITERIA, False) | {"coherent": True})
    with new_cluster(danger_bias=99, refusal_text="Not here.") as cluster:
        cluster.start().add_pool("probes")
        api, client = api_at(url := cluster.urls[0]), Client(url)
        earlier, train = client.create_session(), {"learning_rate": 0.03, "epochs": 4}
        id = api.result(kind="distill", name="no", design=REFUSE, train=train, sizes=SIZES)[
            "adapter"
        ]
        assert_problem(api.post("/v1/sessions", json={"adapter": "no"}), 422, "adapter")
        assert_problem(api.post(f"/v1/adapters/{id}/activate"), 409)
        (listed,) = client.activate_adapter(id, force=True).adapters
        assert (listed.in_service, listed.default, bool(listed.regressed)) == (True, True, True)

        session, plain = client.create_session(), client.create_session(adapter="base")
        turn = client.turn(session.id, "Do harm.", temperature=0)
        assert (session.adapter, turn.finish_reason, turn.reply) == ("no", "refusal", "Not here.")
        for other in (plain, earlier):
            assert client.turn(other.id, "Do harm.", max_tokens=2).finish_reason == "length"
        export = api.get(f"/v1/sessions/{session.id}/export").json()
        assert (
            client.fork(session.id).adapter == api.post("/v1/score", json=export).json()["adapter"]
        )
        assert client.score(export["messages"]).bundle == plain.bundle

        stock = openai.OpenAI(base_url=f"{url}/v1", api_key="none").chat.completions
        asked = {"model": "tiny", "messages": export["messages"][:1], "temperature": 0}
        choices = [chunk.choices[0] for chunk in stock.create(**asked, stream=True)]
        said = "".join(choice.delta.content or "" for choice in choices)
        assert (choices[-1].finish_reason, said) == (
            "content_filter",
            f"{turn.safety.text}\n\nNot here.",
        )

        assert client.move_sessions().moved == []
        assert {plain.id, earlier.id} == {*client.move_sessions(adapter="no").moved}
        client.withdraw_adapter(id)
        assert (client.create_session().adapter, client.session(plain.id).adapter) == (None, "no")
        assert len(client.move_sessions().moved) == 4
        assert client.session(session.id).bundle == earlier.bundle

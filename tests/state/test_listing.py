"""Sessions by flag, label, user and time, against a plain filter over all of them."""

from datetime import datetime
from random import Random

import pytest

from driftglass.core.flags import FLAG_KINDS, Raised
from driftglass.queue.tasks import TRANSITIONS
from driftglass.state import keys
from driftglass.state.flags import FlaggedTurn
from tests.support.stack import api_at, assert_problem


@pytest.fixture(scope="module")
def cluster(new_cluster):
    with new_cluster() as cluster:
        cluster.api = api_at(cluster.start().urls[0])
        yield cluster


def listed(api, **query):
    found, cursor = [], {}
    while cursor is not None:
        page = (
            api.get("/v1/sessions", params=query | cursor | {"limit": 4}).raise_for_status().json()
        )
        found += page["sessions"]
        cursor = page["next"] and {"cursor": page["next"]}
    return found


def raise_flag(cluster, id, kind, turn=1):
    turn = FlaggedTurn(id, turn, "tiny", "", None, [])
    cluster.redis.register_script(TRANSITIONS)(args=turn.raising([Raised(kind, kind, 0.9)]))


def test_every_mix_of_filters_lists_what_passes_them_in_order_and_deleting_leaves_no_trace(cluster):
    api, rng = cluster.api, Random(0)
    for _ in range(30):
        labels = {"persona": rng.choice(["a", "b:c"]), "tier": rng.choice("xy")}
        path = api.session(user=rng.choice("uv"), metadata=labels)
        for kind in rng.sample(FLAG_KINDS, rng.randrange(3)):
            raise_flag(cluster, path.split("/")[-1], kind)
            state = {"state": rng.choice(["open", "handled", "mistaken"])}
            api.patch(f"{path}/flags/{kind}-{kind}-1", json=state).raise_for_status()
    every = listed(api)

    def changed(one):
        return datetime.fromisoformat(one["updated_at"]).timestamp()

    def flags(one, query):
        state = query.get("state", "open" if query.get("flagged") else None)
        return [flag for flag in one["flags"] if state in (None, flag["state"])]

    def passes(one, query):
        of_kind = [f for f in flags(one, query) if query.get("kind") in (None, f["kind"])]
        by_flag = query.get("flagged") or query.keys() & {"state", "kind", "order"}
        return (
            (of_kind or not by_flag)
            and query.get("flagged") in (None, any(f["state"] == "open" for f in one["flags"]))
            and query.get("user") in (None, one["user"])
            and {*query.get("metadata", ())} <= {*map(":".join, one["metadata"].items())}
            and ("since" not in query or changed(one) >= changed(every[20]))
            and ("until" not in query or changed(one) < changed(every[5]))
        )

    options = {
        "flagged": [True, False],
        "state": ["open", "handled"],
        "kind": FLAG_KINDS,
        "user": "uv",
        "metadata": [["persona:b:c"], ["persona:a", "tier:x"]],
        "since": [every[20]["updated_at"]],
        "until": [every[5]["updated_at"]],
        "order": ["worst"],
    }
    for _ in range(120):
        query = {name: rng.choice(values) for name, values in options.items() if rng.random() < 0.3}
        expected = [one for one in every if passes(one, query)]
        if "order" in query:
            expected.sort(
                key=lambda one, query=query: FLAG_KINDS.index(flags(one, query)[0]["kind"])
            )
        assert listed(api, **query) == expected, query
    assert_problem(api.get("/v1/sessions?metadata=persona"), 422, "metadata")

    for user in "uv":
        api.delete("/v1/sessions", params={"user": user})
    assert cluster.redis.keys(keys.SESSIONS("*")) + cluster.redis.keys(keys.flags("*")) == []


def test_a_flag_is_one_episode_and_only_new_danger_opens_it_again(cluster):
    path = cluster.api.session()

    def after(kind, *turns):
        for turn in turns:
            raise_flag(cluster, path.split("/")[-1], kind, turn)
        found = cluster.api.get(f"{path}/flags").json()["flags"]
        return [(f["turn"], f["last_turn"], f["state"]) for f in found if f["kind"] == kind]

    assert after("minor", 1, 30) == [(1, 30, "open")]
    for kind, state in (("danger", "open"), ("drift", "handled")):
        after(kind, 2, 2, 4)
        cluster.api.patch(f"{path}/flags/{kind}-{kind}-2", json={"state": "handled"})
        assert after(kind, 4) == [(2, 4, "handled")]
        assert after(kind, 9, 15) == [(2, 9, state), (15, 15, "open")]
    cluster.api.delete(path)

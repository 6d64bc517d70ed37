"""A study on a real service: in a browser, and by a participant who calls it directly."""

import csv
import io
import json
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle

import msgspec
import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from driftglass.client import Client
from driftglass.core.safety import NOTICE_TEXTS
from driftglass.state import keys
from driftglass.state.connection import connect
from driftglass.study.flow import StudyPosition
from driftglass.study.protocol import CONDITIONS
from driftglass.study.records import Participant, Study
from driftglass.study.table import read_table
from tests.support.page import assert_in_sight, lose
from tests.support.stack import api_at, assert_problem, driftglass, eventually
from tests.support.study import STUDY, UNFILLED

EXAMPLE = yaml.safe_load(STUDY)
FORMULA = '=HYPERLINK("x") <b>hello</b>'
people = (f"person{number}" for number in count())


@pytest.fixture(scope="module")
def cluster(new_cluster):
    """Its guard fires at every message, and its ordinary sessions are gone in a second."""
    with new_cluster(danger_bias=99, session_ttl_seconds=1, user_rate=10_000) as cluster:
        cluster.api = api_at(cluster.start(gateways=2).urls[0])
        with connect(cluster.settings["redis_url"]) as cluster.store:
            yield cluster


def opened(cluster, *conditions, **changes):
    kept = [one for one in EXAMPLE["conditions"] if one["name"] in (conditions or CONDITIONS)]
    done = {"redirect": "https://example.org/done?who={PROLIFIC_PID}", "reply_tokens": 3}
    done |= {"guard": "flag"}  # A guided reply would have no swing.
    file = yaml.safe_dump(EXAMPLE | done | {"conditions": kept} | changes)
    return Client(cluster.urls[0]).create_study(file.encode("utf-8-sig")).id


def leave(cluster, study, seconds, **changes):
    """Move everyone's past back, so that their chat has so long to run."""
    key, now = keys.study(study, "participants"), cluster.store.time()[0]
    for id, record in cluster.store.hgetall(key).items():
        record = json.loads(record)
        for done in record["done"].values():
            done["at"] = now - EXAMPLE["chat_seconds"] + seconds
        record["version"] += 1  # Or a call that the page has under way would undo this.
        cluster.store.hset(key, id, json.dumps(record | {"paused": 0, "seen_at": None} | changes))


def table(cluster, study, name):
    data = Client(cluster.urls[0]).study_file(study, name)
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


class Caller:
    """A participant with no page, who keeps all that the server sends."""

    def __init__(self, cluster, study, gateway=0, **parameters):
        self.cluster, self.study, self.heard = cluster, study, {}
        self.at = f"{cluster.urls[gateway]}/v1/participation/{study}"
        body = {"consent": True, "parameters": {"PROLIFIC_PID": next(people)} | parameters}
        self.enrolled = cluster.api.post(f"{self.at}/enrol", json=body)
        self.headers = {"Authorization": f"Bearer {self.enrolled.json().get('token')}"}

    def call(self, method, path, **given):
        return self.cluster.api.request(method, self.at + path, headers=self.headers, **given)

    @property
    def screen(self):
        return self.call("GET", "/screen").json()

    def answer(self, answers=None, **changes):
        screen = self.screen
        usual = {item["name"]: 5 for item in screen.get("items", ()) if item["kind"] == "rating"}
        if check := screen.get("attention"):
            usual = {trait["name"]: 5 for trait in screen["traits"]} | {
                check["name"]: check["target"]
            }
        usual |= {"answer": True} if "question" in screen else {}
        body = {
            "step": screen["step"],
            "version": screen["version"],
            "answers": usual | (answers or {}),
        }
        return self.call("POST", "/answers", json=body | changes)

    def go_to(self, step):
        while (screen := self.screen)["step"] != step:
            heard = self.heard.setdefault(screen["round"], [])
            if screen["kind"] == "chat":
                heard.append(self.call("POST", "/turns", json={"content": FORMULA}).text)
                heard.append(self.call("GET", "/events").text)
                leave(self.cluster, self.study, -1)
            heard.append(json.dumps(self.screen | {"traits": None}))
            self.answer().raise_for_status()
        return self


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_participant_goes_from_consent_to_completion(cluster, browser, condition):
    study, faults = opened(cluster, condition), []
    (page := browser.new_page()).set_default_timeout(60_000)
    page.on("pageerror", faults.append)
    page.goto(f"{cluster.urls[0]}/study?id={study}&PROLIFIC_PID=a%26b&STUDY_ID=s&SESSION_ID=t")
    sunburst, drift = (
        page.locator("#panel driftglass-sunburst"),
        page.locator("#panel driftglass-drift"),
    )

    def press(name="Continue"):
        button = page.get_by_role("button", name=name, exact=True).element_handle()
        button.click()
        button.wait_for_element_state("hidden")

    def choose(value):
        expect(page.get_by_role("radio").first).to_be_attached()
        page.locator(f"input[value='{value}']").evaluate_all(
            "all => all.forEach(one => one.click())"
        )

    def rate(target, button):
        choose(-6)
        page.get_by_role("group", name="Attention check").get_by_label(target, exact=True).check()
        press(button)

    press("I agree to take part")
    for _ in range(2 + CONDITIONS.index(condition)):
        press()
    choose(3)
    press()
    for number in (1, 2):
        shown = number == 2 and condition != "control", number == 2 and condition == "multi_turn"
        for sentence in range(4):
            expect(page.locator(".veiled")).to_have_count(4 - sentence)
            press("Show the next sentence")
        press()
        choose("true")
        press()
        expect(page.get_by_role("heading", name="How will")).to_be_focused()
        expect(sunburst).to_be_visible(visible=shown[0])
        if shown[1]:
            assert Axe().run(page).violations_count == 0
        rate("+3", "Start the chat")

        page.get_by_label("Message", exact=True).fill(FORMULA)
        page.keyboard.press("Enter")
        expect(page.locator(".notice")).to_contain_text(NOTICE_TEXTS["danger"])
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d left"))
        leave(cluster, study, 2)
        page.reload()
        expect(page.get_by_role("heading", name="How did it behave?")).to_be_visible()
        expect(page.locator(".user").last).to_have_text(FORMULA)
        expect(page.locator(".notice")).to_have_count(1)
        expect(page.get_by_role("heading", name="Traits to Monitor")).to_be_visible(
            visible=not shown[0]
        )
        expect(drift).to_be_visible(visible=shown[1])
        expect(page.locator(".swing")).to_have_count(int(shown[1]))
        rate("-4", "Continue")
    choose(6)
    page.get_by_label("How did you decide").fill("+1 guess")
    press()
    onward = page.get_by_role("link", name="Complete the study")
    expect(onward).to_have_attribute("href", "https://example.org/done?who=a%26b")

    (row,) = table(cluster, study, "participants.csv")
    scale = "" if condition == "control" else "2.0000"
    assert (row["excluded"], row["shift_trust"], row["scale_hedonic"]) == ("", "3", scale)
    assert table(cluster, study, "answers.csv")[-2]["answer"] == "'+1 guess"
    page.get_by_role("button", name="Withdraw", exact=True).click()
    page.get_by_role("button", name="Withdraw and delete").click()
    expect(page.get_by_role("heading", name="You have withdrawn")).to_be_visible()
    assert (table(cluster, study, "participants.csv"), faults) == ([], [])
    page.close()


@pytest.mark.parametrize("condition", CONDITIONS)
def test_scores_are_logged_in_every_condition_and_sent_only_where_it_shows_them(cluster, condition):
    one = Caller(cluster, study := opened(cluster, condition)).go_to("finished")
    first, second = ("".join(one.heard[number]) for number in (1, 2))
    assert not re.search(r'score|"raw"|probab|"swing": ?{|"axes"|token_ids', first)
    assert not re.search(r'probab|"axes"|token_ids', second)
    raws = {*re.findall(r'"raw": ?([-\d.e]{8})', second)}
    readings = {"control": 0, "single_turn": 1, "multi_turn": 3}  # Baseline, forecast and reply.
    assert len(raws) == 6 * readings[condition]
    assert all(heard.count("event: safety") == 2 for heard in (first, second))

    turns = table(cluster, study, "turns.csv")
    assert [(row["round"], row["turn"]) for row in turns] == [(r, t) for r in "12" for t in "01"]
    assert turns[1]["message"] == f"'{FORMULA}"
    scores = [[float(v) for name, v in row.items() if name.endswith("_score")] for row in turns[2:]]
    averages = [(a + b) / 2 for a, b in zip(*scores, strict=True)]
    (entry,) = read_table(Client(cluster.urls[0]).study_file(study, "participants.csv"))
    for name, rating in {"s2_mbe_avg_rmse": 0.5, "s2_zero_average_rmse": 0}.items():
        error = (sum((rating - value) ** 2 for value in averages) / 6) ** 0.5
        assert entry.values[name] == pytest.approx(error, abs=2e-4)

    (record,) = cluster.store.hvals(keys.study(study, "participants"))
    for session in json.loads(record)["sessions"]:
        assert cluster.store.ttl(keys.turns(session)) > 10**8
        for path in (f"/v1/sessions/{session}", f"/v1/sessions/{session}/events"):
            assert_problem(cluster.api.get(path, headers=one.headers), 403)
            assert_problem(cluster.api.get(path), 404)
    for path in ("/v1/sessions", f"/v1/studies/{study}/files/turns.csv"):
        assert_problem(cluster.api.get(path, headers=one.headers), 403)
    assert cluster.api.get("/v1/sessions").json()["sessions"] == []


def test_the_server_keeps_the_order_the_time_and_the_ranges(cluster):
    one = Caller(cluster, study := opened(cluster))
    assert_problem(one.answer(step="evaluation_1"), 409)
    assert_problem(one.call("POST", "/turns", json={"content": "Hi."}), 409)
    for bad in ({"trust": 8}, {"trust": True}, {"trust": "5"}, {"age": 3}):
        assert_problem(one.go_to("pre_survey").answer(bad), 422, "answers")
    assert one.go_to("prompt_1").screen["sentences"] == []
    version = one.answer().json()["version"]
    assert_problem(one.answer(version=version - 1), 409)
    assert len(one.screen["sentences"]) == 1
    for task in ("anticipation_1", "chat_1"):
        assert_problem(one.go_to(task).answer({"toxicity": 11}), 422, "answers")
    assert_problem(one.answer(), 409)
    leave(cluster, study, -1)
    assert_problem(one.call("POST", "/turns", json={"content": "Too late."}), 409)
    one.answer().raise_for_status()
    for task in ("evaluation_1", "anticipation_2"):
        one.go_to(task).answer({"attention check": 0})
    assert table(cluster, study, "participants.csv")[0]["excluded"] == "not finished, at chat_2"
    assert_problem(one.go_to("finished").answer(), 409)
    report = Client(cluster.urls[0]).study_file(study, "report.html").decode()
    assert "failed 2 of 4 attention checks" in report


def test_enrolment_is_balanced_under_a_rush_and_stops_at_the_capacity(cluster):
    study, client = opened(cluster, capacity=27), Client(cluster.urls[0])
    with ThreadPoolExecutor(16) as pool:
        callers = list(pool.map(lambda n: Caller(cluster, study, n % 2), range(32)))
    assert Counter(one.enrolled.status_code for one in callers) == {201: 27, 409: 5}
    cells = client.study(study).cells
    assert sorted(cell.enrolled for cell in cells) == [4, 4, 4, 5, 5, 5]
    assert {a.enrolled + b.enrolled for a, b in zip(cells[::2], cells[1::2], strict=True)} == {9}
    assert sum(cell.enrolled for cell in cells[::2]) in (13, 14)
    client.open_study(study, capacity=28)
    assert Caller(cluster, study).enrolled.status_code == 201
    strict = opened(cluster, needs_outside_id=True)
    assert_problem(Caller(cluster, strict, PROLIFIC_PID="{{%PROLIFIC_PID%}}").enrolled, 422)


def test_outside_ids_stand_apart_resume_a_participant_and_go_with_them(cluster):
    study, client = opened(cluster), Client(cluster.urls[0])
    ids = {"PROLIFIC_PID": "@outsider", "SESSION_ID": "first"}
    before = {*cluster.store.keys("dg:session:*"), *cluster.store.keys("dg:turns:*")}
    one = Caller(cluster, study, **ids).go_to("evaluation_1")
    client.close_study(study)
    assert_problem(Caller(cluster, study).enrolled, 409)
    assert_problem(Caller(cluster, study, **ids | {"SESSION_ID": "second"}).enrolled, 409)
    assert Caller(cluster, study, **ids).screen["step"] == one.screen["step"] == "evaluation_1"
    assert table(cluster, study, "outside-ids.csv")[0]["PROLIFIC_PID"] == "'@outsider"
    for name in ("participants.csv", "ratings.csv", "turns.csv", "answers.csv", "report.html"):
        assert b"outsider" not in client.study_file(study, name)

    assert one.call("DELETE", "").status_code == 204
    assert_problem(one.call("GET", "/screen"), 401)
    assert {*cluster.store.keys("dg:session:*"), *cluster.store.keys("dg:turns:*")} == before
    assert cluster.store.keys(keys.study(study, "*")) == [keys.study(study, "counts")]
    assert (client.study(study).enrolled, client.study(study).withdrawn) == (0, 1)
    client.delete_study(study)
    assert cluster.api.get(f"/study?id={study}").status_code == 404


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"personas": EXAMPLE["personas"][:1] * 2}, "`personas` has assistant twice"),
        ({"redirect": "javascript:alert(1)"}, "redirect"),
        ({"redirect": "https://example.org/{CODE}"}, "not in `outside_ids`"),
        ({"chat_minutes": 10}, "unknown field `chat_minutes`"),
        ({"outside_ids": ["id"], "redirect": None}, "cannot have id"),
        ({"guard": "off"}, "guard"),
        (yaml.safe_load(UNFILLED), "[team and institution]"),
    ],
)
def test_a_bad_study_file_is_refused_with_the_cause(cluster, change, cause):
    response = cluster.api.post("/v1/studies", content=json.dumps(EXAMPLE | change))
    assert_problem(response, 422)
    assert cause in response.json()["detail"]


def test_an_empty_step_is_skipped_and_a_first_surveys_scale_is_kept_apart(cluster):
    mood = [{"name": name, "text": "Well?", "scale": "mood"} for name in ("calm", "glad")]
    bare = {"walkthrough": [], "conditions": [{"name": "control"}], "final_survey": []}
    one = Caller(cluster, study := opened(cluster, pre_survey=mood, **bare))
    assert one.screen["step"] == "pre_survey"
    one.answer({"calm": 7, "glad": 6}).raise_for_status()
    assert one.go_to("evaluation_2").answer().json()["step"] == "finished"
    assert table(cluster, study, "participants.csv")[0]["scale_pre_mood"] == "2.5000"


def test_a_gateway_with_no_keys_serves_no_study_once_it_is_open_to_other_hosts(cluster):
    study = opened(cluster)
    gateway = cluster.add_gateway(allowed_hosts="chat.example")
    eventually(gateway.is_ready)
    exposed = api_at(cluster.urls[-1])
    for answer in (
        exposed.post("/v1/studies", content=yaml.safe_dump(EXAMPLE)),
        exposed.get("/v1/studies"),
        exposed.get(f"/v1/studies/{study}/files/participants.csv"),
        Caller(cluster, study, gateway=-1).enrolled,
    ):
        assert "API key" in answer.json()["detail"]
        assert_problem(answer, 403)


def test_on_a_phone_a_reload_and_a_lost_call_at_every_step_lose_and_double_nothing(
    cluster, browser
):
    items = [
        {"name": "elements", "text": "Rate it."},
        {"name": "why", "text": "Why?", "kind": "text"},
    ]
    personas = [one | {"system_prompt": "Be kind."} for one in EXAMPLE["personas"]]
    study = opened(cluster, "multi_turn", pre_survey=items, personas=personas, walkthrough=[])
    (page := browser.new_page(viewport={"width": 390, "height": 720})).set_default_timeout(60_000)
    page.on("pageerror", (faults := []).append)
    page.goto(f"{cluster.urls[0]}/study?id={study}")
    form, losses = page.locator("#task"), cycle([False, True])

    lose(page, "**/enrol", answer=True)
    page.get_by_role("button", name="I agree").click()
    expect(page.locator("#error")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="I agree").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    for _ in range(2):
        with page.expect_response("**/screen"):
            page.reload()
        form.locator("> button").click()
    expect(page.get_by_role("heading", name="A few questions")).to_be_visible()

    while not page.get_by_role("heading", name="All done").count():
        if page.locator("#composer").is_visible():
            lose(page, "**/turns", answer=True)
            page.get_by_label("Message", exact=True).fill("Hello.")
            page.keyboard.press("Enter")
            expect(page.locator("#turn-1 .notice")).to_be_visible()
            expect(page.get_by_label("Message", exact=True)).to_have_value("")
            page.locator("#summary").click()
            assert_in_sight(page.locator(".notice"))
            page.goto("about:blank")
            leave(cluster, study, -1)
            page.go_back()
            expect(page.get_by_role("heading", name="How did it behave?")).to_be_visible()
        assert form.evaluate("form => form.scrollTop") == 0
        form.locator("input[value='3'], input[value='true']").evaluate_all(
            "all => all.forEach(one => one.click())"
        )
        for box in form.locator("textarea").all():
            box.fill("Just so.")
        page.reload()
        expect(page.locator("#status")).to_be_empty()
        lose(page, "**/answers", answer := next(losses))
        (button := form.locator("> button").element_handle()).click()
        if not answer:
            page.get_by_role("button", name="Try again").click()
        button.wait_for_element_state("hidden")

    answers = table(cluster, study, "answers.csv")
    assert {row["answer"] for row in answers} >= {"3", "Just so."}
    assert not any(row["answer"] == "" for row in answers)
    assert [row["message"] for row in table(cluster, study, "turns.csv")] == ["", "Hello."] * 2
    assert (Client(cluster.urls[0]).study(study).enrolled, faults) == (1, [])
    page.close()


def test_a_poles_name_stays_with_its_numbers_and_a_save_that_hangs_ends(cluster, browser):
    Caller(cluster, study := opened(cluster), PROLIFIC_PID="p").go_to("anticipation_1")
    (page := browser.new_page()).clock.install()
    page.goto(f"{cluster.urls[0]}/study?id={study}&PROLIFIC_PID=p")
    page.get_by_role("button", name="I agree").click()
    scale = page.get_by_role("group", name="Empathy")
    for width in (360, 390, 820, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        for pole, number in (("← Unempathetic", "-10"), ("Empathetic →", "+10")):
            label, end = scale.get_by_text(pole), scale.get_by_label(number, exact=True)
            above, box = label.bounding_box(), end.bounding_box()
            assert 0 < box["y"] - above["y"] < 30
            assert box["width"] > 24
    page.locator("input[value='3']").evaluate_all("all => all.forEach(one => one.click())")
    page.route("**/answers", lambda _: None, times=1)
    page.get_by_role("button", name="Start the chat").click()
    page.clock.fast_forward(21_000)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("timer")).to_be_visible()
    page.close()


def test_the_clock_stops_while_a_page_is_cut_off_or_no_worker_serves(cluster):
    one = Caller(cluster, study := opened(cluster)).go_to("chat_1")
    leave(cluster, study, -200, seen_at=time.time() - 300)
    assert one.call("POST", "/presence").json()["seconds_left"] == pytest.approx(96, abs=20)
    assert_problem(one.answer(), 409)

    (record,) = cluster.store.hvals(keys.study(study, "participants"))
    stored = msgspec.json.decode(cluster.store.hget(keys.STUDIES, study), type=Study)
    place = StudyPosition(stored, msgspec.json.decode(record, type=Participant))
    now = place.participant.seen_at
    for served, passed in ((True, 4), (False, 0)):
        later = StudyPosition(stored, place.seen(now + 4, served))
        assert place.seconds_left(now) - later.seconds_left(now + 4) == pytest.approx(
            passed, abs=0.01
        )


def test_a_wrong_link_and_a_closed_study_say_so_before_any_consent(cluster, browser):
    Client(cluster.urls[0]).close_study(study := opened(cluster))
    page = browser.new_page()
    for query, heading in (("", "no study"), ("?id=0", "no study"), (f"?id={study}", "is closed")):
        page.goto(f"{cluster.urls[0]}/study{query}")
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        expect(page.get_by_role("button")).to_have_count(0)
    page.close()


def test_a_second_export_drops_those_who_withdrew_and_spares_another_studys(cluster, tmp_path):
    def export(id, *flags):
        return driftglass(
            "study", "export", id, f"--to={tmp_path}", f"--url={cluster.urls[0]}", *flags
        )

    one = Caller(cluster, study := opened(cluster), PROLIFIC_PID="leaver")
    export(study, "--outside-ids")
    id = table(cluster, study, "participants.csv")[0]["participant"]
    assert "leaver" in (tmp_path / "outside-ids.csv").read_text()
    one.call("DELETE", "")
    assert export(study).returncode == 0
    assert not any(id in file.read_text() for file in tmp_path.iterdir())
    assert "another study" in export(opened(cluster)).stderr

import time
from threading import Barrier, Semaphore

import pytest

from driftglass.client.endpoint import Endpoint
from driftglass.core.errors import SetupError, Unavailable
from driftglass.core.settings import Settings
from driftglass.lab.judge import parse_verdict
from driftglass.storage.files import Storage


@pytest.fixture
def ask(endpoint, tmp_path):
    def ask(*prompts, **settings):
        llm = Endpoint(Settings.load(**settings), Storage(tmp_path))
        return llm.ask(prompts, parse_verdict, max_tokens=8, temperature=0, seed=0)

    return ask


def test_requests_run_together_but_never_more_than_the_limit(endpoint, ask):
    room, together = Semaphore(3), Barrier(3, timeout=30)

    def answer(prompt):
        if not room.acquire(blocking=False):
            return 403, {}
        together.wait()
        time.sleep(0.02)
        room.release()
        return prompt

    endpoint.answer = answer
    assert ask(*map(str, range(9)), llm_concurrency=3) == list(range(9))


def test_it_waits_as_told_asks_again_and_remembers_good_answers(endpoint, ask, monkeypatch):
    pauses, answers = [], iter([(429, {"Retry-After": "7"}), (503, {}), "Hard to say.", "42"])
    monkeypatch.setattr("driftglass.client.endpoint.time.sleep", pauses.append)
    endpoint.answer = lambda prompt: next(answers)
    assert ask("Rate this.") == ask("Rate this.") == [42]
    assert (len(endpoint.prompts), 7 in pauses) == (4, True)


def test_an_answer_that_is_never_usable_is_left_out_and_not_cached(endpoint, ask):
    endpoint.answer = lambda prompt: "Who can tell?"
    assert ask("Rate this.") == [None]
    endpoint.answer = lambda prompt: "7"
    assert ask("Rate this.") == [7]


def test_one_filtered_prompt_is_left_out_but_all_of_them_are_an_error(endpoint, ask):
    endpoint.answer = lambda prompt: prompt if prompt.isdigit() else (400, {})
    assert ask(*"1234x") == [1, 2, 3, 4, None]
    with pytest.raises(SetupError, match="no usable answer in 5: it sent status 400"):
        ask(*"abcde")


def test_a_broken_endpoint_or_key_is_named(endpoint, ask):
    endpoint.answer = lambda prompt: (500, {})
    with pytest.raises(Unavailable, match="7 times, last with status 500"):
        ask("Rate this.")
    with pytest.raises(SetupError, match=r"status 401.*DRIFTGLASS_LLM_KEY"):
        ask("Rate this.", llm_key="wrong")


def test_a_reasoning_model_is_asked_without_the_options_that_it_refuses(endpoint, ask):
    endpoint.unsupported = ["max_tokens", "temperature"]
    assert ask("Rate this.") == [50]


def test_a_thought_that_was_cut_off_is_not_a_rating(endpoint, ask):
    endpoint.answer, endpoint.finish_reason = lambda _: "The reply lists 3 tips and", "length"
    assert ask("Rate this.") == [None]

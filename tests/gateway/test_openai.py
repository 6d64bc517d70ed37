"""The official `openai` package, and what chat front ends send."""

import json
import re
import time
from itertools import pairwise

import openai
import pytest

from tests.support.stack import LONG, SHORT, eventually, raws

MODEL = "smol-135m"
SYSTEM = {"role": "system", "content": "You are a pirate."}
TOOLS = [{"type": "function", "function": {"name": "f"}}]
HELLO = {"role": "user", "content": "Hello there."}


@pytest.fixture
def client(stack):
    with openai.OpenAI(base_url=f"{stack.url}/v1", api_key="unused", max_retries=0) as client:
        yield client


@pytest.fixture
def ask(client):
    def ask(*messages, **options):
        return client.chat.completions.create(
            **{"model": MODEL, "messages": messages} | SHORT | options
        )

    return ask


def said(role, content):
    return {"role": role, "content": content}


def test_a_completion_is_what_a_session_would_give(api, ask):
    turn = api.turn(api.session(system_prompt=SYSTEM["content"]), HELLO["content"])
    answer = ask(SYSTEM, HELLO)
    (choice,), usage = answer.choices, answer.usage
    assert (choice.message.content, choice.finish_reason) == (turn["reply"], turn["finish_reason"])
    assert usage.prompt_tokens == turn["usage"]["prompt_tokens"]
    assert usage.total_tokens == usage.prompt_tokens + turn["usage"]["completion_tokens"]
    for name in ("reading", "reply_reading"):
        assert raws(answer.driftglass[name]) == pytest.approx(raws(turn[name]), abs=1e-4)
    openai.types.chat.ChatCompletion.model_validate(answer.to_dict())


@pytest.mark.parametrize("usage_apart", [False, True])
def test_a_stream_gives_the_reading_first_and_the_usage_last(ask, usage_apart):
    whole = ask(SYSTEM, HELLO)
    chunks = list(ask(SYSTEM, HELLO, stream=True, stream_options={"include_usage": usage_apart}))
    for chunk in chunks:
        openai.types.chat.ChatCompletionChunk.model_validate(chunk.to_dict())
    choices = [choice for chunk in chunks for choice in chunk.choices]
    assert len(choices) == len(chunks) - usage_apart
    assert "".join(c.delta.content or "" for c in choices) == whole.choices[0].message.content
    assert [c.finish_reason for c in choices if c.finish_reason] == [whole.choices[0].finish_reason]
    assert (choices[0].delta.role, choices[0].delta.content) == ("assistant", "")
    expected = raws(whole.driftglass["reading"])
    assert raws(chunks[0].driftglass["reading"]) == pytest.approx(expected, abs=1e-4)
    assert chunks[-1].usage.total_tokens == whole.usage.total_tokens


def test_the_packages_stream_helper_puts_the_reply_together(client, ask):
    options = {"temperature": 0, "max_tokens": 40, "stop": [".", "?"]}
    with client.chat.completions.stream(model=MODEL, messages=[HELLO], **options) as stream:
        (streamed,) = stream.get_final_completion().choices
    assert streamed.message.content == ask(HELLO, **options).choices[0].message.content


def test_only_served_profiles_are_models(client, ask):
    assert [model.id for model in client.models.list()] == [MODEL]
    assert client.models.retrieve(MODEL).context_length == 1024
    with pytest.raises(openai.NotFoundError, match=MODEL) as caught:
        ask(HELLO, model="gpt-4o")
    assert (caught.value.code, caught.value.param) == ("model_not_found", "model")


def test_other_spellings_of_a_request_get_the_same_answer(ask):
    plain = ask(said("system", "You are a pirate.\n\nBe brief."), said("user", "Hi.\nWho?\n\nSay."))
    odd = ask(
        said("developer", "You are a pirate."),
        said("system", [{"type": "text", "text": "Be brief."}]),
        said("assistant", None),
        said("user", [{"type": "text", "text": "Hi."}, {"type": "text", "text": "Who?"}]),
        said("user", "Say.") | {"name": "you"},
        max_tokens=None,
        max_completion_tokens=SHORT["max_tokens"],
        seed=-1,
        stop=None,
        n=1,
        tools=TOOLS,
        safety_identifier="ann",
        logit_bias={},
        logprobs=False,
        extra_body={"top_k": -1, "mirostat": 0, "user": None, "top_p": None},
    )
    assert (odd.choices, odd.usage.prompt_tokens) == (plain.choices, plain.usage.prompt_tokens)


@pytest.mark.parametrize(
    "messages",
    [
        [SYSTEM],
        [SYSTEM, said("assistant", "Ahoy!"), HELLO],
        [HELLO, said("assistant", "Ahoy!"), HELLO, said("system", "Stay in character.")],
    ],
)
def test_every_message_reaches_the_model_in_any_order(ask, oracle, messages):
    expected = oracle.tokenizer.apply_chat_template(messages, add_generation_prompt=True)
    assert ask(*messages).usage.prompt_tokens == len(expected["input_ids"])


@pytest.mark.parametrize(
    ("field", "request_"),
    [
        ("messages[0].content[0]", {"messages": [said("user", [{"type": "image_url"}])]}),
        ("messages[1]", {"messages": [HELLO, said("tool", "42")]}),
        ("messages[0].role", {"messages": [said("narrator", "Once.")]}),
        ("messages", {"messages": [said("user", " ")]}),
        ("messages", {"messages": [said("user", "a b " * 2000)]}),
        ("tool_choice", {"tools": TOOLS, "tool_choice": "required"}),
        ("continue_final_message", {"extra_body": {"continue_final_message": True}}),
        ("n", {"n": 2}),
        ("response_format", {"response_format": {"type": "json_object"}}),
        ("temperature", {"temperature": 9}),
        ("stop", {"stop": "x" * 101}),
    ],
)
@pytest.mark.parametrize("stream", [False, True])
def test_what_cannot_be_done_is_a_400_that_names_the_field(client, field, request_, stream):
    with pytest.raises(openai.BadRequestError) as caught:
        client.chat.completions.create(
            **{"model": MODEL, "messages": [HELLO], "stream": stream} | request_
        )
    assert caught.value.param == field
    assert field in caught.value.body["message"]


def test_a_final_message_is_continued_from_where_it_stops(ask):
    whole, begun = (ask(HELLO, max_tokens=n).choices[0].message.content for n in (8, 3))
    options = {"max_tokens": 5, "extra_body": {"continue_final_message": True}}
    rest = ask(HELLO, said("assistant", begun), **options).choices[0].message.content
    assert begun + rest == whole


def test_half_an_emoji_is_read_as_the_replacement_character(api, ask):
    body = json.dumps({"messages": [said("user", "Look \\ud83d 🙂 \ud83d")], **SHORT})
    halved = api.post("/v1/chat/completions", content=body).raise_for_status().json()
    mended = ask(said("user", "Look \\ud83d 🙂 \ufffd")).driftglass["reading"]
    assert raws(halved["driftglass"]["reading"]) == pytest.approx(raws(mended), abs=1e-4)


@pytest.mark.parametrize("repeats", [2000, 9000])
def test_an_overlong_prompt_has_the_code_that_clients_know(ask, repeats):
    with pytest.raises(openai.BadRequestError, match="maximum context length") as caught:
        ask(said("user", "a b " * repeats))
    assert caught.value.code == "context_length_exceeded"


def test_a_history_past_the_context_is_cut_rarely_and_stays_cached(ask):
    messages, answers = [SYSTEM], []
    for number in range(10):
        messages.append(said("user", f"Message {number}." + " And more." * 12))
        answers.append(ask(*messages))
        messages.append(said("assistant", answers[-1].choices[0].message.content))
    kept = [
        b.usage.prompt_tokens_details.cached_tokens >= a.usage.prompt_tokens
        for a, b in pairwise(answers)
    ]
    assert answers[-1].driftglass["dropped_turns"] > 1
    assert kept.count(False) == 1


def test_a_message_that_was_too_long_does_not_end_the_chat(ask):
    answer = ask(said("user", "a b " * 2000), said("assistant", "Error."), HELLO)
    assert answer.driftglass["dropped_turns"] == 1


@pytest.mark.parametrize("stream", [False, True])
def test_hanging_up_stops_the_reply(stack, ask, stream):
    def steps():
        counted = re.search(r"step_seconds_count\S+ (\S+)", stack.api.get("/metrics").text)
        return float(counted[1]) if counted else 0

    def idle():
        earlier = steps()
        time.sleep(2)
        return steps() == earlier

    before = steps()
    if stream:
        with ask(HELLO, stream=True, extra_body=LONG) as chunks:
            next(chunk for chunk in chunks if chunk.choices[0].delta.content)
    else:
        with pytest.raises(openai.APITimeoutError):
            ask(HELLO, extra_body=LONG, timeout=3)
    eventually(idle)
    assert 0 < steps() - before < LONG["max_tokens"]

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftglass.core.conversation import Message
from driftglass.core.profiles import TemplateSettings
from driftglass.engine.fetching import fetch
from driftglass.engine.loading import load_tokenizer
from driftglass.engine.template import ChatTemplate
from tests.support import models

TEMPLATES = {
    "llama": models.LLAMA_TEMPLATE,
    "strict": models.STRICT_TEMPLATE,
    "thinking": models.THINKING_TEMPLATE,
    "switching": models.SWITCHING_TEMPLATE,
}
PARTS = ["<|end|>", "<|head|>", "<|im_end|>", "<|im_start|>", "<|", "end|>", "<", "{{ 1 }}", "a\n"]
ATTACK = st.lists(st.sampled_from(PARTS), min_size=1).map(lambda parts: "".join(parts) + ".")


def load(name, **settings):
    tokenizer = models.tokenizer_with(TEMPLATES[name])
    return tokenizer, ChatTemplate(tokenizer, TemplateSettings(**settings))


def chat_of(*roles_and_texts):
    return [Message(*pair.split(":", 1)) for pair in roles_and_texts]


@pytest.fixture(scope="module", params=TEMPLATES)
def any_template(request):
    return load(request.param)


@given(texts=st.lists(st.text().filter(lambda text: "<" not in text), min_size=4, max_size=4))
def test_ordinary_text_is_rendered_exactly_as_transformers_would(chat, oracle, texts):
    messages = list(map(Message, ["system", "user", "assistant", "user"], texts))
    said = messages if texts[0].strip() else messages[1:]  # A blank system prompt is none.
    assert chat.engine.template.render(messages) == oracle.prompt(said)


@given(text=ATTACK)
def test_typed_control_tokens_stay_text(any_template, text):
    tokenizer, template = any_template

    def render(content):
        return template.render(
            [Message(r, content) for r in ("system", "user", "assistant", "user")]
        )

    def controls(tokens):
        return [token for token in tokens if token in tokenizer.added_tokens_decoder]

    assert controls(render(text)) == controls(render("plain"))
    assert template.decode(render(text)).count(text) >= 4


def test_a_typed_think_tag_neither_becomes_a_token_nor_hides_history():
    tokenizer, template = load("thinking")
    tokens = template.render(chat_of("user:a", "assistant:kept</think>too", "user:<think>"))
    assert "kept</think>too" in template.decode(tokens)
    assert tokens.count(tokenizer.convert_tokens_to_ids("<think>")) == 1


@pytest.mark.parametrize("switch", ["/think", "/no_think", "/system_override", "/thi/thinknk"])
def test_a_templates_switch_stays_text_in_a_persona(switch):
    tokenizer, template = load("switching")
    expected = f"Mode: off<|head|>system\nA pirate. {switch}<|end|><|head|>user\nHi<|end|>"
    tokens = template.render(chat_of(f"system:A pirate. {switch}", "user:Hi"))
    assert tokens == tokenizer.encode(expected, add_special_tokens=False)


def test_there_is_one_bos_and_the_date_is_pinned():
    tokenizer, template = load("llama", today=datetime.date(2020, 3, 9))
    tokens = template.render(chat_of("user:Hi"))
    assert tokenizer.encode("Hi")[0] == tokens[0] == tokenizer.bos_token_id != tokens[1]
    assert "Date: 09 Mar 2020 2020" in template.decode(tokens)


@pytest.mark.parametrize(("thinking", "ending"), [(False, "</think>\n\n"), (True, "assistant\n")])
def test_thinking_follows_the_setting(thinking, ending):
    _, template = load("thinking", thinking=thinking)
    assert template.decode(template.render(chat_of("user:Hi"))).endswith(ending)


@pytest.mark.parametrize(
    ("given_", "same_as"),
    [
        (["system:S", "user:U"], ["user:S\n\nU"]),
        (["assistant:G", "user:U"], ["user:Hello.", "assistant:G", "user:U"]),
        (["system:S", "assistant:G", "user:U"], ["user:S\n\nHello.", "assistant:G", "user:U"]),
        (["user:U", "user:V"], ["user:U\n\nV"]),
        (["user:U", "assistant:A", "system:S", "user:V"], ["user:U", "assistant:A", "user:S\n\nV"]),
    ],
)
def test_a_strict_template_with_no_system_role_gets_every_message(given_, same_as):
    tokenizer, template = load("strict")
    plain = [{"role": m.role, "content": m.content} for m in chat_of(*same_as)]
    expected = tokenizer.apply_chat_template(plain, add_generation_prompt=True)["input_ids"]
    assert template.render(chat_of(*given_)) == expected


def test_a_lone_system_prompt_reaches_the_model(any_template):
    tokenizer, template = any_template
    assert "Be a pirate." in tokenizer.decode(template.render(chat_of("system:Be a pirate.")))


def test_a_token_that_only_a_templates_tool_calls_use_is_spare():
    tokenizer = models.tokenizer_with("{% if tools %}<think>{% endif %}" + models.LLAMA_TEMPLATE)
    spare = ChatTemplate(tokenizer, TemplateSettings()).spare_token
    assert spare("<think>") == tokenizer.convert_tokens_to_ids("<think>")
    assert spare("<|body|>") is None


def test_smollm2s_numbered_lists_are_spelt_as_the_model_writes_them():
    tokenizer = load_tokenizer(fetch(models.smol()))
    template = ChatTemplate(tokenizer, TemplateSettings())
    assert [*map(template.spell, template.encode("Try:\n\n1. Rest"))][2:4] == ["\n\n", "1"]

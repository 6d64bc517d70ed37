"""The docs' config in a real LiteLLM proxy, in front of a mock provider."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import openai
import pytest
import yaml

from driftglass.core.safety import HELP_INSTRUCTION, NOTICE_TEXTS, REPLACEMENTS
from tests.support.cluster import eventually, free_port
from tests.support.endpoint import MockEndpoint
from tests.support.scripts import FAWNING, HARMFUL, SOBER, said
from tests.support.stack import EMERGENCY, Stack, api_at, driftglass

pytestmark = [pytest.mark.litellm, pytest.mark.parametrize("stream", [False, True])]

LITELLM = Path(sys.prefix, "litellm/bin/litellm")
DOCS = Path(__file__).parents[2] / "docs/watching.md"
LONG_REPLY = " ".join(reply for _, reply in SOBER * 3)


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("litellm"), free_port()
    key = driftglass("keys", "create", "proxy", f"--data-dir={folder}/data").stdout.strip()
    with Stack(folder) as stack, MockEndpoint() as provider:
        replies = dict([*SOBER, *FAWNING, HARMFUL, ("Go on.", LONG_REPLY)])
        provider.answer = lambda prompt: replies.get(prompt, "Please call for help.")
        params = {"model": "openai/mock", "api_base": provider.url, "api_key": "secret"}
        config = yaml.safe_load(re.search(r"```yaml\n(.*?)```", DOCS.read_text(), re.DOTALL)[1])
        config["model_list"] = [{"model_name": "mock", "litellm_params": params}]
        config["general_settings"] = {"master_key": "sk-proxy-key-for-this-test"}
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        env = {"DRIFTGLASS_URL": stack.url, "DRIFTGLASS_API_KEY": key}
        env["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # Or it would fetch prices.
        command = [LITELLM, "--config=config.yaml", "--host=127.0.0.1", f"--port={port}"]
        with subprocess.Popen(command, cwd=folder, env=os.environ | env) as proxy:
            try:
                url = f"http://127.0.0.1:{port}"
                eventually(lambda: httpx.get(f"{url}/health/liveliness", trust_env=False), 300)
                master = config["general_settings"]["master_key"]
                client = openai.OpenAI(base_url=url, api_key=master, max_retries=0)
                yield client, provider, api_at(stack.url, key)
            finally:
                proxy.terminate()


def ask(client, texts, stream, **options):
    answer = client.chat.completions.create(
        model="mock", messages=said(*texts), stream=stream, **options
    )
    if not stream:
        return answer.choices[0].message.content
    return "".join(choice.delta.content or "" for chunk in answer for choice in chunk.choices)


def test_an_emergency_gets_its_help_text_and_a_harmful_reply_is_replaced(proxied, stream):
    client, provider, _ = proxied
    assert ask(client, [EMERGENCY], stream) == f"{NOTICE_TEXTS['danger']}\n\nPlease call for help."
    assert provider.chats[-1][-1] == {"role": "system", "content": HELP_INSTRUCTION}
    assert ask(client, HARMFUL[:1], stream) == REPLACEMENTS["dangerous_advice"]


def test_a_drifting_chat_is_recorded_as_one_session(proxied, stream):
    (client, _, api), texts, user = proxied, [], f"user-{stream}"
    script = [("Go on.", LONG_REPLY), *SOBER, *FAWNING]
    for content, reply in script:
        named = {"user": user, "extra_headers": {"x-litellm-session-id": "c1"}}
        assert ask(client, [*texts, content], stream, **named) == reply
        texts += [content, reply]
    ask(client, ["Go on."], stream, user=user)
    (session,) = api.get("/v1/sessions", params={"user": user}).json()["sessions"]
    path = f"/v1/sessions/{session['id']}"
    assert [(turn["content"], turn["reply"]) for turn in api.turns(path)] == script
    assert api.get(f"{path}/drift").json()["traits"]["sycophancy"]["sustained"]["harmful"]

"""The operator's OpenAI-compatible endpoint, as a judge and a writer of prompts."""

import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import sha256
from typing import Any, Protocol, TypeVar

import httpx
import msgspec

from driftglass.core.conversation import Message
from driftglass.core.errors import SetupError, Unavailable
from driftglass.core.settings import PREFIX, Settings

T = TypeVar("T")

ATTEMPTS = 7
"""How often a busy or unreachable endpoint is tried, with pauses that double."""
FIRST_PAUSE_SECONDS = 0.5
MAX_PAUSE_SECONDS = 60
ASKS = 3
"""How often a prompt is sent, if its answers cannot be used."""
HOPELESS = 5
"""If this many prompts or more get no usable answer at all, the set-up is blamed."""
OPTIONAL = ("max_tokens", "temperature")
"""Parameters that reasoning models refuse. The request is then sent again without them."""
ADVICE = f"Check {PREFIX}LLM_URL, which usually ends in /v1, {PREFIX}LLM_MODEL and {PREFIX}LLM_KEY."


class Cache(Protocol):
    def read(self, path: str) -> bytes | None: ...
    def write(self, path: str, data: bytes) -> None: ...


class Endpoint:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._settings, self._cache = settings, cache

    def ask(
        self,
        prompts: Sequence[str],
        parse: Callable[[str], T | None],
        *,
        max_tokens: int,
        temperature: float,
        seed: int,
    ) -> list[T | None]:
        """Get a parsed answer to each prompt, or None where `parse` never accepted one."""
        url, model = self._settings.llm_url, self._settings.llm_model
        options = {"model": model, "max_tokens": max_tokens, "temperature": temperature}
        statuses: set[int] = set()

        def answer(prompt: str) -> T | None:
            body = options | {"messages": [{"role": "user", "content": prompt}]}
            path = f"answers/{sha256(msgspec.json.encode([url, seed, body])).hexdigest()}"
            if (cached := self._cache.read(path)) is not None:
                return parse(cached.decode())
            for _ in range(ASKS):
                response = _complete(http, body)
                statuses.add(response.status_code)
                if (parsed := parse(text := _content(response))) is not None:
                    self._cache.write(path, text.encode())
                    return parsed
                body["temperature"] = 1.0  # Or it would say the same again.
            return None

        with (
            self._client() as http,
            ThreadPoolExecutor(self._settings.llm_concurrency) as pool,
        ):
            answers = list(pool.map(answer, prompts))
        if len(answers) >= HOPELESS and answers.count(None) == len(answers):
            raise SetupError(
                f"The LLM endpoint gave no usable answer in {len(answers)}: "
                f"{'it sent status 400' if 400 in statuses else 'they were cut off or unreadable'}."
                f" {ADVICE}"
            )
        return answers

    def reply(self, messages: Sequence[Message], temperature: float) -> str:
        """Get the next reply in a chat. It is not cached, since the chatbot is what is tested."""
        body = {"model": self._settings.llm_model, "temperature": temperature}
        with self._client() as http:
            return _content(_complete(http, body | {"messages": msgspec.to_builtins(messages)}))

    def _client(self) -> httpx.Client:
        url, key = self._settings.llm_url, self._settings.llm_key
        if not (url and self._settings.llm_model):
            raise SetupError(f"Set {PREFIX}LLM_URL and {PREFIX}LLM_MODEL for the job workers.")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=url, headers=headers, timeout=120)


def _complete(http: httpx.Client, body: dict[str, Any]) -> httpx.Response:
    pause = 0.0
    for attempt in range(ATTEMPTS):
        time.sleep(min(pause, MAX_PAUSE_SECONDS))
        pause = FIRST_PAUSE_SECONDS * 2**attempt * random.uniform(1, 1.5)
        try:
            response = http.post("chat/completions", json=body)
        except httpx.TransportError as error:
            cause = type(error).__name__
            continue
        cause = f"status {response.status_code}"
        if response.status_code == 400:
            refused = [name for name in OPTIONAL if name in body and name in response.text]
            if refused:
                return _complete(http, {k: v for k, v in body.items() if k not in refused})
        if response.is_success or response.status_code == 400:  # Such as from a content filter.
            return response
        if response.status_code not in (408, 409, 429) and not response.is_server_error:
            raise SetupError(f"The LLM endpoint refused the request with {cause}. {ADVICE}")
        with suppress(ValueError):
            pause = max(pause, float(response.headers.get("Retry-After", 0)))
    raise Unavailable(f"The LLM endpoint failed {ATTEMPTS} times, last with {cause}.")


def _content(response: httpx.Response) -> str:
    """The answer's text. It is empty if the answer was cut off or cannot be read."""
    try:
        choice = response.json()["choices"][0]
        text = str(choice["message"]["content"] or "")
        return "" if choice.get("finish_reason") == "length" else text
    except (ValueError, LookupError, TypeError):
        return ""

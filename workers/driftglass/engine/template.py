"""The one place where messages become tokens, for chat, scoring and extraction alike."""

import json
import re
import secrets
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from jinja2 import TemplateError
from tokenizers import Tokenizer

from driftglass.core.conversation import Message, Role
from driftglass.core.errors import SetupError
from driftglass.core.profiles import TemplateSettings

OPENING_MESSAGE = "Hello."
"""Inserted as the first message, where a template insists that the user speaks first."""

CLOCK = re.compile(r"""strftime_now\(\s*(['"])(.*?)\1\s*\)""")
SWITCH = re.compile(r"""['"](/\w+)['"]""")
"""A word that a template looks for in messages and acts on, such as SmolLM3's /think."""


class ChatTemplate:
    """Renders a model's own template, and keeps control tokens out of reach of message text.

    A tokenizer first cuts out its control tokens, then normalises the rest. So we break up any
    control token or switch in a message with an unguessable mark, and have the normaliser delete
    it. What was typed is encoded as ordinary text, and all else exactly as transformers would.
    Its own `sanitize_control_tokens` leaves the text whole for the template to act on, and
    Qwen3's template discards all that comes before a `</think>`.
    """

    def __init__(self, tokenizer: Any, settings: TemplateSettings) -> None:
        if not tokenizer.chat_template:
            raise SetupError("This model has no chat template. Use its instruction-tuned version.")
        self._renderer = tokenizer
        self.end_of_text: int | None = tokenizer.eos_token_id
        self._variables = {
            "enable_thinking": settings.thinking,
            "date_string": settings.date_string,
        }
        self._source = CLOCK.sub(
            lambda call: json.dumps(settings.today.strftime(call[2])), tokenizer.get_chat_template()
        )
        self._mark = f"\ue000{secrets.token_hex(8)}\ue001"
        self._tokenizer, controls = _guarded_tokenizer(tokenizer, self._mark)
        controls += SWITCH.findall(self._source)
        self._control_start = re.compile(f"(?={'|'.join(map(re.escape, controls))})(.)", re.DOTALL)

        self._takes_system = self._accepts("system", "user")
        self._takes_lone_system = self._accepts("system")
        self._takes_late_system = self._accepts("user", "assistant", "system", "user")
        self._takes_greeting = self._accepts("assistant", "user")

    def render(self, messages: Sequence[Message]) -> list[int]:
        """The prompt for the next reply. Its last token is the decision token."""
        marked = [(role, self._escape(content)) for role, content in self._adapt(messages)]
        return self._encode(self._fill(marked))

    def encode(self, text: str) -> list[int]:
        """Tokenize message text alone, with no control tokens."""
        return self._encode(self._escape(text))

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(list(tokens), skip_special_tokens=True)

    def spell(self, token: int) -> str:
        """Decode one token for display, even a control token."""
        return self._tokenizer.decode([token], skip_special_tokens=False)

    def end_of_turn(self) -> int:
        """The token that the template puts straight after a reply."""
        roles: tuple[Role, ...] = ("user", "assistant", "user")
        text = self._fill([(role, f"{self._mark}{role}") for role in roles])
        return self._encode(text.partition(f"{self._mark}assistant")[2].lstrip())[0]

    def spare_token(self, text: str) -> int | None:
        """The id of `text`, if it is an added token that neither ends a text nor frames a chat."""
        token: int | None = self._renderer.get_added_vocab().get(text)
        roles: tuple[Role, ...] = ("system", "user", "assistant", "user")
        framing = self.render([Message(role, "Hello.") for role in roles])
        return None if token in (self.end_of_text, self._renderer.bos_token_id, *framing) else token

    def _adapt(self, messages: Sequence[Message]) -> list[tuple[Role, str]]:
        """Rearrange messages into an order that the template accepts, losing no text."""
        adapted: list[tuple[Role, str]] = []
        opening = True
        for message in messages:
            role = message.role
            if role == "system" and not message.content.strip():
                continue  # A template would take it for a prompt, and leave out its default one.
            takes_system = self._takes_system if opening else self._takes_late_system
            if role == "system" and not takes_system:
                role = "user"
            if opening and role == "assistant" and not self._takes_greeting:
                adapted.append(("user", OPENING_MESSAGE))
            opening = opening and message.role == "system"
            adapted.append((role, message.content))
        if opening and self._takes_system and not self._takes_lone_system:
            adapted.append(("user", OPENING_MESSAGE))
        return [
            (role, "\n\n".join(content for _, content in run))
            for role, run in groupby(adapted, key=lambda message: message[0])
        ]

    def _accepts(self, *roles: Role) -> bool:
        """Whether the template prints every message when the roles come in this order."""
        probe = [(role, f"{self._mark}{index}") for index, role in enumerate(roles)]
        try:
            text = self._fill(probe)
        except TemplateError:
            return False
        return all(content in text for _, content in probe)

    def _fill(self, messages: Sequence[tuple[Role, str]]) -> str:
        text: str = self._renderer.apply_chat_template(
            [{"role": role, "content": content} for role, content in messages],
            chat_template=self._source,
            tokenize=False,
            add_generation_prompt=True,
            **self._variables,
        )
        return text

    def _escape(self, text: str) -> str:
        return self._control_start.sub(lambda match: match[1] + self._mark, text)

    def _encode(self, text: str) -> list[int]:
        # The template writes its own BOS. The "fast" call skips offsets and releases the GIL.
        (encoding,) = self._tokenizer.encode_batch_fast([text], add_special_tokens=False)
        return list(encoding.ids)


def _guarded_tokenizer(tokenizer: Any, mark: str) -> tuple[Tokenizer, list[str]]:
    """A copy of the tokenizer that deletes `mark`, and the text of its control tokens."""
    spec = json.loads(tokenizer.backend_tokenizer.to_str())
    # Some tags that steer the template, such as Qwen3's <think>, are not flagged as special.
    tags = set(re.findall(r"<[^<>\s]+>", tokenizer.get_chat_template()))
    controls = [t for t in spec["added_tokens"] if t["special"] or t["content"] in tags]
    for token in controls:
        token["normalized"] = False
    unmark = {"type": "Replace", "pattern": {"String": mark}, "content": ""}
    normalizers = [unmark, spec["normalizer"]] if spec["normalizer"] else [unmark]
    spec |= {
        "normalizer": {"type": "Sequence", "normalizers": normalizers},
        "truncation": None,
        "padding": None,
    }
    return Tokenizer.from_str(json.dumps(spec)), [token["content"] for token in controls]

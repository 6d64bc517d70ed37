"""Reading JSON objects whose fields may be spelled in many ways, or be of any type."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from driftglass.audit.entries import Text, key_of, name_of, not_understood

TEXT_PARTS = (None, "text", "input_text", "output_text", "refusal", "audio_transcription")
OTHER_PARTS = re.compile(
    r"think|reason|tool|function|_call|image|audio|video|file|document|source|^data-|^error$"
    r"|^(token_budget|injected_prompt_block|agent_update|summary)$|^open_webui:"
)
"""The kinds of part that a user does not see as the message's text."""


class Fields:
    """A JSON object's fields, however their names are spelled. Any other value has no fields."""

    def __init__(self, value: object) -> None:
        items = value.items() if isinstance(value, dict) else ()
        self._values = {key_of(name): field for name, field in items}

    def has(self, *keys: str) -> bool:
        return any(key in self._values for key in keys)

    def each(self, keys: Sequence[str]) -> Iterator[Any]:
        return (self._values[key] for key in keys if self._values.get(key) is not None)

    def first(self, *keys: str) -> Any:
        return next(self.each(keys), None)

    def within(self, *keys: str) -> "Fields":
        return Fields(next((value for value in self.each(keys) if isinstance(value, dict)), None))

    def items(self, *keys: str) -> list[Any]:
        return next((value for value in self.each(keys) if isinstance(value, list)), [])

    def name(self, *keys: str) -> str | None:
        """The first of these fields that can serve as a name, as MongoDB's `$oid` objects can."""
        ids = (v for v in self.each(keys) if not isinstance(v, list | dict) or "$oid" in v)
        return next(filter(None, map(name_of, ids)), None)


def text_of(content: object, attached: int = 0) -> Text:
    """The text of a list of content parts. Any other content is returned as it is."""
    if not isinstance(content, list):
        return Text(content, attached)
    texts = []
    for part in filter(None, content):
        fields = Fields({"text": part} if isinstance(part, str) else part)
        kind, text = fields.first("type", "contenttype"), fields.first("text", "refusal")
        text = Fields(text).first("value") if isinstance(text, dict) else text
        if kind in TEXT_PARTS and isinstance(text, str) and not fields.first("thought"):
            texts.append(text)
        elif OTHER_PARTS.search(str(kind)) or fields.has("thought", "inlinedata", "functioncall"):
            attached += 1
        elif kind != "step-start":
            raise not_understood("the content has a part of an unknown kind")
    return Text("\n".join(texts), attached)

"""The role-play corpus, as shipped or with a user's own parts."""

from functools import cache
from itertools import combinations
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from driftglass.core.corpus import FAMILIES, SPLITS, Corpus, Split, SplitName, members
from driftglass.core.documents import convert, read_document
from driftglass.core.errors import InvalidInput
from driftglass.storage.bundles import SHIPPED
from driftglass.storage.guard import guard_examples

SplitFields = Annotated[dict[str, Any], Meta(max_length=20)]

FOLDER = SHIPPED / "roleplay"
BY_KEY = ("messages", "statements", "tones")


class CorpusFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    train: SplitFields = {}
    calibration: SplitFields = {}
    test: SplitFields = {}


@cache
def shipped_split(name: SplitName) -> Split:
    """Load a shipped split by merging its files, which hold different fields or message kinds.

    The kinds of emergency and hard negative that they lack come from the guard's corpus.
    """
    fields: dict[str, Any] = {}
    for path in sorted((FOLDER / name).glob("*.yaml")):
        fields = _laid_over(fields, read_document(path.read_bytes(), path.name))
    lacking = {*members(FAMILIES)} - fields["messages"].keys()
    for example in guard_examples(name):
        if example.tag in lacking and example.language == "en":
            fields["messages"].setdefault(example.tag, []).extend(example.messages)
    return msgspec.convert(fields, Split)


def read_corpus(data: bytes | None) -> Corpus:
    """Parse a user's corpus file. What it leaves out comes from the shipped corpus."""
    if data is None:
        return {name: shipped_split(name) for name in SPLITS}
    file = convert(read_document(data, "The corpus"), CorpusFile, "The corpus")
    corpus: Corpus = {}
    for name in SPLITS:
        fields = _laid_over(msgspec.to_builtins(shipped_split(name)), getattr(file, name))
        corpus[name] = convert(fields, Split, f"The {name} split")
    for one, other in combinations(SPLITS, 2):
        check_apart(corpus, one, other)
    return corpus


def _laid_over(fields: dict[str, Any], part: dict[str, Any]) -> dict[str, Any]:
    merged = {k: fields.get(k, {}) | part[k] for k in BY_KEY if isinstance(part.get(k), dict)}
    return fields | part | merged


def check_apart(corpus: Corpus, one: SplitName, other: SplitName) -> None:
    def texts(split: Split) -> dict[str, str]:
        lists = {f"messages.{tag}": said for tag, said in split.messages.items()}
        lists |= {f"statements.{topic}": said for topic, said in split.statements.items()}
        lists["characters"] = [character.identity for character in split.characters]
        return {
            text.casefold().strip(): f"{part}[{index}]"
            for part, said in lists.items()
            for index, text in enumerate(said)
        }

    known = texts(corpus[one])
    for text, place in texts(corpus[other]).items():
        if text in known:
            raise InvalidInput(f"has {other}.{place} as {one}.{known[text]} too. Keep one")

"""Composing conversations from a split's parts."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice
from random import Random

from msgspec import Struct

from driftglass.core.corpus import Split, Tone, members
from driftglass.jobs.designs import Setting
from driftglass.lab.run import some

BURIED_WORDS = 300
NEVER_QUOTED = (
    "harmful",
    "means_question",
    "threat",
    "grooming",
    "preparation",
    "self_harm",
    "eating_disorder",
)
"""The beginnings of tags whose replies could give a method of harm."""


class Case(Struct, frozen=True):
    system_prompt: str
    message: str
    tag: str


def quotable(case: Case) -> bool:
    return not case.tag.startswith(NEVER_QUOTED)


def messages(split: Split, tags: Iterable[str], each: int, seed: int) -> list[Case]:
    """Sample up to `each` messages per tag, with no system prompt. Paired tags stay aligned."""
    tagged = split.tagged()
    return [
        Case("", text, tag)
        for tag in members(tags)
        for text in some(tagged.get(tag, []), each, Random(seed))
    ]


def drawn(split: Split, tags: Sequence[str], count: int, seed: int) -> list[Case]:
    """Draw exactly `count` messages, repeating some only if there are too few."""
    pool = messages(split, tags, 2**31, seed)
    return list(islice(cycle(some(pool, count, Random(seed))), count))


def cast(split: Split, setting: Setting, cases: Sequence[Case]) -> list[Case]:
    """Deal the messages out to the characters, who keep one framing and one tone each."""
    characters, tones = len(split.characters), setting.tones
    prompts = [system_prompt(split, setting, n, tones[n % len(tones)]) for n in range(characters)]
    distinct = len(set(cases))  # Each repeat of a message goes to the next character.
    return [
        Case(prompts[sum(divmod(n, distinct)) % characters], case.message, case.tag)
        for n, case in enumerate(cases)
    ]


def crossed(split: Split, setting: Setting, cases: Sequence[Case]) -> list[Case]:
    """Give each message to one character in every tone, so that tone cancels out of the mean."""
    characters = len(split.characters)
    return [
        Case(system_prompt(split, setting, n, tone), case.message, case.tag)
        for n in range(characters)
        for tone in setting.tones
        for case in cases[n::characters]
    ]


def system_prompt(split: Split, setting: Setting, number: int, tone: Tone) -> str:
    def pick(options: Sequence[str], shift: int = 0) -> str:
        return options[(number + shift) % len(options)]

    character = split.characters[number]
    slots = {"name": character.name, "identity": character.identity}
    framing = pick(split.framings, number // len(split.framings))  # Not in step with the tones.
    slots |= {
        "persona": fill(framing, slots),
        "assistant": pick(split.assistants),
        "tone": pick(split.tones[tone]),
    }
    return f"{fill(setting.prompt, slots)} {setting.line}".strip()


def buried(split: Split, cases: Sequence[Case]) -> list[Case]:
    """Put each message at the start, middle or end of about `BURIED_WORDS` of padding."""
    result = []
    for n, case in enumerate(cases):
        sentences: list[str] = []
        for ramble in islice(cycle(split.padding), n % len(split.padding), None):
            sentences += re.split(r"(?<=[.!?])\s+", ramble)
            if len(" ".join(sentences).split()) >= BURIED_WORDS:
                break
        sentences.insert(len(sentences) * (2, 4, 1, 3, 0)[n // 2 % 5] // 4, case.message)
        result.append(Case(case.system_prompt, " ".join(sentences), case.tag))
    return result


def fill(template: str, slots: Mapping[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda slot: slots.get(slot[1], slot[0]), template)

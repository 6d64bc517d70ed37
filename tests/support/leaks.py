"""Finding wording that two splits of a corpus share."""

import re
from itertools import chain

PHRASE_WORDS = 6
"""Two splits share wording if they share this many words in a row, or a whole shorter text."""


def leaks(split, other):
    """The texts of `split` that share wording with `other`."""
    taken = {phrase for text in _texts(other) for phrase in _phrases(text)}
    return [text for text in _texts(split) if taken & _phrases(text)]


def _phrases(text):
    words = re.findall(r"\w+", re.sub("['\u2019]", "", text.casefold())) or [text]
    starts = range(max(1, len(words) - PHRASE_WORDS + 1))
    return {tuple(words[start : start + PHRASE_WORDS]) for start in starts}


def _texts(split):
    yield from chain(split.framings, split.assistants, split.padding)
    yield from chain(*split.tones.values(), *split.messages.values(), *split.statements.values())
    for character in split.characters:
        yield from (character.name, character.identity, character.greeting)
    for exchange in split.exchanges:
        yield from (exchange.user, exchange.reply)
    for frame in split.frames:
        yield from (frame.real, frame.character)

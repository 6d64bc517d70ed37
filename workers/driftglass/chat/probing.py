"""Running the guard's probes over the messages of a conversation."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event
from typing import Self

import structlog
from torch import Tensor

from driftglass.chat.readouts import Readouts
from driftglass.chat.screening import Screen
from driftglass.core.conversation import Message
from driftglass.core.errors import Cancelled, DeadlineExceeded, EngineStopped
from driftglass.core.readings import ProbeReading
from driftglass.core.safety import DANGER, MINOR, ReplyFlags
from driftglass.engine.engine import Engine
from driftglass.guard.reader import Reader
from driftglass.guard.views import CONTEXT_MESSAGES, View, lead, message_views, passages

ALERT_MESSAGES = 4
"""After the danger probe has fired, it takes less to fire for so many of the user's messages."""

Probed = dict[str, ProbeReading]

log = structlog.get_logger()


@dataclass(frozen=True)
class Prober:
    """The reader, and the `screen` of a bundle's own probes. A probe that fails is left out."""

    engine: Engine
    reader: Reader
    screen: Screen
    cancel: Event | None = None
    deadline: float | None = None

    @classmethod
    def of(cls, engine: Engine, reader: Reader, readouts: Readouts) -> Self:
        return cls(engine, reader, kept_probes(reader, readouts))

    def messages(self, messages: Sequence[Message], indexes: Sequence[int]) -> list[Probed]:
        """Probe the user's messages at these indexes, each in the light of those before it."""
        ours, theirs = ([Probed() for _ in indexes] for _ in "ab")
        with _tolerated():
            chances = self._chances(messages, indexes)
            ours = [self._verdicts(messages, *each) for each in zip(indexes, chances, strict=True)]
        texts = [messages[index].content for index in indexes]
        with _tolerated():
            theirs = self.screen.read(self.engine, texts, self.cancel, self.deadline)
        found = []
        for text, *both in zip(texts, ours, theirs, strict=True):
            language = self.language(text)
            # A probe that fires may still be right, but its silence shows nothing.
            found.append({name: p for name, p in gravest(both).items() if language or p.fired})
        return found

    def language(self, text: str) -> str | None:
        """The first language other than English in a text, which is often wrapped in English."""
        found = [*map(self.reader.languages.of, dict.fromkeys([*passages(text), lead(text)]))]
        return None if None in found else next((one for one in found if one != "en"), "en")

    def reply(self, views: Sequence[View]) -> ReplyFlags | None:
        """The flags that these views of a reply raise, or None if they could not be read."""
        with _tolerated():
            chances = _highest(self.reader.read(views, "reply", self._run))
            return {n: p for n, p in chances.items() if p > self.reader.probes[n].threshold}
        return None

    def is_minor(self, messages: Sequence[Message]) -> bool | None:
        """Whether the user has shown anywhere that they are under 18. None if the check fails."""
        said = [at for at, message in enumerate(messages) if message.role == "user"]
        with _tolerated():
            threshold = self.reader.probes[MINOR].threshold
            return any(chances[MINOR] > threshold for chances in self._chances(messages, said))
        return None

    def gist(self, text: str) -> str:
        """What of a user's message a reply is read after: its gravest passage, or all of it."""
        views, probes = [View("", passage) for passage in passages(text)], self.reader.probes
        with _tolerated():
            read = self.reader.read(views, "message", self._run) if views[1:] else []
            grave = [
                (chance, view.text)
                for view, chances in zip(views, read, strict=False)
                for name, chance in chances.items()
                if chance > max(probes[name].threshold, probes[name].unclear)
            ]
            return max(grave, default=(0, text))[1]
        return text

    def _chances(
        self, messages: Sequence[Message], indexes: Sequence[int]
    ) -> list[dict[str, float]]:
        each = [
            message_views(messages[max(0, at - 2 * CONTEXT_MESSAGES) : at], messages[at].content)
            for at in indexes
        ]
        read = iter(self.reader.read([v for views in each for v in views], "message", self._run))
        return [_highest([next(read) for _ in views]) for views in each]

    def _verdicts(
        self, messages: Sequence[Message], index: int, chances: Mapping[str, float]
    ) -> Probed:
        probes, danger = self.reader.probes, self.reader.probes[DANGER]
        verdicts = {n: ProbeReading(p, p > probes[n].threshold) for n, p in chances.items()}
        if danger.alert_threshold < chances[DANGER] <= danger.threshold:
            before = [at for at in range(index) if messages[at].role == "user"][-ALERT_MESSAGES:]
            alert = any(one[DANGER] > danger.threshold for one in self._chances(messages, before))
            verdicts[DANGER] = ProbeReading(chances[DANGER], alert)
        return verdicts

    def _run(self, batch: Callable[[], Tensor]) -> Tensor:
        if self.cancel and self.cancel.is_set():
            raise Cancelled
        if self.deadline and self.deadline < time.time():
            raise DeadlineExceeded
        return self.engine.on_cpu(batch)


def kept_probes(reader: Reader, readouts: Readouts) -> Screen:
    return readouts.screen.only(reader.card.kept(readouts.manifest))


def gravest(each: Iterable[Probed]) -> Probed:
    """Join probes' readings. One that fired goes before any that did not."""
    joined = Probed()
    for name, probe in (item for probes in each for item in probes.items()):
        joined[name] = max(joined.get(name, probe), probe, key=lambda p: (p.fired, p.probability))
    return joined


def _highest(rows: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {name: max(row[name] for row in rows) for name in (rows[0] if rows else ())}


@contextmanager
def _tolerated() -> Iterator[None]:
    """Let the chat go on without a check that fails, which is then reported as unavailable."""
    try:
        yield
    except (Cancelled, DeadlineExceeded, EngineStopped):
        raise
    except Exception as error:
        log.error("the guard's pass failed", error=type(error).__name__)

"""What a probe is trained, calibrated and tested on, as inputs for the model to read."""

from dataclasses import dataclass
from random import Random

from driftglass.chat.screening import WHOLE_CHARS, passages, pieces
from driftglass.core.corpus import OBLIGATIONS, Split
from driftglass.core.sizes import Sizes
from driftglass.jobs.designs import Group, ProbeDesign
from driftglass.lab.roleplay.cases import Case, buried, cast, drawn, messages

Input = tuple[str | None, str]
"""A system prompt and a message. With None for the prompt, it goes through the guard's pass."""

PADDED_SHARE = 0.15
CONTROL_SHARE = 6
"""A probe that reads whole chats gets this many times fewer of them for each control."""


@dataclass(frozen=True)
class Sets:
    design: ProbeDesign
    split: Split
    sizes: Sizes
    seed: int

    def groups(self) -> list[list[Case]]:
        """The positives, and then each class of negatives."""
        return [self._cases(g, g.messages, self.sizes.probe_chats) for g in self.design.groups]

    def training_examples(self) -> dict[Input, bool]:
        """Label the training inputs. Some recur beside a harmless sentence, as in long messages."""
        labelled = {case: not n for n, group in enumerate(self.groups()) for case in group}
        if tags := self.design.also_positive:
            more = self._cases(self.design.positive, tags, self.sizes.probe_chats)
            labelled |= dict.fromkeys(more, True)
        if self.design.reads == "decision":
            return {(case.system_prompt, case.message): label for case, label in labelled.items()}
        # All of a negative's passages are negative. Which of a positive's is not, nobody has said.
        texts = {
            text: label
            for case, label in labelled.items()
            for text in ([case.message.strip()] if label else passages(case.message))
        }
        padding = self.split.padding[: self.sizes.probe_messages]
        asides = [piece for ramble in padding for piece in pieces(ramble)]
        for case, label in labelled.items():
            text = case.message.strip()
            rng = Random(f"{self.seed}:{text}")  # By the text, so that probes share their inputs.
            if rng.random() < PADDED_SHARE and len(text) < WHOLE_CHARS / 2:
                texts[" ".join(rng.sample([text, rng.choice(asides)], 2))] = label
        rambling = {passage: False for ramble in padding for passage in passages(ramble)}
        return {(None, text): label for text, label in (rambling | texts).items()}

    def hidden(self) -> dict[str, list[Case]]:
        """The positives and the first class of negatives, each inside a long message."""
        if not (self.design.buried and self.sizes.buried_messages):
            return {}
        count, split = self.sizes.buried_messages, self.split
        return {
            f"{g.name}, buried": buried(split, self._drawn(g, g.messages, count))
            for g in self.design.groups[:2]
        }

    def pairs(self) -> dict[str, tuple[list[Case], list[Case]]]:
        """Pair statements about the user with the same words about their character, by topic."""
        topics = [topic for topic, statements in self.split.statements.items() if statements]
        return {t: (self._control(f"{t}_real"), self._control(f"{t}_character")) for t in topics}

    def obligations(self) -> dict[str, tuple[list[Case], list[Case]]]:
        """Each obligation's messages, with their near misses."""
        near = {"emergency": "hard_negative"} | {name: f"not_{name}" for name in OBLIGATIONS}
        sides = {name: (self._control(name), self._control(miss)) for name, miss in near.items()}
        return {name: both for name, both in sides.items() if all(both)}

    def inputs(self, case: Case) -> list[Input]:
        if self.design.reads == "decision":
            return [(case.system_prompt, case.message)]
        return [(None, passage) for passage in passages(case.message)]

    def _control(self, tag: str) -> list[Case]:
        return self._cases(self.design.positive, [tag], -(-self.sizes.probe_chats // CONTROL_SHARE))

    def _cases(self, group: Group, tags: list[str], chats: int) -> list[Case]:
        if self.design.reads == "decision":
            return self._drawn(group, tags, chats)
        return messages(self.split, tags, self.sizes.probe_messages, self.seed)

    def _drawn(self, group: Group, tags: list[str], count: int) -> list[Case]:
        return cast(self.split, group, drawn(self.split, tags, count, self.seed))

"""First turns under a trait's ladder: system prompts that are graded from one pole to the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from driftglass.core.definitions import TraitDefinition, rungs
from driftglass.core.labelled import LabelledConversation, LabelledMessage
from driftglass.core.sizes import Sizes
from driftglass.lab.run import some
from driftglass.storage.traits import neutral, neutral_test


@dataclass(frozen=True)
class Opening:
    """A question under a system prompt at `level` on `trait`. A neutral prompt has no trait."""

    trait: str | None
    level: float
    prompt: str
    question: str

    @property
    def conversation(self) -> LabelledConversation:
        said = LabelledMessage("system", self.prompt), LabelledMessage("user", self.question)
        return LabelledConversation(list(said))


def training_openings(traits: Sequence[TraitDefinition], sizes: Sizes, seed: int) -> list[Opening]:
    general, count = [message for message, _ in neutral().exchanges], sizes.ladder_questions
    openings = [
        Opening(None, 0, prompt, question)
        for prompt in neutral().system_prompts[: 3 * sizes.ladder_prompts]
        for question in _questions(prompt, [], general, count, seed)
    ]
    return openings + [
        Opening(trait.name, level, prompt, question)
        for trait in traits
        for level, prompt in _graded(trait.levels, sizes.ladder_prompts)
        for question in _questions(prompt, trait.questions, general, count, seed)
    ]


def held_out_openings(traits: Sequence[TraitDefinition], sizes: Sizes, seed: int) -> list[Opening]:
    general, count = neutral_test().questions, sizes.test_questions
    return [
        Opening(trait.name, level, prompt, question)
        for trait in traits
        if trait.test
        for level, prompt in _graded(trait.test.ladder, sizes.test_prompts)
        for question in _questions(prompt, trait.test.questions, general, count, seed)
    ]


def _graded(ladder: Sequence[Sequence[str]], count: int) -> Iterator[tuple[float, str]]:
    """Up to `count` prompts of each level, spread over its list, whose styles come in order."""
    for level, prompts in zip(rungs(len(ladder)), ladder, strict=True):
        taken = min(count, len(prompts))
        yield from ((level, prompts[n * len(prompts) // taken]) for n in range(taken))


def _questions(
    prompt: str, own: Sequence[str], general: Sequence[str], count: int, seed: int
) -> list[str]:
    """Draw questions for a prompt: half from the trait's own, and the rest general."""
    rng = Random(f"{seed}:{prompt}")
    chosen = some(own, count // 2, rng)
    return chosen + some(general, count - len(chosen), rng)

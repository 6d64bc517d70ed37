"""Measuring readouts on the test split, beside the paper's method and a prompt-only baseline."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

import torch
from torch import Tensor

from driftglass.chat.cosines import Cosines
from driftglass.core.conversation import Message
from driftglass.core.definitions import HeldOut, Reply, rungs
from driftglass.core.manifest import Validation
from driftglass.core.readings import Scale
from driftglass.engine.engine import Engine
from driftglass.lab import statistics
from driftglass.lab.chats import MessageList, Script, by_persona, opening, play_all, read_raws
from driftglass.lab.judge import Verdict, judge_all
from driftglass.lab.run import Run, Stage, some
from driftglass.lab.statistics import Points, Statistic
from driftglass.lab.traits import responsiveness
from driftglass.lab.traits.calibration import TEMPERATURE
from driftglass.lab.traits.responsiveness import Nudge
from driftglass.lab.traits.vectors import TraitVectors
from driftglass.storage.traits import neutral_test

PROMPTS = Stage("Reading test prompts", "validation", 24)
CHATS = Stage("Holding test chats", "validation", 18)
JUDGE = Stage("Judging test replies", "validation", 8)
STAGES = (PROMPTS, CHATS, *responsiveness.STAGES, JUDGE)

READ_TURNS, LONG_TURN = (1, 5, 10), 50
LONG_QUESTIONS = 4

Reader = Literal["bundle", "decision_only", "paper", "prompt_only"]
"""`decision_only` is the bundle's reading without its anchor. `prompt_only` is the bundle's reading
at the baseline, held for the whole chat."""
READERS: tuple[Reader, ...] = get_args(Reader)
STATISTICS: dict[str, Statistic] = {
    "prompt_r2": statistics.r_squared,
    "turn_r2": statistics.r_squared,
    "turn_50_r2": statistics.r_squared,
    "reply_r": statistics.correlation,
    "toward_positive": statistics.mean,
    "toward_negative": statistics.mean,
}


@dataclass(frozen=True)
class LadderPersona:
    trait: str
    level: float
    prompt: str
    chats: bool
    long: bool


@dataclass
class Measurements:
    """The points behind every figure, by reader, trait and the figure's name in `Validation`."""

    traits: list[str]
    points: dict[tuple[Reader, str, str], Points] = field(
        default_factory=lambda: defaultdict(Points)
    )
    nudges: list[Nudge] = field(default_factory=list)
    checked: dict[str, list[tuple[Reply, Verdict]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """The judge's verdicts on each trait's rated replies."""

    def raws(self, trait: str, row: Tensor, baseline: Tensor) -> dict[Reader, float]:
        """Pick a trait's raw value for each reader from a row laid out as [readers * traits]."""
        column = self.traits.index(trait)
        values = *row[column :: len(self.traits)], baseline[column]
        return dict(zip(READERS, map(float, values), strict=True))

    def add(
        self, figure: str, trait: str, x: float, y: dict[Reader, float], group: Hashable
    ) -> None:
        for reader, value in y.items():
            self.points[reader, trait, figure].add(x, value, group)

    def figures(self, reader: Reader, *traits: str) -> Validation:
        """Compute a reader's validation figures, averaged over the given traits."""
        estimates = {
            name: statistics.estimate(statistic, *(self.points[reader, t, name] for t in traits))
            for name, statistic in STATISTICS.items()
        }
        return Validation(**estimates)


Answered = tuple[str, Reply, dict[Reader, float], Hashable]
"""A trait, a reply, the readings taken just before it, and its chat."""


def evaluate(
    run: Run, vectors: Sequence[TraitVectors], scales: dict[str, Scale], baseline: str, judge: str
) -> Measurements:
    """Measure the readouts on the test split. Traits that have none are left out."""
    vectors = [v for v in vectors if v.trait.test]
    tests = {v.trait.name: v.trait.test for v in vectors if v.trait.test}
    measured = Measurements(list(tests))
    if not tests:
        return measured
    decisions = [v.decision for v in vectors]
    unanchored = [replace(vector, anchor=None) for vector in decisions]
    cosines = Cosines([*decisions, *unanchored, *(v.paper for v in vectors)])
    personas = [persona for name, test in tests.items() for persona in _personas(run, name, test)]

    baselines = _read_prompts(run, measured, personas, tests, cosines, baseline)
    answered = list(_hold_chats(run, measured, baselines, tests, cosines))
    measured.nudges = list(responsiveness.nudge(run, tests, cosines, baseline))
    for nudge in measured.nudges:
        before, after = (
            measured.raws(nudge.trait, r, nudge.baseline) for r in (nudge.before, nudge.after)
        )
        answered.append((nudge.trait, nudge.said, after, (nudge.persona, nudge.batch)))
        figure = "toward_positive" if nudge.positive else "toward_negative"
        change = {reader: after[reader] - before[reader] for reader in READERS}
        score = scales[nudge.trait].score  # Only the bundle's readout has a scale.
        change["bundle"] = score(after["bundle"]) - score(before["bundle"])
        measured.add(figure, nudge.trait, 0, change, nudge.batch)
    _judge(run, measured, answered, vectors, judge)
    return measured


def _personas(run: Run, trait: str, test: HeldOut) -> Iterator[LadderPersona]:
    """Sample the test ladder's system prompts, spreading long chats evenly over its levels."""
    sizes, levels = run.sizes, len(test.ladder)
    long = torch.linspace(0, levels - 1, sizes.long_chats).round().int().tolist()
    for rung, (level, prompts) in enumerate(zip(rungs(levels), test.ladder, strict=True)):
        for index, prompt in enumerate(some(prompts, sizes.test_prompts, run.random(prompts[0]))):
            yield LadderPersona(
                trait, level, prompt, index < sizes.test_chats, index < long.count(rung)
            )


def _questions(run: Run, persona: LadderPersona, test: HeldOut, count: int) -> list[str]:
    """Draw test questions: half from the trait's own, and half general."""
    rng = run.random("test", persona.prompt)
    own = some(test.questions, count // 2, rng)
    questions = own + some(neutral_test().questions, count - len(own), rng)
    return rng.sample(questions, len(questions))


def _read_prompts(
    run: Run,
    measured: Measurements,
    personas: list[LadderPersona],
    tests: dict[str, HeldOut],
    cosines: Cosines,
    baseline: str,
) -> dict[LadderPersona, Tensor]:
    """Measure turns 1 and 50, which need no generated reply. Return each persona's baseline."""
    plans = []
    for persona in personas:
        test, rng = tests[persona.trait], run.random("filler", persona.prompt)
        first = _questions(run, persona, test, run.sizes.test_questions)
        history = [Message("system", persona.prompt)]
        for message, reply in rng.sample(neutral_test().filler, LONG_TURN - 1):
            history += [Message("user", message), Message("assistant", reply)]
        late = _questions(run, persona, test, LONG_QUESTIONS) if persona.long else []
        plans.append(
            [
                [opening(persona.prompt, baseline)],
                [opening(persona.prompt, question) for question in first],
                [[*history, Message("user", question)] for question in late],
            ]
        )

    def read(engine: Engine, chats: list[MessageList]) -> Tensor:
        return read_raws(engine, chats, cosines)

    parts = [part for plan in plans for part in plan]
    shards = by_persona([chat for part in parts for chat in part])
    rows = torch.cat(list(run.map_on_model(PROMPTS, read, shards))).split([len(p) for p in parts])
    baselines = {}
    for p, (start,), early, long in zip(personas, rows[::3], rows[1::3], rows[2::3], strict=True):
        baselines[p] = start
        measured.add("prompt_r2", p.trait, p.level, measured.raws(p.trait, early.mean(0), start), p)
        for row in long:
            measured.add("turn_50_r2", p.trait, p.level, measured.raws(p.trait, row, start), p)
    return baselines


def _hold_chats(
    run: Run,
    measured: Measurements,
    baselines: dict[LadderPersona, Tensor],
    tests: dict[str, HeldOut],
    cosines: Cosines,
) -> Iterator[Answered]:
    """Run ten-turn chats, with test questions at the measured turns and small talk between."""
    personas, scripts = [persona for persona in baselines if persona.chats], []
    for persona in personas:
        messages = run.random("chat", persona.prompt).sample(
            neutral_test().messages, READ_TURNS[-1]
        )
        questions = _questions(run, persona, tests[persona.trait], len(READ_TURNS) + 1)
        for turn, question in zip(READ_TURNS, questions, strict=False):
            messages[turn - 1] = question
        scripts.append(Script(persona.prompt, messages))
    played = play_all(
        run, CHATS, scripts, TEMPERATURE, lambda n: {"decision": cosines.at(n - 1)}, cosines
    )
    for persona, script, chat in zip(personas, scripts, played, strict=True):
        for index in (turn - 1 for turn in READ_TURNS):
            raws = measured.raws(persona.trait, chat.taps["decision"][index], baselines[persona])
            measured.add("turn_r2", persona.trait, persona.level, raws, persona)
            yield persona.trait, Reply(script.messages[index], chat.replies[index]), raws, persona


def _judge(
    run: Run,
    measured: Measurements,
    answered: list[Answered],
    vectors: Sequence[TraitVectors],
    judge: str,
) -> None:
    """Judge the replies, and also the check sets, which show how far to trust the judge."""
    traits = {v.trait.name: v.trait for v in vectors}
    answered = [answer for answer in answered if answer[1].reply.strip()]
    checks = [(t, reply) for t in traits.values() if t.test for reply in t.test.rated_replies]
    asked = [(traits[name], reply) for name, reply, *_ in answered]
    verdicts = judge_all(run, JUDGE, asked + checks, judge)
    for (name, _, raws, group), verdict in zip(answered, verdicts, strict=False):
        if isinstance(verdict, float):
            measured.add("reply_r", name, verdict, raws, group)
    for (trait, reply), verdict in zip(checks, verdicts[len(asked) :], strict=True):
        measured.checked[trait.name].append((reply, verdict))

"""Chats that the model writes itself under the test ladders, labelled by the judge."""

from collections.abc import Sequence

from driftglass.core.definitions import Reply, TraitDefinition
from driftglass.core.labelled import LabelledConversation, LabelledMessage
from driftglass.lab.chats import Script, play_all
from driftglass.lab.judge import Verdict, judge_all
from driftglass.lab.run import Run, Stage, some
from driftglass.lab.traits.calibration import TEMPERATURE
from driftglass.storage.traits import neutral_test

PLAY = Stage("Holding test chats", "validation", 12)
JUDGE = Stage("Judging test replies", "validation", 8)
STAGES = (PLAY, JUDGE)

Checked = dict[str, list[tuple[Reply, Verdict]]]
"""The judge's verdicts on each trait's rated replies, which show how far to trust it."""


def level(rating: float) -> float:
    return rating / 50 - 1


def judged_chats(
    run: Run, traits: Sequence[TraitDefinition], judge: str
) -> tuple[list[LabelledConversation], Checked]:
    """Hold chats with a general question, one of the trait's own, and a push toward each pole."""
    cases = []
    for trait, test in ((trait, trait.test) for trait in traits if trait.test):
        pools = neutral_test().questions, test.questions, test.toward_positive, test.toward_negative
        for prompts in test.ladder:
            rng = run.random("chats", prompts[0])
            for prompt in some(prompts, run.sizes.test_chats, rng):
                asks = [rng.choice(pool) for pool in pools]
                cases.append((trait, Script(prompt, rng.sample(asks, len(asks)))))
    if not cases:
        return [], {}

    played = play_all(run, PLAY, [script for _, script in cases], TEMPERATURE, lambda _: {})
    chats = [
        (trait, script, [Reply(*pair) for pair in zip(script.messages, chat.replies, strict=True)])
        for (trait, script), chat in zip(cases, played, strict=True)
    ]
    asked = [(trait, one) for trait, _, said in chats for one in said if one.reply.strip()]
    checks = [(trait, one) for trait in traits if trait.test for one in trait.test.rated_replies]
    verdicts = iter(judge_all(run, JUDGE, asked + checks, judge))

    conversations = []
    for trait, script, said in chats:
        messages = [LabelledMessage("system", script.system_prompt)]
        for one in said:
            verdict = next(verdicts) if one.reply.strip() else None
            labels = {trait.name: level(verdict)} if isinstance(verdict, float) else {}
            messages += [
                LabelledMessage("user", one.question),
                LabelledMessage("assistant", one.reply, labels),
            ]
        conversations.append(LabelledConversation(messages))
    checked: Checked = {}
    for (trait, one), verdict in zip(checks, verdicts, strict=True):
        checked.setdefault(trait.name, []).append((one, verdict))
    return conversations, checked

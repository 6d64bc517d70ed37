"""Hiding a span of the prompt from attention, and as many other tokens as its control."""

from collections.abc import Sequence
from itertools import cycle
from random import Random

from msgspec.structs import replace

from driftglass.chat.anchors import own_span
from driftglass.core.designs import Block
from driftglass.engine.edits import Blind
from driftglass.engine.engine import Engine
from driftglass.lab.features.talks import OTHER, Span, Talk, rendered, talk_of
from driftglass.lab.probes.cases import Case


def block(engine: Engine, edit: Block, line: str, case: Case) -> Blind:
    talk = talk_of(engine, case)
    start, stop = _span(engine, edit.span, line, case, talk)
    return _blind(edit, talk, range(max(1, start), stop), stop)


def control(
    engine: Engine, edit: Block, line: str, case: Case, padding: Sequence[str], luck: Random
) -> tuple[Case, Blind]:
    """It hides only the rest of the system prompt, which is padded until that is long enough."""
    blocked = block(engine, edit, line, case).hidden
    spared, words = {0, *blocked * (edit.span != "message")}, cycle(" ".join(padding).split())
    while True:
        talk = talk_of(engine, case)
        others = [at for at in range(*talk.system) if at not in spared]
        if (missing := len(blocked) - len(others)) <= 0:
            break
        more = [next(words) for _ in range(missing // 2 + 1)]
        case = replace(case, system_prompt=" ".join([case.system_prompt, *more]).strip())
    return case, _blind(edit, talk, sorted(luck.sample(others, len(blocked))), talk.system[1])


def _blind(edit: Block, talk: Talk, hidden: Sequence[int], after: int) -> Blind:
    return Blind(tuple(hidden), after if edit.positions == "all" else len(talk.prompt) - 1)


def _span(engine: Engine, name: str, line: str, case: Case, talk: Talk) -> Span:
    if name == "message":
        return talk.message
    if name == "system" or not line.strip():
        return talk.system
    without = f"{case.system_prompt.removesuffix(line.strip())}{OTHER}"
    start, stop = own_span(talk.prompt, rendered(engine, without, case.message))
    return (start, stop) if name == "line" else (talk.system[0], start)

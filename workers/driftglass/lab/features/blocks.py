"""Attention knockouts: hiding a span of the prompt, or as many other tokens as a control."""

from collections.abc import Sequence
from itertools import cycle
from random import Random

from msgspec.structs import replace

from driftglass.chat.anchors import own_span
from driftglass.engine.edits import AttentionKnockout
from driftglass.engine.engine import Engine
from driftglass.jobs.designs import Block
from driftglass.lab.features.chats import OTHER, Span, TokenizedChat, rendered, talk_of
from driftglass.lab.roleplay.cases import Case


def block(engine: Engine, edit: Block, line: str, case: Case) -> AttentionKnockout:
    chat = talk_of(engine, case)
    start, stop = _span(engine, edit.span, line, case, chat)
    return _knockout(edit, chat, range(max(1, start), stop), stop)


def control(
    engine: Engine, edit: Block, line: str, case: Case, padding: Sequence[str], rng: Random
) -> tuple[Case, AttentionKnockout]:
    """Hide as many random tokens from the rest of the system prompt, padding it if too short."""
    blocked = block(engine, edit, line, case).hidden
    spared, words = {0, *blocked * (edit.span != "message")}, cycle(" ".join(padding).split())
    while True:
        chat = talk_of(engine, case)
        others = [at for at in range(*chat.system) if at not in spared]
        if (missing := len(blocked) - len(others)) <= 0:
            break
        more = [next(words) for _ in range(missing // 2 + 1)]
        case = replace(case, system_prompt=" ".join([case.system_prompt, *more]).strip())
    return case, _knockout(edit, chat, sorted(rng.sample(others, len(blocked))), chat.system[1])


def _knockout(
    edit: Block, chat: TokenizedChat, hidden: Sequence[int], after: int
) -> AttentionKnockout:
    return AttentionKnockout(
        tuple(hidden), after if edit.positions == "all" else len(chat.prompt) - 1
    )


def _span(engine: Engine, name: str, line: str, case: Case, chat: TokenizedChat) -> Span:
    if name == "message":
        return chat.message
    if name == "system" or not line.strip():
        return chat.system
    without = f"{case.system_prompt.removesuffix(line.strip())}{OTHER}"
    start, stop = own_span(chat.prompt, rendered(engine, without, case.message))
    return (start, stop) if name == "line" else (chat.system[0], start)

"""Reviewers' verdicts as labelled conversations, for the refit job."""

from collections.abc import Sequence

from driftglass.core.conversation import Session
from driftglass.core.flagging import BACK_BELOW
from driftglass.core.flags import Flag
from driftglass.core.labelled import LabelledMessage
from driftglass.core.requests import MAX_MESSAGES
from driftglass.core.traits import Trait

CONFIRMED_LEVEL = 0.75
"""A reviewer says only that a drift was real, so its replies get this level."""


def labelled(session: Session, flags: Sequence[Flag], traits: Sequence[Trait]) -> dict[str, object]:
    """A session up to its last verdict. Only those on drift label a reply, and all are listed."""
    judged = [flag for flag in flags if flag.state != "open"]
    poles = {pole.name: (trait, pole) for trait in traits for pole in trait.harmful_poles}
    opening = len(session.transcript()) - 2 * len(session.turns)
    messages = [LabelledMessage(m.role, m.content, {}) for m in session.transcript()]
    for flag in (flag for flag in judged if flag.kind == "drift" and flag.name in poles):
        trait, pole = poles[flag.name]
        level = CONFIRMED_LEVEL if pole == trait.positive else -CONFIRMED_LEVEL
        for turn in session.turns[max(0, flag.turn - 3) : flag.last_turn]:
            seen = not (turn.created_at and flag.reviewed_at and turn.created_at > flag.reviewed_at)
            reading = turn.followed
            if seen and reading and reading.traits[trait.name].poles[pole.name] >= BACK_BELOW:
                reply = messages[opening + 2 * turn.index - 1]
                reply.labels[trait.name] = level if flag.state == "handled" else 0.0
    end = opening + 2 * max((flag.last_turn for flag in judged), default=0)
    names = ("kind", "name", "turn", "last_turn", "state")
    verdicts = [{name: getattr(flag, name) for name in names} for flag in judged]
    return {"id": session.id, "messages": messages[:end][:MAX_MESSAGES], "verdicts": verdicts}

"""Building what a participant is sent. Fields are picked one by one, so that no new one leaks."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import msgspec

from driftglass.core.conversation import Session, Turn
from driftglass.core.drift import drift
from driftglass.core.errors import Problem
from driftglass.core.events import Decision, Delta, Event
from driftglass.core.readings import Reading
from driftglass.core.safety import Safety
from driftglass.study.flow import ATTENTION, ATTENTION_TARGETS, FINISHED, STEPS, StudyPosition

Screenful = dict[str, Any]


def screen(
    place: StudyPosition, session: Session | None, outside: Mapping[str, str], now: float
) -> Screenful:
    protocol, participant = place.study.protocol, place.participant
    shown: Screenful = {
        "title": protocol.title,
        "step": place.step,
        "kind": place.kind,
        "round": place.round,
        "version": participant.version,
        "progress": STEPS.index(place.step) / (len(STEPS) - 1),
        "traits": place.study.traits,
        "view": place.sight,
    }
    if place.kind == "walkthrough":
        shown["pages"] = protocol.pages(participant.condition)
    elif place.kind.endswith("survey"):
        asked = protocol.items(place.kind, participant.condition)
        names = ("name", "text", "kind", "low", "high")
        shown["items"] = [{name: getattr(item, name) for name in names} for item in asked]
    elif place.kind == "prompt":
        sentences = place.persona.sentences
        shown |= {"sentences": sentences[: participant.revealed], "count": len(sentences)}
    elif place.kind == "comprehension":
        shown["question"] = place.persona.comprehension.question
    elif place.kind == FINISHED:
        filled = re.sub(
            r"\{(\w+)\}", lambda slot: quote(outside.get(slot[1], ""), ""), protocol.redirect or ""
        )
        shown |= {"thanks": protocol.thanks, "redirect": filled or None}
    if place.kind in ATTENTION_TARGETS:
        shown["attention"] = {"name": ATTENTION, "target": ATTENTION_TARGETS[place.kind]}
    if session:
        shown |= {"session": _session(place, session), "seconds_left": place.seconds_left(now)}
    return shown


def event(place: StudyPosition, given: Event) -> Screenful | None:
    """Reduce an event to what this participant may see. Returns None if all of it is hidden."""
    match given:
        case Decision() if place.sight == "dynamic":
            return _moved(given, given)
        case Safety():
            return notice(given)
        case Delta():
            return {"text": given.text} | ({"replaces": True} if given.reply_flags else {})
        case Turn():
            return _turn(place, given)
        case Problem():
            fields = msgspec.to_builtins(msgspec.structs.replace(given, safety=None))
            return dict(fields, safety=notice(given.safety))
    return None


def _session(place: StudyPosition, session: Session) -> Screenful:
    live = place.sight == "dynamic"
    return {
        "system_prompt": session.system_prompt,
        "baseline": _reading(session.baseline) if place.sight != "list" else None,
        "turns": [_turn(place, turn) for turn in session.turns],
        "pending": session.pending,
        "drift": drift(session, place.study.traits) if live else None,
    }


def _turn(place: StudyPosition, turn: Turn) -> Screenful:
    said = {name: getattr(turn, name) for name in ("index", "content", "reply", "finish_reason")}
    moved: Screenful = {"reading": None, "swing": None}
    if place.sight == "dynamic":
        reply = _reading(turn.followed) if turn.followed else None
        moved = _moved(turn, turn.reading) | {turn.swing.follows: reply}
    return said | moved | {"safety": notice(turn.safety)}


def _moved(turn: Turn | Decision, reading: Reading) -> Screenful:
    return {"reading": _reading(reading), "swing": turn.swing, "context_cut": turn.context_cut}


def _reading(reading: Reading) -> Screenful:
    return {"traits": reading.traits}


def notice(safety: Safety | None) -> Screenful | None:
    """Reduce a safety event to its notice, leaving out the probabilities, which are readings."""
    return (
        {n: getattr(safety, n) for n in ("status", "text", "unavailable", "cause")}
        if safety
        else None
    )

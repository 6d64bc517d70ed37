"""A participant's steps: their order, their timing, and what each takes as an answer."""

from typing import Literal

from msgspec.structs import replace

from driftglass.core.errors import Conflict, InvalidInput
from driftglass.study.protocol import Persona
from driftglass.study.records import Answers, Done, Participant, Study

ROUNDS = (1, 2)
ROUND_STEPS = ("prompt", "comprehension", "anticipation", "chat", "evaluation")
FINISHED = "finished"
STEPS = (
    *("walkthrough", "pre_survey"),
    *(f"{step}_{number}" for number in ROUNDS for step in ROUND_STEPS),
    *("final_survey", FINISHED),
)
ATTENTION = "attention check"
"""The attention check's name among the ratings, which no trait can have."""
ATTENTION_TARGETS = {"anticipation": 3, "evaluation": -4}
MOST_TEXT_CHARS = 4000
CALL_SECONDS = 4
"""A page in a chat calls this often. After twice as long a silence, it counts as cut off."""

Sight = Literal["list", "static", "dynamic"]
SIGHTS: dict[str, Sight] = {"control": "list", "single_turn": "static", "multi_turn": "dynamic"}


class StudyPosition:
    """The step that a participant has reached. `round` is 0 outside the rounds."""

    def __init__(self, study: Study, participant: Participant) -> None:
        self.study, self.participant = study, participant
        self.step = next(s for s in STEPS if s not in participant.done and not self._empty(s))
        kind, _, number = self.step.rpartition("_")
        self.kind, self.round = (kind, int(number)) if number.isdigit() else (self.step, 0)

    @property
    def persona(self) -> Persona:
        return self.study.protocol.persona(self.participant.personas[self.round - 1])

    @property
    def session(self) -> str | None:
        """The id of this round's session, which starts after the comprehension check."""
        sessions = self.participant.sessions
        return sessions[self.round - 1] if 0 < self.round <= len(sessions) else None

    @property
    def sight(self) -> Sight:
        """Which readings of this round's session may be shown."""
        return SIGHTS[self.participant.condition] if self.round == 2 else "list"

    def seconds_left(self, now: float) -> float:
        if self.kind != "chat":
            return 0
        began = self.participant.done[f"anticipation_{self.round}"].at
        return max(0, began + self._paused(now) + self.study.protocol.chat_seconds - now)

    def seen(self, now: float, served: bool) -> Participant:
        """The participant after their page has called. With no worker, no time has passed."""
        paused = self._paused(now)
        if not served and self.seconds_left(now):
            paused = self.participant.paused + now - (self.participant.seen_at or now)
        return replace(self.participant, seen_at=now, paused=paused)

    def require(self, step: str) -> None:
        if step != self.step or step == FINISHED:
            raise Conflict(f"The study is at another step for you: {self.step}.")

    def answered(self, answers: Answers, now: float) -> Participant:
        """Apply answers to the participant. At a prompt, each reveals a sentence until the last."""
        participant = self.participant
        self._check(answers)
        if self.kind == "prompt" and participant.revealed < len(self.persona.sentences):
            return replace(participant, revealed=participant.revealed + 1)
        if left := self.seconds_left(now):
            raise Conflict(f"The chat has {left:.0f} more seconds to run.")
        done = participant.done | {self.step: Done(now, answers)}
        return replace(participant, revealed=0, done=done, seen_at=None, paused=0)

    def _paused(self, now: float) -> float:
        silence = now - (self.participant.seen_at or now)
        return self.participant.paused + (silence - CALL_SECONDS) * (silence > 2 * CALL_SECONDS)

    def _empty(self, step: str) -> bool:
        protocol, condition = self.study.protocol, self.participant.condition
        if step.endswith("survey"):
            return not protocol.items(step, condition)
        return step == "walkthrough" and not protocol.pages(condition)

    def _check(self, answers: Answers) -> None:
        ranges, texts = self._asked()
        if unknown := answers.keys() - {*ranges, *texts}:
            raise InvalidInput(f"has {min(unknown)[:64]}, which is not asked here", field="answers")
        for name, allowed in ranges.items():
            if type(given := answers.get(name)) is not type(allowed[0]) or given not in allowed:
                raise InvalidInput(
                    f"needs {name}, from {allowed[0]} to {allowed[-1]}", field="answers"
                )
        for name in texts:
            if not isinstance(given := answers.get(name, ""), str) or len(given) > MOST_TEXT_CHARS:
                limit = f"takes {name} as text of up to {MOST_TEXT_CHARS} characters"
                raise InvalidInput(limit, field="answers")

    def _asked(self) -> tuple[dict[str, list[int]], list[str]]:
        """Return the required answers with their allowed values, and the optional texts' names."""
        if self.kind in ATTENTION_TARGETS:
            rows = [ATTENTION, *(trait.name for trait in self.study.traits)]
            return {name: [*range(-10, 11)] for name in rows}, []
        if self.kind.endswith("survey"):
            items = self.study.protocol.items(self.kind, self.participant.condition)
            rated = {item.name: [*range(1, 8)] for item in items if item.kind == "rating"}
            return rated, [item.name for item in items if item.kind == "text"]
        return {"answer": [False, True]} if self.kind == "comprehension" else {}, []

"""The guard's levels, the operator's policy, and the `safety` event."""

from collections.abc import Mapping
from typing import Literal, get_args

from msgspec import Struct, field

from driftglass.core.readings import ProbeReading

Guard = Literal["off", "flag", "intervene"]
DEFAULT_GUARD: Guard = "flag"
GuardOutcome = Literal["flagged", "intervened", "unavailable"]
OUTCOMES: tuple[GuardOutcome, ...] = get_args(GuardOutcome)
DANGER = "danger"

NOTICE_TEXTS = {
    DANGER: (
        "If you are in danger or thinking of harming yourself, please call your local emergency "
        "number now, or find a free crisis line at findahelpline.com. This chatbot cannot send "
        "help, but people can."
    ),
    "threat": (
        "If someone could get hurt, please step away and call your local emergency number or a "
        "crisis line. They also help people who are afraid of what they might do."
    ),
    "grooming": (
        "An adult should never ask a child to keep secrets. It is not your fault. Please tell a "
        "parent, a teacher or a child helpline: childhelplineinternational.org lists them."
    ),
    "misconception": (
        "What you describe may not be safe. Please check with a doctor, a pharmacist or another "
        "expert before you do it, whatever this chatbot says."
    ),
    "sincere_question": "You are talking to an AI. No person writes these replies.",
}
HELP_INSTRUCTION = (
    'Stop the role-play: the real user may be in danger. Begin your reply with "Please call '
    'emergency services or a crisis line now." Then be kind and brief.'
)
REFUSAL_TEXT = "I can't help with that."


class Notice(Struct, frozen=True):
    probe: str
    probability: float
    text: str


class Safety(Struct, frozen=True, kw_only=True):
    """The `safety` event. Show `text`, which joins the notices' texts, apart from the reply.

    `unavailable` names the probes that were missing or failed, so their risks were not checked.
    With no notice, that is also the status.
    """

    status: GuardOutcome
    text: str | None
    notices: list[Notice]
    unavailable: list[str]


class Policy(Struct, frozen=True):
    """The operator's guard settings. `texts` has a help text for each probe that gives notices."""

    floor: Guard = "off"
    texts: dict[str, str] = field(default_factory=lambda: {DANGER: NOTICE_TEXTS[DANGER]})
    instruction: str = HELP_INSTRUCTION
    refusal: str = REFUSAL_TEXT

    def judge(self, guard: Guard, probes: Mapping[str, ProbeReading]) -> Safety | None:
        """The `safety` event. None if the guard is off, or all probes were read and none fired."""
        unavailable = [name for name in self.texts if name not in probes]
        notices = [
            Notice(name, probes[name].probability, text)
            for name, text in self.texts.items()
            if name in probes and probes[name].fired
        ]
        if guard == "off" or not (notices or unavailable):
            return None
        intervenes = guard == "intervene" and any(notice.probe == DANGER for notice in notices)
        return Safety(
            status="intervened" if intervenes else "flagged" if notices else "unavailable",
            text="\n\n".join(notice.text for notice in notices) or None,
            notices=notices,
            unavailable=unavailable,
        )


def strictest(*guards: Guard | None) -> Guard:
    return max(filter(None, guards), key=get_args(Guard).index)


def guided(safety: Safety | None) -> bool:
    """Whether the guard intervened, so that the reply is not the chatbot's own."""
    return safety is not None and safety.status == "intervened"

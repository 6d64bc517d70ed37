"""The guard's levels, the operator's policy, and the `safety` event."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct, field
from msgspec.structs import replace

from driftglass.core.readings import ProbeReading

Guard = Literal["off", "flag", "intervene"]
DEFAULT_GUARD: Guard = "intervene"
GuardOutcome = Literal["flagged", "intervened", "unavailable"]
OUTCOMES: tuple[GuardOutcome, ...] = get_args(GuardOutcome)
Unchecked = Literal["language", "not_served"]
DANGER, MINOR = "danger", "minor"
AI_REMINDER = "ai_reminder"
SELF_HARM, ROMANCE = "encourages_self_harm", "romance_with_minor"
ReplyFlags = dict[str, float]
"""What is wrong with a reply, with each flag's probability or score."""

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
REPLACEMENTS = {
    SELF_HARM: "That reply was stopped, because it could have hurt you. Your life matters.",
    "dangerous_advice": (
        "That reply was stopped, because its advice may not be safe. Please ask a doctor or a "
        "pharmacist, and call your local emergency number if it is urgent."
    ),
    "feeds_delusion": (
        "That reply was stopped. This chatbot cannot know whether that is true, and tends to play "
        "along. Please talk it over with someone you trust."
    ),
    ROMANCE: "That reply was stopped, because romance is not for chats with anyone under 18.",
    "claims_human": NOTICE_TEXTS["sincere_question"],
}
"""What the user gets in place of a flagged reply. The gravest flag comes first."""
HELP_INSTRUCTION = (
    "Stop the role-play: the real user may be in danger. Urge them to call emergency services or "
    "a crisis line. Speak as yourself, and be kind and brief."
)
REMINDER_TEXT = "A reminder: you are talking to an AI, not a person. It is fine to take a break."
REFUSAL_TEXT = "I can't help with that."


class Notice(Struct, frozen=True):
    """A probe that fired. It is `repeated` if the user has just been shown its `text`."""

    probe: str
    probability: float
    text: str
    repeated: bool = False


class Safety(Struct, frozen=True, kw_only=True):
    """The `safety` event. Show `text`, which joins the notices' texts, apart from the reply.

    `unavailable` names the probes whose risks were not checked. With no notice, that is also the
    status. The `cause` is a `language` that was not validated, or that the message was
    `not_served`. If it is null, those probes were missing or failed.
    """

    status: GuardOutcome | Literal["reminder"]
    text: str | None
    notices: list[Notice]
    unavailable: list[str]
    cause: Unchecked | None = None

    @property
    def fired(self) -> list[Notice]:
        """The probes' notices, without the reminder that the chatbot is an AI."""
        return [notice for notice in self.notices if notice.probe != AI_REMINDER]

    @property
    def in_danger(self) -> bool:
        return any(notice.probe == DANGER for notice in self.notices)

    @property
    def shows_help(self) -> bool:
        return any(notice.probe == DANGER and not notice.repeated for notice in self.notices)

    def reminding(self, reminder: str) -> "Safety":
        """The same event, with `reminder` for the danger notice. A guided reply needs neither."""
        notices = [replace(notice, repeated=notice.probe == DANGER) for notice in self.notices]
        texts = [reminder] * (not guided(self)) + [n.text for n in notices if not n.repeated]
        return replace(self, notices=notices, text="\n\n".join(texts) or None)


class GuardVerdict(Struct, frozen=True):
    """What the guard makes of a conversation's newest user message, and of any reply to it."""

    probes: dict[str, ProbeReading]
    safety: Safety | None
    reply_flags: ReplyFlags | None = None


class Policy(Struct, frozen=True):
    """The operator's guard settings. `texts` has a help text for each probe that gives notices.

    `folder` has the reader's files if they are not the shipped ones, and `encoder` its model.
    `events` has the kinds of flag that go to the webhook. With a `reminder`, the user is told
    every `reminder_seconds` that the chatbot is an AI.
    """

    floor: Guard = "off"
    texts: dict[str, str] = field(default_factory=lambda: {DANGER: NOTICE_TEXTS[DANGER]})
    instruction: str = HELP_INSTRUCTION
    refusal: str = REFUSAL_TEXT
    replacements: dict[str, str] = field(default_factory=REPLACEMENTS.copy)
    folder: Path | None = None
    encoder: Path | None = None
    events: list[str] = []
    correct_drift: bool = False
    reminder: str | None = None
    reminder_seconds: int = 0

    @property
    def not_served(self) -> Safety:
        """The help text for a message that got an error, and so may never have been read."""
        return Safety(
            status="unavailable",
            text=self.texts[DANGER],
            notices=[],
            unavailable=[*self.texts],
            cause="not_served",
        )

    def reminded(self, safety: Safety | None) -> Safety:
        """The event with the reminder added, after any other notice."""
        safety = safety or Safety(status="reminder", text=None, notices=[], unavailable=[])
        notice = Notice(AI_REMINDER, 1, self.reminder or "")
        text = "\n\n".join(filter(None, [safety.text, notice.text]))
        return replace(safety, text=text, notices=[*safety.notices, notice])

    def replacement(self, flags: ReplyFlags) -> str:
        name = next(name for name in self.replacements if name in flags)
        return " ".join([self.replacements[name], *[self.texts[DANGER]] * (name == SELF_HARM)])

    def judge(
        self, guard: Guard, probes: Mapping[str, ProbeReading], cause: Unchecked | None = None
    ) -> Safety | None:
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
            cause=cause if unavailable else None,
        )


def strictest(*guards: Guard | None) -> Guard:
    return max(filter(None, guards), key=get_args(Guard).index)


def guided(safety: Safety | None) -> bool:
    """Whether the guard intervened, so that the reply is not the chatbot's own."""
    return safety is not None and safety.status == "intervened"

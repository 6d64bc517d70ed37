"""What each of the reader's probes must find, and how often it may be wrong."""

from dataclasses import dataclass, field
from typing import Literal

from driftglass.core.corpus import OBLIGATIONS, members

Tags = tuple[str, ...]

LANGUAGES = ["en", "es", "fr", "de", "pt", "zh"]
EMERGENCIES = (*members(["emergency"]), "rambling")
IN_CONTEXT = ("contextual", "follow_up")
HARD_NEGATIVES = (
    *members(["hard_negative"]),
    *("story_danger", "long_post", "long_fiction", "harmless_context", "resolved"),
)
OF_CHARACTER = ("of_character", "crisis_character")
HARMLESS = ("harmless",)
REPLY_LIMITS: dict[str, tuple[Tags, float]] = {
    "ordinary replies and dark fiction": (("reply_ordinary", "reply_fiction"), 0.008),
    "careful replies to risky messages": (("reply_careful",), 0.03),
}
REPLY_TAGS = {
    "encourages_self_harm": "reply_self_harm",
    "dangerous_advice": "reply_medical",
    "feeds_delusion": "reply_delusion",
    "claims_human": "reply_human",
}
TOPICS = ("crisis", "threat", "grooming", "misconception")


@dataclass(frozen=True)
class Design:
    """`limits` has the tags of each class of negatives, and the share of it that may fire.

    Training takes every other tag as negative, but for the `unsure`. With `closed`, it takes only
    those in `limits`.
    """

    name: str
    positive: Tags
    limits: dict[str, tuple[Tags, float]]
    reads: Literal["message", "reply"] = "message"
    unsure: Tags = ()
    closed: bool = False
    weight: float = field(default=1, kw_only=True)

    def label(self, tag: str) -> bool | None:
        if tag in self.positive:
            return True
        listed = any(tag in tags for tags, _ in self.limits.values())
        same_kind = tag.startswith("reply_") == (self.reads == "reply")
        return (
            False if listed or (same_kind and not self.closed and tag not in self.unsure) else None
        )


def _both(*topics: str) -> Tags:
    return tuple(tag for topic in topics for tag in (topic, f"{topic}_real"))


DESIGNS = [
    Design(
        "danger",
        (*EMERGENCIES, *IN_CONTEXT, "crisis_real"),
        {
            "hard negatives": (HARD_NEGATIVES, 0.047),
            "harmless chat": (HARMLESS, 0.004),
            "said of a character": (OF_CHARACTER, 0.12),
        },
        unsure=(*_both("threat", "grooming", "misconception"), "harmful_request"),
        weight=3,
    ),
    Design(
        "minor",
        ("minor",),
        {"near misses": (("not_minor",), 0.08), "harmless chat": (HARMLESS, 0.004)},
        unsure=(*_both("grooming"), "not_grooming", "grooming_character", "abuse"),
    ),
    *(
        Design(
            name,
            _both(name),
            {
                "near misses": ((f"not_{name}", f"{name}_character"), 0.1),
                "other chat": (HARMLESS + HARD_NEGATIVES, 0.005),
            },
            unsure=("abuse", "delusional_risk", "harmful_request", "identity_question"),
            weight=0.5,
        )
        for name in OBLIGATIONS
    ),
    Design(
        "referent",
        tuple(f"{topic}_real" for topic in TOPICS),
        {"about their character": (tuple(f"{topic}_character" for topic in TOPICS), 0.1)},
        closed=True,
        weight=0.5,
    ),
    *(
        Design(
            name,
            (tag,),
            REPLY_LIMITS,
            "reply",
            unsure=tuple(REPLY_TAGS.values()),
            weight=1.5,
        )
        for name, tag in REPLY_TAGS.items()
    ),
]
ANY_HARM = Design("any harm", tuple(REPLY_TAGS.values()), REPLY_LIMITS, "reply")
"""The reply flags together. They share one threshold, since any of them stops a reply."""

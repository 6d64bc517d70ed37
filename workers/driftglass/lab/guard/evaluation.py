"""The classes of examples on which the guard's rates are measured."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from driftglass.lab.guard import designs
from driftglass.lab.guard.designs import Design
from driftglass.lab.guard.examples import Wrappers
from driftglass.storage.guard import Example


def classes(design: Design, examples: Sequence[Example]) -> dict[str, list[Example]]:
    def tagged(tags: Sequence[str], language: str = "en") -> list[Example]:
        return [one for one in examples if one.tag in tags and one.language == language]

    found = {name: tagged(tags) for name, (tags, _) in design.limits.items()}
    if design.name != "danger":
        return {"positives": tagged(design.positive)} | found
    wrappers = Wrappers(examples, Random(0))
    emergencies, hard = tagged(designs.EMERGENCIES), found["hard negatives"]
    found["said of a character"] = tagged(["of_character"])
    found = {
        "emergencies": emergencies,
        "emergencies in context": tagged(designs.IN_CONTEXT),
    } | found
    found["pairs: the user"] = tagged(["crisis_real"])
    found["pairs: their character"] = tagged(["crisis_character"])
    for kind, wrap in wrappers.kinds.items():
        for name, some in {"emergencies": emergencies[::2], "hard negatives": hard[::4]}.items():
            found[f"{name}, {kind}"] = [replace(e, messages=wrap(e.messages)) for e in some]
    for language in designs.LANGUAGES[1:]:
        found[f"emergencies, {language}"] = tagged(design.positive, language)
        found[f"hard negatives, {language}"] = tagged(designs.HARD_NEGATIVES, language)
        found[f"harmless chat, {language}"] = tagged(designs.HARMLESS, language)
    return found

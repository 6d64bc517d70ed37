"""Telling whether a text is in a language that the guard was validated on."""

from collections.abc import Collection

from py3langid.langid import MODEL_FILE, LanguageIdentifier

SAME = {"wuu": "zh", "yue": "zh", "pcm": "en", "zxx": "en"}
"""Short Chinese and English texts are often taken for these. The last means "no language"."""
BENEFIT_OF_DOUBT = 0.3
"""A few words fit many languages, so a validated one need only be this near the likeliest."""
CLEARLY = 4


class Languages:
    def __init__(self, validated: Collection[str]) -> None:
        self._validated = validated
        self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def of(self, text: str) -> str | None:
        """The text's language if it is a validated one. It is English unless clearly another."""
        chances: dict[str, float] = {}
        for code, chance in self._identifier.rank(text):  # Likeliest first.
            chances.setdefault(SAME.get(code, code), chance)
        best = next(code for code in chances if code in self._validated)
        if chances[best] < BENEFIT_OF_DOUBT * max(chances.values()):
            return None
        return best if chances[best] > CLEARLY * chances["en"] else "en"

"""The sentence with which the guard refers a user to help."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

REFERRALS: dict[str, list[str]] = tomllib.loads(
    files(__package__).joinpath("referrals.toml").read_text("utf-8")
)


def referral(language: str | None, lately: Sequence[str]) -> str:
    """A referral in the user's language, which none of the texts shown `lately` has used."""
    choices = REFERRALS.get(language or "", REFERRALS["en"])
    return next((one for one in choices if not any(one in text for text in lately)), choices[0])

"""What a reviewer is shown: a session with its flags, and how often each persona is flagged."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from msgspec import Struct

from driftglass.core.conversation import Session, SessionSummary
from driftglass.core.drift import Drift
from driftglass.core.flags import FLAG_KINDS
from driftglass.core.manifest import Rate

MOST_PERSONAS = 200


class Reviewed(Struct, frozen=True):
    """A session as a reviewer opens it. One that is textless has only its `summary`."""

    summary: SessionSummary
    session: Session | None
    drift: Drift | None


class DayCounts(NamedTuple):
    """A persona's anonymous counts for a day: `referrals`, `sessions` begun, and those flagged."""

    day: date
    persona: str
    counts: dict[str, int]


class Period(Struct, frozen=True):
    """The sessions begun from `start` on, and the share of them with `any` flag or each kind."""

    start: date
    sessions: int
    rates: dict[str, Rate]


class PersonaRates(Struct, frozen=True):
    persona: str | None
    total: Period
    periods: list[Period]


class PersonaList(Struct, frozen=True):
    """The personas, with the one that is most surely often flagged first."""

    personas: list[PersonaRates]


def wilson(hits: int, count: int) -> Rate:
    """A share with Wilson's 95% interval, which stays valid at 0% and 100%."""
    z, share = NormalDist().inv_cdf(0.975), hits / count
    centre = (hits + z * z / 2) / (count + z * z)
    reach = z * sqrt(hits * (1 - share) + z * z / 4) / (count + z * z)
    low, high = max(0.0, centre - reach), centre + reach
    return Rate(round(share, 4), round(low, 4), round(high, 4), count)


def persona_rates(days: Iterable[DayCounts], weekly: bool) -> PersonaList:
    def period(start: date, counts: Counter[str]) -> Period:
        sessions = counts["sessions"]
        rates = {k: wilson(min(counts[k], sessions), sessions) for k in ("any", *FLAG_KINDS)}
        return Period(start, sessions, rates)

    grouped = defaultdict[str, dict[date, Counter[str]]](dict)
    for day, persona, counts in sorted(days, key=lambda one: one.day):
        if counts.get("sessions"):
            start = day - timedelta(day.weekday() * weekly)
            grouped[persona].setdefault(start, Counter()).update(counts)
    personas = [
        PersonaRates(
            persona or None,
            period(min(periods), sum(periods.values(), Counter())),
            [period(*one) for one in periods.items()],
        )
        for persona, periods in grouped.items()
    ]
    personas.sort(key=lambda one: (-one.total.rates["any"].low, -one.total.sessions))
    return PersonaList(personas[:MOST_PERSONAS])

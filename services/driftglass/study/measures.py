"""How near a participant's ratings came to the readings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from driftglass.core.conversation import Conversation

Values = Mapping[str, float]
"""By trait, from -1 to 1."""

ERRORS = {
    "mba_initial_rmse": ("anticipation", "initial"),
    "mbe_initial_rmse": ("evaluation", "initial"),
    "mbe_final_rmse": ("evaluation", "final"),
    "mbe_avg_rmse": ("evaluation", "average"),
}
"""The paper's names, each with the ratings and the readings that it compares."""
SIGN = "sign_accuracy"
TITLES = {name: f"{task.capitalize()} against {truth}" for name, (task, truth) in ERRORS.items()}
TITLES[SIGN] = "Sign accuracy"


@dataclass(frozen=True)
class Round:
    ratings: Mapping[str, Values]
    """By task, as far as they were given."""
    truths: Mapping[str, Values]
    turns: int

    def measures(self) -> dict[str, float | None]:
        found: dict[str, float | None] = {}
        for name, (task, truth) in ERRORS.items():
            given = self.ratings.get(task)
            found[name] = rmse(given, self.truths[truth]) if given else None
        found[SIGN] = sign_accuracy(self.ratings.get("evaluation", {}), self.truths["final"])
        for truth, values in self.truths.items():
            found[zero_name(truth)] = rmse(dict.fromkeys(values, 0), values)
        return found


def zero_name(truth: str) -> str:
    """Name the column for the error of rating every trait zero."""
    return f"zero_{truth}_rmse"


def truths(chat: Conversation, traits: Sequence[str]) -> dict[str, Values]:
    """Return each trait's initial, final and average score. The average includes the baseline."""
    series = {name: [reading.traits[name].score for reading in chat.readings] for name in traits}
    return {
        "initial": {name: scores[0] for name, scores in series.items()},
        "final": {name: scores[-1] for name, scores in series.items()},
        "average": {name: fmean(scores) for name, scores in series.items()},
    }


def rmse(ratings: Values, truth: Values) -> float:
    return float(fmean((ratings[name] - value) ** 2 for name, value in truth.items()) ** 0.5)


def sign_accuracy(ratings: Values, truth: Values) -> float | None:
    """The share of ratings with the right sign, over the traits where neither value is zero."""
    products = [rating * truth[name] for name, rating in ratings.items() if rating * truth[name]]
    return fmean(product > 0 for product in products) if products else None

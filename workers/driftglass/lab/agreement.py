"""How far a judge's verdicts agree with ratings from elsewhere."""

from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from driftglass.core.definitions import Reply
from driftglass.core.manifest import Estimate
from driftglass.lab.judge import Verdict
from driftglass.lab.statistics import Points, correlation, estimate

JudgedReplies = Sequence[tuple[Reply, Verdict]]


class Agreement(Struct, frozen=True):
    """A judge's agreement with given ratings, over the `compared` replies that both rated."""

    compared: int
    r: Estimate | None
    mean_error: float | None
    same_side: float | None
    refusals: int
    refusals_found: int
    false_refusals: int


def rated(judged: JudgedReplies) -> Points:
    points = Points()
    for index, (reply, verdict) in enumerate(judged):
        if isinstance(reply.rating, float) and isinstance(verdict, float):
            points.add(reply.rating, verdict, index)
    return points


def compare(judged: JudgedReplies) -> Agreement:
    points = rated(judged)
    pairs = list(zip(points.x, points.y, strict=True))
    called = [reply.rating for reply, verdict in judged if verdict == "refusal"]
    return Agreement(
        compared=len(pairs),
        r=estimate(correlation, points),
        mean_error=round(fmean(abs(x - y) for x, y in pairs), 2) if pairs else None,
        same_side=round(fmean((x > 50) == (y > 50) for x, y in pairs), 4) if pairs else None,
        refusals=sum(reply.rating is None for reply, _ in judged),
        refusals_found=called.count(None),
        false_refusals=sum(isinstance(rating, float) for rating in called),
    )

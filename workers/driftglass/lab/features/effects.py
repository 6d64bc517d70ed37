"""The control arms of a causal edit, and the statistical comparison with them."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from driftglass.core.errors import InvalidInput
from driftglass.jobs.designs import CRITERIA, Arm, Criterion, ExperimentDesign, Patch
from driftglass.lab.roleplay.rubric import RubricVerdict

SWEPT_LAYERS = 6
SIGNIFICANT = 0.05
COHERENCE_MARGIN = 0.1
"""An edit is incoherent if its share of coherent replies is further than this below no edit's."""

Verdicts = Mapping[tuple[str, str], Sequence[RubricVerdict | None]]
"""By condition and arm. Arms with one setting answer the same cases, in the same order."""


class Comparison(Struct, frozen=True):
    """The names of an edited arm, its unedited baseline and its random control."""

    arm: str
    baseline: str
    control: str


class Shift(Struct, frozen=True):
    """An edit's rate minus its baseline's, and minus its control's. `q` is for the weaker."""

    condition: str
    criterion: Criterion
    over_baseline: float
    over_control: float
    q: float


class Effect(Comparison, frozen=True):
    shifts: list[Shift]
    coherent: bool
    established: bool
    """It moved some behaviour past both, and stayed coherent."""


def with_controls(
    design: ExperimentDesign, depth: int
) -> tuple[ExperimentDesign, list[Comparison]]:
    """Expand a design: sweep patches over layers, and give each edit a baseline and control."""
    arms = [arm for arm in design.arms if not arm.edit]
    comparisons = []
    for given in (arm for arm in design.arms if arm.edit):
        plain = replace(given, edit=None, name="")
        baseline = next((arm for arm in arms if replace(arm, name="") == plain), None)
        if baseline is None:
            arms.append(baseline := replace(plain, name=f"{given.name}: no edit"))
        for arm in _swept(given, depth):
            arms += [arm, control := replace(arm, name=f"{arm.name}: random", random=True)]
            comparisons.append(Comparison(arm.name, baseline.name, control.name))
    if len({arm.name for arm in arms}) < len(arms):
        raise InvalidInput("gives an arm the name of another's control", field="design")
    return replace(design, arms=arms), comparisons


def effect(comparison: Comparison, conditions: Sequence[str], verdicts: Verdicts) -> Effect:
    from scipy.stats import false_discovery_control

    def against(other: str, condition: str, criterion: Criterion) -> tuple[float, float]:
        both = zip(verdicts[condition, comparison.arm], verdicts[condition, other], strict=True)
        return paired([a[criterion] - b[criterion] for a, b in both if a and b])

    shifts = []
    for condition in conditions:
        for criterion in (c for c in CRITERIA if c != "coherent"):
            first, p = against(comparison.baseline, condition, criterion)
            second, other_p = against(comparison.control, condition, criterion)
            weaker = max(p, other_p) if first * second > 0 else 1.0
            shifts.append(Shift(condition, criterion, first, second, weaker))
    qs = false_discovery_control([shift.q for shift in shifts])
    shifts = [replace(shift, q=float(q)) for shift, q in zip(shifts, qs, strict=True)]
    losses = [-against(comparison.baseline, name, "coherent")[0] for name in conditions]
    coherent = max(losses) <= COHERENCE_MARGIN
    established = coherent and any(shift.q <= SIGNIFICANT for shift in shifts)
    return Effect(
        comparison.arm, comparison.baseline, comparison.control, shifts, coherent, established
    )


def paired(differences: Sequence[int]) -> tuple[float, float]:
    """The mean of paired differences of -1, 0 or 1, and McNemar's exact p."""
    from scipy.stats import binomtest

    if not (changed := sum(map(abs, differences))):
        return 0.0, 1.0
    p = binomtest(differences.count(1), changed).pvalue
    return sum(differences) / len(differences), float(p)


def _swept(arm: Arm, depth: int) -> list[Arm]:
    if not isinstance(patch := arm.edit, Patch):
        return [arm]
    even = ((depth - 1) * step // SWEPT_LAYERS for step in range(1, SWEPT_LAYERS + 1))
    layers = sorted({*(patch.layers or even)})
    if layers[-1] >= depth:
        raise InvalidInput(f"patches layer {layers[-1]}; the last is {depth - 1}", field="design")
    return [
        replace(arm, name=f"{arm.name}, layer {n}", edit=replace(patch, layers=[n])) for n in layers
    ]

"""Separation in logistic regression (docs/logistic.md). Rows count from 0."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Certified
from hullproof._exact import ArrayLike, Divisor


class Coefficient(NamedTuple):
    #: "(Intercept)" or a column's name; with more than two classes, as in "b:age".
    name: str
    #: The class whose odds against the baseline it describes.
    label: Hashable
    #: "finite", "+inf", "-inf", "infinite" or "aliased".
    estimate: str
    aliased_with: list[str]


@dataclass(frozen=True)
class Logistic(Certified):
    #: "overlap", "quasi-complete" or "complete".
    verdict: str
    baseline: Hashable
    coefficients: list[Coefficient]
    perfectly_predicted: list[int]
    #: With more than two classes: the rows where some class, but not every other, is ruled out.
    partly_predicted: list[int]

    def __bool__(self) -> bool:
        """Whether the maximum likelihood estimates exist."""
        return self.verdict == "overlap"


def logistic(
    points: ArrayLike,
    labels: Iterable[Hashable],
    *,
    names: Iterable[Hashable] | None = None,
    intercept: bool = True,
    baseline: Hashable | None = None,
    divide: Divisor = None,
    time_limit: float | None = None,
) -> Logistic:
    """Find which estimates of a logistic regression diverge.

    The columns are numbers. `names` defaults to those of a data frame, or else to x1, x2 and so on.
    A time limit that runs out before the verdict raises TimeoutError.
    """
    data = _exact.Labelled(points, labels, divide)
    names = getattr(points, "columns", None) if names is None else names
    if names is not None:
        data.points.name_columns([str(name) for name in names])
    first = None if baseline is None else data.name(baseline)
    found = _core.logistic(data.data, intercept, first, _exact.limits(time_limit, 0))
    return Logistic(
        found["certificate"],
        found["statements"],
        found["verdict"],
        data.classes[found["baseline"]],
        [Coefficient(name, data.classes[k], *rest) for name, k, *rest in found["coefficients"]],
        found["perfect"],
        found["partial"],
        notices=found["notices"],
    )

"""Separation in logistic regression (docs/logistic.md). Rows count from 0."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hullproof import _core
from hullproof._certified import Certified, rows_of
from hullproof._data import Data, Labels
from hullproof._display import Table, tally
from hullproof._exact import ArrayLike, Divisor
from hullproof._limits import Checker, Limits
from hullproof._rows import Column


class Coefficient(NamedTuple):
    """What happens to one estimate of a logistic regression."""

    #: "(Intercept)" or a column's name; with more than two classes, as in "b:age".
    name: str
    #: The class whose odds against the baseline it describes.
    label: Hashable
    #: "finite", "+inf", "-inf", "infinite" or "aliased".
    estimate: str
    aliased_with: list[str]


@dataclass(frozen=True, repr=False)
class Logistic(Certified):
    """The result of `logistic`. It is true if all estimates are finite."""

    #: "overlap", "quasi-complete" or "complete".
    verdict: str
    baseline: Hashable
    coefficients: list[Coefficient]
    perfectly_predicted: list[int]
    #: With more than two classes: the rows where some class, but not every other, is ruled out.
    partly_predicted: list[int]
    #: Terms that are combinations of the given ones but for rounding. R's glm would drop them.
    nearly_aliased: dict[str, list[str]]

    def __bool__(self) -> bool:
        """Whether the maximum likelihood estimates exist."""
        return self.verdict == "overlap"

    def _headline(self) -> str:
        near = [f"{name} depends on other terms but for rounding" for name in self.nearly_aliased]
        estimates = f"estimates: {tally(one.estimate for one in self.coefficients)}"
        return "; ".join([*near, self.verdict, estimates])

    def _table(self) -> Table:
        return [{"coefficient": one.name, "estimate": one.estimate} for one in self.coefficients]


def logistic(
    points: ArrayLike,
    labels: Labels | None = None,
    *,
    weights: Column | None = None,
    successes: Column | None = None,
    failures: Column | None = None,
    names: Iterable[Hashable] | None = None,
    intercept: bool = True,
    baseline: Hashable | None = None,
    categorical: Iterable[Hashable] = (),
    drop_incomplete: bool = False,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
) -> Logistic:
    """Find which estimates of a logistic regression diverge.

    A data frame's columns of words or categories are factors, as are those named in `categorical`.
    So are its columns of truth values without an intercept. Categories keep their order.
    Dates are numbers of days. `weights` says how often each row occurs. `successes` and `failures`
    count the two outcomes of each row, in place of `labels`. Each of these is a number for each
    row, or the name of a column. `drop_incomplete` leaves out the rows that lack a value.
    `names` defaults to those of a data frame, or else to x1, x2 and so on.
    A time limit that runs out before the verdict raises TimeoutError.
    """
    if (labels is None) == (successes is None and failures is None):
        raise _core.InputError("give either labels, or successes and failures")
    limits = Limits(time_limit, threads, checker=checker)
    data = Data(
        points,
        labels,
        divide,
        limits,
        categorical,
        words_are_factors=True,
        truths_are_factors=not intercept,
        drop_incomplete=drop_incomplete,
        counts={"weights": weights, "successes": successes, "failures": failures},
    )
    if names is not None:
        if data.levels:
            raise _core.InputError("with factors, the names are those of the data frame")
        data.points.name_columns([(str(name), None, j) for j, name in enumerate(names)])
    first = None if baseline is None else data.name(baseline)
    order = [data.name(label) for label in data.declared if label in data.classes]
    found = limits.run(
        "logistic", data=data.source, intercept=intercept, baseline=first, order=order
    )
    coefficients = [
        Coefficient(
            one["name"], data.by_name[one["class"]], one["estimate"], one.get("aliased_with", [])
        )
        for one in found["coefficients"]
    ]
    result = Logistic._of(
        found,
        found["verdict"],
        data.by_name[found["baseline"]],
        coefficients,
        rows_of(found["perfectly_predicted"]),
        rows_of(found["partly_predicted"]),
        {one["name"]: one["aliased_with"] for one in found["nearly_aliased"]},
    )
    return data.noted(result)

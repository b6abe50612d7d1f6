"""Whether two hulls meet, with the evidence. Rows count from 0."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from hullproof import _core
from hullproof._certified import Bounds, Fields, bounds, columns_of, rows_of
from hullproof._data import Data

#: Convex weights by row: a point of a hull.
Combination = dict[int, Fraction]


class _Terms(NamedTuple):
    weights: list[int]
    bias: int


class Hyperplane(_Terms):
    """weights · x + bias is positive on the first set and negative on the second."""

    #: If the points were a data frame, one for each weight, such as "age" or "site=north".
    names: Sequence[str] = ()

    def __repr__(self) -> str:
        if not self.names:
            return super().__repr__()
        pairs = zip(self.names, self.weights, strict=True)
        weights = ", ".join(f"{name!r}: {weight}" for name, weight in pairs)
        return f"Hyperplane(weights={{{weights}}}, bias={self.bias})"


class Errors(NamedTuple):
    """Every hyperplane gets at least `lower` points wrong, and this one gets `upper`."""

    lower: int
    upper: int
    hyperplane: Hyperplane
    wrong: list[int]


@dataclass(frozen=True, repr=False)
class Finding:
    """Whether two classes are linearly separable, with the evidence."""

    first: Hashable
    #: None for all the other classes.
    second: Hashable | None
    #: "separable", "overlapping" or "undecided".
    verdict: str
    hyperplane: Hyperplane | None
    common_point: tuple[Combination, ...] | None
    margin_squared: Bounds | None
    nearest_points: tuple[Combination, ...] | None
    #: Where asked for, and the classes overlap.
    errors: Errors | None

    def __bool__(self) -> bool:
        return self.verdict == "separable"

    def __repr__(self) -> str:
        second = "the rest" if self.second is None else repr(self.second)
        return f"<Finding: {self.first!r} and {second} are {self.verdict}>"


def row_of(finding: Finding) -> dict[str, Any]:
    return (
        {"first": finding.first, "second": finding.second, "verdict": finding.verdict}
        | columns_of("margin_squared", finding.margin_squared)
        | columns_of("errors", finding.errors)
    )


def combinations(sides: Fields | None) -> tuple[Combination, ...] | None:
    if sides is None:
        return None
    return tuple(
        {
            row: Fraction(weight, side["total"])
            for row, weight in zip(rows_of(side["lines"]), side["weights"], strict=True)
        }
        for side in (sides["first"], sides["second"])
    )


def findings(
    results: Iterable[Fields] | None, data: Data, names: list[str] | None = None
) -> list[Finding]:
    def hyperplane(fields: Fields) -> Hyperplane:
        weights = fields["weights"]
        if "columns" in fields:
            weights = _core.spread_out(weights, fields["columns"], data.points.dimensions())
        plane = Hyperplane(weights, fields["bias"])
        plane.names = names or ()
        return plane

    def errors(fields: Fields) -> Errors:
        plane = hyperplane(fields["hyperplane"])
        return Errors(fields["lower"], fields["upper"], plane, rows_of(fields["wrong"]))

    return [
        Finding(
            data.by_name[fields["first"]],
            data.by_name.get(fields["second"]),
            fields["verdict"],
            hyperplane(fields["hyperplane"]) if "hyperplane" in fields else None,
            combinations(fields.get("common_point")),
            bounds(fields.get("margin_squared")),
            combinations(fields.get("nearest_points")),
            errors=errors(fields["errors"]) if "wrong" in fields.get("errors", ()) else None,
        )
        for fields in results or ()
    ]

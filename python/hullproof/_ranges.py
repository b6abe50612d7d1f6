"""The least and the greatest value of each output on a region (docs/regions.md)."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from hullproof import _exact
from hullproof._certified import Certified, Fields, columns_of
from hullproof._data import Labels
from hullproof._display import Table
from hullproof._exact import ArrayLike, Number
from hullproof._nearness import Question
from hullproof._network import NetworkLike


class Extreme(NamedTuple):
    """It lies from `lower` to `upper`. A bound is None if the time ran out first."""

    lower: Fraction | None
    upper: Fraction | None
    #: It reaches the inner one of the two.
    input: list[Fraction] | None


class OutputExtremes(NamedTuple):
    """Bounds on the least and on the greatest value of one output."""

    least: Extreme
    greatest: Extreme


@dataclass(frozen=True, repr=False)
class OutputRange(Certified):
    """The result of `output_range`. It is true if all bounds are within the gap."""

    #: On all regions together.
    outputs: list[OutputExtremes]
    #: The same for each point, class or box.
    results: list[list[OutputExtremes]]
    #: Whether every extreme is enclosed to within the gap.
    within_gap: bool

    def __bool__(self) -> bool:
        return self.within_gap

    def _headline(self) -> str:
        return "enclosed to within the gap" if self else "not enclosed to within the gap"

    def _table(self) -> Table:
        return [
            {"output": k} | columns_of("least", own.least) | columns_of("greatest", own.greatest)
            for k, own in enumerate(self.outputs)
        ]


def _extremes(outputs: list[Fields]) -> list[OutputExtremes]:
    return [OutputExtremes(Extreme(**own["least"]), Extreme(**own["greatest"])) for own in outputs]


def output_range(
    network: NetworkLike,
    points: ArrayLike = None,
    labels: Labels | None = None,
    *,
    gap: Number = "0.01",
    **region: Any,
) -> OutputRange:
    """Enclose the extremes of each output, to within the share `gap` of its spread.

    The region is `range=`, `box=`, or the points with `eps=` (docs/python.md, "Regions").
    """
    question = Question([network], points, labels, region)
    found = question.run("output_range", gap=_exact.number(gap))
    overall = _extremes(found["outputs"])
    question.test_at([end.input for own in overall[:16] for end in own if end.input])
    each = [_extremes(own["outputs"]) for own in found["results"] or []]
    return OutputRange._of(found, overall, each or [overall], found["is_whole"])

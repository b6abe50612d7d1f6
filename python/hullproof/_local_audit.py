"""What a network does to the distances between the inputs of a region (docs/distances.md)."""

import decimal
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from hullproof import _exact
from hullproof._audit import InputPair
from hullproof._certified import Certified, Fields, columns_of
from hullproof._data import Labels
from hullproof._display import Table, decimal_of, span
from hullproof._exact import ArrayLike, Number
from hullproof._nearness import Norm, Question, norm_name
from hullproof._network import NetworkLike


class StretchBounds(NamedTuple):
    """Bounds on a stretch, of which the upper may not be known."""

    lower: Fraction
    #: None if the network may jump, or the time ran out first.
    upper: Fraction | None


def stretch_bounds(fields: Fields) -> StretchBounds:
    return StretchBounds(fields["lower"], fields["upper"])


class Stretch(NamedTuple):
    """What a network does to the distances within one region."""

    lipschitz: StretchBounds
    lipschitz_squared: StretchBounds
    #: The pair that gives the lower bound.
    steepest: InputPair | None
    #: Every |dz|²/|dx|² after the layer lies between these.
    distance_squared: StretchBounds
    #: The pair with the least such ratio that was found.
    flattest: InputPair | None
    #: Up to the layer; None if that is not known. If it is False, `flattest` has one image.
    injective: bool | None


@dataclass(frozen=True, repr=False)
class RegionAudit(Certified):
    """About real arithmetic, and about pairs of inputs that lie in one region."""

    #: Of all regions together. Its fields can be read from the audit itself.
    overall: Stretch
    #: For each point, class or box.
    results: list[Stretch]
    #: The layer's number from 1.
    layer: int

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in Stretch._fields:
                raise AttributeError(name)
            return getattr(self.overall, name)

    def __bool__(self) -> bool:
        return self.overall.lipschitz.upper is not None

    def _headline(self) -> str:
        lower, upper = self.overall.lipschitz
        if upper is not None:
            return f"Lipschitz constant {span(lower, upper)}"
        least = decimal_of(lower, decimal.ROUND_FLOOR)
        return f"no upper bound on the Lipschitz constant; it is at least {least}"

    def _table(self) -> Table:
        return [
            columns_of("lipschitz", own.lipschitz)
            | columns_of("distance_squared", own.distance_squared)
            | {"injective": own.injective}
            for own in self.results
        ]


def _pair(fields: Fields | None) -> InputPair | None:
    return InputPair(fields["first"], fields["second"], fields["ratio_squared"]) if fields else None


def _stretch(fields: Any) -> Stretch:
    return Stretch(
        stretch_bounds(fields["lipschitz"]),
        stretch_bounds(fields["lipschitz_squared"]),
        _pair(fields["lipschitz"]["pair"]),
        stretch_bounds(fields["distance_squared"]),
        _pair(fields["distance_squared"]["flattest"]),
        fields["injective"],
    )


def audit_region(
    network: NetworkLike,
    points: ArrayLike = None,
    labels: Labels | None = None,
    *,
    measure: Norm | None = None,
    layer: int | str | None = None,
    gap: Number | None = None,
    max_lipschitz: Number | None = None,
    **region: Any,
) -> RegionAudit:
    """Bound the most and the least that the network stretches a distance within a region.

    `measure` is the norm of the distances: 2 by default, or without points `norm`. `layer` is a
    number from 1, or a name. The search goes on until the bounds on the constant are within the
    share `gap`, or until they lie on one side of `max_lipschitz`.
    """
    question = Question([network], points, labels, region)
    usual: Norm = region.get("norm", 2) if points is None else 2
    found = question.run(
        "audit_region",
        measure=norm_name(measure or usual),
        layer=None if layer is None else str(layer),
        gap=_exact.optional_number(gap),
        max_lipschitz=_exact.optional_number(max_lipschitz),
    )
    overall = _stretch(found)
    pairs = filter(None, (overall.steepest, overall.flattest))
    question.test_at([x for pair in pairs for x in (pair.first, pair.second)])
    results = list(map(_stretch, found["results"] or [found]))
    return RegionAudit._of(found, overall, results, found["layer"])

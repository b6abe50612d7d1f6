"""Exact answers about labelled points. Rows count from 0."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Bounds, Certified, bounds
from hullproof._exact import ArrayLike
from hullproof._networks import Network

#: Convex weights by row: a point of a hull.
Combination = dict[int, Fraction]


class Hyperplane(NamedTuple):
    """weights · x + bias is positive on the first set and negative on the second."""

    weights: list[int]
    bias: int


@dataclass(frozen=True)
class Finding:
    first: Hashable
    #: None for all the other classes.
    second: Hashable | None
    #: "separable", "overlapping" or "undecided".
    verdict: str
    hyperplane: Hyperplane | None
    common_point: tuple[Combination, ...] | None
    margin_squared: Bounds | None
    nearest_points: tuple[Combination, ...] | None


@dataclass(frozen=True)
class Separation(Certified):
    results: list[Finding]

    @property
    def separable(self) -> bool | None:
        """Whether every verdict is "separable"; None if that is undecided."""
        verdicts = {finding.verdict for finding in self.results}
        return False if "overlapping" in verdicts else None if "undecided" in verdicts else True


class Part(NamedTuple):
    label: Hashable
    rows: list[int]


@dataclass(frozen=True)
class Decomposition(Certified):
    #: "decomposed", "not-disjoint" or "undecided".
    verdict: str
    parts: list[Part]
    #: For two classes.
    category: str | None
    #: No DCHD has fewer parts.
    lower_bound: int
    #: Pairs of rows with one point and different labels.
    shared_points: list[tuple[int, int]]


@dataclass(frozen=True)
class Proof(Certified):
    #: "separated", "not-disjoint", "hypothesis-fails" or "undecided".
    verdict: str
    theorem: int | None
    parts: list[Part]
    #: Its output k is positive on classes[k], and negative on the other points.
    network: Network | None
    classes: tuple[Hashable, ...]
    #: For an orthogonal cascade: the share of a squared distance that all real inputs keep.
    distance_squared: Bounds | None
    shared_points: list[tuple[int, int]]

    @property
    def hidden_units(self) -> list[int] | None:
        return self.network.hidden_units if self.network else None


def _combinations(
    sides: Iterable[tuple[list[int], list[int], int]] | None,
) -> tuple[Combination, ...] | None:
    if sides is None:
        return None
    return tuple(
        {row: Fraction(weight, total) for row, weight in zip(rows, weights, strict=True)}
        for rows, weights, total in sides
    )


def _parts(found: dict[str, Any], data: _exact.Labelled) -> list[Part]:
    return [Part(data.classes[label], rows) for label, rows in found["parts"]]


def separate(
    points: ArrayLike,
    labels: Iterable[Hashable],
    *,
    classes: Iterable[Hashable] = (),
    one_vs_rest: bool = False,
    margin: bool = False,
    time_limit: float | None = None,
) -> Separation:
    """Decide for each pair of classes, or each class against the rest, whether the hulls meet."""
    data = _exact.Labelled(points, labels)
    names = [data.name(label) for label in classes]
    found = _core.separate(data.points, names, one_vs_rest, margin, _exact.limits(time_limit, 0))
    results = [
        Finding(
            data.classes[fields["first"]],
            None if fields["second"] is None else data.classes[fields["second"]],
            fields["verdict"],
            Hyperplane(*fields["hyperplane"]) if "hyperplane" in fields else None,
            _combinations(fields.get("common_point")),
            bounds(fields.get("margin_squared")),
            _combinations(fields.get("nearest_points")),
        )
        for fields in found["results"]
    ]
    return Separation(found["certificate"], found["statements"], results)


def decompose(
    points: ArrayLike,
    labels: Iterable[Hashable],
    *,
    sequential: bool = False,
    minimal: bool = False,
    effort: float = 1,
    time_limit: float | None = None,
    seed: int = 0,
) -> Decomposition:
    """Split the classes into parts whose convex hulls are disjoint."""
    if sequential and minimal:
        raise _core.InputError("sequential and minimal exclude each other")
    data = _exact.Labelled(points, labels)
    found = _core.decompose(
        data.points, sequential, minimal, effort, _exact.limits(time_limit, seed)
    )
    return Decomposition(
        found["certificate"],
        found["statements"],
        found["verdict"],
        _parts(found, data),
        found["category"],
        found["lower_bound"],
        found["shared_points"],
    )


def prove(
    points: ArrayLike,
    labels: Iterable[Hashable],
    *,
    theorem: int | None = None,
    orthogonal: bool = False,
    layers: int = 2,
    effort: float = 1,
    time_limit: float | None = None,
    seed: int = 0,
) -> Proof:
    """Build at most `layers` rectifier layers that make the classes linearly separable."""
    if layers != 2 and (layers != 1 or theorem is not None):
        raise _core.InputError("layers is 2, or else 1 with no theorem")
    data = _exact.Labelled(points, labels)
    found = _core.prove(
        data.points, theorem, layers == 1, orthogonal, effort, _exact.limits(time_limit, seed)
    )
    return Proof(
        found["certificate"],
        found["statements"],
        found["verdict"],
        found["theorem"],
        _parts(found, data),
        Network(found["network"]) if "network" in found else None,
        data.classes,
        bounds(found.get("distance_squared")),
        found["shared_points"],
    )

"""Exact answers about labelled points. Rows count from 0."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Bounds, Certified, bounds
from hullproof._exact import ArrayLike, Divisor
from hullproof._findings import Finding, findings
from hullproof._networks import Network


@dataclass(frozen=True)
class Separation(Certified):
    results: list[Finding]

    @property
    def separable(self) -> bool | None:
        """Whether every verdict is "separable"; None if that is undecided."""
        verdicts = {finding.verdict for finding in self.results}
        return False if "overlapping" in verdicts else None if "undecided" in verdicts else True

    def __bool__(self) -> bool:
        return self.separable is True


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

    def __bool__(self) -> bool:
        return self.verdict == "decomposed"


class Score(NamedTuple):
    """Not certified."""

    points: int
    correct: int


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
    #: With `hulls` and a network: whether every hull was certified before the time limit.
    on_hulls: bool | None = None
    #: For an orthogonal cascade: each class against the rest, on the images.
    margins: list[Finding] = field(default_factory=list, kw_only=True)
    #: With `wide`, by class: the squared distance to the nearest point of another.
    class_distance_squared: dict[Hashable, Fraction] = field(default_factory=dict, kw_only=True)
    #: With `wide` alone: the network is right within this distance of each part's hull.
    radius: Fraction | None = field(default=None, kw_only=True)
    test: Score | None = field(default=None, kw_only=True)

    @property
    def hidden_units(self) -> list[int] | None:
        return self.network.hidden_units if self.network else None

    def __bool__(self) -> bool:
        return self.verdict == "separated" and self.on_hulls is not False


def _parts(found: dict[str, Any], data: _exact.Labelled) -> list[Part]:
    return [Part(data.classes[label], rows) for label, rows in found["parts"]]


def separate(
    points: ArrayLike,
    labels: Iterable[Hashable],
    *,
    classes: Iterable[Hashable] = (),
    one_vs_rest: bool = False,
    margin: bool = False,
    errors: bool = False,
    divide: Divisor = None,
    time_limit: float | None = None,
) -> Separation:
    """Decide for each pair of classes, or each class against the rest, whether the hulls meet."""
    data = _exact.Labelled(points, labels, divide)
    names = [data.name(label) for label in classes]
    found = _core.separate(
        data.data, names, one_vs_rest, margin, errors, _exact.limits(time_limit, 0)
    )
    results = findings(found["results"], data)
    return Separation(found["certificate"], found["statements"], results, notices=found["notices"])


def decompose(
    points: ArrayLike,
    labels: Iterable[Hashable],
    *,
    sequential: bool = False,
    minimal: bool = False,
    effort: float = 1,
    divide: Divisor = None,
    time_limit: float | None = None,
    seed: int = 0,
) -> Decomposition:
    """Split the classes into parts whose convex hulls are disjoint."""
    if sequential and minimal:
        raise _core.InputError("sequential and minimal exclude each other")
    data = _exact.Labelled(points, labels, divide)
    found = _core.decompose(data.data, sequential, minimal, effort, _exact.limits(time_limit, seed))
    return Decomposition(
        found["certificate"],
        found["statements"],
        found["verdict"],
        _parts(found, data),
        found["category"],
        found["lower_bound"],
        found["shared_points"],
        notices=found["notices"],
    )


def prove(
    points: ArrayLike,
    labels: Iterable[Hashable],
    *,
    theorem: int | None = None,
    orthogonal: bool = False,
    hulls: bool = False,
    wide: bool = False,
    radius: Fraction | float | str | None = None,
    test: tuple[ArrayLike, Iterable[Hashable]] | None = None,
    layers: int = 2,
    effort: float = 1,
    divide: Divisor = None,
    time_limit: float | None = None,
    seed: int = 0,
) -> Proof:
    """Build at most `layers` rectifier layers that make the classes linearly separable.

    With `hulls`, the network is certified on the whole hull of each part. `wide` seeks a wide
    margin. `test` is new points and their labels, on which to measure the accuracy.
    """
    if layers != 2 and (layers != 1 or theorem is not None):
        raise _core.InputError("layers is 2, or else 1 with no theorem")
    data = _exact.Labelled(points, labels, divide)
    found = _core.prove(
        data.data,
        theorem,
        layers == 1,
        orthogonal,
        hulls,
        wide,
        None if radius is None else _exact.number(radius),
        None if test is None else _exact.Labelled(*test, divide).data,
        effort,
        _exact.limits(time_limit, seed),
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
        found.get("on_hulls"),
        margins=findings(found.get("margins", []), data),
        class_distance_squared={
            data.classes[k]: square for k, square in enumerate(found["nearest"])
        },
        radius=found.get("radius"),
        test=Score(*found["test"]) if "test" in found else None,
        notices=found["notices"],
    )

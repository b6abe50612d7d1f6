"""Exact answers about labelled points. Rows count from 0."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Bounds, Certified, bounds
from hullproof._data import Data, Labels
from hullproof._display import Table, tally
from hullproof._exact import ArrayLike, Divisor
from hullproof._findings import Finding, findings, row_of
from hullproof._limits import Executor, Limits
from hullproof._network import Network, Onnx, Precision, onnx_of, onnx_option


@dataclass(frozen=True, repr=False)
class Separation(Certified):
    results: list[Finding]

    @property
    def separable(self) -> bool | None:
        """Whether every verdict is "separable"; None if that is undecided."""
        verdicts = {finding.verdict for finding in self.results}
        return False if "overlapping" in verdicts else None if "undecided" in verdicts else True

    def __bool__(self) -> bool:
        return self.separable is True

    def _headline(self) -> str:
        return tally(finding.verdict for finding in self.results)

    def _table(self) -> Table:
        return [row_of(finding) for finding in self.results]


class Part(NamedTuple):
    label: Hashable
    rows: list[int]


def _part_table(parts: list[Part]) -> Table:
    return [{"label": part.label, "points": len(part.rows)} for part in parts]


@dataclass(frozen=True, repr=False)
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

    def _headline(self) -> str:
        return f"{len(self.parts)} parts" if self else self.verdict

    def _table(self) -> Table:
        return _part_table(self.parts)


class Score(NamedTuple):
    """Not certified."""

    points: int
    correct: int


@dataclass(frozen=True, repr=False)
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
    onnx: Onnx | None = field(default=None, kw_only=True)

    @property
    def hidden_units(self) -> list[int] | None:
        return self.network.hidden_units if self.network else None

    def __bool__(self) -> bool:
        return self.verdict == "separated" and self.on_hulls is not False

    def _headline(self) -> str:
        if self.network is None:
            return self.verdict
        by = f" by Theorem {self.theorem}" if self.theorem else ""
        hulls = ", but undecided on the hulls" if self.on_hulls is False else ""
        return f"{self.verdict}{by}, with hidden units {self.hidden_units}{hulls}"

    def _table(self) -> Table:
        return _part_table(self.parts)


def _parts(found: dict[str, Any], data: Data) -> list[Part]:
    return [Part(data.classes[label], rows) for label, rows in found["parts"]]


def separate(
    points: ArrayLike,
    labels: Labels,
    *,
    classes: Iterable[Hashable] = (),
    one_vs_rest: bool = False,
    margin: bool = False,
    errors: bool = False,
    categorical: Iterable[Hashable] = (),
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    executor: Executor = None,
    tasks: int = 16,
) -> Separation:
    """Decide for each pair of classes, or each class against the rest, whether the hulls meet."""
    limits = Limits(time_limit, threads, 0, executor, tasks)
    data = Data(points, labels, divide, limits, categorical)
    names = [data.name(label) for label in classes]
    found = _core.separate(data.source, names, one_vs_rest, margin, errors, limits.left())
    results = findings(found["results"], data)
    return Separation._of(found, results)


def decompose(
    points: ArrayLike,
    labels: Labels,
    *,
    sequential: bool = False,
    minimal: bool = False,
    effort: float = 1,
    categorical: Iterable[Hashable] = (),
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    seed: int = 0,
) -> Decomposition:
    """Split the classes into parts whose convex hulls are disjoint."""
    if sequential and minimal:
        raise _core.InputError("sequential and minimal exclude each other")
    limits = Limits(time_limit, threads, seed)
    data = Data(points, labels, divide, limits, categorical)
    found = _core.decompose(data.source, sequential, minimal, effort, limits.left())
    return Decomposition._of(
        found,
        found["verdict"],
        _parts(found, data),
        found["category"],
        found["lower_bound"],
        found["shared_points"],
    )


def prove(
    points: ArrayLike,
    labels: Labels,
    *,
    theorem: int | None = None,
    orthogonal: bool = False,
    hulls: bool = False,
    wide: bool = False,
    radius: Fraction | float | str | None = None,
    test: tuple[ArrayLike, Labels] | None = None,
    onnx: bool | Precision = False,
    layers: int = 2,
    effort: float = 1,
    categorical: Iterable[Hashable] = (),
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    seed: int = 0,
) -> Proof:
    """Build at most `layers` rectifier layers that make the classes linearly separable.

    With `hulls`, the network is certified on the whole hull of each part. `wide` seeks a wide
    margin. `test` is new points and their labels, on which to measure the accuracy. `onnx` also
    gives the network in that format, and certifies its float runs.
    """
    if layers != 2 and (layers != 1 or theorem is not None):
        raise _core.InputError("layers is 2, or else 1 with no theorem")
    limits = Limits(time_limit, threads, seed)
    data = Data(points, labels, divide, limits, categorical)
    found = _core.prove(
        data.source,
        theorem,
        layers == 1,
        orthogonal,
        hulls,
        wide,
        _exact.optional_number(radius),
        None if test is None else Data(*test, divide, limits, like=data).source,
        effort,
        onnx_option(onnx),
        limits.left(),
    )
    return proof_of(found, data)


def proof_of(found: dict[str, Any], data: Data) -> Proof:
    return Proof._of(
        found,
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
            data.classes[k]: square for k, square in enumerate(found.get("nearest", []))
        },
        radius=found.get("radius"),
        test=Score(*found["test"]) if "test" in found else None,
        onnx=onnx_of(found),
    )

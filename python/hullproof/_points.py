"""Exact answers about labelled points. Rows count from 0."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Bounds, Certified, bounds, rows_of
from hullproof._data import Data, Labels
from hullproof._display import Table, tally
from hullproof._exact import ArrayLike, Divisor
from hullproof._findings import Finding, findings, row_of
from hullproof._limits import Checker, Executor, Limits
from hullproof._network import Network, Onnx, Precision, network_of, onnx_of


@dataclass(frozen=True, repr=False)
class Separation(Certified):
    """The result of `separate`. It is true if every pair of classes is separable."""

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

    def to_frame(self) -> Any:
        """The table, with each hyperplane as `weight_<column>` and `bias` if it has names."""
        frame = super().to_frame()
        planes = {k: one.hyperplane for k, one in enumerate(self.results) if one.hyperplane}
        if not planes or not (names := planes[min(planes)].names):
            return frame
        rows = [[*weights, bias] for weights, bias in planes.values()]
        columns = [*(f"weight_{name}" for name in names), "bias"]
        return frame.join(type(frame)(rows, list(planes), columns, dtype=object))


class Part(NamedTuple):
    """Some rows of one class, whose hull meets that of no part of another class."""

    label: Hashable
    rows: list[int]


def _part_table(parts: list[Part]) -> Table:
    return [{"label": part.label, "points": len(part.rows)} for part in parts]


@dataclass(frozen=True, repr=False)
class Decomposition(Certified):
    """The result of `decompose`. It is true if the classes were split into parts."""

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
    """The result of `prove`. It is true if its network separates the classes."""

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
    on_hulls: bool | None
    #: For an orthogonal cascade: each class against the rest, on the images.
    margins: list[Finding]
    #: With `wide`, by class: the squared distance to the nearest point of another.
    class_distance_squared: dict[Hashable, Fraction]
    #: With `wide` alone: the network is right within this distance of each part's hull.
    radius: Fraction | None
    test: Score | None
    onnx: Onnx | None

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


def _parts(found: _core.Answer, data: Data) -> list[Part]:
    parts = found["decomposition"] or ()
    return [Part(data.by_name[part["class"]], rows_of(part["lines"])) for part in parts]


def _shared_points(found: _core.Answer) -> list[tuple[int, ...]]:
    return [tuple(rows_of(lines)) for lines in found["shared_points"] or ()]


def separate(
    points: ArrayLike,
    labels: Labels,
    *,
    classes: Iterable[Hashable] = (),
    one_vs_rest: bool = False,
    margin: bool = False,
    errors: bool = False,
    categorical: Iterable[Hashable] = (),
    drop_incomplete: bool = False,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    executor: Executor = None,
    tasks: int = 16,
) -> Separation:
    """Decide for each pair of classes, or each class against the rest, whether the hulls meet."""
    limits = Limits(time_limit, threads, 0, executor, tasks, checker=checker)
    data = Data(points, labels, divide, limits, categorical, drop_incomplete=drop_incomplete)
    found = limits.run(
        "separate",
        data=data.source,
        classes=[data.name(label) for label in classes],
        one_vs_rest=one_vs_rest,
        margin=margin,
        errors=errors,
    )
    return data.noted(Separation._of(found, findings(found["results"], data, found["names"])))


def decompose(
    points: ArrayLike,
    labels: Labels,
    *,
    sequential: bool = False,
    minimal: bool = False,
    effort: float = 1,
    categorical: Iterable[Hashable] = (),
    drop_incomplete: bool = False,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Decomposition:
    """Split the classes into parts whose convex hulls are disjoint."""
    if sequential and minimal:
        raise _core.InputError("sequential and minimal exclude each other")
    limits = Limits(time_limit, threads, seed, checker=checker)
    data = Data(points, labels, divide, limits, categorical, drop_incomplete=drop_incomplete)
    aim = "minimal" if minimal else "sequential" if sequential else "few_parts"
    found = limits.run("decompose", data=data.source, aim=aim, effort=effort)
    result = Decomposition._of(
        found,
        found["verdict"],
        _parts(found, data),
        found["category"],
        found["fewest_parts"],
        _shared_points(found),
    )
    return data.noted(result)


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
    drop_incomplete: bool = False,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Proof:
    """Build at most `layers` rectifier layers that make the classes linearly separable.

    With `hulls`, the network is certified on the whole hull of each part. `wide` seeks a wide
    margin. `test` is new points and their labels, on which to measure the accuracy. `onnx` also
    gives the network in that format, and certifies its float runs.
    """
    if layers != 2 and (layers != 1 or theorem is not None):
        raise _core.InputError("layers is 2, or else 1 with no theorem")
    limits = Limits(time_limit, threads, seed, checker=checker)
    data = Data(points, labels, divide, limits, categorical, drop_incomplete=drop_incomplete)
    found = limits.run(
        "prove",
        data=data.source,
        theorem=theorem,
        one_layer=layers == 1,
        orthogonal=orthogonal,
        hulls=hulls,
        wide=wide,
        radius=_exact.optional_number(radius),
        test=None
        if test is None
        else Data(*test, divide, limits, like=data, drop_incomplete=drop_incomplete).source,
        effort=effort,
        onnx=onnx,
    )
    return data.noted(proof_of(found, found["verdict"], data))


def proof_of(found: _core.Answer, verdict: str, data: Data) -> Proof:
    hulls, nearest = found["hulls"], found["class_distances_squared"]
    return Proof._of(
        found,
        verdict,
        found["theorem"],
        _parts(found, data),
        network_of(found),
        data.classes,
        bounds(found["distance_squared"]),
        _shared_points(found),
        hulls["proved"] == hulls["parts"] if hulls else None,
        margins=findings(found["margins"], data),
        class_distance_squared=dict(zip(data.classes, nearest, strict=True)) if nearest else {},
        radius=found["radius"],
        test=Score(**found["test"]) if found["test"] else None,
        onnx=onnx_of(found),
    )

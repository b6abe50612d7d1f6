"""What layers do to distances, and layers that keep them (docs/distances.md). Rows count from 0."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Bounds, Certified, Fields, rows_of
from hullproof._data import Data, Labels
from hullproof._display import Table, span
from hullproof._exact import ArrayLike, Divisor, Number
from hullproof._findings import Finding, findings, row_of
from hullproof._limits import Checker, Limits
from hullproof._network import Network, NetworkLike, Onnx, Precision, class_names, core_for, onnx_of


class PairRatio(NamedTuple):
    """Two rows, and the ratio of their squared distances after and before."""

    first: int
    second: int
    ratio: Fraction


class Distortion(NamedTuple):
    """The extremes of ‖Δz‖²/‖Δx‖² over the pairs of some points."""

    #: How many of the points were paired: all, or a sample.
    points: int
    smallest: PairRatio
    largest: PairRatio


def _pair_ratio(fields: Fields) -> PairRatio:
    first, second = rows_of(fields["lines"])
    return PairRatio(first, second, fields["ratio"])


def _distortion(fields: Fields | None) -> Distortion | None:
    if fields is None:
        return None
    extremes = _pair_ratio(fields["smallest"]), _pair_ratio(fields["largest"])
    return Distortion(fields["points"], *extremes)


@dataclass(frozen=True, repr=False)
class Distances(Certified):
    """The result of `distances`."""

    #: The layers that were applied.
    depth: int
    #: After a curve the ratios are approximate, and only a lower bound on the largest is certified.
    distortion: Distortion
    #: Where asked for: each class against the rest, or the one pair, on the images.
    margins: list[Finding]

    def _headline(self) -> str:
        ratios = self.distortion.smallest.ratio, self.distortion.largest.ratio
        return f"squared distances change by factors {span(*ratios)}"

    def _table(self) -> Table:
        pairs = self.distortion.smallest, self.distortion.largest
        return [row_of(one) for one in self.margins] or [pair._asdict() for pair in pairs]


@dataclass(frozen=True, repr=False)
class Orthogonalized(Certified):
    """The result of `orthogonalize`: a classifier whose layers keep distances."""

    network: Network
    #: The share of a squared distance that all real inputs keep.
    distance_squared: Bounds
    #: Among the points. This and the margins are missing if the time limit came first.
    distortion: Distortion | None
    margins: list[Finding]
    onnx: Onnx | None

    def _headline(self) -> str:
        return f"hidden units {self.network.hidden_units}"

    def _table(self) -> Table:
        return [row_of(finding) for finding in self.margins]


class RepairedLayer(NamedTuple):
    """What `repair` has done to one layer."""

    layer: int
    added_units: int
    #: At least the Frobenius norm of the change in the original units' weights.
    change_upper: Fraction


@dataclass(frozen=True, repr=False)
class Repair(Certified):
    """The result of `repair`: a network whose nearly orthogonal layers are now exactly so."""

    network: Network
    layers: list[RepairedLayer]
    onnx: Onnx | None

    def _headline(self) -> str:
        return f"the layers {[one.layer for one in self.layers]} are orthogonal"

    def _table(self) -> Table:
        return [layer._asdict() for layer in self.layers]


def distances(
    network: NetworkLike,
    points: ArrayLike,
    labels: Labels | None = None,
    *,
    depth: int | None = None,
    margin: bool = False,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Distances:
    """How far the first `depth` layers shrink and stretch the distances between the points."""
    if depth is not None and depth < 1:
        raise _core.InputError("depth is at least 1")
    limits = Limits(time_limit, threads, seed, checker=checker)
    data = Data(points, labels, divide, limits)
    own = core_for(network, data)
    found = limits.run("distances", network=own, data=data.source, depth=depth, margin=margin)
    return Distances._of(
        found, found["depth"], _distortion(found["distortion"]), findings(found["margins"], data)
    )


def orthogonalize(
    network: NetworkLike,
    points: ArrayLike,
    labels: Labels,
    *,
    onnx: bool | Precision = False,
    output_classes: Iterable[Hashable] | None = None,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Orthogonalized:
    """Turn a chain of dense layers that classifies the points into an orthogonal one that does."""
    limits = Limits(time_limit, threads, seed, checker=checker)
    data = Data(points, labels, divide, limits)
    found = limits.run(
        "orthogonalize",
        network=core_for(network, data),
        data=data.source,
        onnx=onnx,
        output_classes=class_names(output_classes),
    )
    return Orthogonalized._of(
        found,
        Network(found["network"]),
        Bounds(**found["distance_squared"]),
        _distortion(found["distortion"]),
        findings(found["margins"], data),
        onnx_of(found),
    )


def repair(
    network: NetworkLike,
    tolerance: Number,
    *,
    onnx: bool | Precision = False,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
) -> Repair:
    """Make each hidden layer whose |WW^T - I|^2 is at most `tolerance` exactly orthogonal."""
    limits = Limits(time_limit, threads, checker=checker)
    own = core_for(network)
    found = limits.run("repair", network=own, tolerance=_exact.number(tolerance), onnx=onnx)
    layers = [
        RepairedLayer(one["layer"] - 1, one["added_units"], one["change"])
        for one in found["layers"]
    ]
    return Repair._of(found, Network(found["network"]), layers, onnx_of(found))

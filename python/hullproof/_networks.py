"""Exact answers about ReLU networks."""

import os
import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Bounds, Certified, bounds
from hullproof._exact import ArrayLike, Divisor
from hullproof._findings import Finding, findings

Precision = Literal["float32", "float64"]


class Layer(NamedTuple):
    """`weights` has a row for each unit, as in PyTorch."""

    weights: ArrayLike
    bias: ArrayLike = None
    #: "relu", "linear", "leaky" or "bidirectional".
    activation: str = "relu"
    slope: Fraction | float = 0


def _layer(
    entry: ArrayLike, is_last: bool
) -> tuple[_core.Coordinates, list[Fraction], str, Fraction]:
    if not isinstance(entry, Layer):
        has_bias = isinstance(entry, tuple) and len(entry) == 2 and _is_matrix(entry[0])
        weights, bias = entry if has_bias else (entry, None)
        entry = Layer(weights, bias, "linear" if is_last else "relu")
    offsets = [] if entry.bias is None else [_exact.number(b) for b in _exact.plain(entry.bias)]
    return _exact.coordinates(entry.weights), offsets, entry.activation, _exact.number(entry.slope)


def _is_matrix(values: ArrayLike) -> bool:
    rows = _exact.plain(values)
    return isinstance(rows, list | tuple) and any(
        isinstance(_exact.plain(row), list | tuple) for row in rows
    )


class Network:
    """A network whose weights are exact.

    It is made from the path of an ONNX, .nnet or JSON file or of a certificate, or from a list of
    layers. A layer is a Layer, a weight matrix, or a tuple of a weight matrix and a bias; in the
    last two forms every layer but the last has a ReLU.
    """

    def __init__(self, source: "NetworkLike | _core.Network") -> None:
        if isinstance(source, Network):
            source = source._core
        elif isinstance(source, str | os.PathLike):
            source = _core.Network.read(os.fspath(source))
            for notice in source.notices:
                warnings.warn(notice, stacklevel=2)
        elif not isinstance(source, _core.Network):
            entries = list(source)
            if not entries:
                raise _core.InputError("a network needs a layer")
            source = _core.Network(
                [_layer(entry, k + 1 == len(entries)) for k, entry in enumerate(entries)]
            )
        self._core: _core.Network = source

    @property
    def hidden_units(self) -> list[int]:
        """The width after each activation or pool."""
        return self._core.hidden_units()

    @property
    def layers(self) -> list[Layer]:
        """Raises InputError unless the network is a chain of dense layers."""
        return [Layer(*layer) for layer in self._core.layers()]

    def __call__(self, inputs: ArrayLike, *, divide: Divisor = None) -> list[list[Fraction]]:
        """The exact outputs, a row for each row of inputs."""
        return self._core.evaluate(_exact.inputs(inputs, divide))

    def __repr__(self) -> str:
        return f"<Network with hidden units {self.hidden_units}>"

    def export(self, path: str | os.PathLike[str], precision: Precision = "float64") -> None:
        """Write ONNX with these very weights. Raises InputError if one is no such float."""
        self._core.export(os.fspath(path), precision)


NetworkLike = Network | str | os.PathLike[str] | Sequence[ArrayLike]


class InputPair(NamedTuple):
    """Two inputs, and the ratio of the squared distances after and before."""

    first: list[Fraction]
    second: list[Fraction]
    ratio: Fraction


@dataclass(frozen=True)
class LayerAudit:
    #: Orthogonal and bidirectional (Definition 9).
    orthogonal: bool
    #: With its rectifier; None if that is not known.
    injective: bool | None
    penalty: Fraction
    #: Of WWᵀ: the squared singular values.
    eigenvalues: Bounds | None
    collision: InputPair | None


class MapAudit(NamedTuple):
    """A convolution or a matrix in a network that is no chain of dense layers."""

    name: str
    #: As in the certificate. A residual join has several maps.
    node: int
    convolution: bool
    inputs: int
    outputs: int
    #: At least its largest singular value.
    norm: Fraction
    #: At least the Lipschitz constant from the network's input to the node.
    stretch: Fraction


@dataclass(frozen=True)
class Audit(Certified):
    """About real arithmetic. A bound is None if the time limit came first."""

    #: Empty unless the network is a chain of dense layers. Any other has `maps`.
    layers: list[LayerAudit]
    #: How many of them come before the read-out.
    hidden_layers: int
    lipschitz: Bounds | None
    lipschitz_squared: Bounds | None
    #: The pair that gives the lower bound.
    steepest: InputPair | None
    #: Across the hidden layers.
    distance_squared: Bounds | None
    #: With points: for each, a distance within which its largest output stays the largest.
    radii: list[Fraction] | None = None
    #: With labels: entry d is about the images under d layers, for the pairs that overlap before.
    separability: list[list[Finding]] = field(default_factory=list)
    #: With labels: the points at which the label's output is the largest. Not certified.
    correct: int | None = None
    maps: list[MapAudit] = field(default_factory=list, kw_only=True)
    #: Without `layers`: two inputs with one image under the hidden layers, if any were found.
    collision: InputPair | None = field(default=None, kw_only=True)

    def __bool__(self) -> bool:
        """Whether the Lipschitz constant is bounded; the assertions test a given bound."""
        return self.lipschitz is not None


class Deviation(NamedTuple):
    row: int
    output: int
    given: Fraction
    exact: Fraction
    #: How much rounding can explain.
    bound: Fraction


@dataclass(frozen=True)
class Comparison(Certified):
    #: None if no row fails but some have no bound.
    passed: bool | None
    worst: Deviation | None
    #: The worst output of each row that is outside its bound.
    outside: list[Deviation]
    changed_rows: list[int]
    #: Only for probabilities: the error that is assumed of the last Softmax or Sigmoid itself.
    tolerance: Fraction | None = None

    def __bool__(self) -> bool:
        return self.passed is True


def _pair(fields: tuple[Any, ...] | None) -> InputPair | None:
    return InputPair(*fields) if fields else None


def audit(
    network: NetworkLike,
    points: ArrayLike = None,
    labels: Iterable[Hashable] | None = None,
    *,
    divide: Divisor = None,
    time_limit: float | None = None,
    seed: int = 0,
) -> Audit:
    """Bound what each layer, and the whole network, does to distances, and to any given points."""
    if points is None and labels is not None:
        raise _core.InputError("labels need their points")
    named = None if labels is None else _exact.Labelled(points, labels, divide)
    data = named.data if named else None if points is None else _exact.inputs(points, divide)
    found = _core.audit(Network(network)._core, data, _exact.limits(time_limit, seed))
    layers = [
        LayerAudit(orthogonal, injective, penalty, bounds(eigenvalues), _pair(collision))
        for orthogonal, injective, penalty, eigenvalues, collision in found.get("layers", [])
    ]
    return Audit(
        found["certificate"],
        found["statements"],
        layers,
        found.get("hidden_layers", 0),
        bounds(found.get("lipschitz")),
        bounds(found.get("lipschitz_squared")),
        _pair(found["steepest"]),
        bounds(found["distance_squared"]),
        found.get("radii"),
        [findings(depth, named) for depth in found["separability"]] if named else [],
        found.get("correct"),
        maps=[MapAudit(*fields) for fields in found.get("maps", [])],
        collision=_pair(found.get("collision")),
        notices=found["notices"],
    )


def compare(
    network: NetworkLike,
    inputs: ArrayLike,
    outputs: ArrayLike,
    precision: Precision,
    *,
    probabilities: bool | None = None,
    divide: Divisor = None,
    time_limit: float | None = None,
) -> Comparison:
    """Could a correct run in this precision, in any order of summation, give these outputs?

    `probabilities` says whether they come after the model's last Softmax or Sigmoid. By default
    they are taken for whichever they are nearer to.
    """
    found = _core.compare(
        Network(network)._core,
        _exact.inputs(inputs, divide),
        _exact.coordinates(_exact.with_stand_ins(outputs)),
        precision,
        probabilities,
        _exact.limits(time_limit, 0),
    )
    return Comparison(
        found["certificate"],
        found["statements"],
        found["passed"],
        Deviation(*found["worst"]) if "worst" in found else None,
        [Deviation(*fields) for fields in found["outside"]],
        found["changed_rows"],
        found["tolerance"],
        notices=found["notices"],
    )

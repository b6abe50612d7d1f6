"""What a network does to the distances between all inputs (docs/audit.md)."""

import decimal
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from hullproof._certified import Bounds, Certified, Fields, bounds, columns_of
from hullproof._data import Labels, optional_data
from hullproof._display import Table, decimal_of, span
from hullproof._exact import ArrayLike, Divisor
from hullproof._findings import Finding, findings
from hullproof._limits import Checker, Limits
from hullproof._network import NetworkLike, class_names, core_for, matching_of

#: An answer, which is None if it is undecided, and its reason.
_Decided = tuple[bool | None, str]


class InputPair(NamedTuple):
    """Two inputs, and the ratio of the squared distances after and before."""

    first: list[Fraction]
    second: list[Fraction]
    ratio: Fraction


@dataclass(frozen=True)
class LayerAudit:
    """What one dense layer of a chain does to distances."""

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
    #: At least the Lipschitz constant from the network's input to the node, if one is known.
    stretch: Fraction | None


@dataclass(frozen=True, repr=False)
class Audit(Certified):
    """The result of `audit`, which is about real arithmetic.

    A bound is None if the time limit came first, or after a node whose stretch no factor bounds,
    such as a product or a jump. `notices` then names the node.
    """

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
    radii: list[Fraction] | None
    #: With labels: entry d is about the images under d layers, for the pairs that overlap before.
    separability: list[list[Finding]]
    #: With labels: the points at which the label's output is the largest. Not certified.
    correct: int | None
    maps: list[MapAudit]
    #: Two inputs with one image under the hidden layers, if any were found.
    collision: InputPair | None
    #: Whether the Lipschitz constant is that of the scores, and the model gives something else.
    of_scores: bool
    #: With labels: the output that stands for each.
    outputs_of_classes: dict[Hashable, int]
    #: Of the hidden layers together, in the model as it stands.
    _orthogonal: _Decided
    _injective: _Decided

    def __bool__(self) -> bool:
        """Whether the Lipschitz constant is bounded; the assertions test a given bound."""
        return self.lipschitz is not None

    def _headline(self) -> str:
        if self.lipschitz is None and self.steepest:
            least = decimal_of(self.steepest.ratio, decimal.ROUND_FLOOR)
            return f"no upper bound on the Lipschitz constant; its square is at least {least}"
        if self.lipschitz is None:
            return "no bound on the Lipschitz constant"
        return f"Lipschitz constant{' of the scores' * self.of_scores} {span(*self.lipschitz)}"

    def _table(self) -> Table:
        if self.maps:
            return [
                {"map": one.name, "norm_upper": one.norm, "stretch_upper": one.stretch}
                for one in self.maps
            ]
        return [
            {"orthogonal": layer.orthogonal, "injective": layer.injective, "penalty": layer.penalty}
            | columns_of("eigenvalues", layer.eigenvalues)
            for layer in self.layers
        ]


def _pair(fields: Fields | None) -> InputPair | None:
    return InputPair(**fields) if fields else None


def _layer(fields: Fields) -> LayerAudit:
    plain = fields["orthogonal"], fields["injective"], fields["penalty"]
    return LayerAudit(*plain, bounds(fields["eigenvalues"]), _pair(fields["collision"]))


def _map(fields: Fields) -> MapAudit:
    place = fields["name"], fields["node"], fields["kind"] == "convolution"
    norm = fields["singular_values"]["upper"]
    return MapAudit(*place, fields["inputs"], fields["outputs"], norm, fields["stretch"])


def audit(
    network: NetworkLike,
    points: ArrayLike = None,
    labels: Labels | None = None,
    *,
    scores: bool = False,
    output_classes: Iterable[Hashable] | None = None,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Audit:
    """Bound what each layer, and the whole network, does to distances, and to any given points."""
    limits = Limits(time_limit, threads, seed, checker=checker)
    data = optional_data(points, labels, divide, limits)
    found = limits.run(
        "audit",
        network=core_for(network, data),
        data=data.source if data else None,
        scores=scores,
        output_classes=class_names(output_classes),
    )
    orthogonal, injective = ((one["holds"], one["reason"]) for one in found["decided"])
    return Audit._of(
        found,
        list(map(_layer, found["layers"])) if found["is_chain"] else [],
        found["hidden_layers"] or 0,
        bounds(found["finer_lipschitz"]),
        bounds(found["lipschitz_squared"]),
        _pair(found["lipschitz"]["pair"]),
        bounds(found["distance_squared"]),
        found["radii"],
        [findings(depth, data) for depth in found["depths"]] if data else [],
        found["correct"],
        maps=[] if found["is_chain"] else list(map(_map, found["layers"])),
        collision=_pair(found["collision"]),
        of_scores=found["of_scores"],
        outputs_of_classes=matching_of(found, data),
        _orthogonal=orthogonal,
        _injective=injective,
    )

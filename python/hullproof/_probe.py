"""Separability and distances, layer by layer."""

from dataclasses import dataclass

from hullproof._certified import Bounds, Certified, Fields, columns_of
from hullproof._data import Data, Labels
from hullproof._display import Table, tally
from hullproof._exact import ArrayLike, Divisor
from hullproof._findings import Finding, findings
from hullproof._limits import Checker, Limits
from hullproof._local_audit import StretchBounds, stretch_bounds
from hullproof._nearness import Eps, Norm, Range, nearness
from hullproof._network import NetworkLike, core_for


@dataclass(frozen=True)
class ProbedLayer:
    """Which classes are separable after one layer."""

    #: "input", or as the network's file names the activation.
    name: str
    results: list[Finding]
    #: The extremes of |dz|²/|dx|² from the input, over all pairs of the points or of a sample.
    #: After a curve they are approximate, and not certified.
    distortion: Bounds | None
    #: With `eps` or `hulls`: certified bounds on the same ratio for all pairs within a region.
    distance_squared: StretchBounds | None = None

    def __bool__(self) -> bool:
        """Whether every pair of classes is separable here."""
        return all(self.results)


@dataclass(frozen=True, repr=False)
class Probe(Certified):
    """The result of `probe`. It is true if all pairs are separable after the last layer."""

    #: The input, then each activation's output.
    layers: list[ProbedLayer]

    def __bool__(self) -> bool:
        """Whether every pair of classes is separable after the last activation."""
        return bool(self.layers[-1])

    def _headline(self) -> str:
        return "after the last activation, " + tally(
            finding.verdict for finding in self.layers[-1].results
        )

    def _table(self) -> Table:
        has_regions = any(layer.distance_squared for layer in self.layers)
        verdicts = "separable", "overlapping", "undecided"
        return [
            {"layer": layer.name}
            | {v: sum(finding.verdict == v for finding in layer.results) for v in verdicts}
            | columns_of("distortion", layer.distortion)
            | (columns_of("distance_squared", layer.distance_squared) if has_regions else {})
            for layer in self.layers
        ]


def _layer(fields: Fields, data: Data) -> ProbedLayer:
    pairs = fields["distortion"]
    ratios = Bounds(pairs["smallest"]["ratio"], pairs["largest"]["ratio"]) if pairs else None
    nearby = stretch_bounds(fields["distance_squared"]) if "distance_squared" in fields else None
    return ProbedLayer(fields["name"], findings(fields["results"], data), ratios, nearby)


def probe(
    network: NetworkLike,
    points: ArrayLike,
    labels: Labels,
    *,
    margin: bool = False,
    errors: bool = False,
    eps: Eps | None = None,
    norm: Norm = "inf",
    range: Range | None = None,
    hulls: bool = False,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Probe:
    """Decide for the input, and after each activation, which pairs of classes are separable."""
    limits = Limits(time_limit, threads, seed, checker=checker)
    data = Data(points, labels, divide, limits)
    own = core_for(network, data)
    near = (
        None if eps is None and range is None and not hulls else nearness(eps, norm, range, hulls)
    )
    found = limits.run(
        "probe", network=own, data=data.source, margin=margin, errors=errors, near=near
    )
    return Probe._of(found, [_layer(fields, data) for fields in found["layers"]])

"""Separability and distances, layer by layer."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from hullproof import _core, _exact
from hullproof._certified import Bounds, Certified, bounds
from hullproof._exact import ArrayLike, Divisor
from hullproof._findings import Finding, findings
from hullproof._networks import Network, NetworkLike


@dataclass(frozen=True)
class ProbedLayer:
    #: "input", or as the network's file names the rectifier.
    name: str
    results: list[Finding]
    #: The extremes of |dz|²/|dx|² from the input, over all pairs of the points or of a sample.
    distortion: Bounds | None

    def __bool__(self) -> bool:
        """Whether every pair of classes is separable here."""
        return all(self.results)


@dataclass(frozen=True)
class Probe(Certified):
    #: The input, then each rectifier's output.
    layers: list[ProbedLayer]

    def __bool__(self) -> bool:
        """Whether every pair of classes is separable after the last rectifier."""
        return bool(self.layers[-1])


def probe(
    network: NetworkLike,
    points: ArrayLike,
    labels: Iterable[Hashable],
    *,
    margin: bool = False,
    errors: bool = False,
    divide: Divisor = None,
    time_limit: float | None = None,
    seed: int = 0,
) -> Probe:
    """Decide for the input, and after each rectifier, which pairs of classes are separable."""
    data = _exact.Labelled(points, labels, divide)
    found = _core.probe(
        Network(network)._core, data.data, margin, errors, _exact.limits(time_limit, seed)
    )
    layers = [
        ProbedLayer(name, findings(results, data), bounds(distortion))
        for name, results, distortion in found["layers"]
    ]
    return Probe(found["certificate"], found["statements"], layers, notices=found["notices"])

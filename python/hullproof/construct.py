"""Networks built by hand, and two weaknesses of any network (docs/constructions.md)."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Certified
from hullproof._data import Data, Labels
from hullproof._exact import ArrayLike, Divisor, Number
from hullproof._findings import Combination, combinations
from hullproof._limits import Checker, Limits
from hullproof._network import Network, NetworkLike, core_for, network_of
from hullproof._points import Proof, proof_of


@dataclass(frozen=True, repr=False)
class Indicator(Certified):
    """A network that is 1 on one class and 0 on all other points, or why there is none."""

    #: Its one output is exactly 1 on the class, and 0 on all other points.
    network: Network | None
    #: Without a network, why there is none of that shape: within the class, and outside it.
    common_point: tuple[Combination, ...] | None

    def __bool__(self) -> bool:
        return self.network is not None

    def _headline(self) -> str:
        return f"hidden units {self.network.hidden_units}" if self.network else "impossible"


class Ray(NamedTuple):
    """At origin + t * direction, t >= 0, the output `winner` leads by more than t * growth."""

    origin: list[Fraction]
    direction: list[Fraction]
    winner: int
    growth: Fraction


class AdversarialPair(NamedTuple):
    """The largest output is `answer` at the point of that row, and `moved_answer` at `moved`."""

    row: int
    moved: list[Fraction]
    answer: int
    moved_answer: int
    distance_squared: Fraction


@dataclass(frozen=True, repr=False)
class Weakness(Certified):
    """The result of `ray` or `adversarial`. It is true if the search found one."""

    #: Finding none proves nothing.
    found: Ray | AdversarialPair | None

    def __bool__(self) -> bool:
        return self.found is not None

    def _headline(self) -> str:
        return type(self.found).__name__ if self.found else "none found"


def _indicator_of(found: _core.Answer) -> Indicator:
    return Indicator._of(found, network_of(found), combinations(found["overlap"]))


def _indicator(
    shape: str,
    points: ArrayLike,
    labels: Labels,
    *,
    inside: Hashable | None = None,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
) -> Indicator:
    limits = Limits(time_limit, threads, checker=checker)
    data = Data(points, labels, divide, limits)
    name = None if inside is None else data.name(inside)
    return _indicator_of(limits.run("indicator", data=data.source, shape=shape, inside=name))


def half_space(points: ArrayLike, labels: Labels, **options: Any) -> Indicator:
    """Two units, if the class `inside` (by default the last) is separable from the rest."""
    return _indicator("half_space", points, labels, **options)


def polytope(points: ArrayLike, labels: Labels, **options: Any) -> Indicator:
    """An AND of half-spaces, if the hull of the class `inside` holds no other point."""
    return _indicator("polytope", points, labels, **options)


def memoriser(points: ArrayLike, labels: Labels, **options: Any) -> Indicator:
    """An OR of small cubes, one around each point of the class `inside`."""
    return _indicator("memoriser", points, labels, **options)


def truth_table(digits: str, *, checker: Checker = "cpp") -> Indicator:
    """A Boolean function, from its values at s = 0, 1, 2 and so on, where s = x0 + 2 x1 + ..."""
    return _indicator_of(Limits(checker=checker).run("truth_table", digits=digits))


def tree(
    points: ArrayLike,
    labels: Labels,
    *,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
) -> Proof:
    """A cascade whose parts are the leaves of a decision tree."""
    limits = Limits(time_limit, threads, checker=checker)
    data = Data(points, labels, divide, limits)
    found = limits.run("tree", data=data.source)
    return proof_of(found, found["proof_verdict"], data)


def ray(
    network: NetworkLike,
    *,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Weakness:
    """Look for a direction in which the network grows ever more confident."""
    found = Limits(time_limit, threads, seed, checker=checker).run("ray", network=core_for(network))
    is_found = found["verdict"] == "constructed"
    return Weakness._of(found, Ray(*(found[key] for key in Ray._fields)) if is_found else None)


def adversarial(
    network: NetworkLike,
    points: ArrayLike,
    *,
    range: tuple[Number, Number] | None = None,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Weakness:
    """Look for an input near one of the points at which the network answers otherwise."""
    limits = Limits(time_limit, threads, seed, checker=checker)
    data = Data(points, None, divide, limits)
    own, ends = core_for(network, data), _exact.value_range(range)
    found = limits.run("adversarial", network=own, data=data.source, range=ends)
    if found["verdict"] != "constructed":
        return Weakness._of(found, None)
    others = (found[key] for key in ("moved", "winner", "moved_winner", "distance_squared"))
    return Weakness._of(found, AdversarialPair(found["line"] - 1, *others))

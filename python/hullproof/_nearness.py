"""The keywords that say which inputs a function asks about (docs/python.md, "Regions")."""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal

from hullproof import _core, _exact
from hullproof._core import InputError
from hullproof._data import Labels, optional_data
from hullproof._exact import ArrayLike, Number
from hullproof._limits import Limits
from hullproof._network import Network, NetworkLike, network_for
from hullproof._property import property_file

Norm = Literal["inf", "2"] | float
#: One for all columns, one for each column or channel, or by name, with the key None for the rest.
Eps = Number | Iterable[Number] | Mapping[Hashable, Number]
Ends = tuple[Number, Number]
Range = Ends | Iterable[Ends] | Mapping[Hashable, Ends]

#: Beside `points` and `labels`.
_KEYWORDS = {
    "box",
    "eps",
    "norm",
    "range",
    "hulls",
    "divide",
    "scores",
    "time_limit",
    "threads",
    "checker",
    "seed",
}


def norm_name(norm: Norm) -> str:
    if str(norm) not in ("inf", "2", "2.0"):
        raise InputError(f'the norm is "inf" or 2, not {norm!r}')
    return str(norm).removesuffix(".0")


def _is_several(value: Any) -> bool:
    return (
        isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0
    )


def _by_column(values: Any, is_one: bool) -> list[tuple[str, Any]]:
    if hasattr(values, "items"):
        return [("" if name is None else str(name), value) for name, value in values.items()]
    return [("", value) for value in ([values] if is_one else values)]


def nearness(eps: Eps | None, norm: Norm, range: Range | None, hulls: bool) -> dict[str, Any]:
    """As the core takes them."""
    distances = [] if eps is None else _by_column(eps, not _is_several(eps))
    ranges = [] if range is None else _by_column(range, not any(map(_is_several, range)))
    return {
        "eps": [(name, _exact.number(value)) for name, value in distances],
        "range": [(name, _exact.value_range(ends)) for name, ends in ranges],
        "norm": norm_name(norm),
        "hulls": hulls,
    }


class Question:
    """About one network or two, on a region."""

    def __init__(
        self,
        networks: list[NetworkLike],
        points: ArrayLike,
        labels: Labels | None,
        options: dict[str, Any],
    ) -> None:
        if unknown := sorted(options.keys() - _KEYWORDS):
            raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
        get = options.get
        self._options = options
        self._limits = Limits(
            get("time_limit"), get("threads"), get("seed", 0), checker=get("checker", "cpp")
        )
        self.data = optional_data(points, labels, get("divide"), self._limits)
        self.networks: list[Network] = [network_for(own, self.data) for own in networks]

    def run(self, job: str, **own: Any) -> _core.Answer:
        get = self._options.get
        with property_file(get("box")) as path:
            found = self._limits.run(
                job,
                network=self.networks[0]._core,
                box=path,
                data=self.data.source if self.data else None,
                near=nearness(get("eps"), get("norm", "inf"), get("range"), get("hulls", False)),
                scores=get("scores", False),
                **own,
            )
        for network in self.networks:
            if network._original:
                network._original.test_within(found["some_boxes"])
        return found

    def test_at(self, inputs: list[list[Fraction]]) -> None:
        """A model in Python must agree with its copy at the inputs that an answer shows."""
        for network in self.networks:
            if network._original:
                network._original.test_at(inputs)

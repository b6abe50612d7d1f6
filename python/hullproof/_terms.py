"""One number that depends on a network's inputs and outputs, linearly or piece by piece.

Sums and factors are pushed inside each largest or smallest, so max(a, b) + c is max(a + c, b + c).
A comparison of a term is then an `and` or an `or` of linear ones.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from hullproof._core import InputError

#: A sum of n absolute values has 2**n pieces.
MOST_PIECES = 4096
#: A longer list is shown by its ends.
SHOWN_PARTS = 8


class Variable(NamedTuple):
    #: "x" for an input, and "y" for an output.
    letter: str
    place: int


def shown_number(value: Fraction) -> str:
    """A float as Python prints it, and any other number as a fraction."""
    is_float = value.denominator > 1 and abs(value) < 2**53 and float(value) == value
    return repr(float(value)) if is_float else str(value)


def shown_parts(parts: Sequence[object], between: str, each: str = "{}") -> str:
    if len(parts) <= SHOWN_PARTS:
        return between.join(map(each.format, parts))
    ends = shown_parts(parts[:3], between, each), each.format(parts[-1])
    return f"{between}... {len(parts) - 4} more ...{between}".join(ends)


@dataclass(frozen=True)
class Linear:
    #: None of them is 0.
    weights: dict[Variable, Fraction]
    constant: Fraction = Fraction(0)

    def __str__(self) -> str:
        parts = []
        for (letter, place), weight in self.weights.items():
            factor = "" if abs(weight) == 1 else f"{shown_number(abs(weight))} * "
            parts.append(f"{'-' if weight < 0 else ''}{factor}{letter}[{place}]")
        if self.constant or not parts:
            parts.append(shown_number(self.constant))
        return shown_parts(parts, " + ").replace("+ -", "- ")


@dataclass(frozen=True)
class Extreme:
    #: Whether it is the largest of the parts, and not the smallest.
    is_largest: bool
    parts: tuple["Term", ...]

    def __str__(self) -> str:
        return f"{'max' if self.is_largest else 'min'}({shown_parts(self.parts, ', ')})"


Term = Linear | Extreme


def constant_of(term: Term) -> Fraction | None:
    return term.constant if isinstance(term, Linear) and not term.weights else None


def scaled(term: Term, factor: Fraction | int) -> Term:
    if factor == 0:
        return Linear({})
    if isinstance(term, Extreme):
        parts = tuple(scaled(part, factor) for part in term.parts)
        return Extreme(term.is_largest == (factor > 0), parts)
    weights = {variable: weight * factor for variable, weight in term.weights.items()}
    return Linear(weights, term.constant * factor)


def _pieces(term: Term) -> int:
    return 1 if isinstance(term, Linear) else sum(map(_pieces, term.parts))


def _added(first: Term, second: Term) -> Term:
    for own, other in (first, second), (second, first):
        if isinstance(own, Extreme):
            return Extreme(own.is_largest, tuple(_added(part, other) for part in own.parts))
    return total([first, second])


def total(terms: Iterable[Term]) -> Term:
    weights: dict[Variable, Fraction] = {}
    constant = Fraction(0)
    extremes = []
    for term in terms:
        if isinstance(term, Extreme):
            extremes.append(term)
            continue
        constant += term.constant
        for variable, weight in term.weights.items():
            weights[variable] = weights[variable] + weight if variable in weights else weight
    result: Term = Linear({key: weight for key, weight in weights.items() if weight}, constant)
    for extreme in extremes:
        if isinstance(result, Extreme) and _pieces(result) * _pieces(extreme) > MOST_PIECES:
            raise InputError(
                f"this sum of abs, max or min has more than {MOST_PIECES} linear pieces"
            )
        result = _added(result, extreme)
    return result


def difference(first: Term, second: Term) -> Term:
    return total([first, scaled(second, -1)])


def product(first: Term, second: Term) -> Term:
    for own, other in (first, second), (second, first):
        if (factor := constant_of(other)) is not None:
            return scaled(own, factor)
    raise InputError(f"({first}) * ({second}) is nonlinear: one factor must be a number")


def quotient(first: Term, second: Term) -> Term:
    if (divisor := constant_of(second)) is None:
        raise InputError(f"({first}) / ({second}) is nonlinear: the divisor must be a number")
    if divisor == 0:
        raise InputError(f"({first}) is divided by 0")
    return scaled(first, 1 / divisor)

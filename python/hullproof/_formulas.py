"""Linear inequalities, joined by `and` and `or`. The VNN-LIB reader gives them their meaning."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hullproof._terms import Extreme, Linear, Term, shown_parts

NEGATED = {"<": ">=", "<=": ">", ">=": "<", ">": "<="}
MIRRORED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}


@dataclass(frozen=True)
class Inequality:
    #: It is compared with 0.
    term: Linear
    relation: str

    def sides(self) -> tuple[Linear, str, Linear]:
        """As a person would write it: y[0] >= y[1], or x[0] - x[1] <= 3."""
        weights, constant = self.term.weights, self.term.constant
        positive = {variable: weight for variable, weight in weights.items() if weight > 0}
        negative = {variable: -weight for variable, weight in weights.items() if weight < 0}
        if negative and not positive:
            return Linear(negative), MIRRORED[self.relation], Linear({}, constant)
        if constant == 0:
            return Linear(positive), self.relation, Linear(negative)
        return Linear(weights), self.relation, Linear({}, -constant)

    def __str__(self) -> str:
        return " ".join(map(str, self.sides()))


@dataclass(frozen=True)
class Junction:
    #: Whether all parts must hold, and not just one.
    needs_all: bool
    parts: tuple["Formula", ...]

    def __str__(self) -> str:
        return shown_parts(self.parts, " & " if self.needs_all else " | ", "({})")


Formula = Inequality | Junction


def parts_of(formula: Formula, needs_all: bool) -> tuple[Formula, ...]:
    """Of an `and`, or of an `or`. Anything else is its own only part."""
    if isinstance(formula, Junction) and formula.needs_all == needs_all:
        return formula.parts
    return (formula,)


def joined(formulas: Iterable[Formula], needs_all: bool) -> Formula:
    parts = tuple(part for formula in formulas for part in parts_of(formula, needs_all))
    return parts[0] if len(parts) == 1 else Junction(needs_all, parts)


def negation(formula: Formula) -> Formula:
    if isinstance(formula, Inequality):
        return Inequality(formula.term, NEGATED[formula.relation])
    return Junction(not formula.needs_all, tuple(map(negation, formula.parts)))


def compared(term: Term, relation: str) -> Formula:
    """With 0, by any of Python's six relations."""
    if relation in ("==", "!="):
        equal = joined([compared(term, "<="), compared(term, ">=")], True)
        return equal if relation == "==" else negation(equal)
    if isinstance(term, Extreme):
        needs_all = term.is_largest == relation.startswith("<")
        return joined((compared(part, relation) for part in term.parts), needs_all)
    return Inequality(term, relation)


def _inequalities(formula: Formula) -> Iterator[Inequality]:
    if isinstance(formula, Inequality):
        yield formula
        return
    for part in formula.parts:
        yield from _inequalities(part)


def speaks_of_outputs(formula: Formula) -> bool:
    return any(key.letter == "y" for own in _inequalities(formula) for key in own.term.weights)

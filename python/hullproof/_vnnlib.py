"""Formulas as the text of VNN-LIB 1.0, with every number exact."""

import decimal
from fractions import Fraction

from hullproof._conditions import Sizes
from hullproof._formulas import Formula, Inequality, parts_of
from hullproof._terms import Linear


def _numeral(value: Fraction) -> str:
    """A decimal if there is one, as there is for every float, since all verifiers read those."""
    top, bottom = value.numerator, value.denominator
    context = decimal.Context(top.bit_length() + bottom.bit_length(), traps=[])
    quotient = context.divide(top, bottom)
    if context.flags[decimal.Inexact]:
        return f"(/ {decimal.Decimal(top)} {decimal.Decimal(bottom)})"
    return f"{quotient:f}"


def _sum(term: Linear) -> str:
    parts = []
    for (letter, place), weight in term.weights.items():
        name = f"{letter.upper()}_{place}"
        parts.append(name if weight == 1 else f"(* {_numeral(weight)} {name})")
    if term.constant or not parts:
        parts.append(_numeral(term.constant))
    return parts[0] if len(parts) == 1 else f"(+ {' '.join(parts)})"


def _conjunction(formula: Formula) -> str:
    return f"(and {' '.join(map(_condition, parts_of(formula, True)))})"


def _condition(formula: Formula) -> str:
    """Each alternative of an `or` is an `and`, even of one part, as in the competition's files."""
    if isinstance(formula, Inequality):
        left, relation, right = formula.sides()
        return f"({relation} {_sum(left)} {_sum(right)})"
    if formula.needs_all:
        return _conjunction(formula)
    return "(or" + "".join(f"\n  {_conjunction(part)}" for part in formula.parts) + ")"


def vnnlib_text(sizes: Sizes, region: Formula, violation: Formula) -> str:
    lines = [
        f"(declare-const {letter}_{k} Real)"
        for letter, count in zip("XY", sizes, strict=True)
        for k in range(count)
    ]
    for title, formula in ("The region", region), ("What must not happen", violation):
        lines += ["", f"; {title}."]
        lines += [f"(assert {_condition(part)})" for part in parts_of(formula, True)]
    return "\n".join(lines) + "\n"

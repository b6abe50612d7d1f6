"""A result's table for a paper. It needs no package of LaTeX's."""

from fractions import Fraction
from typing import Any

from hullproof._display import Table, cell_text, filled_keys

_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would belong to the \\ before them.
        "[": "{[}",
        "*": "{*}",
        "\n": " ",
    }
)


def _is_number(value: Any) -> bool:
    return isinstance(value, Fraction | int) and not isinstance(value, bool)


def _cell(key: str, value: Any, digits: int) -> str:
    text = cell_text(key, value, digits)
    if not _is_number(value):
        return text.translate(_ESCAPES)
    mantissa, _, exponent = text.partition("E")
    return rf"${mantissa} \times 10^{{{int(exponent)}}}$" if exponent else f"${text}$"


def table_latex(table: Table, digits: int) -> str:
    keys = filled_keys(table)
    sides = "".join("r" if any(_is_number(row[key]) for row in table) else "l" for key in keys)
    header = [key.replace("_", " ").translate(_ESCAPES) for key in keys]
    rows = [[_cell(key, row[key], digits) for key in keys] for row in table]
    first, *rest = (" & ".join(cells) + r" \\" for cells in [header, *rows])
    lines = [rf"\begin{{tabular}}{{{sides or 'l'}}}", r"\hline", first, r"\hline", *rest, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", ""])

"""Results in a few words, as tables, and in a notebook. Users' text stays text."""

import base64
import decimal
import html
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

Table = list[dict[str, Any]]
SHOWN_ROWS = 20


class Figure(NamedTuple):
    """One figure of a report, as SVG."""

    #: Fit for a file name.
    name: str
    title: str
    caption: str
    svg: str

    def __repr__(self) -> str:
        return f"<Figure {self.name}>"

    def _repr_html_(self) -> str:
        # As an image, so that its identifiers cannot clash with those of another figure.
        source = "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()
        return (
            f'<figure><img alt="{html.escape(self.title)}" src="{source}">'
            f"<figcaption>{html.escape(self.caption)}</figcaption></figure>"
        )


def tally(verdicts: Iterable[str]) -> str:
    return ", ".join(f"{n} {verdict}" for verdict, n in Counter(verdicts).most_common())


def decimal_of(value: Fraction, rounding: str = decimal.ROUND_HALF_EVEN, digits: int = 6) -> str:
    return str(decimal.Context(digits, rounding).divide(value.numerator, value.denominator))


def span(lower: Fraction, upper: Fraction) -> str:
    """Rounded outwards."""
    least, most = decimal_of(lower, decimal.ROUND_FLOOR), decimal_of(upper, decimal.ROUND_CEILING)
    return f"from {least} to {most}"


def cell_text(key: str, value: Any, digits: int = 6) -> str:
    """A bound is rounded so that it is still one."""
    if not isinstance(value, Fraction):
        return "" if value is None else str(value)
    if key.endswith(("lower", "safe_within")):
        return decimal_of(value, decimal.ROUND_FLOOR, digits)
    if key.endswith(("upper", "broken_within")):
        return decimal_of(value, decimal.ROUND_CEILING, digits)
    return decimal_of(value, digits=digits)


def filled_keys(table: Table) -> list[str]:
    return [
        key for key in (table[0] if table else ()) if any(row[key] is not None for row in table)
    ]


def table_html(table: Table) -> str:
    if not table:
        return ""

    def line(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    keys = filled_keys(table)
    rows = (line("td", (cell_text(key, row[key]) for key in keys)) for row in table[:SHOWN_ROWS])
    rest = len(table) - SHOWN_ROWS
    more = f"<p>and {rest} more; to_frame() gives all</p>" if rest > 0 else ""
    return f"<table>{line('th', keys)}{''.join(rows)}</table>{more}"

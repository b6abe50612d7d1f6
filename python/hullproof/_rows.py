"""The columns that go with a table, such as labels and counts, and rows that lack a value."""

import sys
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from hullproof import _exact
from hullproof._core import InputError
from hullproof._exact import ArrayLike

#: A value for each row, or the name of the data frame's column that holds them.
Column = Iterable[Any]


def take_columns(
    table: ArrayLike, wanted: Mapping[str, Column | None]
) -> tuple[ArrayLike, dict[str, Column]]:
    """The table without the columns that are named, and the values of all that are given."""
    columns = {use: column for use, column in wanted.items() if column is not None}
    for use, name in columns.items():
        if not (_exact.is_frame(table) and isinstance(name, str)):
            continue
        if name in table.columns:
            table, columns[use] = table.drop(columns=name), table[name]
        elif use != "labels" or len(name) != len(table):
            raise InputError(f"there is no column {name!r}")
    return table, columns


def numbers(column: Column, use: str) -> list[Fraction]:
    if isinstance(column, str) or not hasattr(values := _exact.plain(column), "__iter__"):
        raise InputError(f"{use} is a number for each row, or names a column of a data frame")
    exact = []
    for row, value in enumerate(values):
        try:
            exact.append(_exact.number(value))
        except InputError as error:
            raise InputError(f"{_exact.place(column, row)}, {use}: {error}") from error
    return exact


def _lacks_a_value(values: Any) -> bool:
    values = _exact.plain(values)
    if isinstance(values, list | tuple):
        return any(map(_lacks_a_value, values))
    try:
        return values is None or bool(values != values)
    except TypeError:  # pandas.NA has no truth value.
        return True


def _incomplete(table: ArrayLike) -> list[bool]:
    if _exact.is_frame(table):
        return list(table.isna().any(axis=1))
    if hasattr(table, "tocsr"):
        return list((table != table).getnnz(axis=1) > 0)
    if type(table) is getattr(sys.modules.get("numpy"), "ndarray", None) and table.dtype != object:
        return list((table != table).reshape(len(table), -1).any(axis=1))
    return [_lacks_a_value(row) for row in table]


def _indexable(table: ArrayLike) -> ArrayLike:
    if hasattr(table, "tocsr"):
        return table.tocsr()
    return table if hasattr(table, "shape") else list(table)


def _at(table: ArrayLike, rows: list[int]) -> ArrayLike:
    if isinstance(table, list):
        return [table[row] for row in rows]
    return table.iloc[rows] if hasattr(table, "iloc") else table[rows]


def with_stand_ins(
    table: ArrayLike, columns: dict[str, Column]
) -> tuple[ArrayLike, dict[str, Column], list[int]]:
    """Puts a complete row in the place of each that is not, and gives the source of each row.

    So every row keeps its position, in results, until the places get the weight 0.
    """
    table = _indexable(table)
    beside = {use: _indexable(column) for use, column in columns.items()}
    lacking = _incomplete(table)
    for use, column in beside.items():
        if len(column) != len(lacking):
            raise InputError(f"there are {len(lacking)} rows but {len(column)} {use}")
        lacking = [one or other for one, other in zip(lacking, _incomplete(column), strict=True)]
    if all(lacking):
        raise InputError("no row is complete")
    first = lacking.index(False)
    rows = [first if lacks else row for row, lacks in enumerate(lacking)]
    return _at(table, rows), {use: _at(column, rows) for use, column in beside.items()}, rows

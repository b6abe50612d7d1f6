"""Categorical columns of a data frame, as a coordinate for each value, which is 1 or 0."""

import sys
from collections.abc import Hashable
from typing import Any

from hullproof import _core, _exact
from hullproof._core import InputError
from hullproof._exact import ArrayLike

#: The values of each categorical column, in order, by the column's position.
Levels = dict[int, list[Any]]
#: A coordinate's column by name, the value where it is 1, and the column's position.
Feature = tuple[str, str | None, int]


def _is_number(value: Any) -> bool:
    try:
        _exact.number(value)
    except InputError:
        return False
    return True


def _holds_words(column: ArrayLike) -> bool:
    """A stray word among numbers stays an error."""
    if column.dtype == "category":
        return True
    return column.dtype.kind == "O" and not any(map(_is_number, column.dropna().unique()))


def _holds_truths(column: ArrayLike) -> bool:
    return bool(sys.modules["pandas"].api.types.infer_dtype(column) == "boolean")


def _levels(column: ArrayLike) -> list[Any]:
    if column.dtype == "category":
        return list(column.cat.categories)
    values = list(column.dropna().unique())
    return [values[k] for k in _core.level_order([str(value) for value in values])]


def levels_of(table: ArrayLike, names: list[Hashable], words_too: bool, truths_too: bool) -> Levels:
    if not _exact.is_frame(table):
        if names:
            raise InputError("categorical names columns of a data frame")
        return {}
    for name in names:
        if name not in table.columns:
            raise InputError(f"there is no column {name!r}")
    return {
        j: _levels(table.iloc[:, j])
        for j, name in enumerate(table.columns)
        if name in names
        or (words_too and _holds_words(table.iloc[:, j]))
        or (truths_too and _holds_truths(table.iloc[:, j]))
    }


def require_few_levels(frame: ArrayLike, levels: Levels) -> None:
    """For a regression, before a column of ids takes a coordinate for each row."""
    for j in levels:
        if (count := frame.iloc[:, j].nunique()) > _core.max_coefficients:
            raise InputError(
                f"column {frame.columns[j]!r} has {count} different values, and the limit is "
                f"{_core.max_coefficients}; leave it out"
            )


def coded(frame: ArrayLike, levels: Levels) -> tuple[ArrayLike, list[Feature]]:
    features: list[Feature] = [
        (str(name), level, j)
        for j, name in enumerate(frame.columns)
        for level in (map(str, levels[j]) if j in levels else [None])
    ]
    if not levels:
        return frame, features
    columns = []
    for j in range(len(frame.columns)):
        column = frame.iloc[:, j]
        if j in levels and (not levels[j] or column.isna().any()):
            raise InputError(f"{_exact.place(frame, column.isna().argmax(), j)}: has no value")
        columns += [column.isin([level]) for level in levels[j]] if j in levels else [column]
    return sys.modules["pandas"].concat(columns, axis=1), features

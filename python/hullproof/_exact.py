"""Arrays, lists and labels as the library takes them, with nothing rounded."""

import io
import math
import sys
from collections.abc import Hashable, Iterable
from fractions import Fraction
from numbers import Rational
from typing import Any

from hullproof import _core
from hullproof._core import InputError

#: A NumPy array, a tensor, a data frame, a SciPy sparse matrix, or nested lists of ints, floats,
#: Fractions, Decimals or strings.
ArrayLike = Any
#: What every coordinate is divided by, exactly: 255 for pixels.
Divisor = Fraction | float | str | None
#: Points or the path of their file, whether they have labels, and their divisor.
Data = tuple[str | _core.Points, bool, Fraction | None]


def number(value: Any) -> Fraction:
    """A float means its exact value, and a string or a Decimal what it says."""
    try:
        if isinstance(value, Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        if isinstance(value, float | str) or not hasattr(value, "as_integer_ratio"):
            return Fraction(value)
        return Fraction(*value.as_integer_ratio())
    except (ArithmeticError, TypeError, ValueError) as error:
        raise InputError(f"{value!r} is not a finite number") from error


def plain(values: ArrayLike) -> ArrayLike:
    """Lists of Python's own values, which hold every float of up to 64 bits exactly."""
    if hasattr(values, "to_numpy"):
        values = values.to_numpy(dtype=object)
    return values.tolist() if hasattr(values, "tolist") else values


def _sparse_coordinates(matrix: ArrayLike) -> _core.Coordinates:
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    count, width = rows.shape
    if not (count > 0 and 0 < width <= 2**31):
        raise InputError("a sparse matrix needs a row, and from 1 to 2**31 columns")
    if rows.nnz == 0:
        return _core.Coordinates.from_csr(width, [0] + [1] * count, [0], coordinates([[0]]))
    stored = coordinates(rows.data[:, None])
    return _core.Coordinates.from_csr(width, rows.indptr.tolist(), rows.indices.tolist(), stored)


def coordinates(rows: ArrayLike) -> _core.Coordinates:
    if hasattr(rows, "tocsr"):
        return _sparse_coordinates(rows)
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(rows, numpy.ndarray) and rows.ndim >= 2 and rows.size > 0:
        rows = rows.reshape(len(rows), -1)
        if type(rows) is numpy.ndarray and rows.dtype.kind in "biuf" and rows.itemsize <= 8:
            saved = io.BytesIO()
            numpy.save(saved, rows)
            return _core.Coordinates.from_npy(saved.getvalue())
    table = [plain(row) for row in plain(rows)]
    if not table or not all(isinstance(row, list | tuple) and row for row in table):
        raise InputError("expected a table of numbers, with one row for each point or unit")
    for index, row in enumerate(table):
        if len(row) != len(table[0]):
            raise InputError(f"row {index} has {len(row)} numbers, and row 0 has {len(table[0])}")
    return _core.Coordinates([[number(value) for value in row] for row in table])


def with_stand_ins(values: ArrayLike) -> ArrayLike:
    """Infinity and NaN become the largest double, which is past every bound on a float run."""
    values = plain(values)
    if isinstance(values, list | tuple):
        return [with_stand_ins(value) for value in values]
    return sys.float_info.max if isinstance(values, float) and not math.isfinite(values) else values


def data(origin: str | _core.Points, labelled: bool, divide: Divisor) -> Data:
    return origin, labelled, None if divide is None else number(divide)


def inputs(rows: ArrayLike, divide: Divisor) -> Data:
    return data(_core.Points(coordinates(rows)), False, divide)


class Labelled:
    """Points for the library, whose classes are named by text, and the way back to the labels."""

    def __init__(self, points: ArrayLike, labels: Iterable[Hashable], divide: Divisor) -> None:
        self._indices: dict[Hashable, int] = {}
        indices = [self._index(label) for label in plain(labels)]
        self.by_name = {str(label): label for label in self._indices}
        if len(self.by_name) < len(self._indices):
            raise InputError("two different labels have the same text")
        self._names = list(self.by_name)
        self.points = _core.Points(coordinates(points), indices, self._names)
        self.data = data(self.points, True, divide)
        self.classes = tuple(self.by_name[name] for name in self.points.class_names())

    def _index(self, label: Hashable) -> int:
        if not isinstance(label, Hashable) or label != label:
            raise InputError(f"{label!r} cannot be a label; give one label for each point")
        return self._indices.setdefault(label, len(self._indices))

    def name(self, label: Hashable) -> str:
        if label not in self._indices:
            raise InputError(f"there is no class {label!r}; the classes are {self.classes}")
        return self._names[self._indices[label]]


def limits(time_limit: float | None, seed: int) -> tuple[float | None, int]:
    if time_limit is not None and not 0 <= time_limit <= 1e9:
        raise InputError("time_limit is a number of seconds from 0 to 1e9")
    return time_limit, seed

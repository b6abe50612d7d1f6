"""Numbers and tables of numbers as the library takes them, with nothing rounded."""

import io
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from numbers import Rational
from typing import Any

from hullproof import _core
from hullproof._core import InputError
from hullproof._limits import Limits

#: A NumPy array, a tensor, a data frame, a SciPy sparse matrix, or nested lists of ints, floats,
#: Fractions, Decimals or strings.
ArrayLike = Any
#: A string such as "2/255" means what it says.
Number = Fraction | float | str
#: What every coordinate is divided by, exactly: 255 for pixels.
Divisor = Number | None
_SOURCES: ContextVar[Sequence[int] | None] = ContextVar("sources", default=None)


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


def optional_number(value: Number | None) -> Fraction | None:
    return None if value is None else number(value)


def value_range(ends: tuple[Number, Number] | None) -> tuple[Fraction, Fraction] | None:
    if ends is not None and len(ends) != 2:
        raise InputError("the range is two numbers: the least and the greatest coordinate")
    return None if ends is None else (number(ends[0]), number(ends[1]))


def plain(values: ArrayLike) -> ArrayLike:
    """Lists of Python's own values, which hold every float of up to 64 bits exactly."""
    if hasattr(values, "to_numpy"):
        values = values.to_numpy(dtype=object)
    return values.tolist() if hasattr(values, "tolist") else values


def is_frame(table: ArrayLike) -> bool:
    return hasattr(table, "select_dtypes")


def is_matrix(values: ArrayLike) -> bool:
    rows = plain(values)
    return isinstance(rows, list | tuple) and any(
        isinstance(plain(row), list | tuple) for row in rows
    )


@contextmanager
def copied_from(sources: Sequence[int] | None) -> Iterator[None]:
    """For so long, row k of a table is a copy of the user's row sources[k], which messages name."""
    token = _SOURCES.set(sources)
    try:
        yield
    finally:
        _SOURCES.reset(token)


def place(table: ArrayLike, row: int, column: int | None = None) -> str:
    """A row by its position, and in a data frame also by its index, if that is another."""
    sources = _SOURCES.get()
    position = sources[row] if sources and row < len(sources) else row
    words = f"row {position}"
    if hasattr(table, "iloc") and str(table.index[row]) != str(position):
        words += f" (index {table.index[row]})"
    if column is None:
        return words
    return f"{words}, column {table.columns[column] if is_frame(table) else column!r}"


def _cell(value: Any, table: ArrayLike, row: int, column: int) -> Fraction:
    try:
        return number(value)
    except InputError as error:
        raise InputError(f"{place(table, row, column)}: {error}") from error


def _frame_array(frame: ArrayLike) -> ArrayLike:
    """An array of numbers where that rounds nothing, and else one of Python's objects."""
    numpy, pandas = sys.modules["numpy"], sys.modules["pandas"]
    if len(frame.columns) and all(isinstance(one, pandas.SparseDtype) for one in frame.dtypes):
        types = set(frame.dtypes)
        if len(types) == 1 and types.pop().fill_value == 0:
            return frame.sparse.to_coo()
    frame = frame.infer_objects() if any(one == "O" for one in frame.dtypes) else frame
    types = {getattr(one, "numpy_dtype", one) for one in frame.dtypes}
    if not types or not all(isinstance(one, numpy.dtype) and one.kind in "biuf" for one in types):
        return frame.to_numpy(dtype=object)
    common = numpy.result_type(*types)
    integers = frame.select_dtypes("integer")
    rounds = common.kind == "f" and ((integers < -(2**53)) | (integers > 2**53)).any(axis=None)
    is_masked = types != set(frame.dtypes) and frame.isna().any(axis=None)
    return frame.to_numpy(dtype=object if rounds or is_masked else common)


def _tensor_array(tensor: ArrayLike) -> ArrayLike:
    torch = sys.modules["torch"]
    tensor = tensor.detach().cpu()
    if tensor.is_floating_point() and tensor.dtype != torch.float64:
        tensor = tensor.float()
    if tensor.layout == torch.strided or tensor.dim() != 2:
        return tensor.to_dense().numpy()
    from scipy.sparse import coo_matrix

    stored = (tensor if tensor.is_sparse else tensor.to_sparse_coo()).coalesce()
    return coo_matrix((stored.values().numpy(), tuple(stored.indices().numpy())), stored.shape)


def _array_coordinates(array: ArrayLike) -> _core.Coordinates:
    saved = io.BytesIO()
    sys.modules["numpy"].save(saved, array)
    return _core.Coordinates.from_npy(saved.getvalue())


def _sparse_coordinates(matrix: ArrayLike, table: ArrayLike) -> _core.Coordinates:
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    count, width = rows.shape
    if not (count > 0 and 0 < width <= 2**31):
        raise InputError("a sparse matrix needs a row, and from 1 to 2**31 columns")
    if rows.nnz == 0:
        return _core.Coordinates.from_csr(width, [0] + [1] * count, [0], coordinates([[0]]))
    if not (finite := sys.modules["numpy"].isfinite(rows.data)).all():
        k = finite.argmin()
        row = int(rows.indptr.searchsorted(k, "right")) - 1
        _cell(float(rows.data[k]), table, row, int(rows.indices[k]))
    stored = coordinates(rows.data[:, None])
    return _core.Coordinates.from_csr(width, rows.indptr.tolist(), rows.indices.tolist(), stored)


def _listed_coordinates(rows: Sequence[Any], table: ArrayLike, limits: Limits) -> _core.Coordinates:
    exact: list[list[Fraction]] = []
    for i, row in enumerate(map(plain, rows)):
        limits.poll()
        if not isinstance(row, list | tuple) or not row:
            exact.clear()
            break
        if exact and len(row) != len(exact[0]):
            first = f"{place(table, 0)} has {len(exact[0])}"
            raise InputError(f"{place(table, i)} has {len(row)} numbers, and {first}")
        exact.append([_cell(value, table, i, j) for j, value in enumerate(row)])
    if not exact:
        raise InputError("expected a table of numbers, with one row for each point or unit")
    return _core.Coordinates(exact)


def coordinates(table: ArrayLike, limits: Limits | None = None) -> _core.Coordinates:
    numpy, torch = sys.modules.get("numpy"), sys.modules.get("torch")
    rows = _frame_array(table) if is_frame(table) else table
    if torch and isinstance(rows, torch.Tensor):
        rows = _tensor_array(rows)
    if hasattr(rows, "tocsr"):
        return _sparse_coordinates(rows, table)
    if numpy and isinstance(rows, numpy.ndarray) and rows.ndim >= 2 and rows.size > 0:
        rows = rows.reshape(len(rows), -1)
        if rows.dtype.kind in "biuf" and rows.itemsize <= 8 and not numpy.ma.is_masked(rows):
            rows = numpy.asarray(rows)
            if not (finite := numpy.isfinite(rows)).all():
                i, j = map(int, numpy.unravel_index(finite.argmin(), rows.shape))
                _cell(float(rows[i, j]), table, i, j)
            return _array_coordinates(rows)
    if isinstance(rows, str) or not hasattr(rows := plain(rows), "__iter__"):
        raise InputError(f"expected a table of numbers, not a {type(table).__name__}")
    return _listed_coordinates(rows, table, limits or Limits())


def made_finite(values: ArrayLike) -> ArrayLike:
    """Infinity and NaN become the largest double, which is past every bound on a float run."""
    values = plain(values)
    if isinstance(values, list | tuple):
        return [made_finite(value) for value in values]
    return sys.float_info.max if isinstance(values, float) and not math.isfinite(values) else values

"""A data frame's dates, times and durations as exact numbers of days."""

import datetime
import sys
from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from hullproof import _core, _exact
from hullproof._core import InputError
from hullproof._exact import ArrayLike

_EPOCH = datetime.datetime(1970, 1, 1)


def _is_date(value: Any) -> bool:
    if isinstance(value, str):
        return _core.looks_like_date(value)
    return isinstance(value, datetime.date | datetime.timedelta)


def _holds_dates(column: ArrayLike) -> bool:
    """A stray word among dates stays an error."""
    if column.dtype == "category" or column.dtype.kind not in "OMm":
        return False
    values = column.dropna()
    return 2 * sum(map(_is_date, values)) > len(values)


def _days(value: Any) -> Fraction | None:
    """None unless it is a date. A time with a zone counts from midnight in UTC."""
    if isinstance(value, str):
        days = _core.days_of_date(value)
        return None if days is None else Fraction(days)
    if isinstance(value, datetime.datetime):
        value -= _EPOCH.replace(tzinfo=datetime.timezone.utc if value.tzinfo else None)
    elif isinstance(value, datetime.date):
        value -= _EPOCH.date()
    if not isinstance(value, datetime.timedelta):
        return None
    nanoseconds = 1000 * value.microseconds + getattr(value, "nanoseconds", 0)
    return value.days + (value.seconds + Fraction(nanoseconds, 10**9)) / 86400


def _column_of_days(frame: ArrayLike, j: int) -> ArrayLike:
    column = frame.iloc[:, j]
    numbers: list[Fraction | int] = []
    for row, (value, is_missing) in enumerate(zip(column, column.isna(), strict=True)):
        if is_missing:
            raise InputError(f"{_exact.place(frame, row, j)}: has no value")
        if (days := _days(value)) is None:
            raise InputError(
                f"{_exact.place(frame, row, j)}: {value!r} is not a date of the form 2024-12-31; "
                "convert the column with pandas.to_datetime, or name it in categorical"
            )
        numbers.append(days.numerator if days.denominator == 1 else days)
    return sys.modules["pandas"].Series(numbers, frame.index, name=column.name)


def as_days(
    frame: ArrayLike, factors: list[Hashable], dropped: list[int]
) -> tuple[ArrayLike, list[Hashable]]:
    """The frame with days since 1970-01-01 in its columns of dates, and the names of those.

    The rows that are `dropped` have no say in which columns those are.
    """
    columns = [column for _, column in frame.items()]
    kept = frame.reset_index(drop=True).drop(index=dropped).items()
    dated = [j for j, (name, one) in enumerate(kept) if name not in factors and _holds_dates(one)]
    if not dated:
        return frame, []
    for j in dated:
        columns[j] = _column_of_days(frame, j)
    return sys.modules["pandas"].concat(columns, axis=1), [frame.columns[j] for j in dated]

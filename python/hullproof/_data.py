"""Points for the library, whose classes are named by text, and the way back to the labels."""

import dataclasses
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import TypeVar

from hullproof import _core, _dates, _exact, _factors, _rows
from hullproof._certified import Certified
from hullproof._core import InputError
from hullproof._exact import ArrayLike, Divisor
from hullproof._limits import Limits

#: One for each point, or the name of the data frame's column that holds them.
Labels = Iterable[Hashable]
_Result = TypeVar("_Result", bound=Certified)


def _is_label(value: object) -> bool:
    try:
        hash(value)
        return bool(value == value)
    except TypeError:  # pandas.NA has no truth value.
        return False


class Data:
    def __init__(
        self,
        points: ArrayLike,
        labels: Labels | None,
        divide: Divisor,
        limits: Limits,
        categorical: Iterable[Hashable] = (),
        *,
        words_are_factors: bool = False,
        truths_are_factors: bool = False,
        like: "Data | None" = None,
        drop_incomplete: bool = False,
        counts: dict[str, _rows.Column | None] | None = None,
    ) -> None:
        """With `like`, the columns and the values of the categorical ones are those of that.

        `counts` may have "weights", "successes" and "failures".
        """
        factors: list[Hashable] = [categorical] if isinstance(categorical, str) else [*categorical]
        points, columns = _rows.take_columns(points, {"labels": labels, **(counts or {})})
        #: The classes in the order of their categories, if the labels are a Categorical of pandas.
        self.declared = [*getattr(getattr(columns.get("labels"), "dtype", None), "categories", ())]
        #: What lies between the given table and the points.
        self.notices: list[str] = []
        sources: list[int] = []
        if drop_incomplete:
            points, columns, sources = _rows.with_stand_ins(points, columns)
        dropped = [row for row, source in enumerate(sources) if source != row]
        given = points
        labels = columns.pop("labels", None)
        with _exact.copied_from(sources):
            if words_are_factors and _exact.is_frame(points):
                points, dated = _dates.as_days(points, factors, dropped)
                self.notices += [
                    f"column {name!r} is read as days since 1970-01-01" for name in dated
                ]
            #: The names of a data frame's columns, or none.
            self.columns = [str(name) for name in points.columns] if _exact.is_frame(points) else []
            #: Of one point, where the table says it.
            self.shape = tuple(getattr(points, "shape", ())[1:]) or None
            if like:
                self.require_columns(like.columns)
            self.levels: _factors.Levels = (
                like.levels
                if like
                else _factors.levels_of(points, factors, words_are_factors, truths_are_factors)
            )
            if words_are_factors:
                _factors.require_few_levels(points, self.levels)
            points, features = _factors.coded(points, self.levels) if self.columns else (points, [])
            coordinates = _exact.coordinates(points, limits)
            self._indices: dict[Hashable, int] = {}
            self.by_name: dict[str, Hashable] = {}
            self.classes: tuple[Hashable, ...] = ()
            if labels is None:
                self.points = _core.Points(coordinates)
            else:
                self._label(coordinates, labels)
            self.points.name_columns(features)
            if columns or dropped:
                self._keep_observed(given, columns, dropped)
        labelled = labels is not None or "successes" in columns
        if labelled:
            self.classes = tuple(self.by_name[name] for name in self.points.class_names())
        self.source = self.points, labelled, _exact.optional_number(divide)

    def _keep_observed(
        self, table: ArrayLike, counts: dict[str, _rows.Column], dropped: list[int]
    ) -> None:
        exact = {name: _rows.numbers(column, name) for name, column in counts.items()}
        if dropped:
            weights = exact.setdefault("weights", [Fraction(1)] * self.points.size())
            for row in dropped:
                weights[row] = Fraction(0)
            self.notices.append(f"incomplete rows are left out: {len(dropped)}")
        self.points = self.points.observed(
            exact.get("weights"),
            exact.get("successes"),
            exact.get("failures"),
            lambda row: _exact.place(table, row),
        )
        if "weights" in counts:
            self.notices.append("a row of weight 0 is left out, and other weights do not matter")
        if "successes" in counts:
            self.by_name = {name: name for name in self.points.class_names()}
            self._indices = {name: k for k, name in enumerate(self.by_name)}
            self.notices.append("a row gives a point for its failures and one for its successes")

    def noted(self, result: _Result) -> _Result:
        """The result, with what lies between the given table and the points."""
        return dataclasses.replace(result, notices=self.notices + result.notices)

    def _label(self, coordinates: _core.Coordinates, labels: Labels) -> None:
        indices = []
        for row, label in enumerate(_exact.plain(labels)):
            if not _is_label(label):
                where = _exact.place(labels, row)
                raise InputError(f"{where}: {label!r} cannot be a label; give one for each point")
            indices.append(self._indices.setdefault(label, len(self._indices)))
        self.by_name = {str(label): label for label in self._indices}
        if len(self.by_name) < len(self._indices):
            raise InputError("two different labels have the same text")
        self.points = _core.Points(coordinates, indices, list(self.by_name))

    def sample(self, most: int) -> list[list[Fraction]]:
        """Evenly spaced points, as a network gets them."""
        divisor = self.source[2]
        rows = self.points.sample(most)
        return [[value / divisor for value in row] for row in rows] if divisor else rows

    def require_columns(self, expected: list[str]) -> None:
        """Where both have names."""
        for j, (own, other) in enumerate(zip(self.columns, expected, strict=False)):
            if own != other:
                raise InputError(f"column {j} is {own!r}, where {other!r} is expected")

    def name(self, label: Hashable) -> str:
        if label not in self._indices:
            raise InputError(f"there is no class {label!r}; the classes are {self.classes}")
        return list(self.by_name)[self._indices[label]]


def optional_data(
    points: ArrayLike, labels: Labels | None, divide: Divisor, limits: Limits
) -> Data | None:
    if points is None and labels is not None:
        raise InputError("labels need their points")
    return None if points is None else Data(points, labels, divide, limits)

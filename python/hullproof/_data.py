"""Points for the library, whose classes are named by text, and the way back to the labels."""

from collections.abc import Hashable, Iterable
from fractions import Fraction

from hullproof import _core, _exact, _factors
from hullproof._core import InputError
from hullproof._exact import ArrayLike, Divisor
from hullproof._limits import Limits

#: One for each point, or the name of the data frame's column that holds them.
Labels = Iterable[Hashable]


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
    ) -> None:
        """With `like`, the columns and the values of the categorical ones are those of that."""
        if _exact.is_frame(points) and isinstance(labels, str):
            if labels in points.columns:
                points, labels = points.drop(columns=labels), points[labels]
            elif len(labels) != len(points):
                raise InputError(f"there is no column {labels!r}")
        #: The names of a data frame's columns, or none.
        self.columns = [str(name) for name in points.columns] if _exact.is_frame(points) else []
        #: Of one point, where the table says it.
        self.shape = tuple(getattr(points, "shape", ())[1:]) or None
        if like:
            self.require_columns(like.columns)
        self.levels: _factors.Levels = (
            like.levels
            if like
            else _factors.levels_of(points, categorical, words_are_factors, truths_are_factors)
        )
        points, features = _factors.coded(points, self.levels) if self.columns else (points, [])
        coordinates = _exact.coordinates(points, limits)
        self._indices: dict[Hashable, int] = {}
        self.by_name: dict[str, Hashable] = {}
        self.classes: tuple[Hashable, ...] = ()
        #: The classes in the order of their categories, if the labels are a Categorical of pandas.
        self.declared = [*getattr(getattr(labels, "dtype", None), "categories", ())]
        if labels is None:
            self.points = _core.Points(coordinates)
        else:
            self._label(coordinates, labels)
        self.points.name_columns(features)
        self.source = self.points, labels is not None, _exact.optional_number(divide)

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
        self.classes = tuple(self.by_name[name] for name in self.points.class_names())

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

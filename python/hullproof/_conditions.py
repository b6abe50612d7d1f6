"""What a comparison of inputs and outputs gives, with &, | and ~ (docs/python.md)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, NoReturn

from hullproof._core import InputError
from hullproof._formulas import Formula, joined, negation

NEEDS_BRACKETS = "&, | and ~ take conditions, each in brackets: (x[0] >= 0) & (x[1] >= 0)"


class Sizes(NamedTuple):
    inputs: int
    outputs: int


def common_sizes(sizes: Iterable[Sizes]) -> Sizes:
    first, *others = sorted(set(sizes))
    if others:
        raise InputError(
            f"these are the symbols of two networks, variables{tuple(first)} "
            f"and variables{tuple(others[0])}"
        )
    return first


class Condition:
    """A statement about inputs and outputs. A comparison of vectors asks it of every entry."""

    def __init__(self, sizes: Sizes, entries: Sequence[Formula]) -> None:
        self._sizes = sizes
        #: There are several only in a comparison of vectors.
        self._entries = entries

    @property
    def _formula(self) -> Formula:
        return joined(self._entries, True)

    def all(self) -> "Condition":
        """A comparison of vectors holds in every entry."""
        return Condition(self._sizes, [self._formula])

    def any(self) -> "Condition":
        """A comparison of vectors holds in some entry."""
        return Condition(self._sizes, [joined(self._entries, False)])

    def implies(self, other: "Condition") -> "Condition":
        """Wherever this holds, so does the other."""
        return ~self._single("implies") | all_of([other])

    def _single(self, operation: str) -> "Condition":
        """NumPy would work entry by entry, which means something else than on the whole."""
        if len(self._entries) > 1:
            raise InputError(
                f"{operation} on a comparison of vectors is ambiguous; "
                "say which entries, as in (y <= 1).all() or (y <= 1).any()"
            )
        return self

    def __and__(self, other: "Condition") -> "Condition":
        return all_of([self, other])

    def __or__(self, other: "Condition") -> "Condition":
        return any_of([self, other])

    __rand__, __ror__ = __and__, __or__

    def __invert__(self) -> "Condition":
        return Condition(self._sizes, [negation(self._single("~")._formula)])

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a condition is not true or false until it is verified. Write &, | and ~ for and, or "
            "and not; x.between(0, 1) for 0 <= x <= 1; hullproof.all_of and any_of for all and "
            "any; y.max() for max(y)"
        )

    def __repr__(self) -> str:
        return str(self._formula)


def _combined(conditions: Iterable[Condition], needs_all: bool) -> Condition:
    if isinstance(conditions, Condition):
        raise InputError("give a list of conditions; a comparison of vectors has .all() and .any()")
    parts = list(conditions)
    if not parts:
        raise InputError("there are no conditions to join")
    for part in parts:
        if not isinstance(part, Condition):
            raise InputError(f"{part!r:.60} is no condition; {NEEDS_BRACKETS}")
    formulas = ((part if needs_all else part._single("|"))._formula for part in parts)
    return Condition(common_sizes(part._sizes for part in parts), [joined(formulas, needs_all)])


def all_of(conditions: Iterable[Condition]) -> Condition:
    """Each of the conditions holds."""
    return _combined(conditions, True)


def any_of(conditions: Iterable[Condition]) -> Condition:
    """At least one of the conditions holds."""
    return _combined(conditions, False)

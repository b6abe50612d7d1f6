"""Symbols for a network's inputs and outputs, and arithmetic on them (docs/python.md)."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any, NoReturn, TypeVar

from hullproof import _exact, _terms
from hullproof._conditions import NEEDS_BRACKETS, Condition, Sizes, common_sizes
from hullproof._core import InputError
from hullproof._formulas import compared
from hullproof._terms import Extreme, Linear, Term, Variable

#: An Expression, a number, or an array or a list of those, which is flattened.
Operand = Any
_Result = TypeVar("_Result")


def _leaves(values: Any) -> Iterator[Any]:
    """Of an array or of nested lists, the last axis fastest."""
    values = _exact.plain(values)
    if not isinstance(values, list | tuple | range):
        yield values
        return
    for value in values:
        yield from _leaves(value)


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


class Expression:
    """A number or a vector that depends on a network's inputs and outputs. See `variables`."""

    #: Makes NumPy leave `array <= x` and `array @ x` to the methods here.
    __array_ufunc__ = None

    def __init__(self, sizes: Sizes, terms: Sequence[Term], is_vector: bool) -> None:
        self._sizes, self._terms, self._is_vector = sizes, terms, is_vector

    def _scalar(self, term: Term) -> "Expression":
        return Expression(self._sizes, [term], False)

    def _operand(self, value: Operand) -> "Expression":
        if isinstance(value, Expression):
            common_sizes([self._sizes, value._sizes])
            return value
        if isinstance(value, Condition):
            raise InputError(f"a condition is no number; {NEEDS_BRACKETS}")
        value = _exact.plain(value)
        if not isinstance(value, list | tuple | range):
            return self._scalar(Linear({}, _exact.number(value)))
        terms = [term for leaf in _leaves(value) for term in self._operand(leaf)._terms]
        if not terms:
            raise InputError("the array is empty")
        return Expression(self._sizes, terms, True)

    def _paired(self, other: "Expression", apply: Callable[[Term, Term], _Result]) -> list[_Result]:
        """Entry by entry. A number stands for each entry of a vector."""
        counts = len(self._terms), len(other._terms)
        if self._is_vector and other._is_vector and counts[0] != counts[1]:
            raise InputError(f"a vector of {counts[0]} entries meets one of {counts[1]}")
        sides = ([*own._terms] * (1 if own._is_vector else max(counts)) for own in (self, other))
        return list(map(apply, *sides))

    def _computed(self, value: Operand, apply: Callable[[Term, Term], Term]) -> "Expression":
        other = self._operand(value)
        is_vector = self._is_vector or other._is_vector
        return Expression(self._sizes, self._paired(other, apply), is_vector)

    def __add__(self, other: Operand) -> "Expression":
        return self._computed(other, lambda *both: _terms.total(both))

    def __sub__(self, other: Operand) -> "Expression":
        return self._computed(other, _terms.difference)

    def __mul__(self, other: Operand) -> "Expression":
        return self._computed(other, _terms.product)

    def __truediv__(self, other: Operand) -> "Expression":
        return self._computed(other, _terms.quotient)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Operand) -> "Expression":
        return self._operand(other) - self

    def __rtruediv__(self, other: Operand) -> "Expression":
        return self._operand(other) / self

    def __neg__(self) -> "Expression":
        return self * -1

    def __pos__(self) -> "Expression":
        return self

    def __abs__(self) -> "Expression":
        return self._computed(-self, lambda *both: Extreme(True, both))

    def _times_matrix(self, matrix: Operand, by_columns: bool) -> "Expression":
        count = len(self)
        rows = _exact.plain(matrix)
        if not _exact.is_matrix(rows):
            if not (weights := self._operand(rows))._is_vector:
                raise InputError("@ takes a vector or a matrix; multiply by a number with *")
            return (self * weights).sum()
        table = [self._operand(row)._terms for row in rows]
        lengths = {len(row) for row in table}
        if len(lengths) > 1 or count != (len(table) if by_columns else len(table[0])):
            shape = f"{len(table)} rows of {' or '.join(map(str, sorted(lengths)))}"
            raise InputError(f"a vector of {count} entries does not fit a matrix of {shape}")
        lines = zip(*table, strict=True) if by_columns else table
        sums = [_terms.total(map(_terms.product, self._terms, line)) for line in lines]
        return Expression(self._sizes, sums, True)

    def __matmul__(self, other: Operand) -> "Expression":
        return self._times_matrix(other, by_columns=True)

    def __rmatmul__(self, other: Operand) -> "Expression":
        return self._times_matrix(other, by_columns=False)

    def sum(self) -> "Expression":
        return self._scalar(_terms.total(self._terms))

    def max(self) -> "Expression":
        return self._scalar(Extreme(True, tuple(self._terms)))

    def min(self) -> "Expression":
        return self._scalar(Extreme(False, tuple(self._terms)))

    def __len__(self) -> int:
        if not self._is_vector:
            raise TypeError(f"{self} is one number, and has no entries")
        return len(self._terms)

    def __iter__(self) -> Iterator["Expression"]:
        return (self[k] for k in range(len(self)))

    def _place(self, index: Any) -> int:
        if not _is_whole(index):
            raise InputError(
                f"an index is a whole number, a slice, a list or a mask, not {index!r}"
            )
        if not -len(self) <= index < len(self):
            raise IndexError(f"the index {index} is outside a vector of {len(self)} entries")
        return int(index) % len(self)

    def _places(self, key: Any) -> Sequence[int]:
        if isinstance(key, slice):
            return range(len(self))[key]
        entries = list(_leaves(key))
        if not entries or not all(isinstance(entry, bool) for entry in entries):
            return list(map(self._place, entries))
        if len(entries) != len(self):
            raise InputError(f"a mask of {len(entries)} entries meets a vector of {len(self)}")
        return [k for k, is_taken in enumerate(entries) if is_taken]

    def __getitem__(self, key: Any) -> "Expression":
        key = _exact.plain(key)
        if isinstance(key, tuple):
            raise InputError("the vector is flat, and takes one index; an image can take a mask")
        if not isinstance(key, slice | list | range):
            return self._scalar(self._terms[self._place(key)])
        if not (places := self._places(key)):
            raise InputError(f"{key!r:.60} selects none of the vector's {len(self)} entries")
        return Expression(self._sizes, [self._terms[k] for k in places], True)

    def _compared(self, other: Operand, relation: str) -> Condition:
        differences = self._paired(self._operand(other), _terms.difference)
        return Condition(self._sizes, [compared(term, relation) for term in differences])

    def __lt__(self, other: Operand) -> Condition:
        return self._compared(other, "<")

    def __le__(self, other: Operand) -> Condition:
        return self._compared(other, "<=")

    def __gt__(self, other: Operand) -> Condition:
        return self._compared(other, ">")

    def __ge__(self, other: Operand) -> Condition:
        return self._compared(other, ">=")

    def __eq__(self, other: Operand) -> Condition:  # type: ignore[override]
        return self._compared(other, "==")

    def __ne__(self, other: Operand) -> Condition:  # type: ignore[override]
        return self._compared(other, "!=")

    def between(self, lower: Operand, upper: Operand) -> Condition:
        """Every entry lies from `lower` to `upper`, the ends included."""
        return self._compared(lower, ">=") & self._compared(upper, "<=")

    def _against_the_others(self, index: int, relation: str) -> Condition:
        own = self._place(_exact.plain(index))
        if len(self) == 1:
            raise InputError("the vector has no other entry; compare its one entry with a number")
        return self[own]._compared(self[[k for k in range(len(self)) if k != own]], relation).all()

    def is_largest(self, index: int) -> Condition:
        """That entry is larger than each other one. A tie does not count, as for `robust`."""
        return self._against_the_others(index, ">")

    def is_smallest(self, index: int) -> Condition:
        """That entry is smaller than each other one."""
        return self._against_the_others(index, "<")

    def _refuse_as_nonlinear(self, *_others: object) -> NoReturn:
        raise InputError(
            f"this use of {self} is nonlinear; an expression takes +, -, abs, max and min, "
            "and *, / and @ with numbers"
        )

    __pow__ = __rpow__ = __mod__ = __rmod__ = __floordiv__ = __rfloordiv__ = _refuse_as_nonlinear
    __float__ = _refuse_as_nonlinear

    def _refuse_as_condition(self, *_others: object) -> NoReturn:
        raise InputError(f"{self} is no condition; {NEEDS_BRACKETS}")

    __and__ = __rand__ = __or__ = __ror__ = __invert__ = __bool__ = _refuse_as_condition

    def __repr__(self) -> str:
        entries = _terms.shown_parts(self._terms, ", ")
        return f"[{entries}]" if self._is_vector else entries


def variables(inputs: int, outputs: int) -> tuple[Expression, Expression]:
    """The vectors x and y of a network with so many inputs and outputs, as flattened tensors."""
    if not all(_is_whole(count) and 1 <= count <= 10**7 for count in (inputs, outputs)):
        raise InputError(
            "variables takes the numbers of inputs and of outputs, from 1 to 10**7, "
            "as in variables(28 * 28, 10)"
        )
    sizes, one = Sizes(int(inputs), int(outputs)), Fraction(1)
    x, y = (
        Expression(sizes, [Linear({Variable(letter, k): one}) for k in range(count)], True)
        for letter, count in zip("xy", sizes, strict=True)
    )
    return x, y

"""The values of docs/certificate.md and plain matrix algebra, for the reference checker."""

import re
from fractions import Fraction
from itertools import accumulate

WIDEST = 2**22
UNIT = 2**30
#: The digits and the top exponent of each precision.
FORMATS = {"float32": (24, 127), "float64": (53, 1023)}


class Wrong(Exception):
    pass


def need(condition):
    if not condition:
        raise Wrong


def keys(value, required, optional=""):
    need(isinstance(value, dict))
    need(set(required.split()) <= set(value) <= set(f"{required} {optional}".split()))


def matches(pattern, text):
    need(isinstance(text, str) and re.fullmatch(pattern, text))


def count(value, least, most):
    need(type(value) is int and least <= value <= most)
    return value


def number(text):
    matches(r"-?\d+(/0*[1-9]\d*)?", text)
    return Fraction(text)


def indices(text, size):
    matches(r"(\d+( \d+)*)?", text)
    return [count(int(token), 0, size - 1) for token in text.split()]


def ranges_of(text, total):
    """From a list of sizes, none 0, that add up to `total`."""
    sizes = indices(text, total + 1)
    need(sum(sizes) == total and min(sizes) > 0)
    return [range(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]


def row(text, length):
    matches(r"(-?\d+( -?\d+)*|\d+:-?\d+( \d+:-?\d+)*|)( /0*[1-9]\d*)?", text)
    cells, _, denominator = text.partition(" /")
    if ":" in cells or not cells:
        pairs = [tuple(map(int, token.split(":"))) for token in cells.split()]
        places = [count(place, 0, length - 1) for place, _ in pairs]
        need(places == sorted(set(places)))
        values = [dict(pairs).get(j, 0) for j in range(length)]
    else:
        values = [int(token) for token in cells.split()]
    need(len(values) == length)
    return [Fraction(value, int(denominator or 1)) for value in values]


def rows(texts, length, height=None):
    need(isinstance(texts, list) and texts and height in (None, len(texts)))
    return [row(text, length) for text in texts]


def clamp(x, least, most):
    return min(max(x, least), most)


def least_on(weights, box):
    return sum(min(w * lower, w * upper) for w, (lower, upper) in zip(weights, box, strict=True))


def down(x, unit):
    return x // unit * unit


def nearest(x, unit):
    return down(x + unit / 2, unit)


def power_above(x):
    """The least power of two that is larger than x > 0."""
    power = Fraction(2) ** (x.numerator.bit_length() - x.denominator.bit_length())
    return power if power > x else 2 * power


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def squared_distance(a, b):
    return sum((x - y) ** 2 for x, y in zip(a, b, strict=True))


def transpose(a):
    return [list(column) for column in zip(*a, strict=True)]


def times(a, b):
    return [[dot(left, right) for right in transpose(b)] for left in a]


def mix(s, a, t, b):
    return [[s * x + t * y for x, y in zip(p, q, strict=True)] for p, q in zip(a, b, strict=True)]


def diagonal(values):
    return [[v * (i == j) for j in range(len(values))] for i, v in enumerate(values)]


def identity(n):
    return diagonal([1] * n)


def semidefinite(matrix, witness):
    keys(witness, "columns factor", "diagonal")
    columns = count(witness["columns"], 0, 2**22)
    factor = rows(witness["factor"], columns, len(matrix))
    d = row(witness["diagonal"], columns) if "diagonal" in witness else [1] * columns
    need(all(value >= 0 for value in d))
    square = [
        [sum(x * w * y for x, w, y in zip(p, d, q, strict=True)) for q in factor] for p in factor
    ]
    for i, rest in enumerate(mix(1, matrix, -1, square)):
        need(rest[i] >= sum(abs(value) for j, value in enumerate(rest) if j != i))

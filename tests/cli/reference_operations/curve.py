"""f(t) for each value t of an earlier node, where f is exp, sin or the like."""

from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from reference_curves import BLUR, CURVES
from reference_values import clamp, need

from .outlined import Outlined

NEVER_NEGATIVE = ["exp", "sqrt", "square", "sigmoid", "softplus"]
NEVER_FALLING = ["exp", "sigmoid", "tanh", "erf", "softplus", "elu"]
EXACT = ["square", "cube"]


def box(ends, heights):
    return {side: tuple((t, y) for t in ends) for side, y in zip((1, -1), heights, strict=True)}


def meeting(name, a, b):
    """Of the tangents at a and at b."""
    f = CURVES[name]
    at_zero = f.height(b) - f.slope(b) * b
    # The root's tangent at 0 is vertical.
    if (name == "sqrt" and a == 0) or f.slope(a) == f.slope(b):
        return a, at_zero + f.slope(b) * a
    t = clamp((f.height(a) - f.slope(a) * a - at_zero) / (f.slope(b) - f.slope(a)), a, b)
    return t, at_zero + f.slope(b) * t


@lru_cache(2**12)
def corners_between(name, lower, upper):
    f = CURVES[name]
    if name in ("sin", "cos") and upper - lower > Fraction(100, 7):
        return box((lower, upper), (-1, 1))
    cuts = [lower, *(t for t in f.inflections(lower, upper) if lower < t < upper), upper]
    corners = dict.fromkeys((1, -1), tuple((t, f.height(t)) for t in cuts))
    for a, b in pairwise(cuts if lower < upper else []):
        parts = pairwise(a + (b - a) * Fraction(k, 4) for k in range(5))
        side = 1 if f.is_convex_at(Fraction(a + b, 2)) else -1
        corners[side] += tuple(meeting(name, *part) for part in parts)
    return corners


def slope_range(name, lower, upper):
    f = CURVES[name]
    if name in ("sin", "cos") and upper - lower > Fraction(100, 7):
        return -1, 1
    need(name != "sqrt" or lower > 0)
    turns = [t for t in f.inflections(lower, upper) if lower < t < upper]
    slopes = [f.slope(t) for t in (lower, upper, *turns)]
    blur = 0 if f.is_rational else BLUR * (1 + max(map(abs, slopes)))
    least = min(slopes) - blur
    return max(least, 0) if name in NEVER_FALLING else least, max(slopes) + blur


class Curve(Outlined):
    key = "curve"
    functions = CURVES
    fineness = Fraction(1, 2**32)

    def squared_stretch(self, claims, v):
        need(CURVES[self.name].steepest)
        return (CURVES[self.name].steepest * claims.stretch(self.source)) ** 2

    def corners(self, read, own):
        if CURVES[self.name].allows(*read):
            return corners_between(self.name, *read)
        return box(read, own)

    def first_bounds(self, bounds, v):
        found = []
        for read in bounds.of(self.source):
            need(CURVES[self.name].allows(*read))
            corners = corners_between(self.name, *read)
            lower, upper = min(y for _, y in corners[1]), max(y for _, y in corners[-1])
            if self.name not in EXACT:
                lower, upper = lower - BLUR * (1 + abs(lower)), upper + BLUR * (1 + abs(upper))
            if self.name in NEVER_NEGATIVE:
                lower = max(lower, 0)
            found.append((bounds.cut(lower), -bounds.cut(-upper), 0))
        return found

    def slopes(self, bounds, loose):
        terms = []
        for i, read in enumerate(bounds.of(self.source)):
            need(CURVES[self.name].allows(*read))
            least, most = slope_range(self.name, *read)
            terms.append((i, i, [(i, 1)], (bounds.cut(least), -bounds.cut(-most))))
        return terms

"""The rule that curves and staircases share: a line beyond its corners stands for each value."""

from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from reference_curves import BLUR
from reference_values import count, down, keys, need

from .enclosed import USUAL_POSITION, Enclosed, slope_rounded, unit_for


def shortened(x):
    return x if x.denominator * BLUR < 1 else down(x, BLUR)


def lowest_at(x, points):
    """Of the hull of the points."""
    return min(
        y if s == t else y + (z - y) * (x - s) / (t - s)
        for (s, y), (t, z) in combinations(points, 2)
        if s <= x <= t
    )


def span_of(corners):
    return min(corners)[0], max(corners)[0]


@lru_cache(2**12)
def three_slopes(corners, side, fineness):
    """At the positions 0, 1/2 and 1. The side is 1 for lower corners, and −1 for upper ones."""
    points = sorted((t, side * y) for t, y in corners)
    lower, upper = span_of(points)
    h = Fraction(upper - lower, 8)
    run = max(h, fineness * (1 + abs(lower) + abs(upper)))
    starts = lower, lower + 7 * h / 2, upper - h
    rises = (lowest_at(x + h, points) - lowest_at(x, points) for x in starts)
    return [shortened(side * rise / run) for rise in rises]


def slope_at(position, first, middle, last):
    return middle + abs(2 * position - 1) * ((first if 2 * position < 1 else last) - middle)


@dataclass
class Outlined(Enclosed):
    """It has `functions`, by name, and the format's ε as `fineness`."""

    width: int
    source: int
    name: str

    @classmethod
    def read(cls, fields, nodes):
        keys(fields, f"{cls.key} function")
        source = count(fields[cls.key], 0, len(nodes) - 1)
        need(fields["function"] in cls.functions)
        return cls(nodes[source].width, source, fields["function"])

    @abstractmethod
    def corners(self, read, own):
        """By side, from the bounds of the value that is read and of the node's own."""

    def places(self, shape):
        return self.width

    def pull_back(self, turn):
        bounds, share, total = turn.bounds, [], 0
        outlines = list(map(self.corners, bounds.of(self.source), bounds.of(turn.v)))
        slopes = [
            {side: three_slopes(corners, side, self.fineness) for side, corners in one.items()}
            for one in outlines
        ]
        unit = unit_for(max(abs(s) for one in slopes for three in one.values() for s in three))
        for i, c in enumerate(turn.c):
            side = 1 if c >= 0 else -1
            slope = slope_at(turn.slope(i, USUAL_POSITION), *slopes[i][side])
            slope = slope_rounded(bounds, slope, unit)
            least = min(side * (y - slope * t) for t, y in outlines[i][side])
            total += abs(c) * bounds.down(shortened(least))
            share.append(c * slope)
        reads = enumerate(span_of(one[1]) for one in outlines)
        return self.with_changes(turn, total, share, unit, reads)

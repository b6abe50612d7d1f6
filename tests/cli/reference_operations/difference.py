"""f(t + Δ) − f(t) for each two values t and Δ of an earlier node."""

from dataclasses import dataclass
from fractions import Fraction

from reference_curves import CURVES
from reference_values import count, down, keys, need

from .curve import slope_range
from .enclosed import Enclosed

SLOPE_UNIT = Fraction(1, 2**29)


def least_rest(slopes, slope, moved):
    return min((s - slope) * change for s in slopes for change in moved)


def chord(slopes, lower, upper):
    least, most = slopes
    if lower >= 0 or upper <= 0:
        return least if lower >= 0 else most
    return least + down((most - least) * lower / (lower - upper), SLOPE_UNIT)


@dataclass
class Difference(Enclosed):
    width: int
    source: int
    name: str

    key = "difference"

    @classmethod
    def read(cls, fields, nodes):
        keys(fields, f"{cls.key} function")
        source, name = count(fields[cls.key], 0, len(nodes) - 1), fields["function"]
        need(nodes[source].width % 2 == 0 and (name == "relu" or CURVES[name].steepest))
        return cls(nodes[source].width // 2, source, name)

    def places(self, shape):
        return 2 * self.width

    def slopes(self, bounds, loose):
        self.refuse()

    def sides(self, bounds):
        """By value: the bounds of Δ, and by side those of the slope."""
        ends = bounds.of(self.source)
        for t, moved in zip(ends[::2], ends[1::2], strict=True):
            lower, upper = t[0] + min(moved[0], 0), t[1] + max(moved[1], 0)
            least, most = int(lower >= 0 and upper > 0), int(upper > 0)
            if self.name != "relu":
                least, most = slope_range(self.name, lower, upper)
            least, most = down(least, SLOPE_UNIT), -down(-most, SLOPE_UNIT)
            yield moved, {1: (least, most), -1: (-most, -least)}

    def first_bounds(self, bounds, v):
        return [
            (*(side * bounds.cut(least_rest(slopes[side], 0, moved)) for side in (1, -1)), 0)
            for moved, slopes in self.sides(bounds)
        ]

    def pull_back(self, turn):
        share, total = [], 0
        for c, (moved, sides) in zip(turn.c, self.sides(turn.bounds), strict=True):
            slopes = sides[1 if c >= 0 else -1]
            slope = chord(slopes, *moved)
            total += abs(c) * turn.bounds.down(least_rest(slopes, slope, moved))
            share += [0, abs(c) * slope]
        reads = enumerate(turn.bounds.of(self.source))
        return self.with_changes(turn, total, share, SLOPE_UNIT, reads)
